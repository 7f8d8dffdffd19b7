package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// facts lists what a catalog says in terms that no renumbering changes. It does
// not use the code that compares catalogs.
func facts(c *Catalog) []string {
	var facts []string
	for e := range c.entries() {
		say := func(format string, args ...any) { facts = append(facts, e.key()+" "+fmt.Sprintf(format, args...)) }
		say("text %s", e.Text())
		for _, r := range e.Revisions {
			if r.Was != "" {
				say("text %s", r.Was)
			}
		}
		if e.retired() {
			say("text %s", e.Status.Reason)
			say("is retired")
		}
		for _, tag := range e.Tags {
			say("tag %s", tag)
		}
		for _, item := range e.Evidence {
			say("evidence %s %s %s", item.UID, item.Stance, item.Summary)
		}
		for _, v := range e.Verdicts {
			var cited []string
			for _, id := range v.EvidenceIDs {
				cited = append(cited, e.evidence(id).UID)
			}
			say("verdict %s %s %v", v.Verdict, v.Rationale, cited)
		}
	}
	slices.Sort(facts)
	return facts
}

// merged settles any conflict for the branch. It returns nil for a cycle, which
// nothing settles.
func merged(t *rapid.T, base, onto, branch []byte, partial bool) (text []byte, conflicted bool) {
	m := Merge{Base: sound(t, base), Onto: sound(t, onto), Branch: sound(t, branch), Partial: partial}
	out, _, err := m.run()
	if e, ok := errors.AsType[*Error](err); ok && strings.HasPrefix(e.Message, "the two sides conflict") {
		m.Prefer, conflicted = m.Branch, true
		out, _, err = m.run()
	}
	if err != nil && strings.Contains(err.Error(), "cycle") {
		return nil, true
	} else if err != nil {
		t.Fatalf("%v", err)
	}
	return written(t, out), conflicted
}

// holdsAll checks that text has all that the sides have, once, and nothing else.
func holdsAll(t *rapid.T, text []byte, sides ...[]byte) {
	c := sound(t, text)
	var want []string
	for _, side := range sides {
		want = append(want, facts(sound(t, side))...)
		if in := c.Verify(sound(t, side)); !in.Verified {
			t.Fatalf("history says: %v", in.Problems)
		}
	}
	slices.Sort(want)
	got := facts(c)
	if !slices.Equal(slices.Compact(slices.Clone(got)), slices.Compact(want)) {
		t.Fatalf("merged:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	for i := 1; i < len(got); i++ {
		if got[i] == got[i-1] && !strings.Contains(got[i], " text ") {
			t.Fatalf("duplicated: %s", got[i])
		}
	}
	for _, e := range sound(t, sides[0]).claims {
		if c.byRef[e.Ref()].UID != e.UID {
			t.Fatalf("%s changed hands", e.ID)
		}
	}
}

func TestRandomBranchesMergeWithNothingLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := randomCatalog(t)
		trunk, side := &author{T: t, name: "main"}, &author{T: t, name: "side"}
		ours, theirs := trunk.work(base, 5), side.work(base, 5)
		both, conflicted := merged(t, base, ours, theirs, false)
		if both == nil {
			return
		}
		holdsAll(t, both, ours, theirs)

		// After a squash, git offers the old base again.
		if again, _ := merged(t, base, both, theirs, false); !conflicted && !bytes.Equal(again, both) {
			t.Fatalf("merging again changed\n%s\nto\n%s", both, again)
		}
		ours, theirs = trunk.work(both, 3), side.work(theirs, 3)
		if both, _ = merged(t, base, ours, theirs, false); both != nil {
			holdsAll(t, both, ours, theirs)
		}
	})
}

func TestRandomBranchesRebaseWithNothingLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parent, side := randomCatalog(t), &author{T: t, name: "side"}
		upstream := (&author{T: t, name: "main"}).work(parent, 5)
		tip := upstream
		for range 3 {
			commit := side.work(parent, 3)
			if tip, _ = merged(t, parent, tip, commit, true); tip == nil {
				return
			}
			parent = commit
		}
		holdsAll(t, tip, upstream, parent)
	})
}
