package drift

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
)

const (
	maxReads     = 200      // other files read for one span
	maxReadBytes = 16 << 20 // and their total size
	maxAligned   = 6        // of those, the files searched closely

	topRank = 1.55 // the most that a place can add to the rank of its file
	tieRank = 0.02 // ranks this close are a tie

	renamed      = 0.5 // share of content that makes an added file a rename
	portable     = 10  // substance that identifies text which is new to another file
	portableFind = 16  // the same, when only the text is known
	portableOnly = 24  // the same, when the file may always have had it
	portableEdit = 40  // the same, when the text was edited on the way
)

// A search looks for a span outside its own file.
type search struct {
	tree   Tree
	old    *doc
	span   Span
	own    *pair // nil if the file is gone
	home   place // the best that the own file offers
	failed bool  // something that might hold the span could not be read
}

// A candidate is a file that may have received the span.
type candidate struct {
	Change
	kinship float32 // of its path to the old one
	file    *Summary
	shared  float32 // share of content, of the two files together
	holds   float32 // share of the span and its context
}

func (c candidate) doc() *doc { return newDoc(c.Path, c.file.text) }

func (s *search) elsewhere() Result {
	rows := s.old.rowsOf(s.span)
	if s.own != nil && s.old.ownSubstance(s.old.around(rows, margin)) < portable {
		return s.home.result(s.old.path, s.span)
	}
	var best, second place
	var bestRank, secondRank float32
	for _, c := range s.shortlist(rows) {
		if topRank+c.shared/2+c.kinship/2 < bestRank-tieRank {
			continue
		}
		switch found, rank := s.try(c, rows); {
		case found.grade == absent:
		case rank > bestRank:
			best, bestRank, second, secondRank = found, rank, best, bestRank
		case rank > secondRank:
			second, secondRank = found, rank
		}
	}
	switch {
	case best.grade == absent && s.home.grade == absent && s.failed:
		return Result{Status: Unknown}
	case best.grade == absent:
		best = s.home
	case best.intact && second.intact && bestRank-secondRank < tieRank:
		best.grade = tied
	}
	return best.result(s.old.path, s.span)
}

// read visits the changed files that are nearest by name, within the budget,
// until visit returns false.
func (s *search) read(visit func(candidate) bool) {
	changes, err := s.tree.Changes()
	if err != nil {
		s.failed = true
		return
	}
	var files []candidate
	kinship := kinshipTo(s.old.path)
	for _, c := range changes {
		if s.eligible(c) {
			files = append(files, candidate{Change: c, kinship: kinship(c)})
		}
	}
	slices.SortFunc(files, func(a, b candidate) int {
		if a.kinship == b.kinship {
			return strings.Compare(a.Path, b.Path)
		}
		return cmp.Compare(b.kinship, a.kinship)
	})
	size := 0
	for _, c := range files[:min(len(files), maxReads)] {
		if c.file, err = summaryOf(s.tree, c.Path); err != nil {
			s.failed = s.failed || !errors.Is(err, fs.ErrNotExist)
			continue
		}
		if size += len(c.file.text); !visit(c) || size > maxReadBytes {
			return
		}
	}
}

// eligible reports whether c is in the old file's language, or could be that file renamed.
func (s *search) eligible(c Change) bool {
	switch {
	case c.Path == s.old.path:
		return false
	case stem(c.Path) == stem(s.old.path), syntaxOf(c.Path).family == s.old.syntax.family:
		return true
	}
	return s.own == nil && c.Added && (path.Ext(s.old.path) == "" || path.Ext(c.Path) == "")
}

func stem(file string) string {
	name := path.Base(file)
	return strings.TrimSuffix(name, path.Ext(name))
}

// kinshipTo guesses from names alone, from 0 to 1, that text went from old to a
// changed file.
func kinshipTo(old string) func(Change) float32 {
	name, dir := newSketch(stem(old)), newSketch(path.Dir(old))
	return func(c Change) float32 {
		otherName, otherDir := newSketch(stem(c.Path)), newSketch(path.Dir(c.Path))
		k := 0.5*name.likeness(&otherName) + 0.3*dir.likeness(&otherDir)
		if c.Added {
			k += 0.2
		}
		return k
	}
}

