package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// maxInlineQuote bounds the look back for an opening quotation mark.
const maxInlineQuote = 2000

// reference takes ref with what stands beside it: a version, a quote or the
// name of what it points at. It returns where that ends.
func (s *scanner) reference(ref spelling.Ref) int {
	if version, end, ok := spelling.Version(s.text, ref.At.To); ok && ref.Version == "" && (spelling.IsCommit(version) || spelling.IsDigest(version)) {
		ref.Version, ref.At.To = version, end
	}
	c := Citation{Ref: ref, AcceptedAt: extent{From: ref.At.To, To: ref.At.To}}
	before := s.text[max(s.start, ref.At.From-maxInlineQuote):ref.At.From]
	tight, loose := tighten(before)
	if quote, lead, ok := quoteBefore(tight, s.text[ref.At.From]); ok && ref.Anchor == "" && (!loose || len(strings.Fields(quote)) > 2) {
		several := strings.HasSuffix(tight, "(") && strings.ContainsAny(s.text[ref.At.To:min(len(s.text), ref.At.To+1)], ",;")
		c.Form, c.Quote, c.Before, c.Loose = Inline, quote, lead, loose || several
		c.Lead = strings.TrimLeft(lead[strings.LastIndexAny(lead, " \n")+1:], "*_")
	} else if c.Symbol == "" {
		c.Symbol = nameBeside(before, s.text[ref.At.To:])
	}
	s.found = append(s.found, c)
	return ref.At.To
}

// tighten reads `"…" (see `, `"…" in ` and `"…". (` as `"…" (`, and reports
// whether it had to.
func tighten(text string) (string, bool) {
	for _, link := range []string{" (see ", " (from ", " (in ", " (at ", " in ", " at ", " from ", ". (", ", ("} {
		if rest, ok := strings.CutSuffix(text, link); ok {
			return rest + " (", true
		}
	}
	return text, false
}

// quoteBefore returns the quote that text ends with, if only a bracket or a
// dash parts it from the reference, whose first byte is opener. lead is the text
// before the quote.
func quoteBefore(text string, opener byte) (quote, lead string, ok bool) {
	const space = " \n>\u00A0"
	text = strings.TrimRight(text, space)
	rest := strings.TrimRight(text, "([（—–-")
	if rest == text && opener != '[' && opener != "【"[0] && opener != '<' && opener != ':' {
		return "", "", false
	}
	rest = strings.TrimRight(strings.TrimRight(rest, space), "*_")
	shut, size := utf8.DecodeLastRuneInString(rest)
	opens := map[rune]string{'"': `"“„`, '”': `“"„”`, '“': "„", '’': "‘", '」': "「", '』': "『", '»': "«"}[shut]
	if opens == "" {
		return "", "", false
	}
	rest = rest[:len(rest)-size]
	if last, _ := utf8.DecodeLastRuneInString(rest); shut == '"' && unicode.IsSpace(last) {
		return "", "", false
	}
	for end, depth := len(rest), 0; end > 0; {
		r, size := utf8.DecodeLastRuneInString(rest[:end])
		start := end - size
		if r == '"' && at(rest, start-1) != '\\' || r != '"' && (strings.ContainsRune(opens, r) || r == shut && r != '’') {
			// A straight mark opens if it starts a word, and closes an inner quote if not.
			before, _ := utf8.DecodeLastRuneInString(rest[:start])
			opening := r != shut
			if r == '"' || r == '”' {
				opening = at(rest, end) > ' ' && (start == 0 || before >= utf8.RuneSelf && before != '…' || !isAlnum(byte(before)) && !strings.ContainsRune(".,!?)`%", before))
			}
			switch {
			case !opening:
				depth++
			case depth > 0:
				depth--
			default:
				lead = strings.TrimRight(rest[:start], space+"*_")
				return unmarked(rest[end:]), lead, strings.TrimSpace(rest[end:]) != ""
			}
		}
		end = start
	}
	return "", "", false
}

// unmarked removes the block quote marks of the later lines of an inline quote.
func unmarked(quote string) string {
	lines := strings.Split(quote, "\n")
	for i := 1; i < len(lines); i++ {
		lines[i] = strings.TrimLeft(lines[i], "> \t")
	}
	return strings.Join(lines, "\n")
}

// nameBeside returns the identifier in a code span right before a reference, as
// in "`Retry` (a.go:4)" and "`Retry` at a.go:4", or in brackets right after it.
func nameBeside(before, after string) string {
	if inner, ok := strings.CutPrefix(after, " ("); ok {
		if content, end, ok := codeSpan(inner, 0); ok && at(inner, end) == ')' && spelling.IsIdentifier(content.In(inner)) {
			return content.In(inner)
		}
	}
	before = strings.TrimRight(before, " \n")
	for _, link := range []string{"(", " at", " in", " is at", " is in", " is defined at", " is defined in", " defined at", " defined in"} {
		rest, linked := strings.CutSuffix(before, link)
		rest, code := strings.CutSuffix(strings.TrimRight(rest, " \n*"), "`")
		if open := strings.LastIndexByte(rest, '`'); linked && code && open >= 0 && spelling.IsIdentifier(rest[open+1:]) {
			// Of "`read` / `write` (a.go:4)" there is no telling which is meant.
			if other := strings.TrimRight(rest[:open], " \n/,+&"); len(other) < open-1 && strings.HasSuffix(other, "`") ||
				strings.HasSuffix(other, "` and") || strings.HasSuffix(other, "` or") || strings.HasSuffix(rest[:open], "`/") {
				return ""
			}
			return rest[open+1:]
		}
	}
	return ""
}
