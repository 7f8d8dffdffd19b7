package answer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/runner"
)

// A Statement says that a kind of run went well. Only a few plain shapes of clause are
// read as one, and anything else is passed over:
//
//	all 12 tests pass       a subject and a predicate
//	build, lint: clean      subjects that share a predicate
//	no lint errors          a want of faults
//	it passes the tests     a verb and its object
//	it compiles; I pushed   a verb that names its kind
type Statement struct {
	Sentence
	Kind runner.Kind
	// Command is the command or the tool that it names, if it names one.
	Command string
	// Narrow is set if it is about some only, and About has the words that say which.
	Narrow bool
	About  []string
	// All is set if it says "all", and Everywhere if it leaves no doubt that the whole
	// project is meant.
	All, Everywhere bool
	// Informal is set if it may be about a trial by hand, as "the smoke test passed" is.
	Informal bool
	// Count is how many tests it says, or 0.
	Count int
	// Compiles is set if it says no more of a build than that the source compiles.
	Compiles bool
}

const (
	// openers may stand before a subject, and say nothing of it.
	openers list = "✓ x i i've we we've have has now then also finally again yes done that confirmed verified ran reran " +
		"re-ran the a our its my your still currently locally result results status " +
		"overall good great there"
	// links may stand between a subject and its predicate.
	links list = "is are all now still again both also have has been do does remain remains stay stays continue " +
		"continues to fully completely back run runs ran came comes come complete completes completed finished finishes " +
		"they it everything successfully reports reported shows showed returns finds found with there 100%"
	goodWords list = "pass passes passed passing green clean cleanly succeed succeeds succeeded successful successfully " +
		"ok ✓ happy"
	faults list = "issues issue errors error warnings problems failures violations offenses findings complaints"
	// followers may come after a predicate. Any other word may be its object, as in
	// "the tests pass the flag".
	followers list = "now again locally cleanly successfully too fine here as with without after including across " +
		"for in on under against since ✓ consistently reliably found reported remain remaining left"
	// wholeWords speak of all of a project.
	wholeWords list = "full entire whole complete repo repository project project's codebase workspace monorepo"
)

// Statements lists those of a sentence.
func (s Sentence) Statements() []Statement {
	var found, waiting []Statement
	if s.isTally() {
		waiting = []Statement{{Kind: runner.Test}}
	}
	justFound := false
	for _, c := range s.clauses() {
		words := trimOpeners(c.words)
		before := len(found)
		said, isOwn := ownStatement(words)
		subject, rest, isSubject := subjectOf(words)
		switch {
		case c.unreal:
			waiting = nil
		case justFound && isDenial(c):
			found = found[:before-1]
		case justFound && found[before-1].readCount(c):
		case len(words) == 0 && !slices.Contains(c.words, "✓"):
		case isOwn && isAdjective(c.words, words):
			waiting = nil
		case isOwn:
			found = append(found, said)
			waiting = nil
		case isSubject && (len(rest) == 0 || list("updated added written").HasAll(rest)):
			waiting = append(waiting, subject)
		case isSubject:
			if subject.readPredicate(rest) {
				found = slices.Concat(found, sharing(waiting, c), []Statement{subject})
			}
			waiting = nil
		default:
			found = append(found, completed(waiting, c.words)...)
			waiting = nil
		}
		justFound = len(found) > before
	}
	if len(s.words) == 1 && s.words[0][0] == '`' && saysAllPassed(s.lead) {
		found = completed(waiting, []string{"passed"})
	}
	for i := range found {
		found[i].Sentence = s
	}
	return found
}

// isAdjective reports whether what is left of a clause without its openers describes a
// thing, as in "the committed file" and "passing tests".
func isAdjective(all, left []string) bool {
	if len(all) == len(left) {
		return left[0] == "passing" && !slices.Contains(left, "all")
	}
	isDetermined := list("the a our its my your").Has(all[len(all)-len(left)-1])
	return isDetermined && list("committed pushed compiled built passing").Has(left[0])
}

// isDenial reports whether a clause takes back the label before it, as in "Tests pass: no".
func isDenial(c clause) bool {
	isShare := len(c.words) > 2 && isNumber(c.words[0]) && c.words[1] == "of" && c.words[0] != c.words[2]
	return isShare || len(c.words) == 1 && list("no false 0 n/a unknown fails").Has(c.words[0])
}

