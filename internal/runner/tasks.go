package runner

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/sayswho-dev/sayswho/internal/shell"
)

const (
	// taskRunners run tasks that a project has named.
	taskRunners = buildTools + " just task mise npm pnpm yarn bun deno rake turbo nx lerna tox nox hatch pdm poe " +
		"pixi invoke composer mage mix pre-commit prek lefthook"
	// buildTools compile whatever they go on to test.
	buildTools list = "make gmake " + compilingTools

	compilingTools list = "mvn mvnw gradle gradlew sbt bazel bazelisk xcodebuild stack cabal"

	interpreters list = "sh bash zsh python python3 node ruby php perl tsx ts-node pwsh"
)

// anyTask stands for the unknown runner to which a task hands its arguments.
var anyTask = program{
	filters: "-run -k --testNamePattern --testPathPattern --grep --tests -Dtest -Dit.test",
	parts:   "-pl --projects --filter --workspace",
}

// kindsOfTask says what a task does, by the words of its name. open is set for a name
// such as "ci", which may stand for any check.
func kindsOfTask(name string) (kinds Kind, open bool) {
	const (
		tests  list = "test tests spec specs e2e unittest unittests pytest jest vitest rspec runtests"
		lints  list = "lint lints linter vet clippy eslint ruff rubocop checkstyle detekt ktlint credo"
		types  list = "typecheck types tsc mypy pyright typing"
		builds list = "build compile assemble package"
		wide   list = "check checks ci verify validate all qa precommit preflight presubmit"
		chores list = "clean setup install gen generate update watch server serve db data seed fixtures deps fmt format " +
			"docs docker image up down"
	)
	words := wordsOfName(name)
	switch {
	case chores.HasAny(words):
		return 0, false
	case types.HasAny(words), slices.Contains(words, "type") && slices.Contains(words, "check"):
		return Types, false
	case lints.HasAny(words):
		return Lint, false
	case builds.HasAny(words):
		return Build, false
	case tests.HasAny(words), name == "coverage":
		return Test, false
	}
	return 0, wide.HasAny(words)
}

// wordsOfName parts a name such as test:unit or integrationTest.
func wordsOfName(name string) []string {
	var spaced strings.Builder
	last := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// readTasks takes a step for the tasks that it names.
func (s *step) readTasks(c shell.Command) {
	const manages list = "install i add remove uninstall update view info ls list why init create publish"
	verb, _ := verbOf(c)
	isBuildTool := buildTools.Has(c.Program)
	if !isBuildTool && manages.Has(verb) || c.Program == "npm" && verb == "ci" {
		return
	}
	s.task = true
	var others []string
	for i, arg := range c.Args {
		if arg == "--" {
			others = append(others, c.Args[i:]...)
			break
		}
		kinds, open := kindsOfTask(arg)
		isValue := i > 0 && list("-C -f -x --filter --prefix --workspace --cwd --dir --tests -pl").Has(c.Args[i-1])
		isLater := s.names != nil && !isBuildTool && !list("turbo just task rake").Has(c.Program)
		if kinds == 0 && !open || isValue || isLater || strings.HasPrefix(arg, "-") || strings.ContainsAny(arg, "/=.") {
			others = append(others, arg)
			continue
		}
		s.kinds |= kinds
		s.open = s.open || open
		s.names = append(s.names, arg)
	}
	s.scope, s.only = anyTask.narrowing(others)
	switch {
	case compilingTools.Has(c.Program):
		s.readLifecycle(c.Args)
	case isBuildTool && verb == "", list("tox nox pre-commit prek lefthook").Has(c.Program) && s.kinds == 0:
		s.open = true
	case c.Program == "rake" && verb == "":
		s.open = true
	}
	if s.kinds&Build != 0 {
		s.also |= Types
	}
}

// readLifecycle is for Maven, Gradle and their like, whose later goals include the tests.
func (s *step) readLifecycle(args []string) {
	const later list = "build check verify package install"
	s.also = compiled
	if later.HasAny(args) {
		s.kinds |= Build
		s.open = true
	}
	line := strings.Join(args, " ") + " "
	for _, flag := range []string{"-DskipTests ", "-DskipTests=true", "-Dmaven.test.skip ", "-Dmaven.test.skip=true", "-x test "} {
		if strings.Contains(line, flag) {
			s.skips = Test
		}
	}
}

// readScript takes a step for the script that it runs, such as ./test.sh.
func (s *step) readScript(c shell.Command) {
	name := c.Program
	args := c.Args
	if interpreters.Has(name) {
		name, args = verbOf(c)
	}
	if strings.ContainsAny(name, " \n") {
		return // it is a program's text
	}
	s.task = true
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	kinds, open := kindsOfTask(stem)
	if len(args) > 0 && kinds == 0 && !open {
		kinds, open = kindsOfTask(args[0]) // it may be a task runner of the project's own
		s.guessed = true
	}
	// A script such as test_login.py is as likely an experiment as the project's tests.
	s.guessed = s.guessed || !list("test tests run all lint build typecheck runtests").HasAll(wordsOfName(stem))
	s.kinds = kinds
	s.open = open || list("run ci").Has(stem)
	s.scope, s.only = anyTask.narrowing(args)
}

// KindsOfName says which checks a name such as run_tests speaks of.
func KindsOfName(name string) Kind {
	if slices.Contains(wordsOfName(name), "diagnostics") {
		return static
	}
	kinds, _ := kindsOfTask(name)
	return kinds
}
