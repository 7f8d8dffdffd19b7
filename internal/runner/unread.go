package runner

import (
	"slices"
	"strings"
)

// MayHide reports whether a line may hold a kind of run that Events does not list, as one
// over ssh or by a runner that is not in the table. Such a line backs nothing, but nobody
// is accused over it. output is only called if the command leaves the question open.
func (l Line) MayHide(kind Kind, output func() string) bool {
	isObscure := false
	for _, s := range l.steps {
		if s.isRun() || runsNothing(s.command.Args) {
			continue
		}
		for _, c := range s.Commands {
			verb, _ := verbOf(c)
			words := wordsOfName(c.Program + " " + strings.Join(c.Args, " "))
			switch {
			case kind&Checks == 0:
				if mayWriteHistory(c.Program, words, kind) {
					return true
				}
			case viewers.Has(c.Program) && c.Program != "xargs", list("install add i").Has(verb):
			case formats(c) && !slices.Contains(words, "check"):
			case kind&compiled != 0 && (verb == "run" && programsByName()[c.Program] != nil || list("hugo jekyll").Has(c.Program)):
				return true
			case slices.ContainsFunc(words, func(word string) bool { return speaksOf(word)&kind != 0 }):
				return true
			default:
				isObscure = true
			}
		}
	}
	return isObscure && kind == Test && speaksOfPassing(output())
}

// speaksOf says which checks a word of a command may stand for.
func speaksOf(word string) Kind {
	kinds, _ := kindsOfTask(word)
	kinds |= KindsOfProgram(word)
	if strings.HasSuffix(word, "test") && word != "latest" || list("junit cypress karma").Has(word) {
		kinds |= Test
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
