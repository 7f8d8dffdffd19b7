package agent

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/child"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// Run runs the command, records its output and exit status, prints the receipt,
// and returns that status.
func (c Command) Run() (int, error) {
	process := child.New(c.Dir, c.Args, c.Stdin, nil, nil)
	out, err := process.Stdout()
	if err != nil {
		return 0, err
	}
	var stdout, stderr capture
	diagnostics, beforeReceipt := io.NopCloser(strings.NewReader("")), &stderr
	if samePlace(c.Stdout, c.Stderr) { // two pipes would lose the order of the lines
		process.MergeStderr()
		beforeReceipt = &stdout
	} else if diagnostics, err = process.Stderr(); err != nil {
		return 0, err
	}
	if err := process.Start(); err != nil {
		return 0, err
	}
	defer process.Release()

	var copies sync.WaitGroup
	copies.Go(func() { stdout.pass(c.Stdout, out) })
	copies.Go(func() { stderr.pass(c.Stderr, diagnostics) })
	copies.Wait()
	status := process.Wait()

	words := make([]string, len(c.Args))
	for i, arg := range c.Args {
		words[i] = child.ShellWord(arg)
	}
	if n := len(beforeReceipt.kept); n > 0 && beforeReceipt.kept[n-1] != '\n' {
		fmt.Fprintln(c.Stderr)
	}
	rec := &recorder{Command: c, origin: gate.FromRun}
	defer rec.close()
	if receipt := rec.record(call.Call{
		Tool: "run", Failed: status != 0,
		Args:   `{"command":` + rawjson.Quote(strings.Join(words, " ")) + `}`,
		Result: fmt.Sprintf(`{"exit_code":%d,"stdout":%s,"stderr":%s}`, status, rawjson.Quote(stdout.text()), rawjson.Quote(stderr.text())),
	}); receipt != "" {
		fmt.Fprintln(c.Stderr, receipt)
	}
	return status, nil
}

func samePlace(a, b io.Writer) bool {
	stat := func(w io.Writer) (info fs.FileInfo) {
		if f, ok := w.(*os.File); ok {
			info, _ = f.Stat()
		}
		return info
	}
	// Windows gives all pipes and consoles one identity.
	return runtime.GOOS != "windows" && os.SameFile(stat(a), stat(b))
}

// keep is how much of each end of a stream is recorded. Both ends of both streams
// fit in a result, even with every byte escaped.
const keep = 2 << 20

// A capture is the start and the end of a stream.
type capture struct {
	kept    []byte
	dropped int
}

// pass copies a stream. If nobody reads it any more, the command finds that out
// just as it would without us.
func (c *capture) pass(to io.Writer, from io.ReadCloser) {
	_, _ = io.Copy(to, io.TeeReader(from, c))
	from.Close()
}

func (c *capture) Write(b []byte) (int, error) {
	if c.kept = append(c.kept, b...); len(c.kept) > 3*keep {
		c.trim()
	}
	return len(b), nil
}

func (c *capture) trim() {
	if extra := len(c.kept) - 2*keep; extra > 0 {
		c.kept, c.dropped = append(c.kept[:keep], c.kept[keep+extra:]...), c.dropped+extra
	}
}

// text cuts between lines, since half a number or half a secret reads as something else.
func (c *capture) text() string {
	if c.trim(); c.dropped == 0 {
		return string(c.kept)
	}
	head := c.kept[:bytes.LastIndexByte(c.kept[:keep], '\n')+1]
	_, tail, _ := bytes.Cut(c.kept[keep:], []byte("\n"))
	return fmt.Sprintf("%s[%d bytes not recorded]\n%s", head, c.dropped+len(c.kept)-len(head)-len(tail), tail)
}
