package runner

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/shell"
)

// A program is a row of the table of runners.
type program struct {
	names list
	// verbs, if set, limits the row to these subcommands.
	verbs       list
	kinds, also Kind
	// files are examples of the files that it reads.
	files list
	// filters are the flags that pick tests by name, and parts those that pick packages.
	filters, parts list
	// patterns is set if a bare word among its arguments picks tests by name.
	patterns bool
	// compileOnly are the flags with which it builds the tests and runs none.
	compileOnly list
	// targets is set if it builds what it is given by name, which may be "test".
	targets bool
}

const (
	goFiles     list = "a.go"
	pythonFiles list = "a.py a.pyi"
	rustFiles   list = "a.rs"
	rubyFiles   list = "a.rb"
	elixirFiles list = "a.ex a.exs"
	scriptFiles list = "a.js a.jsx a.ts a.tsx a.vue a.svelte"
	compiled         = Build | Types
)

var programs = []program{
	{
		names: "go", verbs: "test", kinds: Test, also: compiled, files: goFiles,
		filters: "-run --run -test.run", compileOnly: "-c",
	},
	{names: "gotestsum ginkgo", kinds: Test, also: compiled, files: goFiles, filters: "-run --focus"},
	{names: "go", verbs: "build install", kinds: Build, also: Types, files: goFiles},
	{names: "go", verbs: "vet", kinds: Lint, also: compiled, files: goFiles},
	{names: "golangci-lint", verbs: "run", kinds: Lint, also: compiled, files: goFiles},
	{names: "staticcheck revive", kinds: Lint, files: goFiles},

	{
		names: "pytest py.test", kinds: Test, files: pythonFiles,
		filters: "-k --lf --last-failed", parts: "-m --ignore --deselect",
	},
	{names: "unittest nose2", kinds: Test, files: pythonFiles, filters: "-k", patterns: true},
	{names: "manage.py django-admin", verbs: "test", kinds: Test, files: pythonFiles, filters: "-k"},
	{names: "ruff", verbs: "check", kinds: Lint, files: pythonFiles},
	{names: "flake8 pylint pyflakes", kinds: Lint, files: pythonFiles},
	{names: "mypy pyright basedpyright pyrefly ty", kinds: Types, files: pythonFiles},
	{names: "py_compile compileall", kinds: Build, files: pythonFiles},

	{
		names: "jest vitest", kinds: Test, files: scriptFiles, patterns: true,
		filters: "-t --testNamePattern --testPathPattern --testPathPatterns --onlyChanged --changed", parts: "--project",
	},
	{names: "mocha ava jasmine", kinds: Test, files: scriptFiles, filters: "-g --grep -f --fgrep --match"},
	{names: "node tsx", verbs: "--test", kinds: Test, files: scriptFiles, filters: "--test-name-pattern --test-only"},
	{
		names: "bun deno playwright", verbs: "test", kinds: Test, files: scriptFiles, patterns: true,
		filters: "-t --test-name-pattern --filter -g --grep",
	},
	{names: "tsc vue-tsc tsgo", kinds: Types, also: Build, files: scriptFiles},
	{names: "svelte-check", kinds: Types, files: scriptFiles},
	{names: "deno astro", verbs: "check", kinds: Types, files: scriptFiles},
	{names: "eslint oxlint", kinds: Lint, files: scriptFiles},
	{names: "biome", verbs: "lint check ci", kinds: Lint},
	{names: "deno next ng", verbs: "lint", kinds: Lint, files: scriptFiles},
	{names: "vite next nuxt astro ng", verbs: "build", kinds: Build, also: Types, files: scriptFiles},
	{names: "webpack esbuild rollup tsup", kinds: Build, files: scriptFiles},

	{
		names: "cargo", verbs: "test t nextest", kinds: Test, also: compiled, files: rustFiles, patterns: true,
		filters: "--test -E", parts: "-p --package --lib --doc --bin", compileOnly: "--no-run",
	},
	{names: "cargo", verbs: "build b check c", kinds: Build, also: Types, files: rustFiles},
	{names: "cargo", verbs: "clippy", kinds: Lint, also: compiled, files: rustFiles},

	{names: "dotnet swift", verbs: "test", kinds: Test, also: compiled, filters: "--filter"},
	{names: "dotnet swift", verbs: "build publish", kinds: Build, also: Types | Lint},
	{names: "zig", verbs: "build", kinds: Build, also: Types | Lint, targets: true},
	{names: "zig", verbs: "test", kinds: Test, also: compiled, filters: "--test-filter"},

	{names: "rspec", kinds: Test, files: rubyFiles, filters: "-e --example --only-failures", parts: "-t --tag"},
	{names: "rails", verbs: "test", kinds: Test, files: rubyFiles, filters: "-n --name"},
	{names: "rubocop standardrb", kinds: Lint, files: rubyFiles},
	{names: "srb steep", verbs: "tc check", kinds: Types, files: rubyFiles},

	{
		names: "mix", verbs: "test", kinds: Test, also: Build, files: elixirFiles,
		filters: "--only --failed --stale", parts: "--exclude",
	},
	{names: "mix", verbs: "compile", kinds: Build, files: elixirFiles},
	{names: "mix", verbs: "credo", kinds: Lint, also: Build, files: elixirFiles},
	{names: "mix", verbs: "dialyzer", kinds: Types, also: Build, files: elixirFiles},

	{names: "phpunit pest", kinds: Test, filters: "--filter"},
	{names: "phpstan psalm", kinds: Types, also: Lint},
	{names: "ctest", kinds: Test, filters: "-R"},
	{names: "bats", kinds: Test, files: "a.sh a.bats", filters: "-f --filter"},
	{names: "dart flutter", verbs: "test", kinds: Test, also: compiled, filters: "--name --plain-name"},
	{names: "dart flutter", verbs: "analyze", kinds: Lint, also: compiled},
	{names: "gcc g++ cc c++ clang clang++ javac kotlinc rustc msbuild", kinds: Build, also: Types},
	{names: "ninja", kinds: Build, also: Types, targets: true},
	{names: "cmake", verbs: "--build", kinds: Build, also: Types},
	{names: "shellcheck", kinds: Lint, files: "a.sh"},
	{names: "actionlint hadolint yamllint stylelint clang-tidy swiftlint ktlint phpcs", kinds: Lint},

	{names: "git jj", verbs: "commit", kinds: Commit},
	{names: "git", verbs: "push", kinds: Push},
}

