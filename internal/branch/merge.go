package branch

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/git"
)

// A Side is one of the two in a merge, in git's words.
type Side string

// The sides.
const (
	Ours   Side = "ours"
	Theirs Side = "theirs"
)

// A plan is the three versions of a merge, and how to treat them.
type plan struct {
	base, ours, theirs version
	// theyKeepIDs makes ours the side that is renumbered.
	theyKeepIDs bool
	// partial is as in catalog.Merge.
	partial bool
	// mentions are in the documents of the side that is renumbered.
	mentions []catalog.Mention
	prefer   Side
}

// run writes the merge to a ledger that holds old.
func (p plan) run(ctx context.Context, to *catalog.Ledger, old []byte) (*catalog.Renumbering, error) {
	ours, err := p.ours.parse(nil)
	if err != nil {
		return nil, err
	}
	theirs, err := p.theirs.parse(nil)
	if err != nil {
		return nil, err
	}
	m := catalog.Merge{Onto: ours, Branch: theirs, Partial: p.partial, Mentions: p.mentions, Prefer: map[Side]*catalog.Catalog{Ours: ours, Theirs: theirs}[p.prefer]}
	if p.theyKeepIDs {
		m.Onto, m.Branch = theirs, ours
	}
	// Both sides have mended a base that cannot be read, and uids do without it.
	m.Base, _ = p.base.parse(nil)
	return to.Merge(ctx, m, old)
}

// Drive is git's merge driver. It is given three temporary files, and leaves the
// result in ours, which it does not touch if it refuses.
func (t *Tree) Drive(ctx context.Context, base, ours, theirs string) (_ *catalog.Renumbering, err error) {
	var p plan
	name := t.ledger.Name()
	if p.base, err = readVersion("the base of "+name, base); err != nil {
		return nil, err
	}
	if p.ours, err = readVersion(name+" (ours)", ours); err != nil {
		return nil, err
	}
	if p.theirs, err = readVersion(name+" (theirs)", theirs); err != nil {
		return nil, err
	}
	if t.repo != nil {
		if err = t.situate(ctx, &p, t.announced()); err != nil {
			return nil, err
		}
	}
	return p.run(ctx, catalog.New(ours, name, nil), p.ours.content)
}

// announced returns the commit that "git merge" tells its drivers it is merging.
func (t *Tree) announced() git.Commit {
	for _, v := range os.Environ() {
		if id, ok := strings.CutPrefix(v, "GITHEAD_"); ok {
			id, _, _ = strings.Cut(id, "=")
			c, _ := t.repo.Commit(id)
			return c
		}
	}
	return git.Commit{}
}

// situate completes a plan for what git is in the middle of: a merge of
// incoming, or without that the replay of a commit.
func (t *Tree) situate(ctx context.Context, p *plan, incoming git.Commit) (err error) {
	head, _ := t.repo.Commit("HEAD")
	if incoming.ID == "" {
		p.partial = true
		for _, pick := range t.picks(ctx, p, head) {
			var parent git.Commit
			if len(pick.Parents) > 0 {
				parent, _ = t.repo.Commit(string(pick.Parents[0]))
			}
			mentions, err := t.written(pick, parent)
			if err != nil {
				return err
			}
			p.mentions = append(p.mentions, mentions...)
		}
		return nil
	}
	if p.theyKeepIDs = t.published(ctx, incoming, head); p.theyKeepIDs {
		p.mentions, err = t.writtenHere(ctx, incoming)
	} else {
		p.mentions, err = t.written(incoming, head)
	}
	return err
}

// picks returns the commit that is being replayed, and those still to come: git
// calls no driver for one that changes only documents.
func (t *Tree) picks(ctx context.Context, p *plan, head git.Commit) []git.Commit {
	state, err := t.repo.StateDir(ctx)
	if err != nil {
		return nil
	}
	steps := func(name string) []string {
		list, _ := os.ReadFile(filepath.Join(state, filepath.FromSlash(name)))
		return strings.Split(strings.TrimSpace(string(list)), "\n")
	}
	done := steps("rebase-merge/done")
	var picks []git.Commit
	for _, step := range slices.Concat(done[len(done)-1:], steps("rebase-merge/git-rebase-todo"), steps("sequencer/todo")) {
		words := strings.Fields(step)
		if len(words) > 2 && words[1][0] == '-' {
			words = slices.Delete(words, 1, 2) // as in "fixup -C"
		}
		if len(words) > 1 && slices.Contains([]string{"pick", "reword", "edit", "squash", "fixup", "p", "r", "e", "s", "f"}, words[0]) {
			if c, err := t.repo.Commit(words[1]); err == nil {
				picks = append(picks, c)
			}
		}
	}
	if picks != nil || head.ID == "" {
		return picks
	}
	// A lone cherry-pick leaves no note of its commit until it stops.
	ids, _ := t.repo.Introducing(ctx, git.BlobID(string(p.theirs.content), head.ID), t.path)
	for _, id := range ids {
		c, _ := t.repo.Commit(string(id))
		if v, err := t.versionAt(c); err == nil && bytes.Equal(v.content, p.theirs.content) {
			picks = append(picks, c)
		}
	}
	return picks
}

// busy reports whether git has stopped with commits still to replay.
func (t *Tree) busy(ctx context.Context) bool {
	if t.repo == nil {
		return false
	}
	state, err := t.repo.StateDir(ctx)
	return err == nil && slices.ContainsFunc([]string{"rebase-merge", "rebase-apply", "sequencer"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(state, name))
		return err == nil
	})
}
