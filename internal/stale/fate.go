package stale

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/names"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// A trail follows a name from the file that held it.
type trail struct {
	term spelling.Term
	// at is the file or folder that has yet to be asked about, or "" at the end.
	at string
	// gone is set once it is sure that the name was taken away.
	gone bool
	Fate
}

// withFates finds what took each suspect's name away, and returns those for which something did.
func (f *Finder) withFates(ctx context.Context, suspects []*suspect) []*suspect {
	// A name is followed through so many moves. A branch may have dropped it before the document was written.
	const maxMoves, branchAge = 6, 90 * 24 * 60 * 60
	start := func(s *suspect) trail { return trail{term: s.Term, at: s.Holder} }
	trails, oldest := map[trail]*trail{}, f.head.Time
	for _, s := range suspects {
		trails[start(s)] = new(start(s))
		if c, err := f.Repo.Commit(string(s.Written)); err == nil {
			oldest = min(oldest, c.Time)
		}
	}
	open := slices.Collect(maps.Values(trails))
	for move := 0; move < maxMoves && len(open) > 0; move++ {
		f.follow(ctx, open, oldest-branchAge)
		open = slices.DeleteFunc(open, func(t *trail) bool { return t.at == "" })
	}
	for _, s := range suspects {
		s.Fate = trails[start(s)].Fate
	}
	return slices.DeleteFunc(suspects, func(s *suspect) bool { return !trails[start(s)].gone })
}

// follow takes each trail one step, with two git commands for them all.
func (f *Finder) follow(ctx context.Context, trails []*trail, until int64) {
	var paths []string
	for _, t := range trails {
		paths = append(paths, f.Prefix+t.at)
	}
	slices.Sort(paths)
	edits, _ := f.Repo.Edits(ctx, f.head.ID, slices.Compact(paths), until) // a trail with no edits ends in silence
	editsOf := f.byPath(edits)
	deleted := map[*trail]git.ID{}
	for _, t := range trails {
		switch list := editsOf[t.at]; {
		case t.term.Kind != spelling.PathTerm:
			f.followWord(t, list)
		case f.atHead(t.at).Mode != 0:
			t.gone, t.Became, t.at = true, f.movedUncommitted(t.at), ""
		case len(list) > 0 && list[0].To == "":
			deleted[t] = list[0].Commit
		default:
			t.at = ""
		}
	}
	if len(deleted) == 0 {
		return
	}
	renames, _ := f.Repo.Renames(ctx, slices.Compact(slices.Sorted(maps.Values(deleted)))) // without them, no successor is sure
	renamesOf := f.byPath(renames)
	for t, commit := range deleted {
		if !t.gone {
			t.gone, t.Removed = true, commit
		}
		t.at = f.successor(t.at, commit, editsOf[t.at], renamesOf[t.at])
		if f.now.Has(t.at) {
			t.Became, t.at = t.at, ""
		}
	}
}

// byPath lists edits under their file, and under each folder above it.
func (f *Finder) byPath(edits []git.Edit) map[string][]git.Edit {
	index := map[string][]git.Edit{}
	for _, e := range edits {
		name, inside := f.within(e.Path)
		for ; inside && name != "."; name = path.Dir(name) {
			index[name] = append(index[name], e)
		}
	}
	return index
}

// successor returns where a commit put a file, or most files of a folder, or "" if that is not sure.
func (f *Finder) successor(was string, commit git.ID, edits, renames []git.Edit) string {
	// Git pairs files that are half alike, as two short ones with the same header are.
	const alike = 80
	files := 0
	for _, e := range edits {
		if e.Commit == commit {
			files++
		}
	}
	votes := map[string]int{}
	for _, e := range renames {
		keepsName := path.Base(e.Path) == path.Base(e.NewPath)
		if e.Commit != commit || !keepsName && (e.Likeness < alike || e.From == git.BlobID("", e.From)) {
			continue
		}
		to, sameRest := strings.CutSuffix(e.NewPath, strings.TrimPrefix(e.Path, f.Prefix+was))
		to, inside := f.within(to)
		if !sameRest || !inside {
			continue
		}
		votes[to]++
		if 4*votes[to] > 3*files {
			return to
		}
	}
	return ""
}

// movedUncommitted returns the one new file that has the text of a file of HEAD, or "".
func (f *Finder) movedUncommitted(was string) string {
	if f.added == nil {
		f.added = map[git.ID][]string{}
		for _, name := range f.dirty {
			text, _ := f.textNow(name) // a file that has gone has no text
			if text != "" && f.atHead(name).Mode == 0 {
				blob := git.BlobID(text, f.head.ID)
				f.added[blob] = append(f.added[blob], name)
			}
		}
	}
	same := f.added[f.atHead(was).ID]
	if len(same) != 1 {
		return ""
	}
	return same[0]
}

// followWord finds the edit that took a definition out of a file, and whether it went to another.
func (f *Finder) followWord(t *trail, edits []git.Edit) {
	file := t.at
	t.at = ""
	if head := (version{file, f.atHead(file).ID}); f.blobs.defines(head, t.term) {
		t.gone, t.Became = true, f.renamed(t.term, head, version{path: file})
		return
	}
	i := slices.IndexFunc(edits, func(e git.Edit) bool {
		return f.blobs.defines(version{file, e.From}, t.term) && !f.blobs.defines(version{file, e.To}, t.term)
	})
	if i < 0 {
		return
	}
	commit, older, newer := edits[i].Commit, version{file, edits[i].From}, version{file, edits[i].To}
	t.at = f.definersIn(commit)[t.term]
	// A file that went on using the name had it from a dependency, which may have it still.
	if t.at != "" || f.blobs.of(newer).used[t.term] {
		return
	}
	t.gone, t.Removed = true, commit
	if newer.blob != "" {
		t.Became = f.renamed(t.term, older, newer)
	}
}

// renamed returns the word that took a term's place between two versions of a file, if the
// working tree's version has that word still. A version with no blob is the working tree's.
func (f *Finder) renamed(term spelling.Term, older, newer version) string {
	// A file that lost so many names was rewritten, and comparing it once for each would be slow.
	const many = 200
	if len(f.blobs.of(older).defined) > many {
		return ""
	}
	text := func(v version) string {
		text, _ := f.compared.Get(v, func() (string, error) {
			if v.blob == "" {
				return f.textNow(v.path) // a file that has gone has no text
			}
			return f.blobs.text(v.blob), nil
		})
		return text
	}
	word := names.Renamed(term, text(older), text(newer))
	if !strings.Contains(text(version{path: older.path}), word) {
		return ""
	}
	return word
}

// definersIn returns, for each term, a file that a commit changed and that then defined it.
func (f *Finder) definersIn(id git.ID) map[spelling.Term]string {
	definers, _ := f.definers.Get(id, func() (map[spelling.Term]string, error) { // git has just read these trees
		c, err := f.Repo.Commit(string(id))
		if err != nil || len(c.Parents) == 0 {
			return nil, err
		}
		parent, err := f.Repo.Commit(string(c.Parents[0]))
		if err != nil {
			return nil, err
		}
		found := map[spelling.Term]string{}
		return found, f.diff(parent.Tree, c.Tree, func(name string, to git.Entry) {
			if to.Mode != git.File || !names.MayDefine(name) {
				return
			}
			for term := range f.blobs.of(version{name, to.ID}).defined {
				found[term] = name
			}
		})
	})
	return definers
}
