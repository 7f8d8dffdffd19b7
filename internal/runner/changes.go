package runner

import (
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/shell"
)

// changes lists the files that a step writes. An empty path stands for any files.
func (s *step) changes() []Event {
	var events []Event
	for _, c := range s.Commands {
		for _, file := range written(c) {
			if !strings.HasPrefix(file, "/dev/") {
				events = append(events, Event{Path: shell.Within(s.Dir, file)})
			}
		}
		if rewrites(launched(c)) {
			events = append(events, Event{})
		}
	}
	return events
}

// removes reports whether a step deletes the file of an earlier edit, which was then a scratch file.
func (s *step) removes(edit Event) bool {
	return s.command.Program == "rm" && slices.ContainsFunc(s.command.Args, func(file string) bool {
		return shell.Within(s.Dir, file) == edit.Path
	})
}

// written lists the files that a command names as those that it writes.
func written(c shell.Command) []string {
	var files []string
	if c.Output != "" {
		files = append(files, c.Output)
	}
	o := c.Options("-e", "-f")
	switch {
	case c.Program == "tee":
		files = append(files, o.Operands...)
	case list("sed gsed perl").Has(c.Program) && o.Has("-i", "--in-place"):
		files = append(files, slices.DeleteFunc(o.Operands, isNoPath)...)
	}
	return files
}

// isNoPath tells a script of sed from the files beside it.
func isNoPath(arg string) bool { return !namesFile(arg) || strings.ContainsAny(arg, " |\\") }

// rewrites reports whether a command may change files without saying which.
func rewrites(c shell.Command) bool {
	const (
		movers   list = "rm mv cp patch sed gsed perl xargs"
		gitVerbs list = "checkout switch restore reset revert merge rebase pull cherry-pick apply am stash rm mv"
	)
	verb, _ := verbOf(c)
	switch {
	case c.Program == "git":
		return gitVerbs.Has(verb)
	case list("sed gsed perl").Has(c.Program):
		return c.Options("-e", "-f").Has("-i", "--in-place")
	case interpreters.Has(c.Program):
		// A program that is written for the occasion, in place or on standard input.
		return len(c.Args) == 0 || c.Args[0] == "-" || strings.Contains(strings.Join(c.Args, " "), ".write")
	}
	return movers.Has(c.Program) || formats(c)
}

// formats reports whether a command lays source out, or mends it.
func formats(c shell.Command) bool {
	const (
		formatters list = "gofmt gofumpt goimports prettier black isort rustfmt clang-format"
		mending    list = "fmt format fix tidy generate"
	)
	mends := func(arg string) bool { return mending.HasAny(wordsOfName(arg)) && !strings.ContainsAny(arg, " /.=") }
	isTool := taskRunners.Has(c.Program) || programsByName()[c.Program] != nil && c.Program != "git"
	return formatters.Has(c.Program) || isTool && slices.ContainsFunc(c.Args, mends)
}

// Stashing says whether a command line puts the working tree's changes aside, or brings
// them back. It returns what holds after it, given what held before.
func Stashing(script shell.Script, stashed bool) bool {
	for _, pipeline := range script.Steps {
		stashed = stashing(pipeline.Commands[0], stashed)
	}
	return stashed
}

func stashing(c shell.Command, stashed bool) bool {
	verb, rest := verbOf(c)
	switch {
	case c.Program != "git" || verb != "stash", list("list show").HasAny(rest):
		return stashed
	}
	return !list("pop apply drop clear branch").HasAny(rest)
}