// shortlist returns the files that share the most with the old file and the span.
func (s *search) shortlist(rows stretch) []candidate {
	type entry struct {
		weight float32 // in the span and its context
		seen   int     // the last file that had it
	}
	index := make(map[uint64]int, len(s.old.rows))
	var entries []entry
	var size, total float32
	near := s.old.around(rows, margin)
	for i, r := range s.old.rows {
		hash := hashRow(r.text)
		k, ok := index[hash]
		if !ok {
			k, index[hash], entries = len(entries), len(entries), append(entries, entry{})
		}
		size += float32(len(r.text))
		if w := float32(min(len(r.text), 60)); near.has(i) {
			if !rows.has(i) {
				w /= 4
			}
			entries[k].weight += w
			total += w
		}
	}
	needle, _ := s.old.letters(rows)

	var list []candidate
	var floor float32
	n := 0
	s.read(func(c candidate) bool {
		n++
		var shared, other float32
		for _, r := range c.file.rows {
			k, ok := index[r.hash]
			if !ok {
				other += float32(r.size)
				continue
			}
			shared += float32(r.size)
			if e := &entries[k]; e.seen != n {
				e.seen, c.holds = n, c.holds+e.weight/total
			}
		}
		c.shared = 2 * min(shared, size) / max(size+shared+other, 1)
		if c.holds < 0.5 && len(needle) >= portable && strings.Contains(c.file.letters(), needle) {
			c.holds = 0.5
		}
		if c.holds > 0.15 || s.own == nil && c.Added {
			list = append(list, c)
		}
		// Once a plain rename is seen, only files with as near a name can rival it.
		if s.own == nil && c.Added && c.shared > 0.9 && c.holds > 0.9 {
			floor = max(floor, c.kinship-0.1)
		}
		return c.kinship >= floor
	})
	promise := func(c candidate) float32 { return c.holds + c.shared/2 + c.kinship/2 }
	slices.SortStableFunc(list, func(a, b candidate) int { return cmp.Compare(promise(b), promise(a)) })
	return list[:min(len(list), maxAligned)]
}

// try follows the span into c, and ranks the place against those in other files.
func (s *search) try(c candidate, rows stretch) (place, float32) {
	p := newPair(s.old, c.doc())
	found := p.follow(s.span)
	rank := found.body + min(found.support, 4)/16 + c.shared/2 + c.kinship/2
	if found.grade == exact {
		rank += 0.1
	}
	sameName := stem(c.Path) == stem(s.old.path)
	if s.own == nil && c.Added && (c.shared >= renamed || sameName && c.shared >= renamed/3) {
		return found, rank + 0.2
	}
	if found.grade < likely || found.grade == tied || rows.len() == 0 {
		return place{}, 0
	}

	need := portable
	if !c.Added {
		switch fresh, known := s.fresh(p.new.doc, found.at); {
		case !known:
			need = portableOnly
		case !fresh:
			return place{}, 0
		}
	}
	if found.grade == likely {
		need = portableEdit
		if found.support >= 2*minSupport {
			need = portable // its neighbours came too
		} else if found.body < alikeAfar {
			return place{}, 0
		}
	}
	if s.evidence(p, rows, found.at) < need {
		return place{}, 0
	}
	return found, rank
}

// evidence returns the substance of the span, and of the rows next to it that
// left its file and arrived with it.
func (s *search) evidence(p *pair, rows, at stretch) int {
	along := func(i, j int) bool {
		return i >= 0 && j >= 0 && i < len(p.old.ids) && j < len(p.new.ids) && p.old.ids[i] == p.new.ids[j] &&
			(s.own == nil || s.own.old.run[i] < firmRun)
	}
	for along(rows.lo-1, at.lo-1) {
		rows.lo, at.lo = rows.lo-1, at.lo-1
	}
	for along(rows.hi, at.hi) {
		rows.hi, at.hi = rows.hi+1, at.hi+1
	}
	return s.old.ownSubstance(rows)
}

// fresh reports whether the rows at are new to the modified file c, if that can be known.
func (s *search) fresh(c *doc, at stretch) (fresh, known bool) {
	past, ok := s.tree.(Past)
	if !ok {
		return false, false
	}
	text, err := past.ReadOld(c.path)
	if err != nil {
		gone := errors.Is(err, fs.ErrNotExist)
		return gone, gone
	}
	return newPair(c, newDoc(c.path, text)).locate(at).grade < likely, true
}
