package main

import (
	"bytes"
	"fmt"
)

// An importLog is a line of commits, as input for git fast-import.
type importLog struct {
	stream  bytes.Buffer
	commits int
}

// commit starts a commit, which takes the writes and removals that follow.
func (l *importLog) commit(message string) {
	const start, hour = 1_600_000_000, 3600
	l.commits++
	fmt.Fprintf(&l.stream, "commit refs/heads/main\ncommitter Bench <bench@example.com> %d +0000\ndata %d\n%s\n",
		start+l.commits*hour, len(message), message)
}

func (l *importLog) write(path, text string) {
	fmt.Fprintf(&l.stream, "M 100644 inline %s\ndata %d\n%s\n", path, len(text), text)
}

func (l *importLog) remove(path string) { fmt.Fprintf(&l.stream, "D %s\n", path) }

// importHistory makes dir a repository with the commits of l, checked out.
func (b *bench) importHistory(dir string, l *importLog) error {
	if err := b.runAll(git(dir, "init", "-q", "-b", "main")); err != nil {
		return err
	}
	if _, err := git(dir, "fast-import", "--quiet").run(b.env, &l.stream, nil); err != nil {
		return err
	}
	return b.runAll(
		git(dir, "reset", "-q", "--hard"),
		// An imported pack has poor deltas, unlike that of a clone.
		git(dir, "repack", "-adfq"),
		// Git rereads files as new as the index, until it has written that again.
		git(dir, "status", "--porcelain"),
	)
}
