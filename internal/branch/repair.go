package branch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A Repair says which merge to make again. Its zero value is the one in
// progress, or else the latest in history.
type Repair struct {
	// Onto, Base and Branch are files, relative to Dir, or revisions. Branch is
	// by default the catalog as it is, and Base where the two parted.
	Onto, Base, Branch, Dir string
	Prefer                  Side
	// Union does without a base, and so brings back what one side removed.
	Union bool
}

// Repair merges the catalog as the driver would have. It returns nil if there is
// nothing to repair.
func (t *Tree) Repair(ctx context.Context, r Repair) (*catalog.Renumbering, error) {
	current, err := readVersion(t.ledger.Name(), t.ledger.Path())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var p *plan
	switch {
	case r.Onto != "":
		p, err = t.planGiven(ctx, r, current)
	case t.repo == nil:
		err = fmt.Errorf("%s is not in a git repository: give the catalogs to merge with --onto and --base", t.ledger.Name())
	default:
		if p, err = t.planStopped(ctx, current); p == nil && err == nil {
			p, err = t.planPast(ctx, current)
		}
	}
	if p == nil || err != nil {
		return nil, err
	}
	if p.prefer = r.Prefer; r.Union {
		p.base = version{}
	}
	return p.run(ctx, t.ledger, current.content)
}

// given reads a catalog that the user named.
func (t *Tree) given(dir, name string) (version, error) {
	path := config.Locate(dir, name)
	if info, err := os.Stat(path); err == nil && !info.IsDir() || t.repo == nil {
		v, err := readVersion(name, path)
		if err == nil && t.repo != nil {
			v.commit = t.tipWith(v.content)
		}
		return v, err
	}
	c, err := t.repo.Commit(name)
	if err != nil {
		return version{}, fmt.Errorf("%s is neither a file nor a commit of this repository", name)
	}
	return t.versionAt(c)
}

// tipWith returns the side of the present or last merge that has some catalog.
func (t *Tree) tipWith(content []byte) git.Commit {
	for _, rev := range []string{"MERGE_HEAD", "HEAD", "HEAD^1", "HEAD^2"} {
		c, _ := t.repo.Commit(rev)
		if v, err := t.versionAt(c); err == nil && bytes.Equal(v.content, content) {
			return c
		}
	}
	return git.Commit{}
}

func (t *Tree) planGiven(ctx context.Context, r Repair, current version) (p *plan, err error) {
	p = &plan{ours: current, theyKeepIDs: true}
	if p.theirs, err = t.given(r.Dir, r.Onto); err != nil {
		return nil, err
	}
	if r.Branch != "" {
		if p.ours, err = t.given(r.Dir, r.Branch); err != nil {
			return nil, err
		}
	}
	switch {
	case r.Base != "":
		if p.base, err = t.given(r.Dir, r.Base); err == nil {
			_, err = p.base.parse(nil)
		}
	case p.theirs.commit.ID != "":
		head, _ := t.repo.Commit("HEAD")
		p.base, err = t.fork(ctx, p.theirs.commit.ID, cmp.Or(p.ours.commit.ID, head.ID))
	}
	if err != nil {
		return nil, err
	}
	if r.Branch != "" && current.sound() && !p.ours.extends(current) && !p.theirs.extends(current) {
		return nil, &catalog.Error{Code: catalog.CodeRefused, Message: t.ledger.Name() + " has records that neither side has, and they would be lost", Hint: "leave out --branch, to merge the catalog as it is"}
	}
	if p.ours.commit.ID != "" {
		p.mentions, err = t.written(p.ours.commit, p.theirs.commit)
	} else {
		p.mentions, err = t.writtenHere(ctx, p.theirs.commit)
	}
	return p, err
}

// fork returns the catalog where two commits parted, or none if they never met.
func (t *Tree) fork(ctx context.Context, a, b git.ID) (version, error) {
	c, _ := t.repo.MergeBase(ctx, a, b)
	return t.versionAt(c)
}

