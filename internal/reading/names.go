package reading

import (
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// A Name is a code span that looks like a path, an identifier, a variable, a flag or a
// script. Its sureness is always Guess: it is a citation only if the project had that
// name when it was written. A project has many thousands, so it is kept smaller than a Citation.
type Name struct {
	spelling.Term
	// Span is the text between the ticks, At is the span with them, and WordAt is the Word.
	Span       string
	At, WordAt spelling.Extent
	// Line and Column are where At starts, and EndColumn is the first column after it.
	Line, Column, EndColumn int
	// Linked is set if the span is the label of a link.
	Linked bool
	// Ignored is set by a sayswho:ignore comment.
	Ignored bool

	block   string // the paragraph or table that it stands in
	offset  int    // of At in block
	setting *setting
}

// A setting is what stands over a block: a heading, or the line that leads into a list.
type setting struct {
	text  string
	level int
	outer *setting
}

// A naming is the names of a document while it is being read.
type naming struct {
	found []Name
	over  *setting
}

// leadLevel is the level of a lead-in, which is below that of any heading.
const leadLevel = 7

// Names returns the names in the running text of a document, in order.
func Names(name, text string) []Name {
	if !IsDocument(name) || !strings.Contains(text, "`") {
		return nil
	}
	x := newExtractor(name, text)
	x.naming = &naming{}
	x.blocks(x.parse())
	names := x.naming.found
	at := position{text: text, line: 1, column: 1}
	for i := range names {
		n := &names[i]
		n.Line, n.Column = at.advance(n.At.From)
		_, n.EndColumn = at.advance(n.At.To)
	}
	x.ignoreNames()
	return names
}

// noteSetting follows the headings and lead-ins, as the reader comes to a block.
func (x *extractor) noteSetting(node ast.Node) {
	n := x.naming
	leave := func(level int) {
		for n.over != nil && n.over.level >= level {
			n.over = n.over.outer
		}
	}
	switch node := node.(type) {
	case *ast.Heading:
		leave(node.Level)
		n.over = &setting{firstLine(x.extentOf(node.Source()).In(x.text)), node.Level, n.over}
	case *ast.Paragraph:
		if node.Parent() != nil && node.Parent().Kind() != ast.KindDocument {
			return
		}
		text := strings.TrimRight(x.extentOf(node.Source()).In(x.text), " \n*_")
		if !strings.HasPrefix(text, "|") {
			leave(leadLevel)
		}
		if strings.HasSuffix(text, ":") {
			n.over = &setting{sentenceBefore(text), leadLevel, n.over}
		}
	}
}

// names finds the names in a block.
func (x *extractor) names(block extent) {
	s := scanner{extractor: x, text: x.text[:block.To], start: block.From}
	for i := block.From; i < block.To; {
		end := 0
		switch s.text[i] {
		case '\\':
			end = i + 2
		case '`':
			end = s.name(i)
		case '<', '{':
			end = s.comment(i)
		case 's':
			end = s.bareDirective(i)
		}
		i = max(i+1, end)
	}
}

// name reads the code span at text[i], and returns its end.
func (s *scanner) name(i int) int {
	content, end, ok := codeSpan(s.text, i)
	if !ok {
		return end
	}
	term, offset, ok := spelling.TermIn(content.In(s.text))
	target, linked := strings.CutPrefix(s.text[end:], "](")
	// What a link leads to on another site is that site's. A role, as in :mod:`a.b`, is resolved by Sphinx.
	isRole := s.view != nil && at(s.text, i-1) == ':' && !strings.HasSuffix(s.text[:i], ":file:")
	if !ok || linked && isURL(target) || isRole {
		return end
	}
	from := content.From + offset
	s.naming.found = append(s.naming.found, Name{
		Term: term, Span: content.In(s.text), Linked: linked,
		At: extent{From: i, To: end}, WordAt: extent{From: from, To: from + len(term.Word)},
		block: s.text[s.start:], offset: i - s.start, setting: s.naming.over,
	})
	return end
}

// ignoreNames applies each comment to the names before it on its line, or else to those of the
// block below it. It takes them all, since an author cannot tell which spans count as names.
func (x *extractor) ignoreNames() {
	names := x.naming.found
	index := func(offset int) int {
		return sort.Search(len(names), func(i int) bool { return names[i].At.From >= offset })
	}
	done := 0 // the text before this has been dealt with
	for _, comment := range x.comments {
		if comment.verb == "ignore-file" {
			ignore(names)
			return
		}
		if comment.verb != "ignore" || comment.From < done {
			continue
		}
		start := done + lineStart(x.whole[done:], comment.From-done)
		done = comment.To
		if strings.Trim(x.whole[start:comment.From], " \t>-*./") != "" {
			ignore(names[index(start):index(comment.From)])
			continue
		}
		rest := strings.TrimLeft(x.whole[comment.To:], " \t\n")
		below, _, _ := strings.Cut(rest, "\n\n")
		done = len(x.whole) - len(rest) + len(below)
		ignore(names[index(comment.To):index(done)])
	}
}

func ignore(names []Name) {
	for i := range names {
		names[i].Ignored = true
	}
}

// IsCurrent reports whether the text presents the name as something that the project has
// now, and not as gone, as an example, or as something for the reader to make.
func (n *Name) IsCurrent() bool {
	before, after := n.block[:n.offset], n.block[n.offset+n.At.To-n.At.From:]
	lead := sentenceBefore(before)
	sentence := lead + " " + sentenceAfter(after)
	// In a table, the whole row and the titles of the columns speak of it.
	if strings.HasPrefix(n.block, "|") {
		row := before[max(0, len(before)-2*reach):]
		sentence = firstLine(n.block) + " " + row[lineStart(row, len(row)):] + " " + firstLine(after)
	}
	for over := n.setting; over != nil; over = over.outer {
		if SpeaksOfPast(over.text) || over.level == leadLevel && isRecord(over.text) {
			return false
		}
	}
	words := wordsOf(lead)
	isDenied := slices.ContainsFunc(words[max(0, len(words)-3):], denyingWords.has) && !touchingVerbs.has(leadOf(strings.TrimSpace(lead)))
	// In "sockets are removed by", it is the name that does the removing.
	if n := len(words); n >= 3 && words[n-1] == "by" && wordList(" is are ").has(words[n-3]) {
		sentence = strings.Replace(sentence, words[n-2], "", 1)
	}
	isMade := n.Kind == spelling.PathTerm && makingWords.occursIn(lead)
	// A path with its folder is meant as ours, even as an example.
	isExample := !strings.Contains(n.Word, "/") && (exampleWords.occursIn(lead) || strings.Contains(lead, "e.g."))
	return !isDenied && !isMade && !isExample && !SpeaksOfPast(sentence) && !isRecord(sentence)
}

// isRecord reports whether a sentence tells what was done: by its verbs, a ticked box or a date.
func isRecord(sentence string) bool {
	isDate := func(word string) bool {
		_, err := time.Parse(time.DateOnly, word)
		return err == nil
	}
	return strings.HasPrefix(sentence, "[x]") || pastVerbs.occursIn(sentence) || slices.ContainsFunc(wordsOf(sentence), isDate)
}

// firstLine returns as much of the first line of text as may speak of something in it.
func firstLine(text string) string {
	text = text[:min(len(text), 2*reach)]
	return text[:lineEnd(text, 0)]
}

// SpeaksOfPast reports whether some text says that something has gone or has been replaced.
func SpeaksOfPast(text string) bool {
	lower := strings.Join(strings.Fields(strings.ToLower(text)), " ")
	has := func(phrase string) bool { return strings.Contains(lower, phrase) }
	return pastWords.occursIn(lower) || slices.ContainsFunc([]string{"no longer", "prior to", "moved to", "moved from", "used to be"}, has)
}
