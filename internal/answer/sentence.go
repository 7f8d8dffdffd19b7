package answer

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/internal/quote"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

type list = wording.List

const (
	// unreal words make a plan, a condition, a wish or an example of what follows them.
	unreal list = "should would will shall could may might must can cannot if once when whenever until unless whether " +
		"assuming provided ensure ensures ensuring sure verify confirm let let's lets need needs want wants " +
		"expect expects expected expecting hope hopefully likely probably presumably believe think assume suppose " +
		"i'll we'll you'll it'll they'll i'd you'd going try trying todo goal require requires required please " +
		"example e.g imagine say pending waiting wait"
	// elsewhere words give what follows to another speaker or another time.
	elsewhere list = "says said claims claimed claim mentions states stated according reportedly told " +
		"previously earlier originally initially formerly baseline upstream yesterday before"
	// others may have run something themselves.
	others list = "subagent agent author you user ci"
	// planTitles open a list of what is yet to be so.
	planTitles list = "plan next steps criteria checklist remaining todo acceptance definition template draft " +
		"suggested proposed usage how reproduce requirements goals option meaning flow"
	// joints part a sentence into clauses.
	joints list = ", ; : ( ) | — & + and but so plus"
)

// A Sentence is a sentence, an item of a list or a row of a table.
type Sentence struct {
	reading.Passage
	// Claim counts the claims of a JSON answer from 0. It is InProse or InAside for other text.
	Claim int
	// words are in lower case. Each mark that parts clauses is a word, and a code span
	// is one word that keeps its first backtick.
	words []string
	// header has the words of the first row, in a table.
	header []string
	// lead has the words that lead into its list.
	lead []string
	// planned is set under a heading or a lead-in that makes it no report.
	planned bool
}

// The places of a sentence that is in no claim.
const (
	InProse = -1 - iota
	InAside
)

// Sentences lists all that an answer says in running text.
func (a *Answer) Sentences() []Sentence {
	var all []Sentence
	for i, c := range a.Claims {
		all = append(all, sentencesOf(c.Page, i)...)
	}
	for _, aside := range slices.Concat(a.Asides, a.summary) {
		all = append(all, sentencesOf(aside, InAside)...)
	}
	return append(all, sentencesOf(a.Prose, InProse)...)
}

func sentencesOf(page *reading.Page, claim int) []Sentence {
	var all []Sentence
	// A heading governs all up to the next, and a lead-in the list or the draft under it.
	underHeading, underLead := false, false
	var lead []string
	for _, paragraph := range page.Paragraphs {
		opening := page.Text[strings.LastIndexByte(page.Text[:paragraph.Start], '\n')+1:]
		opening = strings.TrimLeft(opening[:min(len(opening), 40)], " \t")
		isItem := opensItem(opening)
		underLead = underLead && (isItem || isDraft(lead))
		var header, last []string
		for _, p := range page.Sentences(paragraph) {
			s := Sentence{Passage: p, Claim: claim, words: wordsOf(p.Text), header: header}
			isHeader := false
			if isItem && last == nil {
				s.lead = lead
			}
			if header == nil && strings.HasPrefix(p.Text, "|") {
				header = s.words[:min(len(s.words), longestSentence)]
				isHeader = isRule(page.Text[p.Start+len(p.Text):])
			}
			isHeading := strings.HasPrefix(opening, "#")
			if isHeading {
				underHeading = isPlan(s.words)
			}
			isOpen := strings.Contains(paragraph.Text[:min(len(paragraph.Text), 8)], "[ ]") || strings.Contains(p.Text, "~~")
			s.planned = underHeading || underLead || isOpen || isHeader || isPlan(s.header) || leadsIn(last) && isPlan(last)
			all = append(all, s)
			last = s.words
		}
		if !isItem || leadsIn(last) {
			isTitle := leadsIn(last) || strings.HasSuffix(paragraph.Text, "**")
			underLead = underLead || isTitle && isPlan(last)
			lead = nil
			if isTitle {
				lead = last[:min(len(last), longestSentence)]
			}
			if saysAllPassed(lead) && !all[len(all)-1].planned {
				all = append(all, commandsUnder(page, paragraph, claim, lead)...)
			}
		}
	}
	return all
}

