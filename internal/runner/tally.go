package runner

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A tally is the numbers of a summary.
type tally struct {
	passed, failed, skipped, total int
	// countsFailures is set if it says how many failed, even if none did.
	countsFailures bool
}

// tallyOf reads the numbers of a line such as "1 failed, 41 passed" or "Failed: 1, Passed: 41".
func tallyOf(line string) tally {
	words := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '.' && r != ':'
	})
	var t tally
	// The label follows its number unless the line ends in one.
	labelFirst := strings.Contains(line, "ed: ") && !strings.HasPrefix(line, "test result") ||
		strings.Contains(line, "Assertions: ") || strings.HasPrefix(line, "#") || strings.HasPrefix(line, "ℹ")
	for i, word := range words {
		n, err := strconv.Atoi(strings.TrimSuffix(word, "."))
		switch {
		case err != nil:
		case labelFirst && i > 0:
			t.add(words[i-1], n)
		case !labelFirst && i+1 < len(words):
			t.add(words[i+1], n)
		}
	}
	if slices.Contains(words, "failing") && slices.Contains(words, "tests:") {
		t.failed = 1 // the heading of node's list of failures
	}
	return t
}

func (t *tally) add(label string, n int) {
	switch strings.Trim(label, ".:") {
	case "passed", "pass", "passing", "succeeded":
		t.passed += n
	case "failed", "fail", "failing", "failure", "failures", "error", "errors":
		t.failed += n
		t.countsFailures = true
	case "skipped", "skips", "pending", "ignored", "excluded", "todo", "xfailed", "xpassed", "flaky":
		t.skipped += n
	case "total", "test", "tests", "doctest", "doctests", "property", "properties", "example", "examples", "run", "runs":
		t.total += n
	}
}

// passes is how many tests passed.
func (t tally) passes() int {
	if t.passed > 0 {
		return t.passed
	}
	return max(0, t.total-t.failed-t.skipped)
}

func (t tally) result(of Kind) Result {
	switch {
	case t.failed > 0:
		return Failed
	case of != Test, t.passed > 0, t.passes() > 0 && t.countsFailures:
		return Passed
	}
	return Unknown
}

// countsOf lists the numbers that may be given for the tests that passed: those of
// each summary and of all together, with and without what was skipped, and those of the
// first few, since doctests come last and are often counted apart.
func countsOf(marks []mark, output string) (counts []int, passes int) {
	skipped := 0
	for _, m := range marks {
		if n := m.tally.passes(); m.kinds == Test && n > 0 {
			passes += n
			counts = append(counts, n, n+m.tally.skipped, passes)
		}
		skipped += m.tally.skipped
	}
	// Go has no summary, but names each test and subtest when it is verbose.
	tests := strings.Count("\n"+output, "\n--- PASS: ")
	all := strings.Count(output, "--- PASS: ")
	counts = append(counts, passes, passes+skipped, tests, all, all-tests, all-parents(output))
	if passes+all == 0 {
		return nil, 0
	}
	slices.Sort(counts)
	return slices.DeleteFunc(slices.Compact(counts), func(n int) bool { return n == 0 }), passes + all
}

// parents counts the tests of Go that have subtests.
func parents(output string) int {
	names := map[string]bool{}
	for _, rest := range strings.Split(output, "--- PASS: ")[1:] {
		name, _, _ := strings.Cut(rest, " ")
		if end := strings.LastIndexByte(name, '/'); end > 0 {
			names[name[:end]] = true
		}
	}
	return len(names)
}
