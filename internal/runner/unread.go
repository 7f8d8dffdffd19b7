package runner

import (
	"slices"
	"strings"
)

// MayHide reports whether a line may hold a kind of run that Events does not list, as one
// over ssh, in a hook of git's or by a runner that is not in the table. Such a line backs
// nothing, but nobody is accused over it.
// output is only called if the command leaves the question open.
func (l Line) MayHide(kind Kind, output func() string) bool {
	isObscure, mayWrap := false, false
	var named Kind
	for _, s := range l.steps {
		named |= s.kinds | s.skips
		mayWrap = mayWrap || s.kinds&^Test != 0 // the names of tests may speak of anything
		if s.isRun() || runsNothing(s.command.Args) {
			continue
		}
		for _, c := range s.Commands {
			verb, _ := verbOf(c)
			words := wordsOfName(c.Program + " " + strings.Join(c.Args, " "))
			switch {
			case kind&Checks == 0:
				if mayWriteHistory(c.Program, words, kind) || c.Program == "git" && verb == "status" && isSettled(output(), kind) {
					return true
				}
			case viewers.Has(c.Program) && c.Program != "xargs", list("install add i").Has(verb):
			case formats(launched(c)) && !slices.Contains(words, "check"):
			case kind&compiled != 0 && (verb == "run" && programsByName()[c.Program] != nil || list("hugo jekyll").Has(c.Program)):
				return true
			case slices.ContainsFunc(words, func(word string) bool { return speaksOf(word)&kind != 0 }):
				return true
			default:
				isObscure = true
			}
		}
	}
	return isObscure && kind == Test && speaksOfPassing(output()) ||
		(isObscure || mayWrap) && kind&Checks&^named != 0 && announced(output())&kind != 0
}

// ToolMayHide is MayHide for a call of a tool that is not known, such as an MCP server's
// shell. arguments are the strings that it was given.
func ToolMayHide(kind Kind, tool string, arguments []string, output func() string) bool {
	const (
		running list = "execute exec run shell terminal command cmd bash process task"
		// planning tools are given the names of checks, and run none.
		planning list = "create update list get"
	)
	name := wordsOfName(tool)
	if kind&Checks == 0 && slices.Contains(name, kind.String()) && !list("get list search").HasAny(name) {
		return true
	}
	if !running.HasAny(name) || planning.HasAny(name) {
		return false
	}
	isNamed := slices.ContainsFunc(wordsOfName(strings.Join(arguments, " ")), func(word string) bool {
		return speaksOf(word)&kind != 0 || word == kind.String()
	})
	return isNamed || Passes(output())&kind != 0
}

// announced says which checks some output names as steps of its own. Hooks and wrappers
// echo the command, or tick it off.
func announced(output string) Kind {
	const longest = 120
	var kinds Kind
	for line := range strings.Lines(Plain(output)) {
		line = strings.TrimSpace(line)
		opening, _, _ := strings.Cut(line, " ")
		isStep := list("$ > ✓ ✔ ✔️ ✅ [COMPLETED] Running").Has(opening) || strings.HasSuffix(line, ".Passed")
		switch {
		case len(line) > longest:
		case isStep:
			for _, word := range wordsOfName(line) {
				kinds |= speaksOf(word)
			}
		case opening == "Build" && list("completed complete succeeded successful").HasAny(wordsOfName(line)):
			kinds |= Build
		}
	}
	return kinds
}

// isSettled reports whether git status shows that nothing is left to commit, or to push.
// The user may have seen to it.
func isSettled(status string, kind Kind) bool {
	if kind == Commit {
		return strings.Contains(status, "working tree clean")
	}
	for line := range strings.Lines(status) {
		isLevel := strings.HasPrefix(line, "## ") && strings.Contains(line, "...") && !strings.Contains(line, "[")
		if isLevel || strings.HasPrefix(line, "Your branch is up to date") {
			return true
		}
	}
	return false
}

// speaksOf says which checks a word of a command may stand for.
func speaksOf(word string) Kind {
	kinds, _ := kindsOfTask(word)
	kinds |= KindsOfProgram(word)
	switch {
	case strings.HasSuffix(word, "test") && word != "latest", list("junit cypress karma").Has(word):
		kinds |= Test
	case list("linting biome").Has(word):
		kinds |= Lint
	}
	return kinds
}

func speaksOfPassing(output string) bool {
	return slices.ContainsFunc([]string{"passed", "Passed", "PASS", "passing"}, func(word string) bool {
		return strings.Contains(output, word)
	})
}

// mayWriteHistory reports whether a command that is no plain git commit or git push may do the same.
func mayWriteHistory(program string, words []string, kind Kind) bool {
	switch {
	case list("gt jj sl hg hub cz").Has(program):
		return true
	case list("gh glab").Has(program):
		return kind == Push && slices.Contains(words, "create")
	case program == "git":
		return kind == Commit && slices.Contains(words, "continue")
	}
	return !viewers.Has(program) && slices.Contains(words, kind.String())
}

// Log returns the file that takes the output of a line's one run, or "".
func (l Line) Log() string {
	runs := slices.DeleteFunc(slices.Clone(l.steps), func(s *step) bool { return !s.isRun() })
	if len(runs) != 1 || strings.HasPrefix(runs[0].command.Output, "/dev/") {
		return ""
	}
	return runs[0].command.Output
}

// Shows reports whether a line does nothing but print all or some of a file.
func (l Line) Shows(file string) bool {
	shows := false
	for _, s := range l.steps {
		c := s.Commands[0]
		switch {
		case list("cat tail head grep").Has(c.Program) && c.Output == "" && len(c.Args) > 0 && c.Args[len(c.Args)-1] == file:
			shows = true
		case !list("sleep echo wait").Has(c.Program) || c.Output != "":
			return false
		}
	}
	return shows
}