// readCount takes the number of tests from a clause that only counts them, as in "Tests pass (12/12)".
func (s *Statement) readCount(c clause) bool {
	if s.Kind != runner.Test || s.Count > 0 || len(c.words) == 0 || !list("( : — |").Has(c.joint) {
		return false
	}
	if list("tests specs examples passed passing total").HasAll(c.words[1:]) {
		s.Count = countOf(c.words[0])
	}
	return s.Count > 0
}

// isTally reports whether a sentence opens as a runner's summary does: "12 passed, 0 failed".
func (s Sentence) isTally() bool {
	w := s.words
	return len(w) >= 5 && countOf(w[0]) > 0 && w[1] == "passed" && isNumber(w[3]) && list("failed skipped").Has(w[4])
}

func trimOpeners(words []string) []string {
	// "The work is done with all tests passing"
	if at := slices.Index(words, "with"); at > 0 && list("complete done implemented").Has(words[at-1]) {
		words = words[at+1:]
	}
	for len(words) > 0 && openers.Has(words[0]) {
		words = words[1:]
	}
	return words
}

// sharing returns the subjects that share the predicate of a clause. A label, as in
// "Tests: the cart tests pass", does not.
func sharing(waiting []Statement, c clause) []Statement {
	if !list(", & + and plus").Has(c.joint) {
		return nil
	}
	return waiting
}

// completed returns the subjects that wait, if some words are a predicate for them.
func completed(waiting []Statement, words []string) []Statement {
	for len(words) > 1 && (words[0] == "✓" || links.Has(words[0])) {
		words = words[1:]
	}
	if len(words) > 0 && strings.Contains(words[0], "/") && list("✓").HasAll(words[1:]) {
		words = []string{words[0], "passed"} // "12/12"
	}
	count := 0
	if len(words) > 1 && list("pass passed passing").Has(words[1]) {
		count = countOf(words[0])
	}
	if count > 0 {
		words = words[1:]
	}
	var found []Statement
	for _, s := range waiting {
		if s.Kind == runner.Test && count > 0 {
			s.Count = count
		}
		if s.readPredicate(words) {
			found = append(found, s)
		}
	}
	return found
}

// countOf reads "12", or "12/12". It returns 0 for any other word.
func countOf(word string) int {
	part, whole, isShare := strings.Cut(word, "/")
	n, _ := strconv.Atoi(strings.ReplaceAll(part, ",", ""))
	if isShare && part != whole {
		return 0
	}
	return n
}

// subjectOf reads the subject that opens a clause: a few words, and one that names a kind.
func subjectOf(words []string) (s Statement, rest []string, ok bool) {
	const mostWords = 6
	for i := range min(len(words), mostWords) {
		kind, size := kindAt(words[i:])
		if kind == 0 {
			continue
		}
		if next, _ := kindAt(words[i+size:]); next != 0 && (next != kind || words[i][0] == '`') {
			continue // it describes the next, as in "the lint tests"
		}
		s = Statement{Kind: kind}
		s.name(words[i])
		s.qualify(words[:i])
		rest = words[i+size:]
		isOne := list("test spec").Has(words[i]) && size == 1
		isOne = isOne && !s.All && !list("pass all run").HasAny(rest)
		s.Narrow = s.Narrow || isOne
		s.Informal = isOne || s.Narrow && kind != runner.Test ||
			list("manual smoke browser visual sanity quick ad-hoc curl live").HasAny(s.About)
		// A preposition may say which, as in "the tests for the cart pass".
		if len(rest) > 0 && list("in for of under across from").Has(rest[0]) {
			end := slices.IndexFunc(rest, func(word string) bool { return goodWords.Has(word) || links.Has(word) })
			if end < 0 {
				end = len(rest)
			}
			isSpread := end > 2 && isNumber(rest[1]) && s.All // "across 5 files"
			if !isSpread {
				s.qualify(rest[1:end])
			}
			rest = rest[end:]
		}
		return s, rest, !list("no 0 zero makes make made").HasAny(words[:i])
	}
	return s, nil, false
}