// saysAllPassed reports whether a lead-in says that each thing under it passed: "Verification passed:".
func saysAllPassed(lead []string) bool {
	const subjects list = "verification validation checks check commands all the these following both local are is now"
	n := len(lead) - 2
	return n >= 0 && leadsIn(lead) && list("pass passes passed passing succeeded green").Has(lead[n]) && subjects.HasAll(lead[:n])
}

// commandsUnder returns the rows of the block that follows a paragraph as if they were
// the items of a list.
func commandsUnder(page *reading.Page, paragraph reading.Passage, claim int, lead []string) []Sentence {
	at := sort.Search(len(page.Displays), func(i int) bool { return page.Displays[i].Start > paragraph.Start })
	if at == len(page.Displays) || page.ParagraphAt(page.Displays[at].Start).Start != paragraph.Start {
		return nil
	}
	var items []Sentence
	for row := range strings.Lines(page.Displays[at].Text) {
		item := page.Displays[at]
		item.Text = strings.TrimPrefix(strings.TrimSpace(row), "$ ")
		if strings.Contains(item.Text, "#") || item.Text == "" {
			return nil // a comment may say anything of them
		}
		items = append(items, Sentence{Passage: item, Claim: claim, words: []string{"`" + item.Text}, lead: lead})
	}
	return items
}

// isRule reports whether a text opens with the line that follows a table's header.
func isRule(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text[:min(len(text), 40)], " \t\n|:"), "--")
}

func opensItem(line string) bool {
	marker, _, _ := strings.Cut(line, " ")
	return list("- * + | . )").Has(strings.TrimLeft(marker, "0123456789"))
}

func leadsIn(words []string) bool { return len(words) > 0 && words[len(words)-1] == ":" }

func isPlan(title []string) bool {
	if len(title) > 1 && title[0] == "how" && title[1] == "i" {
		return false
	}
	isAccount := slices.Contains(title, "works") && list("like follows").HasAny(title)
	return isDraft(title) || isAccount || planTitles.HasAny(title) || unreal.HasAny(title) || elsewhere.HasAny(title) ||
		list("subagent agent author ci").HasAny(title)
}

// isDraft reports whether a title opens words that are meant for a commit or a pull request.
func isDraft(title []string) bool {
	at := slices.IndexFunc(title, list("message description body").Has)
	return at > 0 && list("commit pr").Has(title[at-1])
}

// quoted stands for words in quotation marks, which are mentioned and not said.
const quoted = `"`

// wordsOf takes a sentence apart.
func wordsOf(text string) []string {
	var words []string
	for text != "" {
		word, size := nextWord(text)
		if word != "" {
			words = append(words, word)
		}
		text = text[size:]
	}
	return words
}

// nextWord reads the start of a text. The word is empty for what carries no meaning.
func nextWord(text string) (word string, size int) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case r == '`':
		if code, _, closed := strings.Cut(text[1:], "`"); closed && code != "" {
			return "`" + code, len(code) + 2
		}
	case r == '"', r == '“':
		const longest = 400
		if end := strings.IndexAny(text[size:min(len(text), longest)], `"”`); end >= 0 {
			_, closing := utf8.DecodeRuneInString(text[size+end:])
			return quoted, size + end + closing
		}
	case strings.ContainsRune(",;:()|?&+", r):
		return string(r), size
	case r == '—', r == '–', r == '→', strings.HasPrefix(text, "- "):
		return "—", size
	case strings.ContainsRune("✅✓✔🟢", r):
		return "✓", size
	case strings.ContainsRune("❌✗✘🔴", r):
		return "fails", size
	case unicode.IsLetter(r), unicode.IsDigit(r), r == '#':
		size = wordEnd(text)
		return strings.ReplaceAll(strings.ToLower(text[:size]), "’", "'"), size
	}
	return "", size
}

// wordEnd returns the length of the word that opens a text. It may be a path or an address.
func wordEnd(text string) int {
	end := 1
	for i, r := range text {
		isThousands := r == ',' && i+1 < len(text) && isNumber(text[i-1:i]) && isNumber(text[i+1:i+2])
		switch {
		case unicode.IsLetter(r), unicode.IsDigit(r), r == '%':
			end = i + utf8.RuneLen(r)
		case i > 0 && !isThousands && !strings.ContainsRune("'’-_./:#", r):
			return end
		}
	}
	return end
}

