package runner

import (
	"regexp"
	"strings"
	"sync"
)

// A sign is a line by which a runner says how it went.
type sign struct {
	// kinds are the runs that print it.
	kinds Kind
	// has is text that every such line holds. It spares most patterns from being compiled.
	has, pattern string
	// says is Unknown if the numbers in the line decide.
	says Result
	role role
}

// A role is how much a sign settles.
type role uint8

const (
	// summary is a runner's last word.
	summary role = iota
	// piece is about one package or file among several.
	piece
	// diagnostic points at a fault in the source, in a form that many programs share.
	diagnostic
	// status is a task runner's word for an exit status that is not 0.
	status
	// idle says that nothing was run.
	idle
)

const (
	seconds = ` in \d[\d.]*(?:s| seconds)\b`
	static  = Build | Lint | Types
)

// signs are tried in order, on lines without the prefix of a task runner.
var signs = []sign{
	// Go.
	{Test, "no tests to run", `^ok\s.*\[no tests to run\]`, Unknown, idle},
	{Test, "ok", `^ok\s+\S+\s+(?:\(cached\)|[\d.]+s)`, Passed, piece},
	{Test, "FAIL", `^(?:FAIL$|FAIL\s+\S+\s+(?:[\d.]+s|\[\w+ failed\])|--- FAIL: )`, Failed, piece},
	{Test, "DONE ", `^DONE \d+ tests.*` + seconds, Unknown, summary},
	{Lint, "issues", `^0 issues\.$`, Passed, summary},
	{Lint, "issues:", `^[1-9]\d* issues:$`, Failed, summary},

	// Python.
	{Test, " in ", `^[= ]*(?:no tests ran|\d+ deselected)` + seconds, Unknown, idle},
	{Test, "ed", `^[= ]*(?:\d+ [a-z]+, )*\d+ (?:passed|failed)(?:, \d+ [a-z ]+)*(?:` + seconds + `|$)`, Unknown, summary},
	{Test, " error", `^[= ]*(?:\d+ [a-z]+, )*\d+ errors?` + seconds, Failed, summary},
	{Test, ".py", `^(?:FAILED|ERROR) \S+\.py(?:::| - |$)|^\S+\.py::\S+ FAILED`, Failed, piece},
	{Test, "Ran 0 tests", `^Ran 0 tests in `, Unknown, idle},
	{Test, "Ran ", `^Ran \d+ tests?` + seconds, Unknown, piece},
	{Test, "OK", `^OK(?: \((?:skipped=|expected failures=|\d+ tests?,).*\))?$`, Passed, summary},
	{Test, "FAILED (", `^FAILED \((?:failures|errors|unexpected successes)=`, Failed, summary},
	{Lint, "All checks passed!", `^All checks passed!$`, Passed, summary},
	{Lint, " 0 remaining", `^Found \d+ errors? \(\d+ fixed, 0 remaining\)`, Passed, summary},
	{Lint, "Found ", `^Found [1-9]\d* errors?(?: \(\d+ fixed, \d+ remaining\))?\.$`, Failed, summary},
	{Types, "Success: ", `^Success: no issues found`, Passed, summary},
	{Types, "Found ", `^Found [1-9]\d* errors? in `, Failed, summary},
	{Types, "information", `^\d+ errors?, \d+ warnings?, \d+ informations?`, Unknown, summary},

	// Jest, Vitest, Mocha, Playwright, node, bun and deno.
	{Test, "Tests", `^\s*Tests:?\s+\d+ (?:failed|passed|skipped|todo)`, Unknown, summary},
	{Test, "Test ", `^\s*Test (?:Suites:|Files)\s+[1-9]\d* failed`, Failed, summary},
	{Test, "FAIL ", `^\s*FAIL\s+\S+\.[cm]?[jt]sx?\b`, Failed, piece},
	{Test, "No test", `^No test(?:s| files) found`, Unknown, idle},
	{Test, "ing", `^\s*\d+ (?:passing \(\d+m?s?\)|failing)$`, Unknown, piece},
	{Test, "ed", `^\s+\d+ (?:passed \([\d.]+m?s?\)|failed)$`, Unknown, piece},
	{Test, " flaky", `^\s+\d+ flaky$`, Unknown, piece},
	{Test, "pass", `^(?:[#ℹ] pass +\d+|\s*\d+ pass)$`, Unknown, piece},
	{Test, "fail", `^(?:[#ℹ] fail +\d+|\s*\d+ fail|✖ failing tests:)$`, Unknown, piece},
	{Test, " passed ", `^(?:ok|FAILED) \| \d+ passed `, Unknown, summary},
	{Lint, "problem", `^✖ \d+ problems? \(\d+ errors?, `, Unknown, summary},
	{Lint, "Checked ", `^Checked \d+ files? in `, Passed, piece},
	{Lint, "ESLint", `^ESLint found too many warnings`, Failed, summary},
	{Lint, "ESLint", `^✔ No ESLint warnings or errors`, Passed, summary},
	{compiled, "error TS", `(?:^|[:-] )error TS[12]\d{3}: |\.(?:[cm]?[jt]sx?|vue)[(:][\d,:]+(?:\):| -) error TS\d+: `, Failed, summary},
	{Build, "built in", `^✓ built in `, Passed, summary},
	{Build, "uild", `^(?:error during build:|[✗x] Build failed in |> Build error occurred)`, Failed, summary},
	{Build, "ompile", `^Failed to compile\.|^webpack .*compiled with \d+ errors?`, Failed, summary},

	// Rust.
	{Test, "test result: ", `^test result: (?:ok|FAILED)\. `, Unknown, piece},
	{Test, "error: ", `^error: (?:test failed|test run failed|doctest failed|\d+ targets? failed)`, Failed, summary},
	{Test, "Summary [", `^\s*Summary \[.*\] \d+(?:/\d+)? tests? run: `, Unknown, summary},
	{Checks, "could not compile", "^error: could not compile `", Failed, diagnostic},
	{Checks, "error[E", `^error\[E\d+\]: `, Failed, diagnostic},
	{static, "Finished", `^\s*Finished .*target\(s\) in `, Passed, summary},

	// Maven, Gradle, sbt and .NET.
	{Test, "Tests run: ", `^Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?$`, Unknown, summary},
	{Test, "test failures", `Failed to execute goal .*There (?:are|were) test failures`, Failed, summary},
	{Test, " completed, ", `^\d+ tests? completed, [1-9]\d* failed`, Failed, summary},
	{Test, "failing tests", `^> There were failing tests`, Failed, summary},
	{Checks, "BUILD SUCCESS", `^BUILD SUCCESS(?:$|FUL in )`, Passed, summary},
	{Checks, "BUILD FAIL", `^BUILD FAIL(?:URE$|ED in )`, Failed, status},
	{Checks, "Failed to execute goal", `^Failed to execute goal |^Execution failed for task `, Failed, status},
	{Checks, "COMPILATION ERROR", `^COMPILATION ERROR :`, Failed, diagnostic},
	{Checks, "[Help 1]", `^\[Help 1\] http`, Failed, status},
	{Test, "ed!", `^(?:Passed|Failed)! +- Failed: +\d+, Passed: `, Unknown, piece},
	{Test, "Test summary: ", `^Test summary: total: \d+`, Unknown, summary},
	{Test, "Test run summary: ", `^Test run summary: Passed!`, Passed, summary},
	{Test, "Test run summary: ", `^Test run summary: Failed!`, Failed, summary},
	{Test, " FAILED ***", `^\*\*\* \d+ TESTS? FAILED \*\*\*`, Failed, summary},
	{Test, "Test Run ", `^Test Run Successful\.`, Passed, piece},
	{Test, "Test Run ", `^Test Run Failed\.`, Failed, piece},
	{Build, "Build succeeded", `^Build succeeded(?:\.| in | with \d+ warning)`, Passed, summary},
	{Build, "Build ", `^Build (?:FAILED\.|failed with \d+ error)`, Failed, summary},
	{Checks, ": error CS", `\): error CS\d+: `, Failed, diagnostic},
	{Build, " Error(s)", `^\s+\d+ Error\(s\)$`, Unknown, summary},

	// RSpec, minitest, mix, PHPUnit and CTest.
	{Test, " failure", `^(?:\d+ (?:examples?|(?:doc)?tests?|propert(?:y|ies)|runs?|assertions?), )+\d+ failures?`, Unknown, summary},
	{Test, "rspec ./", `^rspec \./\S+ # `, Failed, piece},
	{Lint, "inspected, no", `^\d+ files? inspected, no offenses`, Passed, summary},
	{Lint, "inspected, ", `^\d+ files? inspected, \d+ offenses? detected(?:$|, \d+ offenses? (?:auto-?)?correctable)`, Failed, summary},
	{Checks, "== Compilation error", `^== Compilation error in file `, Failed, diagnostic},
	{Test, "Assertions: ", `^Tests: \d+, Assertions: \d+`, Unknown, summary},
	{Test, "% tests passed", `^100% tests passed`, Passed, summary},
	{Test, "% tests passed", `^\d\d?% tests passed`, Failed, summary},

	// Compilers and linters that have no summary.
	{static, "error", `^\S+\.\w+:\d+(?::\d+)?: (?:fatal )?error\b`, Failed, diagnostic},
	{static, ".go:", `^(?:vet: )?\S+\.go:\d+:\d+: `, Failed, diagnostic},
	{Lint, ".py:", `^\S+\.py:\d+:\d+: [EF]\d{3,4}\b`, Failed, diagnostic},

	// Git.
	{Commit, "] ", `^\[[^\]]+ [0-9a-f]{7,40}\] `, Passed, summary},
	{Commit, "nothing to commit", `^nothing to commit`, Unknown, idle},
	{Commit, " added to commit", `^(?:no changes|nothing) added to commit`, Failed, status},
	{Commit, "husky - ", `^husky - (?:pre-commit|commit-msg) .*(?:failed|exited)`, Failed, summary},
	{Commit, "commit", `^fatal: failed to write commit object|^Aborting commit`, Failed, summary},
	{Push, "rejected]", `^\s*! \[(?:remote )?rejected\] `, Failed, summary},
	{Push, "failed to push", `^error: failed to push some refs`, Failed, summary},
	{Push, "fatal: ", `^fatal: (?:Could not read from remote|unable to access|Authentication|.* no upstream)`, Failed, status},
	{Push, " -> ", `^\s*[+*]? *(?:[0-9a-f]+\.{2,3}[0-9a-f]+|\[new (?:branch|tag)\]) +\S+ -> `, Passed, summary},
	{Push, "Everything up-to-date", `^Everything up-to-date`, Passed, summary},

	// Task runners.
	{Checks, ": *** [", `^g?make(?:\[\d+\])?: \*\*\* \[.*\] Error \d+$`, Failed, status},
	{Checks, "ERROR task failed", `^ERROR task failed`, Failed, status},
	{Checks, "error", "^error: (?:Recipe `.*` failed|script \".*\" exited with)|^error Command failed with exit", Failed, status},
	{Checks, "npm ", `^npm (?:ERR!|error) (?:Test failed|Lifecycle script|code ELIFECYCLE)`, Failed, status},
	{Checks, "ELIFECYCLE", `^\W*ELIFECYCLE\W`, Failed, status},
	{Checks, "Failed to run task", `^task: Failed to run task`, Failed, status},
}

