package redact

import "strings"

// opensElement reports whether s[i] is where a browser tool's snapshot puts a
// role: after "- " or "uid=1_2 ".
func opensElement(s string, i int) bool {
	before := strings.TrimSuffix(s[max(0, i-window):i], "'")
	return strings.HasSuffix(before, "- ") || strings.HasSuffix(strings.TrimRight(before, "0123456789_ "), "uid=")
}

// snapshotField masks what was typed into the field whose role ends at s[i].
// Such tools show a password as they show any text, under whatever label:
// `textbox "PIN" [ref=e5]: x` or `textbox "PIN" value="x"`.
func (sc *scanner) snapshotField(i int) int {
	s := sc.s
	head, _, _ := strings.Cut(s[i:min(len(s), i+4*window)], "\n")
	rest := head
	if label, ok := strings.CutPrefix(head, ` "`); ok {
		_, rest, _ = strings.Cut(strings.ReplaceAll(label, `\"`, "  "), `"`)
	}
	_, value, ok := strings.Cut(rest, ": ")
	if before, quoted, isAttribute := strings.Cut(rest, ` value="`); isAttribute && !strings.Contains(before, ": ") {
		start := i + len(head) - len(quoted)
		return sc.add(start, start+strings.LastIndexByte(s[start:lineEnd(s, start)], '"'))
	}
	if attributes := strings.TrimSuffix(rest[:len(rest)-len(value)], ": "); !ok || attributes != "" && !strings.HasSuffix(attributes, "]") && !strings.HasSuffix(attributes, "'") {
		return 0
	}
	start := i + len(head) - len(value)
	return sc.add(start, lineEnd(s, start))
}

// snapshotAddress masks every parameter of the address that a snapshot gives at
// s[i]. The scan goes on through it, for the password that it may hold too.
func (sc *scanner) snapshotAddress(i int) {
	end := skip(sc.s, i, func(c byte) bool { return c > ' ' && c != '"' && c != '\\' })
	query := strings.IndexAny(sc.s[i:end], "?#")
	for i += query; query >= 0 && i < end; i++ {
		if sc.s[i] == '=' {
			stop := skip(sc.s[:end], i, func(c byte) bool { return c != '&' && c != '#' })
			sc.add(i+1, stop)
			i = stop
		}
	}
}