var programsByName = sync.OnceValue(func() map[string][]*program {
	byName := map[string][]*program{}
	for i := range programs {
		for name := range strings.FieldsSeq(string(programs[i].names)) {
			byName[name] = append(byName[name], &programs[i])
		}
	}
	return byName
})

// KindsOfProgram says what a runner does when it is given no subcommand.
func KindsOfProgram(name string) Kind {
	if p, _ := programOf(shell.Command{Program: name}); p != nil {
		return p.kinds
	}
	return 0
}

// programOf returns the row of a command, and the arguments after its verb.
func programOf(c shell.Command) (*program, []string) {
	verb, rest := verbOf(c)
	for _, p := range programsByName()[c.Program] {
		switch {
		case p.verbs == "":
			return p, c.Args
		case p.verbs.Has(verb):
			return p, rest
		case p.verbs[0] == '-' && p.verbs.HasAny(c.Args):
			return p, c.Args
		}
	}
	return nil, nil
}

// verbOf returns a command's subcommand, and what follows it.
func verbOf(c shell.Command) (verb string, rest []string) {
	const valued list = "-C -c --git-dir --work-tree --manifest-path"
	for i, arg := range c.Args {
		isOption := strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "+")
		if !isOption && (i == 0 || !valued.Has(c.Args[i-1])) {
			return arg, c.Args[i+1:]
		}
	}
	return "", nil
}

