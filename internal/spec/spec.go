// Package spec knows specifications: their addresses, and the requirements in their text.
// It does no I/O.
//
// A requirement is a sentence with one of the key words of RFC 2119 in capitals. Package
// anchor finds the sections, and package quote the ends of sentences and the page breaks.
package spec

import (
	"fmt"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/internal/anchor"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/quote"
)

// A Level is how binding a requirement is.
type Level string

// The levels.
const (
	Must   Level = "MUST"
	Should Level = "SHOULD"
	May    Level = "MAY"
)

// Levels lists the levels, from the most binding.
func Levels() []Level { return []Level{Must, Should, May} }

// ParseLevel reads the name of a level, in any case.
func ParseLevel(name string) (Level, error) {
	level := Level(strings.ToUpper(name))
	if level.rank() == 0 {
		return "", fmt.Errorf("%q is not a level: use MUST, SHOULD or MAY", name)
	}
	return level, nil
}

// AtLeast reports whether l binds as much as another level, or more.
func (l Level) AtLeast(other Level) bool { return l.rank() >= other.rank() }

func (l Level) rank() int {
	switch l {
	case Must:
		return 3
	case Should:
		return 2
	case May:
		return 1
	}
	return 0
}

// A Requirement is one sentence of a specification.
type Requirement struct {
	// Section is the innermost that has it. It is zero above the first heading.
	Section anchor.Section
	// Level is that of its most binding key word.
	Level Level
	// Text is the sentence on one line, without any page break. It holds as a quote.
	Text  string
	Lines lines.Span
	Bytes quote.Range
	// Again has the other places at which it stands in its section.
	Again []quote.Range
}

// A Document is the text of a specification. It is safe for concurrent use.
type Document struct {
	Text    string
	Outline *anchor.Outline
	Matcher *quote.Source
}

// Parse reads a specification, which is UTF-8 with LF line ends. Its path tells its markup.
func Parse(path, text string) *Document {
	d := &Document{Text: text, Outline: anchor.Parse(path, text)}
	syntax := quote.Text
	if filekind.Of(path).IsMarkdown() {
		syntax = quote.Markdown
	}
	d.Matcher = quote.New(text, syntax)
	return d
}

// Requirements lists the document's requirements in order. A sentence that stands twice in one
// section is listed once.
func (d *Document) Requirements() []Requirement {
	type sentence struct {
		section int
		text    string
	}
	var list []Requirement
	seen := map[sentence]int{}
	end := 0
	for at := range keyWords(d.Text) {
		if at < end || d.Outline.IsAside(at) {
			continue
		}
		body, ok := d.bodyAround(at)
		if !ok {
			continue
		}
		body.From = max(body.From, end)
		r := d.Requirement(d.Matcher.Sentence(at, body))
		end = r.Bytes.To
		key := sentence{r.Section.Line, r.Text}
		if first, ok := seen[key]; ok {
			list[first].Again = append(list[first].Again, r.Bytes)
		} else if r.Level != "" && !definesKeyWords(r.Text) {
			seen[key] = len(list)
			list = append(list, r)
		}
	}
	return list
}

// Requirement returns the one that some bytes of the text make. It has no level if they have no key word.
func (d *Document) Requirement(bytes quote.Range) Requirement {
	table := d.Matcher.Lines
	r := Requirement{Bytes: bytes, Text: d.Matcher.OneLine(bytes)}
	r.Lines = lines.Span{Start: table.At(bytes.From), End: table.At(max(bytes.From, bytes.To-1))}
	r.Section, _ = d.Outline.SectionAt(r.Lines.Start)
	for _, level := range keyWords(r.Text) {
		if level.AtLeast(r.Level) {
			r.Level = level
		}
	}
	return r
}

// bodyAround returns the text from the heading above an offset to the one below. There is
// none for an offset in a heading or in the table of contents.
func (d *Document) bodyAround(at int) (quote.Range, bool) {
	table := d.Matcher.Lines
	body := quote.Range{To: len(d.Text)}
	section, ok := d.Outline.SectionAt(table.At(at))
	if ok {
		_, body.From = table.Bounds(lines.Span{Start: section.Line, End: section.Line})
	}
	if next, ok := d.Outline.SectionAfter(table.At(at)); ok {
		body.To, _ = table.Bounds(lines.Span{Start: next.Start, End: next.Start})
	}
	return body, at >= body.From && !strings.EqualFold(section.Name, "Table of Contents")
}

// definesKeyWords reports whether a sentence is the one that RFC 2119 asks authors to include.
func definesKeyWords(sentence string) bool {
	return strings.Contains(sentence, "interpreted as") && strings.Contains(sentence, "OPTIONAL") && strings.Contains(sentence, "SHALL")
}

// HasKeyWord reports whether a text uses a key word, and so is a requirement.
func HasKeyWord(text string) bool {
	for range keyWords(text) {
		return true
	}
	return false
}

// keyWords yields the offset and level of each key word that text uses. One that a quotation
// mark closes is only mentioned.
func keyWords(text string) iter.Seq2[int, Level] {
	return func(yield func(int, Level) bool) {
		for at := 0; at < len(text); at++ {
			if c := text[at]; c != 'M' && c != 'S' && c != 'R' && c != 'O' {
				continue
			}
			rest := strings.TrimLeft(text[at:], "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
			end := len(text) - len(rest)
			level := levelOf(text[at:end])
			if level != "" && standsAlone(text[:at], rest) && !isMentioned(rest) && !yield(at, level) {
				return
			}
			at = end - 1
		}
	}
}

func levelOf(word string) Level {
	switch word {
	case "MUST", "SHALL", "REQUIRED":
		return Must
	case "SHOULD", "RECOMMENDED":
		return Should
	case "MAY", "OPTIONAL":
		return May
	}
	return ""
}

// standsAlone reports whether the word between two texts is not part of a longer one, such as
// IS_REQUIRED. Underscores on both sides are Markdown's emphasis.
func standsAlone(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, "_"))
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, "_"))
	isWord := func(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Digit) }
	return !isWord(last) && !isWord(first)
}

func isMentioned(after string) bool {
	if rest, ok := strings.CutPrefix(strings.TrimLeft(after, " \n"), "NOT"); ok {
		after = rest
	}
	return strings.HasPrefix(after, `"`) || strings.HasPrefix(after, "”")
}
