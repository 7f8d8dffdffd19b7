package quote

import (
	"sort"
	"strings"
	"unicode"
)

// A joint is a hyphen between two words, with any spaces around it. At a line
// end it may be a real hyphen or only a break in a word, so keys leave every
// joint out and the joints of a match are compared afterwards.
type joint struct {
	key, from, to int32 // where it was taken from the key, and where it is in the text
	before, after bool  // has a space there
	lineEnd       bool
	droppable     bool // at a line end between letters
}

func (j joint) tight() bool { return !j.before && !j.after }

// closes reports whether j may be read as a hyphen with no spaces.
func (j joint) closes() bool { return j.droppable || j.lineEnd && !j.before }

func (v *view) findJoints() {
	var key strings.Builder
	copied := 0
	for at := 0; ; at++ {
		n := strings.IndexByte(v.text[at:], '-')
		if n < 0 {
			break
		}
		at += n
		left, before := strings.CutSuffix(v.text[:at], " ")
		right, after := strings.CutPrefix(v.text[at+1:], " ")
		a, b := lastRune(left), firstRune(right)
		if !isWord(a) || !isWord(b) {
			continue
		}
		if copied == 0 {
			key.Grow(len(v.text))
		}
		key.WriteString(v.text[copied:len(left)])
		copied = len(v.text) - len(right)
		j := joint{key: int32(key.Len()), from: int32(len(left)), to: int32(copied), before: before, after: after}
		j.lineEnd = after && strings.ContainsAny(v.raw[v.rawEnd(at+1):v.rawStart(copied)], "\n\f")
		j.droppable = j.lineEnd && unicode.IsLetter(a) && unicode.IsLetter(b) && !v.isPause(at)
		v.joints = append(v.joints, j)
	}
	if copied > 0 {
		key.WriteString(v.text[copied:])
		v.key = key.String()
	}
}

// jointsAfter returns the joints that lie past an offset in the key.
func (v *view) jointsAfter(key int) []joint {
	return v.joints[sort.Search(len(v.joints), func(i int) bool { return int(v.joints[i].key) > key }):]
}

// keyToText maps a run of the key to the text, without joints at its ends.
func (v *view) keyToText(key region) region {
	shift := func(at int) int {
		if n := len(v.joints) - len(v.jointsAfter(at)); n > 0 {
			return int(v.joints[n-1].to - v.joints[n-1].key)
		}
		return 0
	}
	return region{key.from + shift(key.from), key.to + shift(key.to-1)}
}

// jointBefore returns the last joint that starts at or before text[at].
func (v *view) jointBefore(at int) (joint, bool) {
	n := sort.Search(len(v.joints), func(i int) bool { return int(v.joints[i].from) > at })
	if n == 0 {
		return joint{}, false
	}
	return v.joints[n-1], true
}

// keyAt maps an offset in the text to the key.
func (v *view) keyAt(at int) int {
	j, ok := v.jointBefore(at)
	if !ok {
		return at
	}
	return int(j.key) + max(0, at-int(j.to))
}

// jointsAgree reports whether n has the hyphens of v where its key occurs at
// offset at, and whether that took a fold.
func jointsAgree(n, v *view, at int) (agree, folded bool) {
	mine, theirs := n.joints, v.jointsAfter(at)
	for {
		m, t := len(n.key), len(n.key)
		if len(mine) > 0 {
			m = int(mine[0].key)
		}
		if len(theirs) > 0 {
			t = min(t, int(theirs[0].key)-at)
		}
		switch {
		case m < t:
			agree, folded, mine = mine[0].droppable, true, mine[1:]
		case t < m:
			agree, folded, theirs = theirs[0].droppable, true, theirs[1:]
		case m == len(n.key):
			return true, folded
		default:
			a, b := mine[0], theirs[0]
			mine, theirs = mine[1:], theirs[1:]
			if agree = a.before == b.before && a.after == b.after; !agree {
				agree, folded = (a.tight() || a.closes()) && (b.tight() || b.closes()), true
			}
		}
		if !agree {
			return false, false
		}
	}
}