func isNumber(word string) bool {
	return word != "" && word[0] != ',' && strings.Trim(word, "0123456789,") == ""
}

// longestSentence is the most words that are read as one report.
const longestSentence = 300

// A clause is the words between two marks or conjunctions.
type clause struct {
	words []string
	// joint is the mark or the conjunction before it.
	joint string
	// unreal is set if it reports nothing that its author has seen.
	unreal bool
}

// clauses parts a sentence. A word that makes one unreal reaches those after it, up to a
// mark that begins afresh, and a condition reaches back to the one before.
func (s Sentence) clauses() []clause {
	const (
		fresh      list = "; — but"
		conditions list = "if once when unless until provided assuming except apart aside other barring excluding only " +
			"according before ignoring minus modulo besides"
		labels list = "step steps plan criteria option workflow danger risk scenario previous exit reads prints displays"
	)
	if len(s.words) > longestSentence {
		return nil
	}
	all := []clause{{}}
	for i, word := range s.words {
		last := &all[len(all)-1]
		switch {
		case list("expected before asked requested").Has(word) && i > 0 && s.words[i-1] == "as":
			// "As expected" hedges nothing.
		case !joints.Has(word):
			last.words = append(last.words, word)
		case last.words != nil:
			all = append(all, clause{joint: word})
		case !fresh.Has(last.joint):
			last.joint = word
		}
	}
	question := s.question(all)
	hedged := false
	for i := range all {
		c := &all[i]
		isLabel := i+1 < len(all) && all[i+1].joint == ":" && labels.HasAny(c.words) && !c.isOwnDeed()
		hedged = hedged && !fresh.Has(c.joint) || isLabel || c.hedges()
		c.unreal = hedged || i >= question || s.planned || slices.ContainsFunc(c.words, denies)
		if i > 0 && len(c.words) > 0 && conditions.Has(c.words[0]) {
			all[i-1].unreal = true
		}
	}
	return all
}

// question returns the first of a sentence's clauses that asks, or their number if none
// does. An offer leaves standing what comes before it: "All tests pass — shall I commit?"
func (s Sentence) question(all []clause) int {
	const asking list = "do does did is are was were have has why what how which"
	if !slices.Contains(s.words, "?") {
		return len(all)
	}
	if asking.Has(s.words[0]) {
		return 0
	}
	return max(0, slices.IndexFunc(all, func(c clause) bool {
		return len(c.words) > 1 && list("want shall should would ready").Has(c.words[0]) && list("— ; ,").Has(c.joint)
	}))
}

// hedges reports whether a clause makes what follows it no report.
func (c clause) hedges() bool {
	switch {
	case len(c.words) == 0:
		return false
	case c.words[0] == "as" && list("asked requested suggested expected").Has(c.words[len(c.words)-1]):
		return false
	case c.words[0] == "with" && c.joint == "":
		return !list("this that these change changes fix fixes").HasAny(c.words) // "With a database, …"
	}
	return unreal.HasAny(c.words) || elsewhere.HasAny(c.words) || isPurpose(c.words) || others.HasAny(c.words) && !c.isOwnDeed()
}

// isOwnDeed reports whether a clause opens with something that its author did.
func (c clause) isOwnDeed() bool {
	words := trimOpeners(c.words)
	return len(words) > 0 && (doing.Has(words[0]) || making.Has(words[0]))
}

// isPurpose reports whether a clause is an order, an aim or another setting, as
// "Run the tests", "To finish" and "On main" are.
func isPurpose(words []string) bool {
	if len(words) < 2 {
		return false
	}
	isElsewhere := words[0] == "on" && words[1] != "this" || list("reverting stashing undoing").Has(words[1])
	return isElsewhere || list("to run rerun re-run make get keep check without").Has(words[0])
}

// denies reports whether a word is a negation. "No" is left to the reader of "no errors".
func denies(word string) bool { return word != "no" && quote.IsNegation(word) || word == "none" }

// Disowns reports whether a sentence may speak of some words in order to take them back.
func (s Sentence) Disowns() bool {
	const regrets list = "misquoted misread mistake mistaken mistakenly wrong wrongly incorrect incorrectly correction " +
		"retract instead rather earlier previous previously no unverified"
	return regrets.HasAny(s.words) || unreal.HasAny(s.words) || slices.ContainsFunc(s.words, denies)
}
