package redact

import "strings"

// keyLine is the least length of a full line of a key; PEM wraps at 64.
const keyLine = 32

// privateKeys masks the body of each armoured private key and keeps its first
// and last lines. Either is enough, since head and tail cut the other off.
func (sc *scanner) privateKeys() {
	s := sc.s
	for done := 0; ; {
		n := strings.Index(s[done:], "PRIVATE KEY")
		if n < 0 {
			return
		}
		label := done + n
		from := done + skipBack(s[done:], n, func(c byte) bool { return isCapital(c) || c == ' ' })
		end := skip(s, label, func(c byte) bool { return isUpper(c) || c == ' ' })
		dashes := skip(s, end, func(c byte) bool { return c == '-' })
		switch armour := strings.TrimLeft(s[from:label], " "); {
		case dashes == end:
		case strings.HasPrefix(armour, "BEGIN "):
			dashes = sc.keyAfter(dashes)
		case strings.HasPrefix(armour, "END "):
			sc.keyBefore(done, from)
		}
		done = dashes
	}
}

// keyAfter masks the lines from s[i] on for as long as they look like a key, so
// that code which only mentions the armour is left alone. It returns their end.
func (sc *scanner) keyAfter(i int) int {
	s := sc.s
	inBody := false
	for gaps := 0; i < len(s) && gaps < 8; {
		end, next := keyLineEnd(s, i)
		line := s[i:end]
		last := strings.HasPrefix(s[end:], "----")
		_, following := keyLineEnd(s, next)
		closing := last || strings.Contains(s[next:min(following+8, len(s))], "---END")
		shortest := keyLine
		switch {
		case inBody && (closing || has(line, isCapital)):
			shortest = 1
		case closing && has(line, isCapital) && !strings.Contains(line, "= "):
			shortest = 12 // a stub of a key, and not the name of a constant for its last line
		}
		switch {
		case !inBody && isArmourHeader(line):
			gaps++
		case sc.keyText(i, end, shortest), Masked(line):
			inBody, gaps = true, 0
		case !has(line, isLetter):
			gaps++
		default:
			return i
		}
		if last {
			return end
		}
		i = next
	}
	return i
}

// keyBefore masks the lines of a key that end at s[i], back to floor at most.
func (sc *scanner) keyBefore(floor, i int) {
	s := sc.s
	end := floor + strings.LastIndexByte(s[floor:i], '\n')
	var last span // may be short, so it is judged once a full line is found
	for end > floor {
		start := floor + strings.LastIndexByte(s[floor:end], '\n') + 1
		switch {
		case sc.keyText(start, end, keyLine):
			sc.keyText(last.start, last.end, 1)
			last = span{start: i, end: i}
		case last.end == 0:
			last = span{start: start, end: end}
		default:
			return
		}
		end = start - 1
	}
}

// keyText masks the base64 on one line of a key, which may be indented, quoted,
// numbered or commented out. Less than a full line counts only if it has the
// shortest length and the line has no other words.
func (sc *scanner) keyText(start, end int, shortest int) (found bool) {
	s := sc.s[:end]
	var tail span
	words := 0
	for i := start; i < end; {
		j := skipEscaped(s, i, isBase64)
		switch run := s[i:j]; {
		case j == i:
			j = escapeEnd(s, i)
		case len(run) >= keyLine && has(run, isCapital) && has(run, isLetter):
			sc.add(i, j)
			found, words = true, 0
		case has(run, isLetter):
			tail = span{start: i, end: j}
			words++
		}
		i = j
	}
	if words == 1 && tail.end-tail.start >= shortest && !oneOf(at(s, tail.end), "(:") &&
		!among(s[tail.start:tail.end], " true false null ") {
		sc.add(tail.start, tail.end)
		return true
	}
	return found
}

// keyLineEnd returns the end of the line at s[i] and the start of the next. A
// line also ends at an escaped line break and at armour.
func keyLineEnd(s string, i int) (end, next int) {
	for ; i < len(s); i++ {
		switch s[i] {
		case '\n':
			return i, i + 1
		case '-':
			if strings.HasPrefix(s[i:], "----") {
				return i, i
			}
		case '\\':
			j := skip(s, i, func(c byte) bool { return c == '\\' })
			if at(s, j) == 'n' {
				return i, j + 1
			}
			i = j - 1
		}
	}
	return i, i
}

func isArmourHeader(line string) bool {
	for _, h := range [...]string{"Proc-Type:", "DEK-Info:", "Version:", "Comment:"} {
		if strings.Contains(line, h) {
			return true
		}
	}
	return strings.Trim(line, `\r`) == ""
}
