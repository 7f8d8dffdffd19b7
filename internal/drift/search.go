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
	doc     *doc
	shared  float32 // share of content, of the two files together
	holds   float32 // share of the span and its context
}

func (s *search) elsewhere() Result {
	rows := s.old.rowsOf(s.span)
	if s.own != nil && s.old.ownSubstance(s.old.around(rows, margin)) < portable {
		return s.home.result(s.old.path, s.span)
	}
	var best, second place
	var bestRank, secondRank float32
	for _, c := range s.shortlist(rows) {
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
	case best.intact && second.intact && bestRank-secondRank < 0.02:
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
	for _, c := range changes {
		if s.eligible(c) {
			files = append(files, candidate{Change: c, kinship: kinship(s.old.path, c)})
		}
	}
	slices.SortStableFunc(files, func(a, b candidate) int { return cmp.Compare(b.kinship, a.kinship) })
	size := 0
	for _, c := range files[:min(len(files), maxReads)] {
		text, err := s.tree.Read(c.Path)
		if err != nil {
			s.failed = s.failed || !errors.Is(err, fs.ErrNotExist)
			continue
		}
		c.doc = newDoc(c.Path, text)
		if size += len(text); !visit(c) || size > maxReadBytes {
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

// kinship guesses from names alone, from 0 to 1, that text went from old to c.
func kinship(old string, c Change) float32 {
	like := func(a, b string) float32 {
		x, y := newSketch(a), newSketch(b)
		return x.likeness(&y)
	}
	k := 0.5*like(stem(old), stem(c.Path)) + 0.3*like(path.Dir(old), path.Dir(c.Path))
	if c.Added {
		k += 0.2
	}
	return k
}

// shortlist returns the files that share the most with the old file and the span.
func (s *search) shortlist(rows stretch) []candidate {
	type entry struct {
		weight float32 // in the span and its context
		seen   int     // the last file that had it
	}
	index := make(map[string]int, len(s.old.rows))
	var entries []entry
	var size, total float32
	near := s.old.around(rows, margin)
	for i, r := range s.old.rows {
		k, ok := index[r.text]
		if !ok {
			k, index[r.text], entries = len(entries), len(entries), append(entries, entry{})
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
		for _, r := range c.doc.rows {
			k, ok := index[r.text]
			if !ok {
				other += float32(len(r.text))
				continue
			}
			shared += float32(len(r.text))
			if e := &entries[k]; e.seen != n {
				e.seen, c.holds = n, c.holds+e.weight/total
			}
		}
		c.shared = 2 * min(shared, size) / max(size+shared+other, 1)
		if c.holds < 0.5 && len(needle) >= portable {
			if text, _ := c.doc.letters(stretch{0, len(c.doc.rows)}); strings.Contains(text, needle) {
				c.holds = 0.5
			}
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
	p := newPair(s.old, c.doc)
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
		switch fresh, known := s.fresh(c, found.at); {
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
func (s *search) fresh(c candidate, at stretch) (fresh, known bool) {
	past, ok := s.tree.(Past)
	if !ok {
		return false, false
	}
	text, err := past.ReadOld(c.Path)
	if err != nil {
		gone := errors.Is(err, fs.ErrNotExist)
		return gone, gone
	}
	return newPair(c.doc, newDoc(c.Path, text)).locate(at).grade < likely, true
}
