package redact

import "strings"

// percentEncoded looks for secrets in the decoded form of the address or form data
// around the escape at s[i], as in next=%2Fcb%3Ftoken%3Dx.
func (sc *scanner) percentEncoded(i int) {
	const deepest = 2
	s := sc.s
	// Only an encoded separator, or one that is encoded twice, hides a secret from the other rules.
	if c, ok := percentByte(s, i); !ok || i < sc.decoded || sc.depth == deepest || !oneOf(c, "=: ]%") {
		return
	}
	start, end := sc.decoded+skipBack(s[sc.decoded:], i-sc.decoded, isURL), skip(s, i, isURL)
	if at(s, start-1) == '\\' {
		start = min(escapeEnd(s, start-1), i)
	}
	sc.decoded = end

	var text strings.Builder
	for j := start; j < end; j++ {
		c, escaped := percentByte(s, j)
		if text.WriteByte(c); escaped {
			j += 2
		}
	}
	inner := sc.over(text.String())
	inner.depth++
	inner.words()
	sortSpans(inner.spans)
	encoded, decoded := start, 0
	seek := func(offset int) int {
		for ; decoded < offset; encoded, decoded = encoded+1, decoded+1 {
			if _, escaped := percentByte(s, encoded); escaped {
				encoded += 2
			}
		}
		return encoded
	}
	for _, secret := range inner.spans {
		from := seek(secret.start)
		sc.add(from, seek(secret.end))
	}
}

// percentByte returns the byte that s[i] stands for, and whether that is an escape.
func percentByte(s string, i int) (c byte, escaped bool) {
	if s[i] != '%' || !isHex(at(s, i+1)) || !isHex(at(s, i+2)) {
		return s[i], false
	}
	return hexValue(s[i+1])<<4 | hexValue(s[i+2]), true
}

func hexValue(digit byte) byte { return digit&0xf + digit>>6*9 }
