package reading

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// A Revision is a commit or a tag that a text names in words.
type Revision struct {
	Name string
	// Called is set if the text says that it is a commit. Else only git can tell.
	Called bool
}

const (
	revisionNouns wordList = " commit commits rev revision sha "
	// timeWords say that something is as it was at a revision.
	timeWords wordList = " at as of in on from "
)

// revisionWords splits a text as wordsOf does, but keeps a version whole.
func revisionWords(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '.' && r != '-' })
	for i := range words {
		words[i] = strings.Trim(words[i], ".-")
	}
	return words
}

func isVersionTag(word string) bool {
	return strings.HasPrefix(word, "v") && spelling.IsVersion(word)
}

// asOf returns the revision that a reference gives as its own: right after it, as in
// "at commit 3f2a9c1", or at the start of its sentence, as in "As of v1.2.0, …".
func asOf(before, after string) string {
	const longestLead = 60
	if name := leadingRevision(revisionWords(after[:min(len(after), 2*longestLead)])); name != "" {
		return name
	}
	words := revisionWords(before[:min(len(before), longestLead)])
	name := leadingRevision(words)
	// "In v1.2 we added …" goes on to speak of today's code.
	if name == "" || isVersionTag(name) && !strings.EqualFold(words[0], "at") || spelling.IsCommit(words[0]) {
		return ""
	}
	return name
}

func leadingRevision(words []string) string {
	for i, word := range words {
		switch {
		case spelling.IsCommit(word), i > 0 && isVersionTag(word):
			return word
		case !timeWords.has(word) && !revisionNouns.has(word) && word != "tag":
			return ""
		}
	}
	return ""
}

// RevisionsBeside returns the revisions that are named in a citation's sentence or row, or
// in the heading above it. Its lines may be those of any of them.
func RevisionsBeside(text string, c *Citation) []Revision {
	before := sentenceBefore(text[:c.At.From])
	after := sentenceAfter(text[c.At.To:])
	row := text[lineStart(text, c.At.From):lineEnd(text, c.At.From)]
	around := withinBlock(before, after)
	if strings.HasPrefix(strings.TrimSpace(row), "|") {
		around = row
	}
	around += " " + leadInAbove(text, c.At.From)
	if heading := strings.LastIndex(text[:c.At.From], "\n#"); heading >= 0 || strings.HasPrefix(text, "#") {
		around += " " + text[heading+1:lineEnd(text, heading+1)]
	}
	return revisionsIn(around)
}

// leadInAbove returns the sentence that ends in a colon above the list or table at an offset, or "".
func leadInAbove(text string, offset int) string {
	const mostLines = 200
	end := lineEnd(text, offset)
	for i := 0; i < mostLines && end > 0; i++ {
		start := lineStart(text, end)
		line := text[start:end]
		first, _, _ := strings.Cut(line, " ")
		if strings.Trim(first, "-*+.)0123456789") != "" && line[0] != '|' && line[0] != '\t' {
			if i == 0 || !strings.HasSuffix(strings.TrimRight(line, "*_ "), ":") {
				return ""
			}
			return withinBlock(sentenceBefore(text[:end]), "")
		}
		end = start - 1
	}
	return ""
}

// withinBlock joins the two sides of a citation, each cut at a blank line or an item of a list.
func withinBlock(before, after string) string {
	before, after = cutAtBlocks(before, after)
	return before + " " + after
}

func cutAtBlocks(before, after string) (head, tail string) {
	for _, edge := range []string{"\n\n", "\n- ", "\n* "} {
		before = before[max(0, strings.LastIndex(before, edge)):]
		after, _, _ = strings.Cut(after, edge)
	}
	return before, after
}

// RevisionsOf returns the revisions that a document gives for all its lines: by a label such
// as "Commit: 3f2a9c1", or in a line such as "Line numbers are as of 3f2a9c1".
func RevisionsOf(text string) []Revision {
	const ofCitations wordList = " lines numbers references citations reviewed audited analysed analyzed snapshot "
	const longestLabel = 4
	var list []Revision
	for line := range strings.Lines(text) {
		found := revisionsIn(line[:min(len(line), 4*reach)])
		if found == nil {
			continue
		}
		lead, _, _ := strings.Cut(line, found[0].Name)
		isLabel := found[0].Called && len(wordsOf(lead)) <= longestLabel && strings.ContainsAny(lead, ":|")
		if isLabel || ofCitations.occursIn(lead) {
			list = append(list, found...)
		}
	}
	return list
}

func revisionsIn(text string) []Revision {
	var list []Revision
	words := revisionWords(text)
	for i, word := range words {
		lead := words[max(0, i-2):i]
		switch {
		case spelling.IsCommit(word):
			list = append(list, Revision{Name: word, Called: slices.ContainsFunc(lead, revisionNouns.has)})
		case isVersionTag(word) && endsIn(lead, "at", "At", "In", "as of", "As of", "tag", "against"):
			list = append(list, Revision{Name: word})
		}
	}
	return list
}