// planStopped plans for a merge, rebase or cherry-pick that has not been
// committed, or returns nil.
func (t *Tree) planStopped(ctx context.Context, current version) (*plan, error) {
	stages, err := t.repo.Unmerged(ctx, t.path)
	if err != nil {
		return nil, err
	}
	incoming := t.incoming()
	if stages == [3]git.ID{} {
		if head, _ := t.repo.Commit("HEAD"); incoming.ID != "" {
			return t.planBetween(ctx, head, incoming, current)
		}
		return nil, nil
	}
	p := &plan{}
	for i, v := range []*version{&p.base, &p.ours, &p.theirs} {
		if v.name = t.ledger.Name() + []string{" (base)", " (ours)", " (theirs)"}[i]; stages[i] != "" {
			if v.content, err = t.repo.Blob(stages[i], textfile.Source); err != nil {
				return nil, err
			}
		}
	}
	if err := t.situate(ctx, p, incoming); err != nil {
		return nil, err
	}
	if _, picking := t.repo.Commit("CHERRY_PICK_HEAD"); incoming.ID == "" && picking != nil && !t.busy(ctx) {
		// A squash merge names no commit, but has put its documents in the tree.
		head, _ := t.repo.Commit("HEAD")
		if p.mentions, err = t.writtenHere(ctx, head); err != nil {
			return nil, err
		}
	}
	// What was recorded since git stopped is kept.
	for _, side := range []*version{p.keeper(), &p.ours} {
		if current.extends(*side) {
			side.content = current.content
			break
		}
	}
	return p, nil
}

// sound reports whether v can be read, and its seals hold.
func (v version) sound() bool { return v.extends(version{}) }

// extends reports whether v is sound, and has all of an earlier version.
func (v version) extends(earlier version) bool {
	c, err := v.parse(nil)
	base, errBase := earlier.parse(nil)
	return err == nil && errBase == nil && c.Verify(base).Verified
}

// keeper returns the side that keeps its ids.
func (p *plan) keeper() *version {
	if p.theyKeepIDs {
		return &p.theirs
	}
	return &p.ours
}

// planPast plans for the latest merge in which both sides changed the catalog.
func (t *Tree) planPast(ctx context.Context, current version) (*plan, error) {
	c, damage := current.parse(nil)
	if damage == nil {
		damage = c.Err()
	}
	head, _ := t.repo.Commit("HEAD")
	merges, _ := t.repo.Merges(ctx, head.ID, t.path) // there are none before the first commit
	for _, id := range merges {
		merge, err := t.revision(string(id))
		if err != nil {
			return nil, err
		}
		ours, errOurs := t.revision(string(merge.Parents[0]))
		theirs, errTheirs := t.revision(string(merge.Parents[1]))
		made, errMade := t.versionAt(merge)
		if err := cmp.Or(errOurs, errTheirs, errMade); err != nil {
			return nil, err
		}
		// Damage done since the merge is not the merge's, and redoing it would lose what came after.
		if damage != nil && !sameText(made.content, current.content) {
			break
		}
		if contested, err := t.contested(ctx, ours, theirs); err != nil {
			return nil, err
		} else if contested {
			return t.planBetween(ctx, ours, theirs, current)
		}
	}
	if e, ok := errors.AsType[*catalog.Error](damage); ok {
		e.Hint = `no merge commit left it so: restore it from version control, or after a squash run "sayswho rebase --onto REV --branch REV"`
	}
	return nil, damage
}

func sameText(a, b []byte) bool {
	textA, _ := textfile.Decode(a)
	textB, _ := textfile.Decode(b)
	return textA == textB
}

// contested reports whether two commits both changed the catalog.
func (t *Tree) contested(ctx context.Context, a, b git.Commit) (bool, error) {
	base, err := t.fork(ctx, a.ID, b.ID)
	ours, errOurs := t.versionAt(a)
	theirs, errTheirs := t.versionAt(b)
	return !bytes.Equal(base.content, ours.content) && !bytes.Equal(base.content, theirs.content), cmp.Or(err, errOurs, errTheirs)
}

// planBetween plans the merge of two commits, or returns nil if current is sound
// and has both. If it is sound but has only one, as when somebody ended a conflict
// by taking a side, it keeps its ids and the other is brought to it.
func (t *Tree) planBetween(ctx context.Context, a, b git.Commit, current version) (*plan, error) {
	base, err := t.fork(ctx, a.ID, b.ID)
	ours, errOurs := t.versionAt(a)
	theirs, errTheirs := t.versionAt(b)
	if err := cmp.Or(err, errOurs, errTheirs); err != nil {
		return nil, err
	}
	p := &plan{base: base, ours: ours, theirs: theirs, theyKeepIDs: t.published(ctx, b, a)}
	if current.content != nil && current.sound() {
		if p.theyKeepIDs = current.extends(theirs); p.theyKeepIDs && current.extends(ours) {
			return nil, nil
		}
		p.keeper().name, p.keeper().content = current.name, current.content
	}
	if p.theyKeepIDs {
		a, b = b, a
	}
	p.mentions, err = t.written(b, a)
	return p, err
}