// patterns has the pattern of each sign, compiled when it is first needed.
var patterns = sync.OnceValue(func() []func() *regexp.Regexp {
	lazy := make([]func() *regexp.Regexp, len(signs))
	for i, s := range signs {
		lazy[i] = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(s.pattern) })
	}
	return lazy
})

// A mark is a line of output that is a sign.
type mark struct {
	*sign
	line   string
	row    int
	result Result
	tally  tally
	// prefixed is set if the line names its task, which may be one of many.
	prefixed bool
}

// marksIn finds the signs in some output, in order.
func marksIn(output string) []mark {
	if output == "" {
		return nil
	}
	var possible []int
	pairs := pairsIn(output)
	for i := range signs {
		if pairs.mayHold(signs[i].has) && strings.Contains(output, signs[i].has) {
			possible = append(possible, i)
		}
	}
	var marks []mark
	row := 0
	for line := range strings.Lines(output) {
		row++
		line = strings.TrimRight(line, " \t\r\n")
		for _, i := range possible {
			if !strings.Contains(line, signs[i].has) {
				continue
			}
			bare := withoutPrefix(line)
			if patterns()[i]().MatchString(bare) {
				marks = append(marks, newMark(&signs[i], row, line, bare))
				break
			}
		}
	}
	return marks
}

