package runner

import (
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/shell"
)

// A step is a pipeline of a command line, with what it was asked to do.
type step struct {
	shell.Step
	// command is the one that does the work, and filters are the programs that read its output.
	command shell.Command
	filters []string

	kinds, also Kind
	languages   []string
	scope       Scope
	only        []string
	// task is set if it runs other programs, and names are the tasks that it was given.
	task  bool
	names []string
	// open is set if it may run checks of any kind.
	open bool
	// elsewhere is set if it only shows the checks that a code host ran.
	elsewhere bool
	// skips has the kinds that it was told to leave out.
	skips Kind
	// guessed is set if its kinds are so unsure that only a runner's words give it a result.
	guessed bool
}

const (
	// copiers pass on the end of what they read, and succeed.
	copiers list = "tail tee cat"
	// harmless programs do not fail in practice.
	harmless = copiers + " head echo printf true : sleep pwd date set source . export wc sort uniq cut"
	// viewers show or move text, which may be the output of some other run.
	viewers = harmless + " grep egrep rg sed awk jq less bat nl ls find diff git gh glab curl wget test [ which " +
		"rm cp mv mkdir touch chmod kubectl journalctl sayswho xargs pip pip3"
)

func newStep(pipeline shell.Step, own Commands) *step {
	for i := range pipeline.Commands {
		if s := stepAt(pipeline, i, own); s.isRun() {
			return s
		}
	}
	return stepAt(pipeline, 0, own)
}

// stepAt reads a pipeline as if its ith command did the work.
func stepAt(pipeline shell.Step, i int, own Commands) *step {
	c := launched(pipeline.Commands[i])
	s := &step{Step: pipeline, command: c}
	for _, filter := range pipeline.Commands[i+1:] {
		s.filters = append(s.filters, filter.Program)
	}
	p, args := programOf(c)
	switch {
	case runsNothing(c.Args), s.readOwn(pipeline.Commands[i], own), s.readOwn(c, own):
	case p != nil:
		s.readProgram(p, args)
	case taskRunners.Has(c.Program):
		s.readTasks(c)
	case asksAfterChecks(c):
		s.open = true
		s.elsewhere = true
	case !viewers.Has(c.Program) && programsByName()[c.Program] == nil || interpreters.Has(c.Program):
		s.readScript(c)
	}
	return s
}

func (s *step) isRun() bool { return s.kinds != 0 || s.open }

// hasManySummaries reports whether a step may print a summary for each of several packages.
func (s *step) hasManySummaries() bool {
	return (compilingTools + " turbo nx lerna tox nox").Has(s.command.Program) ||
		s.task && list("-r --recursive --workspaces -ws workspaces").HasAny(s.command.Args)
}

func (s *step) readProgram(p *program, args []string) {
	s.kinds = p.kinds
	s.also = p.also
	s.languages = p.languages()
	if p.kinds&Checks != 0 {
		s.scope, s.only = p.narrowing(args)
	}
	if p.compileOnly.HasAny(args) {
		s.kinds = Build
	}
	if target, _ := verbOf(shell.Command{Args: args}); p.targets && target == "test" {
		s.kinds = Test
		s.also |= Build
	}
}

// readOwn reports whether a command is one that the project has named.
func (s *step) readOwn(c shell.Command, own Commands) bool {
	for kind, lines := range own {
		for _, line := range lines {
			script, _ := shell.Parse(line)
			if len(script.Steps) == 0 {
				continue
			}
			named := script.Steps[0].Commands[0]
			n := len(named.Args)
			if named.Program == c.Program && n <= len(c.Args) && slices.Equal(named.Args, c.Args[:n]) {
				s.kinds |= kind
				s.task = true
				s.scope, s.only = anyTask.narrowing(c.Args[n:])
			}
		}
	}
	return s.kinds != 0
}

// asksAfterChecks reports whether a command shows the checks of a code host.
func asksAfterChecks(c shell.Command) bool {
	isAboutChecks := func(arg string) bool {
		return list("checks run ci").Has(arg) || strings.Contains(arg, "statusCheck") || strings.Contains(arg, "check-runs")
	}
	return list("gh glab").Has(c.Program) && slices.ContainsFunc(c.Args, isAboutChecks)
}

func (s *step) String() string {
	text := strings.Join(append([]string{s.command.Program}, s.command.Args...), " ")
	return strings.ReplaceAll(text, shell.Unknown, "…")
}

// KindsOf says what a command line does, if it is one run of a known runner or task.
func KindsOf(line string) Kind {
	script, _ := shell.Parse(line)
	if len(script.Steps) != 1 {
		return 0
	}
	s := newStep(script.Steps[0], nil)
	if s.guessed {
		return 0
	}
	return s.kinds
}

// Spelled returns a command line as a Run's Command would have it.
func Spelled(line string) string {
	script, _ := shell.Parse(line)
	if len(script.Steps) != 1 {
		return line
	}
	return newStep(script.Steps[0], nil).String()
}
