package reading

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// Bounds on looking ahead, which keep the scan linear on a line of openers.
const maxLabel, maxTarget, maxCode = 1024, 2048, 4096

// codeSpan reads the code span that opens at text[start], and returns its
// content without padding.
func codeSpan(text string, start int) (content extent, end int, ok bool) {
	if at(text, start) != '`' {
		return extent{}, 0, false
	}
	text = text[:min(len(text), start+maxCode)]
	ticks := func(i int) int { return len(text) - i - len(strings.TrimLeft(text[i:], "`")) }
	n := ticks(start)
	for i := start + n; ; {
		next := strings.IndexByte(text[i:], '`')
		if next < 0 {
			return extent{}, start + n, false
		}
		i += next
		if size := ticks(i); size != n {
			i += size
			continue
		}
		inner := strings.TrimLeft(text[start+n:i], " \n")
		return extent{From: i - len(inner), To: i - len(inner) + len(strings.TrimRight(inner, " \n"))}, i + n, true
	}
}

// A link is [label](target "title").
type link struct{ whole, label, target extent }

func parseLink(text string, start int) (link, bool) {
	shut := matching(text[:min(len(text), start+maxLabel)], start, '[', ']')
	if shut < 0 || at(text, shut+1) != '(' {
		return link{}, false
	}
	end := matching(text[:min(len(text), shut+maxTarget)], shut+1, '(', ')')
	if end < 0 {
		return link{}, false
	}
	l := link{whole: extent{From: start, To: end + 1}, label: extent{From: start + 1, To: shut}}
	inner := strings.TrimLeft(text[shut+2:end], " \n")
	l.target.From = end - len(inner)
	if bracketed, _, ok := strings.Cut(inner, ">"); ok && inner[0] == '<' {
		l.target.From, inner = l.target.From+1, bracketed[1:]
	} else if title := strings.Index(strings.ReplaceAll(inner, "'", `"`), ` "`); title >= 0 {
		inner = inner[:title]
	}
	l.target.To = l.target.From + len(strings.TrimRight(inner, " \n"))
	return l, true
}

// matching returns the offset of the bracket that closes the one at start, or -1.
func matching(text string, start int, open, shut byte) int {
	depth := 0
	for i := start; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case open:
			if depth++; depth > 8 {
				return -1
			}
		case shut:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// ref reads the place that l points at. With no target, as in generated wikis,
// that is its label.
func (l link) ref(text string) (spelling.Ref, bool) {
	ref, ok := spelling.Target(text, l.target)
	switch label := l.label; {
	case l.target.From == l.target.To:
		if content, end, ok := codeSpan(text, label.From); ok && end == label.To {
			label = content
		}
		ref = spelling.Whole(text, label)
		ok = ref.LooksLikePath() && ref.Malformed == ""
	case ok && ref.Path != "":
		ref.WithLabel(text, label)
	}
	ref.At = l.whole
	return ref, ok
}

func isURL(text string) bool {
	return strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://")
}

// bareURL reads the URL at text[start], with or without angle brackets.
func bareURL(text string, start int) (extent, bool) {
	if at(text, start) == '<' {
		start++
	}
	if !isURL(text[start:]) {
		return extent{}, false
	}
	end := start
	for depth := 0; end < len(text) && text[end] > ' ' && strings.IndexByte("<>`\"|", text[end]) < 0; end++ {
		if text[end] == '(' {
			depth++
		} else if text[end] == ')' {
			if depth--; depth < 0 {
				break
			}
		}
	}
	return extent{From: start, To: start + len(strings.TrimRight(text[start:end], ".,;:!?*_']"))}, true
}
