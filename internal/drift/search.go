package drift

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"slices"
)

const (
	maxReads     = 200      // other files read for one span
	maxReadBytes = 16 << 20 // and their total size
	maxBeyond    = 32       // files beyond those, which have one of its rows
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
	*Tracker
	tree   Tree
	old    *doc
	span   Span
	own    *pair // nil if the file is gone
	home   place // the best that the own file offers
	failed bool  // something that might hold the span could not be read
	// beyond has the eligible files that the last reading had no budget for.
	beyond []candidate
}

// A candidate is a file that may have received the span.
type candidate struct {
	Change
	kinship float32 // of its path to the old one
	file    *Summary
	shared  float32 // share of content, of the two files together
	holds   float32 // share of the span and its context
}

// docOf reads a candidate. One that cannot be read is empty, and fails the search.
func (s *search) docOf(c candidate) *doc {
	text, err := s.tree.Read(c.Path)
	s.failed = s.failed || err != nil
	return s.doc(File{c.Path, text})
}

func (s *search) elsewhere() Result {
	rows := s.old.rowsOf(s.span)
	if s.own != nil && s.old.ownSubstance(s.old.around(rows, margin)) < portable {
		return s.home.result(s.old.path, s.span)
	}
	best, isTied := s.bestAmong(s.shortlist(rows, s.nearest()), rows)
	if best.grade == absent && s.home.grade == absent {
		best, isTied = s.bestAmong(s.shortlist(rows, s.further(rows)), rows)
	}
	switch {
	case best.grade == absent && s.home.grade == absent && s.failed:
		return Result{Status: Unknown}
	case best.grade == absent:
		best = s.home
	case isTied:
		best.grade = tied
	}
	return best.result(s.old.path, s.span)
}

// bestAmong returns the best place in some files, and whether another is as good.
func (s *search) bestAmong(files []candidate, rows stretch) (best place, isTied bool) {
	var second place
	var bestRank, secondRank float32
	for _, c := range files {
		if topRank+c.shared/2+c.kinship/2 < bestRank-tieRank {
			continue
		}
		found, rank := s.try(c, rows)
		switch {
		case found.grade == absent:
		case rank > bestRank:
			best, bestRank, second, secondRank = found, rank, best, bestRank
		case rank > secondRank:
			second, secondRank = found, rank
		}
	}
	return best, best.intact && second.intact && bestRank-secondRank < tieRank
}

// nearest yields the changed files that are nearest by name, within the budget.
func (s *search) nearest() iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		changes, err := s.tree.Changes()
		if err != nil {
			s.failed = true
			return
		}
		files := s.rank(s.old.path, s.own == nil, changes)
		size := 0
		for i, c := range files {
			if i == maxReads || size > maxReadBytes {
				s.beyond = files[i:]
				return
			}
			if !s.summarise(&c) {
				continue
			}
			size += c.file.size
			if !yield(c) {
				return
			}
		}
	}
}

// further yields the files beyond that budget which have the longest of some rows or, as that one
// may have been edited, the next two. If too many do, the search has failed: the rows may be in any of them.
func (s *search) further(rows stretch) iter.Seq[candidate] {
	if s.old.ownSubstance(rows) < portable {
		return slices.Values([]candidate(nil)) // it could not be told in another file
	}
	keys := s.old.longestRows(rows, 3)
	mayHold := func(file *Summary) bool {
		return len(keys) > 0 && file.has(keys[0]) || len(keys) == 3 && file.has(keys[1]) && file.has(keys[2])
	}
	var holders []candidate
	for _, c := range s.beyond {
		if s.summarise(&c) && mayHold(c.file) {
			holders = append(holders, c)
		}
	}
	slices.SortFunc(holders, byKinship)
	s.failed = s.failed || len(holders) > maxBeyond
	return slices.Values(holders[:min(len(holders), maxBeyond)])
}

