package quote

import (
	"slices"
	"strings"
	"unicode"
)

// A rendering is what a text's markup does. Cuts and links are in order.
type rendering struct {
	// cuts hide link syntax, tags, the ticks of code spans, escapes, and
	// emphasis marks in pairs at word edges.
	cuts []cut
	// notes hide the marks of footnotes.
	notes  []cut
	links  []link
	struck []strike
	// structured is set if a cut hides more than formatting: an element, an
	// attribute, a script or a comment.
	structured bool
}

func render(text string, syntax Syntax) rendering {
	openers, marks := "*_`[<\\>~", "*_`[]<\\~\n"
	if syntax == HTML {
		openers, marks = "<", "<"
	}
	if !strings.ContainsAny(text, openers) {
		return rendering{}
	}
	m := markup{text: text, syntax: syntax}
	var stop [256]bool
	for i := range len(marks) {
		stop[marks[i]] = true
	}
	i := 0
	if syntax != HTML {
		i = m.lineStart(0)
	}
	for i < len(text) {
		if stop[text[i]] {
			i = m.mark(i)
		} else {
			i++
		}
	}
	m.cuts = mergeCuts(m.cuts, nil)
	slices.SortFunc(m.links, func(a, b link) int { return a.label.from - b.label.from })
	return m.rendering
}

// maxInline bounds the search for the end of a construct, which keeps the scan
// linear on a text full of openers.
const maxInline = 2048

type markup struct {
	rendering
	text     string
	syntax   Syntax
	emphasis []region          // open runs of * and _ in this paragraph
	brackets []int             // open [ in this paragraph
	tildes   region            // the open ~~ in this paragraph, if any
	strikers []region          // open del, s and strike tags
	anchor   link              // the open a tag, if it has a target
	targets  map[string]string // by the label of their definition
	closed   map[string]bool
}

func (m *markup) drop(from, to int) { m.cuts = append(m.cuts, cut{region{from, to}, "", foldMarkup}) }

// ahead returns the text from i to the end of its paragraph.
func (m *markup) ahead(i int) string {
	text, _, _ := strings.Cut(m.text[i:min(len(m.text), i+maxInline)], "\n\n")
	return text
}

// mark handles the character at i and returns where to go on.
func (m *markup) mark(i int) int {
	switch m.text[i] {
	case '\n':
		return m.lineStart(i + 1)
	case '\\':
		if m.syntax == Markdown && i+1 < len(m.text) && strings.IndexByte("\\`*_{}[]()<>#+-.!|~$\n", m.text[i+1]) >= 0 {
			m.drop(i, i+1)
			if m.text[i+1] != '\n' {
				return i + 2
			}
		}
	case '`':
		return m.codeSpan(i)
	case '*', '_':
		return m.emphasisRun(i)
	case '~':
		return m.tildeRun(i)
	case '<':
		return m.tag(i)
	case '[':
		m.brackets = append(m.brackets, i)
	case ']':
		return m.link(i)
	}
	return i + 1
}

// lineStart handles blank lines, block quote marks and code fences.
func (m *markup) lineStart(i int) int {
	line, _, _ := strings.Cut(m.text[i:], "\n")
	body := strings.TrimLeft(line, " \t")
	if m.syntax == Markdown && strings.HasPrefix(body, ">") && !strings.HasPrefix(body, ">=") {
		from := i + len(line) - len(body)
		body = strings.TrimLeft(body, "> \t")
		m.drop(from, i+len(line)-len(body))
	}
	i += len(line) - len(body)
	if body == "" {
		m.emphasis, m.brackets, m.tildes = m.emphasis[:0], m.brackets[:0], region{}
	}
	if !strings.HasPrefix(body, "```") && !strings.HasPrefix(body, "~~~") {
		return i
	}
	info := strings.TrimLeft(body, body[:1])
	if m.syntax != Markdown || strings.Contains(info, "`") {
		return i
	}
	fence, at := body[:len(body)-len(info)], i+len(body)
	m.drop(i, at)
	for line := range strings.Lines(m.text[at:]) {
		end := at + len(strings.TrimRight(line, "\n"))
		if rest := strings.Trim(line, "> \t\n"); strings.HasPrefix(rest, fence) && strings.Trim(rest, fence[:1]) == "" {
			m.drop(at, end)
			return end
		}
		at += len(line)
	}
	return at
}

func runLength(text string) int { return len(text) - len(strings.TrimLeft(text, text[:1])) }

func (m *markup) codeSpan(i int) int {
	n := runLength(m.text[i:])
	rest := m.ahead(i + n)
	for at := 0; ; {
		next := strings.IndexByte(rest[at:], '`')
		if next < 0 {
			return i + n
		}
		at += next
		size := runLength(rest[at:])
		if size == n {
			m.drop(i, i+n)
			m.drop(i+n+at, i+n+at+n)
			if m.syntax != Markdown {
				m.role(i, region{i + n, i + n + at}, i+n+at+n)
			}
			return i + n + at + n
		}
		at += size
	}
}

func (m *markup) emphasisRun(i int) int {
	run := region{i, i + runLength(m.text[i:])}
	end := run.to
	before, after := ' ', ' '
	if i > 0 {
		before = lastRune(m.text[:i])
	}
	if end < len(m.text) {
		after = firstRune(m.text[end:])
	}
	inWord := func(r rune) bool { return isWord(r) && r != '_' }
	if run.to-run.from > 3 || before == '/' || after == '/' || m.syntax != Markdown && m.text[i:end] == "__" {
		return end // a rule, a path pattern, a comment or a name in Python
	}
	if !unicode.IsSpace(before) && !inWord(after) {
		const deepest = 8
		for n, floor := len(m.emphasis), max(0, len(m.emphasis)-deepest); n > floor && run.from < run.to; n-- {
			open := &m.emphasis[n-1]
			if m.text[open.from] != m.text[i] {
				continue
			}
			size := min(open.to-open.from, run.to-run.from)
			m.drop(open.to-size, open.to)
			m.drop(run.from, run.from+size)
			open.to, run.from = open.to-size, run.from+size
			if m.emphasis = m.emphasis[:n]; open.from == open.to {
				m.emphasis = m.emphasis[:n-1]
			}
		}
	}
	if run.from < run.to && !unicode.IsSpace(after) && !inWord(before) {
		m.emphasis = append(m.emphasis, run)
	}
	return end
}
