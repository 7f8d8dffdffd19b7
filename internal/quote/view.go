package quote

import (
	"slices"
	"sort"
	"strings"
)

// A view is a normalised copy of a text.
type view struct {
	raw    string
	text   string  // raw after edits
	key    string  // text without its joints; what is searched
	edits  []edit  // in order; the bytes between them are copied
	joints []joint // in order
	links  []link  // of a needle, whose syntax the edits cut
	index  lazyIndex
}

// An edit says that raw[from:to] became text[at:at+size].
type edit struct {
	at, from, to int32
	fold         Fold
	size         uint8
	pause        bool // a dash that parts words, though it now reads as a hyphen
}

func (e edit) end() int { return int(e.at) + int(e.size) }

// rawStart maps the start of a run of text to raw, leaving out what was
// dropped just before it.
func (v *view) rawStart(at int) int {
	i := sort.Search(len(v.edits), func(i int) bool { return v.edits[i].end() > at })
	if i < len(v.edits) && int(v.edits[i].at) <= at {
		return int(v.edits[i].from)
	}
	if i == 0 {
		return at
	}
	return int(v.edits[i-1].to) + at - v.edits[i-1].end()
}

// rawEnd maps the end of a run of text to raw, leaving out what was dropped
// just after it.
func (v *view) rawEnd(at int) int {
	i := v.firstEditFrom(at)
	if i == 0 {
		return at
	}
	return int(v.edits[i-1].to) + max(0, at-v.edits[i-1].end())
}

func (v *view) rawRegion(r region) region { return region{v.rawStart(r.from), v.rawEnd(r.to)} }

// withMarkup widens a region of raw by the markup that was dropped at its ends.
func (v *view) withMarkup(r region) region {
	dropped := func(e edit) bool { return e.fold == foldMarkup && e.size == 0 }
	for e, ok := v.editBefore(r.from); ok && int(e.to) == r.from && dropped(e); e, ok = v.editBefore(r.from) {
		r.from = int(e.from)
	}
	for e, ok := v.editBefore(r.to + 1); ok && int(e.from) == r.to && dropped(e); e, ok = v.editBefore(r.to + 1) {
		r.to = int(e.to)
	}
	return r
}

// textAt maps an offset in raw to text. exact is false if the offset lies
// inside something that was replaced.
func (v *view) textAt(raw int) (at int, exact bool) {
	e, ok := v.editBefore(raw)
	switch {
	case !ok:
		return raw, true
	case raw < int(e.to):
		return int(e.at), false
	}
	return min(len(v.text), e.end()+raw-int(e.to)), true
}

func (v *view) textRegion(raw region) region {
	from, _ := v.textAt(raw.from)
	to, _ := v.textAt(raw.to)
	return region{min(from, len(v.text)), min(to, len(v.text))}
}

// editBefore returns the last edit that starts before an offset in raw.
func (v *view) editBefore(raw int) (edit, bool) {
	i := sort.Search(len(v.edits), func(i int) bool { return int(v.edits[i].from) >= raw })
	if i == 0 {
		return edit{}, false
	}
	return v.edits[i-1], true
}

func (v *view) firstEditFrom(at int) int {
	return sort.Search(len(v.edits), func(i int) bool { return int(v.edits[i].at) >= at })
}

// isPause reports whether the hyphen at text[at] was a dash between words.
func (v *view) isPause(at int) bool {
	for _, e := range v.edits[v.firstEditFrom(at):] {
		if int(e.at) > at {
			break
		}
		if e.pause {
			return true
		}
	}
	return false
}

// A change is a fold made at a place in the key of a match.
type change struct {
	at   int
	fold Fold
	raw  string
}

// changes lists the folds made in key[from:to], its ends included.
func (v *view) changes(key region) []change {
	r := v.keyToText(key)
	var list []change
	for _, e := range v.edits[v.firstEditFrom(r.from):] {
		if int(e.at) > r.to {
			break
		}
		if e.fold != 0 {
			list = append(list, change{v.keyAt(int(e.at)) - key.from, e.fold, strings.TrimSpace(v.raw[e.from:e.to])})
		}
	}
	return list
}

// neededFolds names the folds without which n would not equal v.key[key]. A
// curly apostrophe on both sides, for one, was folded but did not need to be.
func neededFolds(n, v *view, key region) Fold {
	mine, theirs := n.changes(region{0, len(n.key)}), v.changes(key)
	var needed Fold
	for _, c := range mine {
		if !hasChange(theirs, c) {
			needed |= c.fold
		}
	}
	for _, c := range theirs {
		outside := c.at == len(n.key) || c.at == 0 && c.fold&(foldMarkup|foldPages|foldCommentMarks|foldSoftHyphens|foldFootnotes|foldLinePrefixes) != 0
		if !outside && !hasChange(mine, c) {
			needed |= c.fold
		}
	}
	return needed
}

func hasChange(sorted []change, c change) bool {
	from := sort.Search(len(sorted), func(i int) bool { return sorted[i].at >= c.at })
	to := sort.Search(len(sorted), func(i int) bool { return sorted[i].at > c.at })
	return slices.Contains(sorted[from:to], c)
}
