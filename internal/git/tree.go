package git

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/text/unicode/norm"

	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// ErrEscapes means that a symbolic link leads out of the tree.
var ErrEscapes = errors.New("a symbolic link leads outside")

// Mode is the kind of an entry in a tree.
type Mode uint8

// The modes. The zero Mode is no entry.
const (
	File Mode = iota + 1
	Dir
	Symlink
	Gitlink
)

// An Entry is a name in a tree.
type Entry struct {
	Mode Mode
	ID   ID
}

// BlobID returns the id that text would have as a file, in a repository whose
// ids are like the given one.
func BlobID(text string, like ID) ID {
	h := sha1.New()
	if len(like) == 2*sha256.Size {
		h = sha256.New()
	}
	fmt.Fprintf(h, "blob %d\x00", len(text))
	h.Write(unsafe.Slice(unsafe.StringData(text), len(text))) // only read, so it needs no copy
	return ID(hex.EncodeToString(h.Sum(nil)))
}

// treeCache holds recently read trees, and drops them all when it is full.
type treeCache struct {
	mu    sync.Mutex
	trees map[ID][]byte
	size  int
}

// A cursor steps through the entries of a tree object without allocating.
type cursor struct {
	rest      []byte
	idSize    int
	raw, name []byte
}

func (r *Repo) cursor(tree ID) (cursor, error) {
	if tree == "" {
		return cursor{}, nil
	}
	c := &r.trees
	c.mu.Lock()
	data, ok := c.trees[tree]
	c.mu.Unlock()
	if !ok {
		var err error
		if data, err = r.Blob(tree, textfile.Source); err != nil {
			return cursor{}, err
		}
		c.mu.Lock()
		if c.size += len(data); c.trees == nil || c.size > 16<<20 {
			c.trees, c.size = map[ID][]byte{}, len(data)
		}
		c.trees[tree] = data
		c.mu.Unlock()
	}
	return cursor{rest: data, idSize: len(tree) / 2}, nil
}

func (c *cursor) next() bool {
	end := bytes.IndexByte(c.rest, 0)
	if end < len("40000 x") || end+1+c.idSize > len(c.rest) {
		c.raw = nil
		return false
	}
	start := len("100644 ")
	if c.rest[0] == '4' {
		start--
	}
	c.name, c.raw, c.rest = c.rest[start:end], c.rest[:end+1+c.idSize], c.rest[end+1+c.idSize:]
	return true
}

func (c *cursor) mode() Mode {
	switch {
	case c.raw[0] == '4' || c.raw[0] == '0':
		return Dir
	case c.raw[1] == '2':
		return Symlink
	case c.raw[1] == '6':
		return Gitlink
	}
	return File
}

func (c *cursor) entry() Entry {
	return Entry{c.mode(), ID(hex.EncodeToString(c.raw[len(c.raw)-c.idSize:]))}
}

// order compares two entries as git sorts them, a directory as if its name
// ended in a slash. A cursor at its end comes last.
func order(a, b *cursor) int {
	switch {
	case a.raw == nil:
		return 1
	case b.raw == nil:
		return -1
	}
	n := min(len(a.name), len(b.name))
	after := func(c *cursor) int {
		if n < len(c.name) {
			return int(c.name[n])
		} else if c.mode() == Dir {
			return '/'
		}
		return 0
	}
	if d := bytes.Compare(a.name[:n], b.name[:n]); d != 0 {
		return d
	}
	return after(a) - after(b)
}

// Diff calls visit for each entry that differs between two trees, either of
// which may be "", and enters a directory if visit returns true for it.
func (r *Repo) Diff(from, to ID, visit func(path string, from, to Entry) bool) error {
	return r.diff("", from, to, visit)
}

func (r *Repo) diff(dir string, from, to ID, visit func(string, Entry, Entry) bool) error {
	if from == to {
		return nil
	}
	a, errA := r.cursor(from)
	b, errB := r.cursor(to)
	if err := errors.Join(errA, errB); err != nil {
		return err
	}
	a.next()
	b.next()
	for a.raw != nil || b.raw != nil {
		if bytes.Equal(a.raw, b.raw) {
			a.next()
			b.next()
			continue
		}
		var old, now Entry
		var name string
		d := order(&a, &b)
		if d <= 0 {
			old, name = a.entry(), dir+string(a.name)
			a.next()
		}
		if d >= 0 {
			now, name = b.entry(), dir+string(b.name)
			b.next()
		}
		if old != now && visit(name, old, now) && (old.Mode == Dir || now.Mode == Dir) {
			if err := r.diff(name+"/", old.ID, now.ID, visit); err != nil {
				return err
			}
		}
	}
	return nil
}

// A Place is a file that a path led to.
type Place struct {
	Entry
	// Path is where the file really is, past any symbolic links.
	Path string
	// Repo and Commit hold the file. Within a submodule they are the
	// submodule's, and Mount is its path with a final slash.
	Repo   *Repo
	Commit Commit
	Mount  string
}

// Find follows a clean, relative path from the top of a commit, through
// symbolic links and submodules. If nothing is there, the error is
// fs.ErrNotExist.
func (r *Repo) Find(c Commit, name string) (Place, error) {
	const maxLinks = 16
	for range maxLinks {
		p, rest, err := r.descend(c, name)
		if err != nil || p.Mode != Symlink {
			return p, err
		}
		target, err := p.Repo.Blob(p.ID, textfile.Document)
		if err != nil {
			return p, err
		}
		if name = path.Join(path.Dir(p.Path), string(target), rest); path.IsAbs(string(target)) || !fs.ValidPath(name) {
			return p, ErrEscapes
		}
	}
	return Place{}, fs.ErrNotExist
}

// descend goes down name as far as the first symbolic link.
func (r *Repo) descend(c Commit, name string) (p Place, rest string, err error) {
	p = Place{Entry: Entry{Dir, c.Tree}, Repo: r, Commit: c}
	for rest = name; rest != "" && p.Mode != Symlink; {
		if p.Mode == Gitlink {
			if p.Repo = p.Repo.Submodule(p.Path[len(p.Mount):]); p.Repo == nil {
				return p, "", ErrMissing
			}
			if p.Commit, err = p.Repo.Commit(string(p.ID)); err != nil {
				return p, "", err
			}
			p.Entry, p.Mount = Entry{Dir, p.Commit.Tree}, p.Path+"/"
		}
		if p.Mode != Dir {
			return p, "", fs.ErrNotExist
		}
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		if p.Entry, part, err = p.Repo.child(p.ID, part); err != nil {
			return p, "", err
		}
		p.Path = path.Join(p.Path, part)
	}
	return p, rest, nil
}

// child finds a name in a tree. Failing that it takes one whose accents are
// composed differently, as macOS may have stored it.
func (r *Repo) child(tree ID, name string) (Entry, string, error) {
	start, err := r.cursor(tree)
	if err != nil {
		return Entry{}, "", err
	}
	spellings := []string{name}
	if composed, decomposed := norm.NFC.String(name), norm.NFD.String(name); composed != decomposed {
		spellings = append(spellings, composed, decomposed)
	}
	for _, want := range spellings {
		for c := start; c.next(); {
			if string(c.name) == want {
				return c.entry(), want, nil
			}
		}
	}
	return Entry{}, "", fs.ErrNotExist
}
