// Package source opens what a citation's pin names: a file of the working tree,
// of a commit or of a frozen checkout, or a snapshot with a digest.
//
// A file of the working tree that is cited is read once in the life of a [Project].
// Reads of the
// project go through an [os.Root], so no path or symbolic link leads out of it.
package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/cache"
	"github.com/sayswho-dev/sayswho/internal/drift"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/lfs"
	"github.com/sayswho-dev/sayswho/internal/memo"
	"github.com/sayswho-dev/sayswho/internal/spelling"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A Project is a root directory and its history, as of one run. It is safe for
// concurrent use, and must be closed.
type Project struct {
	*shared
	// now is the version that unpinned citations name and drift leads to.
	now version
	// at is the commit of that version, or "" for the working tree.
	at git.ID
	// unsaved has the files of now that are not as the disk has them.
	unsaved map[string]*file
	changes changeLists
	states  memo.Map[bool, string]
	line    mainline
	kept    memo.Map[string, Specification]
	// reaches has the reach of the answer to each question that was followed.
	reaches sync.Map
}

type shared struct {
	// Dir is the absolute path of the root.
	Dir  string
	Root *os.Root
	// Repo holds the root, or is nil. Prefix is the root's path within it, with
	// a final slash, or "".
	Repo   *git.Repo
	Prefix string

	// Invocations and Observations open the sources that are not text files.
	Invocations, Observations cite.Opener
	// Redact, if it is set before anything is read, is applied to every text.
	// It must keep line breaks.
	Redact func(string) string
	// Unsearched has files that are left out of searches and of the look for
	// moved lines, because they hold copies of what is cited.
	Unsearched []string
	// IsCapture, if it is set, tells the project's captures by their paths.
	IsCapture func(path string) bool
	// Trail, if it is set, notes what is read.
	Trail *Trail

	relocated map[string]string
	work      *workTree
	snapshots memo.Map[snapshotKey, *snapshot]
	frozen    memo.Map[[2]string, *frozenTree]
	names     memo.Map[*git.Repo, *nameIndex]
	shelves   memo.Map[struct{}, shelves]
	remotes   memo.Map[struct{}, remotes]

	// These can be made again, and a long history has more of them than would fit.
	blobs     memo.Recent[blobKey, *file]
	texts     memo.Recent[textKey, *cite.Text]
	summaries memo.Recent[summaryKey, *drift.Summary]
	trackers  memo.Recent[string, *drift.Tracker]

	mu     sync.Mutex
	others map[string]*git.Repo
	caches map[string]*cache.Cache
}

type textKey struct {
	file *file
	kind cite.Kind
}

type summaryKey struct {
	at   git.ID
	path string
}

// New opens the project at dir, which is absolute and free of symbolic links.
// relocated says where the source with each spelling.Identity is on this machine.
func New(dir string, relocated map[string]string) (*Project, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	s := &shared{Dir: dir, Root: root, Repo: git.Discover(dir), relocated: relocated, others: map[string]*git.Repo{}}
	s.Prefix, s.work = s.Repo.Prefix(dir), &workTree{shared: s}
	s.caches = map[string]*cache.Cache{}
	s.blobs.Budget, s.texts.Budget, s.summaries.Budget, s.trackers.Budget = 16<<20, 20<<20, 256<<20, 2*runtime.GOMAXPROCS(0)+8
	return s.project(s.work, ""), nil
}

func (s *shared) project(now version, at git.ID) *Project {
	p := &Project{shared: s, now: now, at: at}
	p.changes.numbers, p.changes.lists.Budget = map[string]changed{}, 200_000
	return p
}

// AsOf returns p as it was at a commit, in place of its working tree. Closing p
// closes it too.
func (p *Project) AsOf(c git.Commit) *Project {
	return p.project(commitTree{p.shared, p.Repo, c, p.Prefix}, c.ID)
}