// longestRows returns the hashes of up to n of some rows, the longest first, of those that could
// identify them.
func (d *doc) longestRows(s stretch, n int) []uint32 {
	var texts []string
	for _, r := range d.rows[s.lo:s.hi] {
		if !boilerplate(r.text) {
			texts = append(texts, r.text)
		}
	}
	slices.SortStableFunc(texts, func(a, b string) int { return len(b) - len(a) })
	var hashes []uint32
	for i, text := range texts[:min(len(texts), n)] {
		if i == 0 || len(text) >= portable && !slices.Contains(hashes, hashRow(text)) {
			hashes = append(hashes, hashRow(text))
		}
	}
	return hashes
}

func (s *search) summarise(c *candidate) bool {
	var err error
	c.file, err = summaryOf(s.tree, c.Path)
	s.failed = s.failed || err != nil && !errors.Is(err, fs.ErrNotExist)
	return err == nil
}

// A clue is a row of a span or of its context, and its share of them all.
type clue struct {
	hash  uint32
	share float32
}

func (d *doc) clues(rows stretch) []clue {
	var clues []clue
	var total float32
	near := d.around(rows, margin)
	for i := near.lo; i < near.hi; i++ {
		weight := float32(min(len(d.rows[i].text), 60))
		if !rows.has(i) {
			weight /= 4
		}
		clues = append(clues, clue{hashRow(d.rows[i].text), weight})
		total += weight
	}
	for i := range clues {
		clues[i].share /= total
	}
	return clues
}

// shortlist returns those of some files that share the most with the old file and the span.
func (s *search) shortlist(rows stretch, files iter.Seq[candidate]) []candidate {
	clues := s.old.clues(rows)
	needle, _ := s.old.letters(rows)
	var list []candidate
	var floor float32
	for c := range files {
		for _, clue := range clues {
			if c.file.has(clue.hash) {
				c.holds += clue.share
			}
		}
		if c.holds < 0.5 && len(needle) >= portable && c.file.hasLetters(needle) {
			c.holds = 0.5
		}
		if c.holds > 0.15 || s.own == nil && c.Added {
			c.shared = s.old.sharedWith(c.file)
			list = append(list, c)
		}
		// Once a plain rename is seen, only files with as near a name can rival it.
		if s.own == nil && c.Added && c.shared > 0.9 && c.holds > 0.9 {
			floor = max(floor, c.kinship-0.1)
		}
		if c.kinship < floor {
			break
		}
	}
	promise := func(c candidate) float32 { return c.holds + c.shared/2 + c.kinship/2 }
	slices.SortStableFunc(list, func(a, b candidate) int { return cmp.Compare(promise(b), promise(a)) })
	return list[:min(len(list), maxAligned)]
}

// try follows the span into c, and ranks the place against those in other files.
func (s *search) try(c candidate, rows stretch) (place, float32) {
	p := s.pair(s.old, s.docOf(c))
	isRenamed := s.own == nil && c.Added && (c.shared >= renamed || c.stem == stem(s.old.path) && c.shared >= renamed/3)
	if !isRenamed && !p.mayHold(rows, c.file) {
		return place{}, 0
	}
	found := p.follow(s.span)
	rank := found.body + min(found.support, 4)/16 + c.shared/2 + c.kinship/2
	if found.grade == exact {
		rank += 0.1
	}
	if isRenamed {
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

// mayHold reports whether the new file, of which file is the summary, could have a likely
// successor of the rows s. Most files that are tried have none, and this says so without aligning them.
func (p *pair) mayHold(s stretch, file *Summary) bool {
	needle, _ := p.old.letters(s)
	if s.len() > maxRows || file.hasLetters(needle) {
		return true
	}
	var found, total float32
	for i := s.lo; i < s.hi; i++ {
		total += p.weight(i)
		found += p.weight(i) * p.new.bestLikeness(p.old.sketch(i))
	}
	const rounding = 0.001
	return found/total >= alike-rounding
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
	return s.pair(c, s.doc(File{c.path, text})).locate(at).grade < likely, true
}
