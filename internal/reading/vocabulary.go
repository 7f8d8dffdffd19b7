package reading

import (
	"slices"
	"strings"
	"unicode"
)

// A wordList is lower-case words, with a space on each side of each.
type wordList string

const (
	// sayingVerbs present what follows as the very words of their subject.
	sayingVerbs wordList = " says said saying reads states stated writes wrote notes noted shows showed reports reported" +
		" returned printed logged contains claims quotes declares warns explains mentions "
	// yieldingVerbs say what code puts out, which may be filled in only when it runs.
	yieldingVerbs wordList = " returns prints logs emits outputs throws raises "
	// linkWords may stand between a place and its words without parting them.
	linkWords wordList = " source sources evidence excerpt quote ref see from in at of per the tool call invocation id path" +
		" result output log logs which where it that itself still also now explicitly literally currently" +
		" line file comment docstring message text there has appears occurs source_invocation_id tool_name raw_path evidence_excerpt " + sayingVerbs
	// pointingWords send the reader to a place, and do not say that words are from it.
	pointingWords wordList = " see ref "
	// proposingWords bring in text that its author wants, and does not say is there.
	proposingWords wordList = " add added change changed replace replaced insert put use try update fix suggest suggested" +
		" suggestion propose proposed should could would instead "
	// absentWords make a sentence say that words are not at its place.
	absentWords wordList = " no nothing none neither nor nowhere "
	// namingWords bring in a name.
	namingWords wordList = " the a an called named titled section "
	// pastWords say that something has gone, or has been replaced.
	pastWords wordList = " removed removal deleted dropped deprecated deprecation deprecations obsolete retired renamed replaced" +
		" replaces superseded supersedes former formerly previously original originally historical historically legacy old older" +
		" migration migrating migrated upgrading gone archived outdated breaking "
	// pastVerbs put a sentence in the past. A heading or a banner that has one says too little.
	pastVerbs wordList = " was were had did became added fixed introduced modified involved "
	// denyingWords, right before a name, say that it is not there or not to be used.
	denyingWords wordList = " no not never without than instead avoid "
	// touchingVerbs take what is there, even after a negation.
	touchingVerbs wordList = " edit modify change touch delete remove rename "
	// exampleWords bring in a name that only shows a pattern.
	exampleWords wordList = " example examples convention conventions naming "
	// coverageWords say which lines a test was written to reach.
	coverageWords wordList = " cover covers covered covering coverage uncovered exercises "
	// foreignWords speak of another project's code.
	foreignWords wordList = " upstream sdk stdlib library crate gem vendored node_modules "
	// makingWords bring in a file that the reader or a program is to make.
	makingWords wordList = " create creates created creating generate generates generated writes written save saves saved" +
		" output outputs produces your "
)

func (l wordList) has(word string) bool {
	return word != "" && strings.Contains(string(l), " "+strings.ToLower(word)+" ")
}

// occursIn reports whether text has a word of the list.
func (l wordList) occursIn(text string) bool { return slices.ContainsFunc(wordsOf(text), l.has) }

func wordsOf(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
	})
	for i := range words {
		words[i] = strings.Trim(words[i], "_-")
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	if len(words) == 0 {
		return nil
	}
	return words
}

// reach is how many bytes may stand between a place and its words.
const reach = 160

// links reports whether gap only joins its two sides. The names of tools do too.
func (x *extractor) links(gap string) bool {
	if len(gap) > reach || strings.Contains(gap, "|\n") {
		return false
	}
	return !slices.ContainsFunc(wordsOf(gap), func(word string) bool { return !linkWords.has(word) && !x.isTool(word) })
}

// sentenceBefore returns the end of text, from where its last sentence or cell starts.
func sentenceBefore(text string) string {
	text = text[max(0, len(text)-2*reach):]
	for i := len(text) - 1; i >= 0; i-- {
		if endsSentence(text, i) {
			return text[i+1:]
		}
	}
	return text
}

// sentenceAfter returns the start of text, up to where its first sentence or cell ends.
func sentenceAfter(text string) string {
	text = text[:min(len(text), 2*reach)]
	for i := range len(text) {
		if endsSentence(text, i) {
			return text[:i]
		}
	}
	return text
}

func endsSentence(text string, i int) bool {
	switch text[i] {
	case '|':
		return true
	case '.', '!', '?':
		spaced := at(text, i+1) == ' ' || at(text, i+1) == '\n'
		return spaced && !strings.HasSuffix(text[:i], "e.g") && !strings.HasSuffix(text[:i], "i.e")
	}
	return false
}

// oneSentence reports whether no sentence or cell ends in gap.
func oneSentence(gap string) bool { return len(sentenceAfter(gap)) == len(gap) }