// Lighten lets go of the old versions and the summaries that following lines has gathered.
// They are made again if they are needed.
func (p *Project) Lighten() {
	p.blobs.Forget()
	p.texts.Forget()
	p.summaries.Forget()
	p.trackers.Forget()
	p.changes.lists.Forget()
}

// Close saves the cache and ends the project's git processes.
func (p *Project) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.caches {
		c.Save()
	}
	if p.Repo != nil {
		p.Repo.Close()
	}
	for _, r := range p.others {
		if r != nil {
			r.Close()
		}
	}
	_ = p.Root.Close()
}

// Cache returns the answers about the history of the project's repository, which must exist.
func (s *shared) Cache(ctx context.Context) *cache.Cache { return s.cacheOf(ctx, "history") }

// DocumentCache returns what is known of documents as they stand. It is kept apart, since a
// repeat check may need nothing else.
func (s *shared) DocumentCache(ctx context.Context) *cache.Cache { return s.cacheOf(ctx, "documents") }

func (s *shared) cacheOf(ctx context.Context, subject string) *cache.Cache {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.caches[subject] == nil {
		s.caches[subject] = cache.Open(s.Repo.Dir+"\x00"+subject, s.Repo.Shallow(ctx))
	}
	return s.caches[subject]
}

// Stat is like os.Stat for a path from the root. It is for telling whether a file has changed, and never for reading.
func (s *shared) Stat(name string) (fs.FileInfo, error) {
	path := filepath.Join(s.Dir, filepath.FromSlash(name))
	s.Trail.Note(path)
	return os.Stat(path)
}

// A Tree is one version of a set of files.
type Tree interface {
	// Has reports whether there is a file at path, whether or not it can be read.
	Has(ctx context.Context, path string) bool
	// Named returns the paths of the files with a given name, in order.
	Named(ctx context.Context, name string) []string
}

type readable interface {
	Tree
	read(ctx context.Context, path string) (*file, error)
}

// A file is the decoded text of a source.
type file struct {
	path, text string
	texts      *memo.Recent[textKey, *cite.Text]
	ids        memo.Map[int, git.ID]
}

func (s *shared) decode(path string, raw []byte) (*file, error) {
	if _, isPointer := lfs.Parse(raw); isPointer {
		s.Trail.Lose() // its content may arrive with no other sign
		return nil, lfs.ErrAbsent
	}
	text, err := textfile.DecodeSource(raw)
	if err != nil {
		return nil, err
	}
	text = s.redacted(text)
	return &file{path: path, text: text, texts: &s.texts}, nil
}

func (s *shared) redacted(text string) string {
	if s.Redact == nil {
		return text
	}
	return s.Redact(text)
}

// blobID returns the id that the text would have in a repository whose ids are
// like the given one.
func (f *file) blobID(like git.ID) git.ID {
	id, _ := f.ids.Get(len(like), func() (git.ID, error) { return git.BlobID(f.text, like), nil })
	return id
}

func (f *file) as(kind cite.Kind) *cite.Text {
	text, _ := f.texts.Get(textKey{f, kind}, func() (*cite.Text, int, error) {
		const withIndex = 4 // it is normalised and indexed if it is quoted
		return cite.NewText(f.path, f.text, kind), withIndex * len(f.text), nil
	})
	return text
}

// Tree returns the version of the files in which pin's path is to be found.
func (p *Project) Tree(ctx context.Context, pin cite.Pin) (Tree, error) { return p.tree(ctx, pin) }

func (p *Project) tree(ctx context.Context, pin cite.Pin) (readable, error) {
	switch {
	case pin.Checkout != "":
		return p.frozenTree(ctx, pin)
	case pin.Commit != "":
		return p.commitTree(ctx, pin)
	}
	return p.now, nil
}

