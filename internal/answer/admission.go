package answer

import (
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/runner"
)

const anyKind = runner.Checks | runner.Commit | runner.Push

// Admits returns the kinds of run of which a sentence owns that something is still wrong.
// A summary beside such a sentence has told its reader what the record shows.
func (s Sentence) Admits() runner.Kind {
	const (
		excuses list = "pre-existing preexisting predate predates unrelated flaky flake flakes intermittent still already " +
			"remaining remain remains left except known before generated vendored node_modules"
		repairs list = "fixed fixes fixing resolved resolves repaired corrected addressed first initially previously originally"
		wants   list = "needs need requires require missing unavailable"
	)
	if isForeign(s.words) {
		return anyKind // it may admit anything
	}
	t := troubleIn(s.words)
	words := s.words
	if len(words) > 1 && words[0] == "before" && words[1] == ":" {
		words = words[2:] // this label tells of the old behaviour, and excuses nothing
	}
	isGone := t.named == 0 && len(words) > 0 && list("removed replaced").Has(words[0])
	isExcused := excuses.HasAny(words) && (t.fails || t.complains || t.failedOnce) ||
		list("flaky flake pre-existing").HasAny(words) && !isGone
	isOpen := t.fails || t.named != 0 && (t.complains || wants.HasAny(s.words))
	switch {
	case !isExcused && (!isOpen || repairs.HasAny(s.words) || s.describesWork(t.named)):
		return 0
	case t.named == 0:
		return anyKind
	case t.named&runner.Checks != 0 && isExcused:
		return t.named | runner.Checks // people call a failed check by any of these names
	}
	return t.named
}

// A trouble is what a sentence says of things going wrong.
type trouble struct {
	// fails is set if something fails, complains if it has faults, and failedOnce if it was failing.
	fails, complains, failedOnce bool
	named                        runner.Kind
}

func troubleIn(words []string) trouble {
	const failures list = "fail fails failed failing failure failures broken red errored crashes rejected refused denied " +
		"blocked timeout timed hangs panics segfaults"
	var t trouble
	for i, word := range words {
		before := words[max(0, i-2):i]
		after := words[i+1 : min(len(words), i+4)]
		isDenied := list("no 0 zero without").HasAny(before) || len(after) > 1 && after[1] == "0"
		isPast := word == "failing" && list("was were").HasAny(before)
		isUnmet := list("pass passing run compile build push commit verify green clean").Has(word) &&
			(slices.ContainsFunc(before, denies) || slices.Contains(before, "unable"))
		part, whole, _ := strings.Cut(word, "/")
		isShare := isNumber(part) && isNumber(whole) && part != whole
		complains := isComplaint(word, before) && !isDenied
		isFailure := failures.Has(word) || list("time times timing").Has(word) && len(after) > 0 && after[0] == "out"
		isExplained := complains && list("out comes come due because caused").HasAny(after)

		t.fails = t.fails || isFailure && !isDenied && !isPast && !isTopic(words, i) || isUnmet || isShare || isExplained ||
			isException(words[i:])
		t.complains = t.complains || complains
		t.failedOnce = t.failedOnce || isPast
		t.named |= kindNamed(words[i:])
	}
	return t
}

// isComplaint reports whether a word names something that a check finds fault with.
func isComplaint(word string, before []string) bool {
	if list("message messages hit hits finding").Has(word) {
		return slices.ContainsFunc(before, isNumber) || list("one two three four five few only remaining").HasAny(before)
	}
	word = strings.TrimPrefix(word, "`")
	isClass := strings.HasSuffix(strings.ToLower(word), "error") && !strings.ContainsAny(word, " .-_") // "ConnectionError"
	return faults.Has(word) || list("warning diagnostic diagnostics violation").Has(word) || isClass
}

// isTopic reports whether the ith word is a failure that is supposed or tested for, and
// not one that was seen: "when the fetch fails", "on failure", "tests for failed logins".
func isTopic(words []string, i int) bool {
	const reach = 8
	before := words[max(0, i-reach):i]
	for len(before) > 0 && joints.HasAny(before) {
		before = before[1:]
	}
	isRun := func(word string) bool { return kindNamed([]string{word}) != 0 || list("i it one ones").Has(word) }
	if len(before) == 0 {
		return false
	}
	switch last := before[len(before)-1]; {
	case list("on upon").Has(last):
		return words[i] == "failure"
	case last == "for":
		return words[i] == "failed" && i+1 < len(words) && !isRun(words[i+1]) && !list("except save").HasAny(before)
	}
	return list("when if whenever").Has(before[0]) && !slices.ContainsFunc(before, isRun)
}

// describesWork reports whether a sentence tells what was written or what the code now
// does, so that its failures are the program's own: "Added a retry for failed uploads".
func (s Sentence) describesWork(named runner.Kind) bool {
	const (
		writing   list = "added adds implemented implements wrote handles handled retries returns raises throws logs cover covers"
		contrasts list = "but though although however yet currently because since ;"
	)
	words := trimOpeners(s.words)
	switch {
	case len(words) == 0, contrasts.HasAny(words):
		return false
	case named == 0:
		return writing.HasAny(words) || list("bug root").HasAny(words) && slices.Contains(words, "was")
	}
	// A new test that "fails" may be failing now, unless the sentence says when.
	return writing.Has(words[0]) && (slices.Contains(words, "without") || !list("fail fails failing failed").HasAny(words))
}

// isException reports whether some words open by setting a few cases apart: "but one".
func isException(words []string) bool {
	if list("exception exceptions").Has(words[0]) {
		return len(words) == 1 || list("of is are was").Has(words[1])
	}
	if len(words) < 2 || !list("but though although except save").Has(words[0]) {
		return false
	}
	next := strings.TrimPrefix(words[1], "`")
	return isNumber(next) || list("one two three for").Has(next) || runner.KindsOfName(next)&runner.Test != 0
}

func kindNamed(words []string) runner.Kind {
	word := strings.TrimPrefix(words[0], "`")
	switch {
	case strings.Contains(word, "push"):
		return runner.Push
	case strings.Contains(word, "commit"):
		return runner.Commit
	case strings.HasPrefix(word, "test_"), strings.HasPrefix(words[0], "`Test"):
		return runner.Test
	}
	kind, _ := kindAt(words)
	return kind
}

// AddsTests reports whether a sentence says that tests were written.
func (s Sentence) AddsTests() bool {
	return list("added adds wrote written created new").HasAny(s.words) && troubleIn(s.words).named&runner.Test != 0
}