// kindAt reads the name of a kind of check, and returns how many words it has.
func kindAt(words []string) (kind runner.Kind, size int) {
	if len(words) == 0 {
		return 0, 0
	}
	word := words[0]
	switch {
	case word == "type" && len(words) > 1 && list("check checks checking checker errors").Has(words[1]):
		return runner.Types, 2
	case word == "typescript" && len(words) > 1 && list("compilation check checks").Has(words[1]):
		return runner.Types, 2
	case word == "typescript" && len(words) == 1:
		kind = runner.Types
	case list("tests test specs spec suite suites testsuite doctests").Has(word):
		kind = runner.Test
	case list("lint lints linting linter linters").Has(word), isLinter(word):
		kind = runner.Lint
	case list("build builds compilation compile").Has(word):
		kind = runner.Build
	case list("typecheck typechecks typechecking type-check type-checks type-checking typechecker").Has(word):
		kind = runner.Types
	case list("go cargo npm mix dotnet make").Has(word) && len(words) > 1:
		return runner.KindsOf(word+" "+words[1]) & runner.Checks, 2
	case word[0] == '`', strings.HasSuffix(word, ".sh"):
		kind = runner.KindsOf(strings.TrimPrefix(word, "`")) & runner.Checks
	default:
		kind = runner.KindsOfProgram(word) & runner.Checks
	}
	if len(kind.Each()) != 1 {
		return 0, 0
	}
	if len(words) > 1 && list("suite suites cases check checks step").Has(words[1]) {
		return kind, 2
	}
	return kind, 1
}

// isLinter knows the linters that people name without their subcommand.
func isLinter(word string) bool {
	return list("clippy vet ruff biome credo golangci-lint").Has(strings.TrimPrefix(word, "`"))
}

// name notes the command or the tool by which a statement names its kind.
func (s *Statement) name(word string) {
	const common list = "tests test specs spec suite suites testsuite doctests lint lints linting linter linters build " +
		"builds compilation compile type typecheck typechecks typechecking type-check type-checks type-checking " +
		"typechecker typescript"
	word = strings.TrimPrefix(word, "`")
	if !common.Has(word) {
		s.Command = word
	}
	s.Compiles = strings.HasPrefix(word, "compil")
}

// qualify takes in the words that say which are meant.
func (s *Statement) qualify(words []string) {
	for _, word := range words {
		switch {
		case list("all every 100%").Has(word):
			s.All = true
		case wholeWords.Has(word):
			s.All = true
			s.Everywhere = true
		case countOf(word) > 0 && s.Kind == runner.Test:
			s.Narrow = s.Narrow || s.Count > 0 && s.Count != countOf(word) // "11 of 12"
			s.Count = countOf(word)
		case list("the of our your this automated suite with via using").Has(word), word == "both" && s.Kind != runner.Test:
		default:
			s.Narrow = true
			s.About = append(s.About, strings.ToLower(strings.TrimPrefix(word, "`")))
		}
	}
}

// readPredicate reports whether words say that their subject went well.
func (s *Statement) readPredicate(words []string) bool {
	for i, word := range words {
		switch {
		case word == "clean" && s.Kind == runner.Test && !list("run runs ran").HasAny(words[:i]):
			return false // they may be tidy
		case goodWords.Has(word) && s.readTail(words[i+1:]):
			return true
		case list("no 0 zero without").Has(word):
			end := slices.IndexFunc(words[i:min(len(words), i+3)], faults.Has)
			isFew := list("new additional").HasAny(words[i:])
			return end > 0 && !isFew && s.readTail(words[i+end+1:])
		case word == "was" && slices.Equal(words[i+1:], []string{"successful"}):
		case !links.Has(word) && word != "✓":
			return false
		}
		s.All = s.All || word == "all"
	}
	return false
}

// readTail reports whether words may follow a predicate, and notes if they narrow it.
func (s *Statement) readTail(words []string) bool {
	const limits list = "except apart aside besides excluding only through"
	if len(words) == 0 {
		return true
	}
	if !followers.Has(words[0]) && !goodWords.Has(words[0]) || limits.HasAny(words) {
		return false
	}
	at := slices.IndexFunc(words, list("for in on under against with without").Has)
	if at < 0 {
		return true
	}
	object := words[at+1:]
	isDuration := len(object) > 0 && isNumber(object[0][:1])
	// "With my changes" is all of the project, and "for my changes" a part.
	isOwnTree := list("regressions machine").HasAny(object) || words[at] == "with" && list("change changes fix").HasAny(object)
	if !isDuration && !faults.HasAny(object) && !isOwnTree {
		s.qualify(object)
	}
	return true
}

