package agent

import (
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
	"github.com/sayswho-dev/sayswho/internal/wording"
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
		words[i] = wording.ShellWord(arg)
	}
	if n := len(beforeReceipt.kept); n > 0 && beforeReceipt.kept[n-1] != '\n' {
		fmt.Fprintln(c.Stderr)
	}
	rec := &wrapper{Command: c, origin: gate.FromRun}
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
