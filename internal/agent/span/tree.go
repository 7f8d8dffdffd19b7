package span

import (
	"cmp"
	"slices"
)

// A Link is the place of a span in its trace. A server stores it as JSON.
type Link struct {
	ID     string `json:"id,omitzero"`
	Parent string `json:"parent,omitzero"`
	// Session is the one that the span itself names.
	Session string `json:"session,omitzero"`
	// Root is set if the span has no parent, and is no call.
	Root bool `json:"root,omitzero"`
}

// An Owner is the session of a span, which may be "".
type Owner struct {
	Session string
	// Sure is false while an ancestor that could name another has not been seen.
	Sure bool
}

// A Tree is as much of one trace as has been seen.
type Tree struct {
	links map[string]Link
	// named has the result of each climb, by the ids that it passed.
	named map[string]Owner
	// roots has the sessions that root spans name. Two are enough to show that they differ.
	roots []string
}

// NewTree returns the tree of some spans. Of two with one id, the first counts.
func NewTree(links []Link) *Tree {
	t := &Tree{links: make(map[string]Link, len(links)), named: map[string]Owner{}}
	for _, l := range slices.Backward(links) {
		t.links[l.ID] = l
		if l.Root && l.Session != "" && len(t.roots) < 2 && !slices.Contains(t.roots, l.Session) {
			t.roots = append(t.roots, l.Session)
		}
	}
	return t
}

// Owner returns the session that a span names, else that of its nearest ancestor that names
// one, else its resource's. Where the line of ancestors breaks off, the root is the nearest known.
func (t *Tree) Owner(l Link, resource string) Owner {
	o := t.climb(l)
	if o.Sure {
		o.Session = cmp.Or(o.Session, resource, t.rootSession())
	} else {
		o.Session = cmp.Or(t.rootSession(), resource)
	}
	return o
}

// Guesses returns every session that Owner may have given a span when less had been seen.
func (t *Tree) Guesses(resource string) []string { return append([]string{"", resource}, t.roots...) }

func (t *Tree) rootSession() string {
	if len(t.roots) != 1 {
		return ""
	}
	return t.roots[0]
}

// climb goes up from a span until one names a session. It passes each span once in all.
func (t *Tree) climb(l Link) Owner {
	var passed []string
	var found Owner
	for {
		if l.Session != "" || l.Parent == "" {
			found = Owner{l.Session, true}
			break
		}
		known, isKnown := t.named[l.Parent]
		parent, seen := t.links[l.Parent]
		if isKnown || !seen {
			found = known
			break
		}
		t.named[parent.ID] = Owner{} // so that a cycle ends
		passed = append(passed, parent.ID)
		l = parent
	}
	for _, id := range passed {
		t.named[id] = found
	}
	return found
}
