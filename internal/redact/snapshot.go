package redact

import "strings"

// snapshotField masks what a field holds in a browser tool's snapshot, if its
// label, which opens at s[i], names a secret. Such tools show a password as they
// show any text: `textbox "Password" [ref=e5]: x` or `textbox "Password" value="x"`.
func (sc *scanner) snapshotField(i int) int {
	s := sc.s
	head, _, _ := strings.Cut(s[i:min(len(s), i+2*window)], "\n")
	label, rest, ok := strings.Cut(head[1:], `"`)
	if k := classify(strings.TrimRight(label, " :*")); !ok || k != password && k != credential && k != token {
		return 0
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
