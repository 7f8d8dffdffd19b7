package quote

import "strings"

// role drops what reST writes around the code span whose text is at label: the
// name in :func:`reset`, a target in <angle brackets>, and the _ that ends a link.
func (m *markup) role(open int, label region, end int) {
	text := m.text[label.from:label.to]
	name := roleBefore(m.text[:open])
	underscores := len(m.text[end:]) - len(strings.TrimLeft(m.text[end:], "_"))
	linked := underscores > 0 && !isWord(firstRune(m.text[end+underscores:]))
	if name == "" && !linked || among(" :sup: :sub: :superscript: :subscript: :del: :strike: ", name) {
		return
	}
	// A quote that shows a role must show the source's.
	m.structured = true
	m.drop(open-len(name), open)
	if linked {
		m.drop(end, end+underscores)
	}
	if at := strings.LastIndexByte(text, '<'); at > 0 && strings.HasSuffix(text, ">") && name != ":math:" {
		m.drop(label.from+len(strings.TrimRight(text[:at], " \n")), label.to)
	} else if strings.HasPrefix(text, "~") { // only the last part of the name is shown
		m.drop(label.from, label.from+max(1, strings.LastIndexByte(text, '.')+1))
	}
}

// roleBefore returns the :name: or :domain:name: that text ends with, or "".
func roleBefore(text string) string {
	rest := strings.TrimRightFunc(text, func(r rune) bool { return 'a' <= r && r <= 'z' || r == ':' || r == '-' })
	name := text[len(rest):]
	if len(name) < len(":a:") || name[0] != ':' || name[len(name)-1] != ':' || isWord(lastRune(rest)) {
		return ""
	}
	return name
}