// A pairSet has a bit for each two bytes that stand side by side in a text. One pass to
// fill it spares a search of the text for nearly every sign.
type pairSet [256][4]uint64

func pairsIn(text string) *pairSet {
	var set pairSet
	for i := 1; i < len(text); i++ {
		set[text[i-1]][text[i]/64] |= 1 << (text[i] % 64)
	}
	return &set
}

func (set *pairSet) mayHold(words string) bool {
	for i := 1; i < len(words); i++ {
		if set[words[i-1]][words[i]/64]&(1<<(words[i]%64)) == 0 {
			return false
		}
	}
	return true
}

func newMark(s *sign, row int, line, bare string) mark {
	m := mark{sign: s, row: row, line: strings.TrimSpace(line), result: s.says, prefixed: line != bare}
	if s.says == Unknown && s.role != idle {
		m.tally = tallyOf(bare)
		m.result = m.tally.result(s.kinds)
	}
	return m
}

// IsSign reports whether a line is one by which a runner says how a check went.
func IsSign(line string) bool {
	marks := marksIn(line)
	return len(marks) > 0 && marks[0].kinds&Checks != 0 && marks[0].role != diagnostic
}

// Passes returns the kinds of run that some text, in a runner's words, shows to have passed.
func Passes(text string) Kind {
	var kinds Kind
	for _, m := range marksIn(text) {
		if m.result == Passed {
			kinds |= m.kinds
		}
	}
	if countOfPasses().MatchString(text) {
		kinds |= Test
	}
	return kinds
}

