package quote

import "strings"

// tag drops the HTML tag, comment or autolink brackets at i.
func (m *markup) tag(i int) int {
	rest := m.text[i:]
	if strings.HasPrefix(rest, "<!--") {
		n := strings.Index(rest, "-->")
		if n < 0 {
			return len(m.text)
		}
		m.drop(i, i+n+3)
		m.structured = true
		return i + n + 3
	}
	name, size := parseTag(rest[:min(len(rest), 4*maxInline)])
	if size == 0 {
		if url := m.ahead(i); strings.HasPrefix(url, "<http") {
			if n := strings.IndexAny(url, "> \n"); n > 0 && url[n] == '>' {
				m.drop(i, i+1)
				m.drop(i+n, i+n+1)
				return i + n + 1
			}
		}
		return i + 1
	}
	end, with := i+size, " "
	if name == "a" {
		m.anchorTag(region{i, end})
	}
	switch name {
	case "del", "s", "strike":
		m.strikeTag(region{i, end})
		return end
	case "sup", "sub":
		if name == "sup" && rest[1] != '/' {
			m.raisedNote(i, end)
		}
		return m.script(i, end, name)
	case "script", "style":
		if n := strings.Index(m.text[end:], "</"+name); rest[1] != '/' && m.isClosed(name) && n >= 0 {
			end += n
		}
	case "wbr":
		with = ""
	case "br", "hr", "img":
	case "a", "abbr", "b", "bdi", "big", "cite", "code", "dfn", "em", "font", "i", "ins", "kbd", "mark",
		"q", "samp", "small", "span", "strong", "time", "tt", "u", "var":
		with = ""
		fallthrough
	default:
		// Outside HTML, a name that is never closed is a placeholder: cp <source> <dir>.
		if m.syntax != HTML && !m.isClosed(name) {
			return i + 1
		}
	}
	m.cuts = append(m.cuts, cut{region{i, end}, with, foldMarkup})
	attributes := strings.Fields(strings.TrimRight(rest[:size], "/>"))[1:]
	if name == "a" && len(attributes) == 1 && strings.HasPrefix(attributes[0], "href=") {
		attributes = nil // where it leads is compared by itself
	}
	m.structured = m.structured || len(attributes) > 0 || with != "" && name != "br"
	return end
}

// parseTag returns the lower-case name and the length of the tag that text
// starts with. The length is 0 if there is none.
func parseTag(text string) (name string, size int) {
	start := len(text) - len(strings.TrimPrefix(text[1:], "/"))
	end := start + tagName(text[start:])
	if end == start || end == len(text) || !strings.ContainsRune(" \t\n/>", rune(text[end])) {
		return "", 0
	}
	var quote byte
	for i := end; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case (c == '"' || c == '\'') && text[i-1] == '=':
			quote = c
		case c == '<':
			return "", 0
		case c == '>':
			return strings.ToLower(text[start:end]), i + 1
		}
	}
	return "", 0
}

func tagName(text string) int {
	for i := range len(text) {
		c := text[i]
		if letter := 'a' <= c|0x20 && c|0x20 <= 'z'; !letter && (i == 0 || c != '-' && (c < '0' || c > '9')) {
			return i
		}
	}
	return len(text)
}

func (m *markup) isClosed(name string) bool {
	if m.closed == nil {
		m.closed = map[string]bool{}
		for _, rest, ok := strings.Cut(m.text, "</"); ok; _, rest, ok = strings.Cut(rest, "</") {
			m.closed[strings.ToLower(rest[:tagName(rest)])] = true
		}
	}
	return m.closed[name]
}

// script renders 10<sup>2</sup> as 10². Other raised or lowered text keeps its
// tags, so that it cannot merge with what it follows.
func (m *markup) script(from, to int, name string) int {
	digits := []rune(raisedDigits)
	if name == "sub" {
		digits = []rune("₀₁₂₃₄₅₆₇₈₉")
	}
	const longest = 16
	rest := m.text[to:min(len(m.text), to+2*longest)]
	number, _, closed := strings.Cut(rest, "</"+name+">")
	if !closed || number == "" || len(number) > longest || strings.Trim(number, "0123456789") != "" {
		return to
	}
	end := to + len(number) + len("</sup>")
	m.cuts = append(m.cuts, cut{region{from, end}, strings.Map(func(r rune) rune { return digits[r-'0'] }, number), foldMarkup})
	return end
}
