package gatekeeper

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/sayswho-dev/sayswho/internal/markdown"
)

// A mention is a call's id that stands outside any attribution. Models cite in
// many more ways than they are told to, and none of those may go unchecked.
type mention struct {
	reference
	// line is that of the words that it supports.
	line int
	// from and to are its extent in its text, with the path.
	from, to int
	// marks is the opening mark of an excerpt in running text, or 0.
	marks byte
	// reported is set if a verb such as "printed" leads into that excerpt.
	reported bool
}

const pathSyntax = `\$(?:\.\.?[\pL\pN_*-]+|\[[^\]\n]*\])*`

var (
	idPattern   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\binv_[0-9A-Za-z]+\b`) })
	pathPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(` + pathSyntax + `)(?:[^\pL\pN({]|$)`) })
	footnote    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(\[\^?\w+\]):(.*\binv_.*)$`) })
)

// linkWords are all that may stand between an id, its path and its quote.
const linkWords = " source sources evidence excerpt quote ref see from in at of per the tool call invocation id path result output log logs" +
	reportingVerbs + "source_invocation_id tool_name raw_path evidence_excerpt "

// reach is how many bytes of such words there may be.
const reach = 160

// A mentionReader knows the names of the session's tools, which link too.
type mentionReader struct{ isTool func(name string) bool }

func wordsOf(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' })
	for i := range words {
		words[i] = strings.Trim(words[i], "_-")
	}
	return slices.DeleteFunc(words, func(w string) bool { return w == "" })
}

// among reports whether word is one of some words, which have a space on each side.
func among(word, words string) bool { return strings.Contains(words, " "+strings.ToLower(word)+" ") }

// links reports whether gap only joins its two sides, within one row of a table.
func (r mentionReader) links(gap string) bool {
	return len(gap) <= reach && !strings.Contains(gap, "|\n") &&
		!slices.ContainsFunc(wordsOf(gap), func(w string) bool { return !among(w, linkWords) && !r.isTool(w) })
}

// toolIn returns the tool that an attribution names. A name that is a plain word,
// such as Read, may be meant as one.
func (r mentionReader) toolIn(row string) string {
	for _, w := range wordsOf(pathPattern().ReplaceAllString(row, " ")) {
		if strings.Contains(w, "_") && r.isTool(w) {
			return w
		}
	}
	return ""
}

// in finds the ids in text, each with its path. What has neither the shape of an
// id nor a path may be a name in code.
func (r mentionReader) in(text string, line int) (found []mention) {
	if !strings.Contains(text, "inv_") {
		return nil
	}
	counted := 0
	for _, at := range idPattern().FindAllStringIndex(text, -1) {
		line, counted = line+strings.Count(text[counted:at[0]], "\n"), at[0]
		m := mention{reference: reference{id: text[at[0]:at[1]]}, line: line, from: at[0], to: at[1]}
		rest := text[m.to:min(len(text), m.to+reach+maxName)]
		if p := pathPattern().FindStringSubmatchIndex(rest); p != nil && r.links(rest[:p[2]]) && (p[3]-p[2] > 1 || !strings.Contains(rest[:p[2]], "\n")) {
			m.path, m.to = strings.TrimRight(rest[p[2]:p[3]], "*"), m.to+p[3]
			if strings.HasSuffix(m.path, ".") { // a wildcard, not emphasis
				m.path += "*"
			}
		}
		if m.path != "" || isID(strings.TrimPrefix(m.id, "inv_")) {
			found = append(found, m)
		}
	}
	return found
}

// read finds a page's mentions, and marks what they quote as cited.
func (r mentionReader) read(p page) (found []mention) {
	for i := range p {
		switch b := &p[i]; {
		case !strings.Contains(b.text, "inv_"):
		case b.kind == fence:
			// Code may have any name in it, but a path makes an id in data a reference.
			if !b.attributed && (b.isQuotation() || slices.Contains([]string{"yaml", "yml", "json", "markdown", "md"}, b.language)) {
				found = append(found, slices.DeleteFunc(r.in(b.text, b.line+1), func(m mention) bool { return m.path == "" })...)
			}
		case b.kind == blockQuote:
			found = append(found, r.inBlockQuote(b)...)
		default:
			list := r.in(b.text, b.line)
			r.giveInline(b, list)
			r.giveBlocks(p, i, list)
			r.giveFootnotes(p, b, list)
			found = append(found, list...)
		}
	}
	return found
}

func (m *mention) take(b *block, quote string) {
	m.excerpt, m.quoted = strings.TrimSpace(quote), true
	b.cites = append(b.cites, markdown.Citation{Quote: m.excerpt})
	b.attributed = b.kind != paragraph
}

// inBlockQuote reads the rows after a block quote's last attribution. A source
// has a row of its own, or ends the quote's last.
func (r mentionReader) inBlockQuote(b *block) (found []mention) {
	rows, first := strings.Split(b.text, "\n"), 0
	for _, c := range b.cites {
		if c.Form == markdown.Block {
			first = c.Line - b.line + 1
		}
	}
	for i := first; i < len(rows); i++ {
		row := rows[i]
		list := r.in(row, b.line+i)
		if len(list) == 0 {
			continue
		}
		m := &list[0]
		quote, lead := strings.Join(rows[first:i], "\n"), row[:m.from]
		if start := r.sourceStart(lead); start > 0 && r.links(row[m.to:]) {
			m.take(b, quote+"\n"+lead[:start])
			m.tool, first = r.toolIn(row[start:]), i+1
		} else if start == 0 && strings.TrimSpace(quote) != "" {
			m.take(b, quote)
			m.tool, first = r.toolIn(row), i+1
		}
		found = append(found, list...)
	}
	return found
}

// sourceStart returns where the naming of a source starts in the text before an
// id, or -1.
func (r mentionReader) sourceStart(lead string) int {
	if bare := strings.TrimLeft(lead, "*_ "); r.links(lead) || strings.HasPrefix(bare, "—") || strings.HasPrefix(bare, "–") || strings.HasPrefix(bare, "--") {
		return 0
	}
	start := -1
	for _, opening := range []string{" (", " [", " —", " –", " --"} {
		if at := strings.LastIndex(lead, opening); at > 0 && r.links(lead[at:]) && (start < 0 || at < start) {
			start = at
		}
	}
	return start
}

// phrases returns the extents of what text has in marks, other than the parts of
// a reference.
func (r mentionReader) phrases(text string) [][]int {
	return slices.DeleteFunc(inlineQuoted().FindAllStringIndex(text, -1), func(at []int) bool {
		inner := unmarked(text[at[0]:at[1]])
		return strings.HasPrefix(inner, "inv_") || inner == "$" || strings.HasPrefix(inner, "$.") || strings.HasPrefix(inner, "$[") || r.isTool(inner)
	})
}

func unmarked(phrase string) string {
	if inner, ok := strings.CutPrefix(phrase, "“"); ok {
		return strings.TrimSuffix(inner, "”")
	}
	return phrase[1 : len(phrase)-1]
}

func (m *mention) takePhrase(b *block, at []int) {
	m.take(b, unmarked(b.text[at[0]:at[1]]))
	lead := strings.TrimRight(b.text[max(0, at[0]-16):at[0]], ": ")
	m.marks, m.reported = b.text[at[0]], hasWord(lead[strings.LastIndexByte(lead, ' ')+1:], reportingVerbs)
}

// giveInline gives each mention the phrase just before it, or else just after.
func (r mentionReader) giveInline(b *block, list []mention) {
	phrases := r.phrases(b.text)
	for i := range list {
		m := &list[i]
		next, _ := slices.BinarySearchFunc(phrases, m.from, func(at []int, from int) int { return at[1] - from - 1 })
		if next > 0 && r.follows(b.text[phrases[next-1][1]:m.from]) {
			m.takePhrase(b, phrases[next-1])
			phrases = phrases[next:]
		} else if next < len(phrases) && phrases[next][0] >= m.to && r.introduces(b.text[m.to:phrases[next][0]]) {
			m.takePhrase(b, phrases[next])
			phrases = phrases[next+1:]
		}
	}
}

// follows reports whether a source after gap is that of the quote before it.
func (r mentionReader) follows(gap string) bool {
	return r.links(gap) && (!strings.Contains(gap, ".") || strings.ContainsAny(gap, "(["))
}

// introduces reports whether a source before gap is that of the quote after it.
func (r mentionReader) introduces(gap string) bool {
	return r.links(gap) && !strings.ContainsAny(gap, ".;") && (!strings.ContainsAny(gap, ")]") || strings.Contains(gap, ":") || len(wordsOf(gap)) > 0)
}

// giveBlocks gives a paragraph that leads into a quotation, or is only the source
// of the one above it, that quotation.
func (r mentionReader) giveBlocks(p page, i int, list []mention) {
	if len(list) == 0 || list[len(list)-1].quoted {
		return
	}
	m, text := &list[len(list)-1], p[i].text
	free := func(j int) bool {
		return 0 <= j && j < len(p) && !p[j].attributed && (p[j].isQuotation() || p[j].language == "json") && !strings.Contains(p[j].text, m.id)
	}
	leads := strings.HasSuffix(strings.TrimRight(text, "*_"), ":")
	switch {
	case len(list) > 1 && r.links(text[min(list[len(list)-2].to, m.from):m.from]), !r.links(text[m.to:]):
	case leads && free(i+1):
		m.take(&p[i+1], p[i+1].text)
	case !leads && free(i-1) && r.sourceStart(text[:m.from]) == 0:
		m.take(&p[i-1], p[i-1].text)
		m.line, m.tool = p[i-1].line, r.toolIn(text)
	}
}

// giveFootnotes gives a mention in a footnote the first phrase that has its mark.
func (r mentionReader) giveFootnotes(p page, notes *block, list []mention) {
	const most = 200
	for _, note := range footnote().FindAllStringSubmatchIndex(notes.text, most) {
		n := slices.IndexFunc(list, func(m mention) bool { return note[0] <= m.from && m.from < note[1] })
		mark := notes.text[note[2]:note[3]]
		i := slices.IndexFunc(p, func(b block) bool { return b.kind == paragraph && strings.Contains(b.text, mark) })
		if n < 0 || list[n].quoted {
			continue
		}
		for _, at := range r.phrases(p[i].text) {
			if strings.HasPrefix(strings.TrimLeft(p[i].text[at[1]:], " .,"), mark) {
				list[n].takePhrase(&p[i], at)
				list[n].line = p[i].line
				break
			}
		}
	}
}
