package gatekeeper

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/markdown"
)

// A page is an answer cut into blocks. It finds no citations: it only says which
// words stand around them.
type page []block

// A snippet is some text of an answer, and the line that it starts on.
type snippet struct {
	line int
	text string
}

type blockKind uint8

const (
	paragraph blockKind = iota
	blockQuote
	fence
)

type block struct {
	snippet
	kind blockKind
	// language is a fence's info string.
	language string
	// attributed marks a block quote or fence that is a citation.
	attributed bool
	// cites are the citations that stand in it.
	cites []markdown.Citation
}

func readPage(text string, citations []markdown.Citation) page {
	var p page
	var rows [][]string
	closing, open := "", false
	for i, row := range strings.Split(text, "\n") {
		trimmed := strings.TrimSpace(row)
		b := block{snippet: snippet{line: i + 1}}
		marks := trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, "`~"))]
		switch {
		case closing != "" && marks == trimmed && strings.HasPrefix(marks, closing), closing == "" && trimmed == "":
			closing, open = "", false
			continue
		case closing != "":
			b.kind = fence
		case len(marks) >= 3 && !strings.Contains(trimmed[len(marks):], "`"):
			b.kind, b.language = fence, strings.TrimSpace(trimmed[len(marks):])
			p, rows, closing, open = append(p, b), append(rows, nil), marks, true
			continue
		case trimmed[0] == '>':
			b.kind, row = blockQuote, strings.TrimSpace(trimmed[1:])
		case strings.HasPrefix(trimmed, "- "), strings.HasPrefix(trimmed, "* "), strings.HasPrefix(strings.TrimLeft(trimmed, "0123456789"), ". "):
			open = false
		}
		if !open || p[len(p)-1].kind != b.kind {
			p, rows = append(p, b), append(rows, nil)
		}
		rows[len(p)-1], open = append(rows[len(p)-1], row), true
	}
	for i := range p {
		for p[i].kind == blockQuote && len(rows[i]) > 1 && rows[i][0] == "" {
			p[i].line, rows[i] = p[i].line+1, rows[i][1:]
		}
		p[i].text = strings.TrimSpace(strings.Join(rows[i], "\n"))
	}
	for _, c := range citations {
		b := &p[p.indexAt(c.Line)]
		b.cites = append(b.cites, c)
		b.attributed = b.attributed || b.kind != paragraph && c.Form >= markdown.Fence
	}
	return p
}

func (p page) indexAt(line int) int {
	return max(0, sort.Search(len(p), func(i int) bool { return p[i].line > line })-1)
}

// statementAt returns the paragraph that a line is in, or else the last before it.
func (p page) statementAt(line int) snippet {
	for i := p.indexAt(line); i >= 0; i-- {
		if p[i].kind == paragraph {
			return p[i].snippet
		}
	}
	return snippet{}
}

// ownWords returns all that is not an attributed quote.
func (p page) ownWords() (words []string) {
	for _, b := range p {
		if b.attributed {
			for _, c := range b.cites {
				b.text = strings.Replace(b.text, trimLines(c.Quote), "", 1)
			}
		}
		if b.text != "" && (!b.attributed || b.kind == blockQuote) {
			words = append(words, b.text)
		}
	}
	return words
}

func trimLines(text string) string {
	rows := strings.Split(text, "\n")
	for i := range rows {
		rows[i] = strings.TrimSpace(rows[i])
	}
	return strings.Join(rows, "\n")
}

var inlineQuoted = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`([^`\n]+)`|\"([^\"`\n]+)\"|“([^”\n]+)”") })

// isQuotation reports whether b is a block quote or a block of output.
func (b *block) isQuotation() bool {
	outputs := []string{"", "text", "txt", "plain", "plaintext", "console", "output", "log", "logs", "terminal", "shell-session", "stdout", "stderr"}
	return b.kind == blockQuote && !strings.HasPrefix(b.text, "[!") || b.kind == fence && slices.Contains(outputs, strings.ToLower(b.language))
}

// quotations finds what is presented as someone else's words, with no source: a
// block quote, a block of output, or a phrase in marks.
func (p page) quotations() (found []snippet) {
	for _, b := range p {
		switch {
		case b.attributed, b.text == "":
		case b.isQuotation():
			found = append(found, b.snippet)
		case b.kind == paragraph:
			for _, m := range inlineQuoted().FindAllStringSubmatch(b.text, -1) {
				text := m[1] + m[2] + m[3]
				cited := slices.ContainsFunc(b.cites, func(c markdown.Citation) bool { return c.Quote != "" && strings.Contains(c.Quote, text) })
				// A code span with operators or flags is code or a command, not a report.
				if !cited && len(strings.Fields(text)) >= 3 && (m[1] == "" || !strings.ContainsAny(text, "=(){}|/$<>") && !strings.Contains(text, " -")) {
					found = append(found, snippet{b.line, text})
				}
			}
		}
	}
	return found
}