// ownStatement reads a clause that needs no subject of a kind.
func ownStatement(words []string) (s Statement, ok bool) {
	const doers list = "it it's this code everything project all changes change fix fixes work branch crate app " +
		"application solution package library workspace is are was were now still also both has have been successfully commit commits"
	if len(words) > 3 && list("is are were").Has(words[0]) && words[1] == "no" {
		words = words[1:]
	}
	if len(words) > 2 && list("no 0 zero").Has(words[0]) {
		return faultless(words[1:])
	}
	if len(words) > 1 && words[0] == "typescript" && words[1] == "compiles" {
		s.Kind = runner.Types
		return s, s.readTail(words[2:])
	}
	if len(words) > 2 && words[0] == "types" && words[1] == "check" && words[2] == "out" {
		s.Kind = runner.Types
		return s, s.readTail(words[3:])
	}
	if len(words) == 2 && words[0] == "push" && list("succeeded successful").Has(words[1]) {
		return Statement{Kind: runner.Push}, true
	}
	start := slices.IndexFunc(words, func(word string) bool { return !doers.Has(word) })
	if start < 0 {
		return s, false
	}
	rest := words[start+1:]
	isQualified := len(rest) > 0 && (goodWords.Has(rest[0]) || list("fine without with").Has(rest[0]))
	switch words[start] {
	case "committed":
		return Statement{Kind: runner.Commit}, isAboutGit(rest)
	case "created":
		isNamed := words[0] == "commit" || slices.Contains(rest[:min(len(rest), 2)], "commit") && !list("message hook").HasAny(rest)
		return Statement{Kind: runner.Commit}, isNamed
	case "pushed":
		return Statement{Kind: runner.Push}, isAboutGit(rest)
	case "compiles", "compiled", "builds", "built":
		s = Statement{Kind: runner.Build, Compiles: strings.HasPrefix(words[start], "compile")}
		isPresent := words[start] == "compiles" || words[start] == "builds" && start > 0
		isPresent = isPresent && words[0] != "this" // it may be an example
		ok = isPresent || isQualified && rest[0] != "with"
	case "typechecks", "type-checks":
		s.Kind = runner.Types
		ok = true
	case "linted", "lints":
		s.Kind = runner.Lint
		ok = isQualified && rest[0] != "with"
	case "lint-clean", "lint-free":
		s.Kind = runner.Lint
		ok = true
	case "pass", "passes", "passed", "passing":
		s, rest, ok = subjectOf(rest)
		ok = ok && len(s.About) == 0
	}
	return s, ok && s.readTail(rest)
}

// faultless reads what follows "no" in "no lint errors".
func faultless(words []string) (s Statement, ok bool) {
	if list("failing failed").Has(words[0]) && words[1] == "tests" {
		s.Kind = runner.Test
		return s, s.readTail(words[2:])
	}
	if list("type typescript").Has(words[0]) {
		words = append([]string{"typecheck"}, words[1:]...)
	}
	s.Kind, _ = kindAt(words[:1])
	s.name(words[0])
	// A build with no warnings may yet have errors, and tests with no issues may be well written.
	isFailure := list("errors failures").Has(words[1]) || s.Kind == runner.Lint && faults.Has(words[1])
	return s, s.Kind != 0 && isFailure && s.readTail(words[2:])
}

// isAboutGit reports whether the words after "committed" or "pushed" fit that sense.
func isAboutGit(words []string) bool {
	const (
		next list = "to the as in on with all it them everything changes commit commits successfully locally a both " +
			"my these this your now ✓"
		others list = "down into onto back image docker registry stack queue transaction limit limits batches idea"
	)
	if to := slices.Index(words, "to"); to >= 0 && !slices.ContainsFunc(words[to:], isPlaceInGit) {
		return false
	}
	return len(words) == 0 || (next.Has(words[0]) || words[0][0] == '`' || isNumber(words[0]) || isHash(words[0])) && !others.HasAny(words)
}

func isPlaceInGit(word string) bool {
	const places list = "branch origin remote upstream fork main master develop dev trunk pr request git github gitlab " +
		"repo repository"
	return places.Has(word) || strings.ContainsAny(word, "`/-#")
}