var countOfPasses = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[1-9]\d* pass(?:ed|ing)\b`) })

// prefix is what is put before a task's lines: by mise and Maven, by turbo, by pnpm, and
// by docker compose.
var prefix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\[[\w:./@-]+\]|[\w@/-]+(?::[a-z][\w-]*)+:|[\w@./-]+ (?:test|lint|build|typecheck)\S*:|[\w-]+-\d+ +\|) `)
})

func withoutPrefix(line string) string {
	head := line[:min(len(line), 80)]
	if !strings.Contains(head, "] ") && !strings.Contains(head, ": ") && !strings.Contains(head, "| ") || head[0] == ' ' {
		return line
	}
	return line[len(prefix().FindString(head)):]
}

// neverStarted reports whether output says that a command was refused, cut off or not
// understood. That is no failure of what it was to check.
func neverStarted(output string) bool {
	const phrases = "command not found|: not found|is not recognized as|no such file or directory|permission denied|" +
		"missing script|no rule to make target|no task |unknown task|does not contain recipe|not found in root project|" +
		"no module named pytest|could not determine executable|no such command|unknown command|unknown flag|unknown option|" +
		"unrecognized argument|unexpected argument|flag provided but not defined|usage: |are not trusted|" +
		"doesn't want to proceed|was rejected|rejected by|has been denied|was denied|requires approval|haven't granted|" +
		"blocked by|hook error|cancelled|canceled|aborted by user|interrupted|timed out|tool_use_error|" +
		"operation not permitted|cannot find main module|does not contain main module|parallel golangci-lint is running"
	const longest = 2000
	if len(output) > longest {
		return false // much was done before, and the words may be a test's own
	}
	output = strings.ToLower(output)
	for phrase := range strings.SplitSeq(phrases, "|") {
		if strings.Contains(output, phrase) {
			return true
		}
	}
	return false
}
