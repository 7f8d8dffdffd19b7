package git

import (
	"bufio"
	"bytes"
	"cmp"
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

// A batch is the one "git cat-file --batch" of a repository. Requests are sent
// without waiting for earlier answers, which keeps git busy.
type batch struct {
	mu     sync.Mutex
	live   *process
	broken error
}

type process struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	pipe   io.Closer // that of out
	out    *bufio.Reader
	stderr bytes.Buffer
	// last is closed once the latest request has had its answer.
	last chan struct{}
	end  sync.Once
}

func startProcess(r *Repo) (*process, error) {
	// It outlives any one request; Close ends it.
	p := &process{cmd: r.command(context.Background(), nil, "cat-file", "--batch"), last: make(chan struct{})}
	close(p.last)
	p.cmd.Stderr = &p.stderr
	in, err := p.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.in, p.pipe, p.out = in, out, bufio.NewReaderSize(out, 64<<10)
	return p, p.cmd.Start()
}

// stop ends p, if it is running, so that the next request starts another.
func (b *batch) stop(p *process) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if p = cmp.Or(p, b.live); p == nil {
		return
	}
	p.end.Do(func() {
		// What is on the PATH may be a wrapper, whose git outlives it until its pipes close.
		_ = p.in.Close()
		_ = p.pipe.Close()
		_ = p.cmd.Process.Kill() // it only reads, and may be in the middle of a large object
		_ = p.cmd.Wait()
		b.live = nil
		if message := p.stderr.String(); strings.Contains(message, "not a git repository") || strings.Contains(message, "dubious ownership") {
			b.broken = fmt.Errorf("git cat-file: %s", firstLine(message))
		}
	})
}

// send asks for an object, and returns when its answer is next. Call done once
// that has been read. p is nil if the process ended before it came to it.
func (b *batch) send(r *Repo, name string) (p *process, done func(), err error) {
	b.mu.Lock()
	if b.broken == nil && b.live == nil {
		if p, b.broken = startProcess(r); b.broken == nil {
			b.live = p
		}
	}
	if p, err = b.live, b.broken; err != nil {
		b.mu.Unlock()
		return nil, nil, err
	}
	_, _ = io.WriteString(p.in, name+"\n") // if this fails, so will reading the answer
	turn, mine := p.last, make(chan struct{})
	p.last = mine
	b.mu.Unlock()

	<-turn
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.live != p {
		p = nil
	}
	return p, func() { close(mine) }, nil
}

// object reads the object that name, which has no whitespace, resolves to.
func (r *Repo) object(name string, limit textfile.Limit) (ID, []byte, error) {
	b := &r.batch
	p, done, err := b.send(r, name)
	for ; p == nil && err == nil; p, done, err = b.send(r, name) {
		done()
	}
	if err != nil {
		return "", nil, err
	}
	defer done()
	id, data, err := p.answer(limit)
	if err == nil || errors.Is(err, ErrMissing) {
		return id, data, err
	}
	if b.stop(p); errors.Is(err, textfile.ErrTooLarge) {
		return "", nil, err
	}
	// Some versions of git exit at an object that a partial clone lacks.
	b.mu.Lock()
	defer b.mu.Unlock()
	return "", nil, cmp.Or(b.broken, ErrMissing)
}

func (p *process) answer(limit textfile.Limit) (ID, []byte, error) {
	header, err := p.out.ReadString('\n')
	if err != nil {
		return "", nil, err
	}
	parts := strings.Fields(header)
	if len(parts) != 3 {
		return "", nil, ErrMissing
	}
	size, err := strconv.ParseInt(parts[2], 10, 64)
	if err = cmp.Or(err, limit.Check(size)); err != nil {
		return "", nil, err
	}
	data := make([]byte, size+1)
	_, err = io.ReadFull(p.out, data)
	return ID(parts[0]), data[:size], err
}

// Blob returns the content of a file as it is committed, or that of a tree.
func (r *Repo) Blob(id ID, limit textfile.Limit) ([]byte, error) {
	if r.lacks(id) {
		return nil, ErrMissing
	}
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

// Know spares Commit the reading of a commit that is sure to be here.
func (r *Repo) Know(c Commit) {
	_, _ = r.commits.Get(string(c.ID), func() (Commit, error) { return c, nil })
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