// launched returns the command that a launcher, such as npx or timeout, is asked to run.
func launched(c shell.Command) shell.Command {
	const (
		always list = "env time timeout gtimeout nice nohup sudo stdbuf xvfb-run npx bunx pnpx uvx cross-env dotenv " +
			"nyc c8 corepack"
		// These launch what follows one of the words below.
		sometimes list = "python python3 py uv poetry pipenv pdm hatch pixi conda rye bundle coverage npm pnpm yarn bun " +
			"go mise asdf rbenv direnv nix devbox docker docker-compose podman sayswho"
		handovers list = "-m run exec x dlx tool -- -c --command"
		// These also launch a program of the project's that is named like a task.
		direct list = "pnpm yarn bun python python3 py"
	)
	name := c.Program
	if strings.HasPrefix(name, "python3.") {
		name = "python3"
	}
	handed := always.Has(name)
	if !handed && !sometimes.Has(name) {
		return c
	}
	for i, arg := range c.Args {
		inner := c
		inner.Program = path.Base(arg)
		inner.Args = c.Args[i+1:]
		if handed || i == 0 && direct.Has(name) {
			if inner = launched(inner); isKnown(inner) || always.Has(name) && isScript(arg) {
				return inner
			}
		}
		if list("pip install add").Has(arg) {
			break
		}
		handed = handed || handovers.Has(arg)
	}
	return c
}

func isKnown(c shell.Command) bool {
	p, _ := programOf(c)
	return p != nil || taskRunners.Has(c.Program) || formats(c)
}

func isScript(arg string) bool { return strings.HasPrefix(arg, "./") && !strings.Contains(arg, "...") }

// runsNothing reports whether arguments only ask a program about itself or its work.
func runsNothing(args []string) bool {
	const flags list = "--help -h --version --collect-only --co --list -list --listTests --dry-run --showConfig " +
		"--print-config --init --fixtures"
	return flags.HasAny(args)
}

// narrowing says how far arguments narrow a run, and by which names and paths.
func (p *program) narrowing(args []string) (scope Scope, only []string) {
	narrow := func(to Scope, by string) {
		scope = max(scope, to)
		if by != "" && by[0] != '-' {
			only = append(only, by)
		}
	}
	for i, arg := range args {
		flag, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		mayBeValue := i > 0 && takesValue(args[i-1])
		switch {
		case p.filters.Has(flag):
			narrow(Filtered, value)
		case p.parts.Has(flag):
			narrow(Part, value)
		case joined, mayBeValue, strings.HasPrefix(arg, "-"), takesInAll(arg):
		case namesFile(arg):
			narrow(Filtered, arg)
		case strings.Contains(arg, "/"):
			narrow(Part, arg)
		case p.patterns:
			narrow(Filtered, arg)
		}
	}
	return scope, only
}

// takesValue reports whether the argument after this one may be its value.
func takesValue(arg string) bool {
	const switches list = "-- -v -vv -q -x -s -xvs -race -short --verbose --quiet --run --release --no-coverage --test"
	return strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") && !switches.Has(arg)
}

// takesInAll reports whether an operand leaves a run as wide as it is without it.
func takesInAll(arg string) bool {
	const wide list = ". ... test tests spec src __tests__ run watch discover"
	return wide.Has(path.Clean(arg)) || strings.ContainsAny(arg, "*"+shell.Unknown)
}

func namesFile(arg string) bool {
	file, _, _ := strings.Cut(arg, ":") // a line or a test may follow
	return path.Ext(file) != "" && filekind.Of(file).Class == filekind.Code
}

func (p *program) languages() []string {
	var languages []string
	for file := range strings.FieldsSeq(string(p.files)) {
		languages = append(languages, filekind.Of(file).Language)
	}
	return slices.Compact(languages)
}