// Open is the project's [cite.Opener].
func (p *Project) Open(ctx context.Context, pin cite.Pin) (cite.Source, error) {
	switch {
	case pin.Invocation != "":
		p.Trail.Lose()
		return p.Invocations(ctx, pin)
	case pin.Observation != "":
		p.Trail.Lose()
		return p.Observations(ctx, pin)
	case pin.Digest != "":
		return p.openSnapshot(pin)
	case pin.Origin != "" && pin.Commit == "" && (pin.Path == "" || pin.Path != p.Specification(ctx, pin.Origin).Path):
		return p.openPage(pin)
	case pin == cite.Pin{}:
		return whole{p}, nil
	}
	tree, err := p.tree(ctx, pin)
	if err != nil {
		return nil, err
	}
	f, err := tree.read(ctx, pin.Path)
	if err != nil {
		return nil, explain(pin, err)
	}
	if then, ok := tree.(commitTree); ok && pin.Commit != "" && then.repo == p.Repo && then.prefix == p.Prefix {
		return &pastFile{Text: f.as(pin.Kind), project: p, tree: then, file: f}, nil
	}
	return f.as(pin.Kind), nil
}

// OpenUnfollowed is Open, but the resolver does not follow what it opens to the working tree.
func (p *Project) OpenUnfollowed(ctx context.Context, pin cite.Pin) (cite.Source, error) {
	opened, err := p.Open(ctx, pin)
	if past, ok := opened.(*pastFile); ok {
		return past.Text, nil
	}
	return opened, err
}

// errEscapes is the cause for a path that is refused unread.
var errEscapes = errors.New("it is outside the project")

// Inside reports whether path may be read at all. Git's own folder may not: it
// can hold credentials, which the nearest passage of a miss would print.
func Inside(path string) bool {
	return fs.ValidPath(path) && filepath.IsLocal(filepath.FromSlash(path)) && !strings.Contains("/"+strings.ToLower(path)+"/", "/.git/")
}

// explain turns the cause of a failed read into a fault of the citation, or
// else into an error that names the file.
func explain(pin cite.Pin, err error) error {
	name := pin.Path
	if pin.Commit != "" {
		name += " at " + shortRevision(pin.Commit)
	}
	if fault, ok := errors.AsType[*cite.Fault](err); ok {
		return fault
	}
	switch {
	case errors.Is(err, errEscapes), errors.Is(err, git.ErrEscapes):
		return &cite.Fault{
			Reason: cite.EscapesRoot, Message: name + " leads outside the project's files, and was not read",
			Hint: "give the path from the project's root; to quote an outside file, run: sayswho capture FILE",
		}
	case errors.Is(err, fs.ErrNotExist):
		return &cite.Fault{Reason: cite.NoSuchFile, Message: "there is no file " + name, Hint: "give the path from the project's root"}
	case errors.Is(err, syscall.EISDIR):
		return &cite.Fault{Reason: cite.NoSuchFile, Message: name + " is a directory", Hint: "name a file in it"}
	case errors.Is(err, lfs.ErrAbsent):
		fault := &cite.Fault{Reason: cite.SourceUnavailable, Message: name + " is a pointer of Git LFS, and its content is not here"}
		fault.Hint = "run: git lfs pull"
		if pin.Commit != "" && pin.Checkout == "" {
			fault.Hint = "run: git lfs fetch origin " + pin.Commit
		}
		return fault
	case errors.Is(err, git.ErrMissing) && pin.Origin != "":
		return &cite.Fault{Reason: cite.SourceUnavailable, Message: "the copy of " + pin.Origin + " lacks " + name, Hint: "run: sayswho fetch"}
	case errors.Is(err, git.ErrMissing):
		return &cite.Fault{
			Reason: cite.SourceUnavailable, Message: "this clone lacks " + name,
			Hint: "in a partial clone, run: git fetch --refetch --no-filter; for a submodule: git submodule update --init",
		}
	case strings.EqualFold(filepath.Ext(pin.Path), ".pdf"):
		return &cite.Fault{Reason: cite.SourceUnavailable, Message: name + " is a PDF, not text", Hint: "quote its text: sayswho capture " + pin.Path}
	}
	return fmt.Errorf("cannot read %s: %w", name, err)
}

func shortRevision(rev string) string {
	if spelling.IsCommit(rev) {
		return git.ID(rev).Short()
	}
	return rev
}
