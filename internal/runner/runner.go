// Package runner says what came of the tests, builds, lints, type checks, commits and
// pushes in a command line. It does no I/O.
//
// The command line says what was asked for: programs.go is the table of runners, and
// tasks.go reads the names of tasks under make and its like. The output says what came
// of it, since a failed run that is piped exits with 0: signs.go is the table of the
// lines that decide. The exit status counts where only one step can have given it.
// Whatever cannot be read for sure has the result Unknown.
package runner

import (
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/wording"
)

// A Kind is what a run does. Kinds can be joined into a set.
type Kind uint8

// The kinds.
const (
	Test Kind = 1 << iota
	Build
	Lint
	Types
	Commit
	Push

	// Checks are the kinds that say something of the source as it then was.
	Checks = Test | Build | Lint | Types
)

// Each lists the kinds of a set.
func (k Kind) Each() []Kind {
	all := []Kind{Test, Build, Lint, Types, Commit, Push}
	return slices.DeleteFunc(all, func(one Kind) bool { return k&one == 0 })
}

var kindNames = [...]string{
	Test: "test", Build: "build", Lint: "lint", Types: "typecheck", Commit: "commit", Push: "push",
}

// String names a kind as the settings do.
func (k Kind) String() string {
	var names []string
	for _, one := range k.Each() {
		names = append(names, kindNames[one])
	}
	return strings.Join(names, "+")
}

// A Result is what came of a run.
type Result uint8

// The results.
const (
	Unknown Result = iota
	Passed
	Failed
)

func (r Result) String() string { return [...]string{"unknown", "passed", "failed"}[r] }

// A Scope is how much of the project a run was asked to take in.
type Scope uint8

// The scopes, from the widest.
const (
	Whole Scope = iota
	// Part is some folders or packages.
	Part
	// Filtered is some files, or tests picked by name.
	Filtered
)

func (s Scope) String() string { return [...]string{"whole", "part", "filtered"}[s] }

// A Run is one step of a command line, as far as it is of one kind.
type Run struct {
	Kind Kind
	// Also has the other kinds that hold if it passes: tests in Go must compile.
	Also Kind
	// Command is the step without its launchers and pipes, and Dir is where the line ran it.
	Command, Dir string
	// Languages are those of the files that it looks at, if its program tells.
	Languages []string

	Scope Scope
	// Only has the names and paths that narrow it.
	Only []string

	Result Result
	// Line is the line of output that decides. It is empty if the exit status does.
	Line string
	// Vague marks a failure that no runner has put into words, so that the command
	// may have failed to start.
	Vague bool
	// Counts are the numbers that may fairly be given for the tests that passed, if the
	// output tells them all.
	Counts []int
	// Passes is how many tests passed, if Counts is set.
	Passes int
	// Aside marks a run on other code than the working tree's, as after git stash.
	Aside bool
	// Elsewhere marks what a code host shows of its own checks.
	Elsewhere bool
}

// Commands are a project's own, by what they do. Each is the first words of a step.
type Commands map[Kind][]string

// An Event is a Run or, if that is nil, a change to files.
type Event struct {
	Run *Run
	// Path is the file that was changed, or "" if the line does not tell which were.
	Path string
}

// An Outcome is what a command line gave.
type Outcome struct {
	Output string
	// Failed is set if the exit status is known not to be 0.
	Failed bool
	// Unfinished is set if there is no exit status, as for a command in the background.
	Unfinished bool
}

type list = wording.List
