package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// ErrMissing means that the repository does not have an object: it is shallow,
// partial, or never had it.
var ErrMissing = errors.New("it is not in this clone")

// An ID is the full name of an object, in hex.
type ID string

// Short returns the customary abbreviation of id.
func (id ID) Short() string { return string(id[:min(len(id), 7)]) }

// A batch is the one "git cat-file --batch" of a repository.
type batch struct {
	mu     sync.Mutex
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr bytes.Buffer
	broken error
}

func (b *batch) start(r *Repo) error {
	// The process outlives any one request; Close ends it.
	cmd := r.command(context.Background(), nil, "cat-file", "--batch")
	b.stderr.Reset()
	cmd.Stderr = &b.stderr
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	b.cmd, b.in, b.out = cmd, in, bufio.NewReaderSize(out, 64<<10)
	return nil
}

func (b *batch) stop() {
	if b.cmd != nil {
		_ = b.cmd.Process.Kill() // it only reads, and may be in the middle of a large object
		_ = b.cmd.Wait()
		b.cmd = nil
	}
}

// died explains the end of the process. Some versions of git exit at an object
// that a partial clone lacks; the next request starts another.
func (b *batch) died() error {
	_ = b.in.Close()
	_ = b.cmd.Wait()
	b.cmd = nil
	message := b.stderr.String()
	if strings.Contains(message, "not a git repository") || strings.Contains(message, "dubious ownership") {
		b.broken = fmt.Errorf("git cat-file: %s", firstLine(message))
		return b.broken
	}
	return ErrMissing
}

// object reads the object that name, which has no whitespace, resolves to.
func (r *Repo) object(name string, limit textfile.Limit) (ID, []byte, error) {
	b := &r.batch
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.broken == nil && b.cmd == nil {
		b.broken = b.start(r)
	}
	if b.broken != nil {
		return "", nil, b.broken
	}
	if _, err := io.WriteString(b.in, name+"\n"); err != nil {
		return "", nil, b.died()
	}
	header, err := b.out.ReadString('\n')
	if err != nil {
		return "", nil, b.died()
	}
	parts := strings.Fields(header)
	if len(parts) != 3 {
		return "", nil, ErrMissing
	}
	size, err := strconv.ParseInt(parts[2], 10, 64)
	if err == nil {
		err = limit.Check(size)
	}
	if err != nil {
		b.stop()
		return "", nil, err
	}
	data := make([]byte, size+1)
	if _, err := io.ReadFull(b.out, data); err != nil {
		return "", nil, b.died()
	}
	return ID(parts[0]), data[:size], nil
}

// Blob returns the content of a file.
func (r *Repo) Blob(id ID, limit textfile.Limit) ([]byte, error) {
	_, data, err := r.object(string(id), limit)
	return data, err
}

// A Commit is what history needs of a commit object. In a shallow clone it
// still lists the parents that are missing.
type Commit struct {
	ID, Tree ID
	Parents  []ID
	Time     int64
}

// validRevision reports whether rev can only be read as the name of a commit.
func validRevision(rev string) bool {
	return rev != "" && len(rev) < 1024 && rev[0] != '-' && !strings.Contains(rev, "..") && !strings.Contains(rev, "^{/") &&
		!strings.ContainsFunc(rev, func(r rune) bool { return r <= ' ' || r == 0x7F || strings.ContainsRune(`:?*[\`, r) })
}

// Commit resolves a revision, once. An unknown one is ErrMissing.
func (r *Repo) Commit(rev string) (Commit, error) {
	return r.commits.Get(rev, func() (Commit, error) {
		if !validRevision(rev) {
			return Commit{}, ErrMissing
		}
		return r.readCommit(rev + "^{commit}")
	})
}

// Parent reads a commit by its id without remembering it, for long walks.
func (r *Repo) Parent(id ID) (Commit, error) { return r.readCommit(string(id)) }

func (r *Repo) readCommit(name string) (Commit, error) {
	id, data, err := r.object(name, textfile.Document)
	c := Commit{ID: id}
	header, _, _ := bytes.Cut(data, []byte("\n\n"))
	for line := range strings.SplitSeq(string(header), "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			c.Tree = ID(value)
		case "parent":
			c.Parents = append(c.Parents, ID(value))
		case "committer":
			if words := strings.Fields(value); len(words) > 1 {
				c.Time, _ = strconv.ParseInt(words[len(words)-2], 10, 64)
			}
		}
	}
	return c, err
}
