package quote

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/internal/lines"
)

// This file tells the rows and cells of output and tables from wrapped prose.

// maxLine is the most of a line, on either side of a place, that is looked at.
const maxLine = 1024

// lineBefore returns the part of a line that comes before a raw offset, without
// the line's prefix.
func (s *Source) lineBefore(at int) string {
	from := max(0, at-maxLine)
	from += strings.LastIndexByte(s.raw[from:at], '\n') + 1
	return s.raw[min(s.afterPrefix(from), at):at]
}

// lineAfter returns the rest of a line from a raw offset, without the line's prefix.
func (s *Source) lineAfter(at int) string {
	at = s.afterPrefix(at)
	line, _, _ := strings.Cut(s.raw[at:min(len(s.raw), at+maxLine)], "\n")
	return line
}

// isRow reports whether a trimmed line is laid out as data: in columns, as a key
// and its value, or as fields with commas and no spaces.
func isRow(line string) bool {
	if hasColumns(line) {
		return true
	}
	first, rest, _ := strings.Cut(strings.TrimPrefix(line, "- "), " ")
	return strings.HasSuffix(first, ":") || strings.Contains(first, "=") || strings.HasPrefix(rest, "= ") ||
		strings.Contains(strings.TrimRight(first, ","), ",") && strings.ContainsFunc(first, unicode.IsLetter)
}

func hasColumns(line string) bool {
	return strings.Contains(line, "\t") || strings.Contains(line, "   ") || strings.Contains(line, " | ")
}

// isProse reports whether a line has as many plain words as one that was wrapped.
func isProse(line string) bool {
	const enough = 6
	return plainWords(line) >= enough
}

func plainWords(line string) (words int) {
	for word := range strings.FieldsSeq(line) {
		if strings.TrimFunc(strings.Trim(word, `,.;"()`), unicode.IsLetter) == "" {
			words++
		}
	}
	return words
}

// wrapsNegation reports whether two lines of code are a sentence that is wrapped after its
// negation. Such prose has no mark on its lines in a docstring, a scalar of YAML or TeX.
func wrapsNegation(above, below string) bool {
	const fewest = 3
	if lines.Indent(below) < lines.Indent(above) {
		return false
	}
	above = strings.TrimSpace(above)
	below = strings.TrimSpace(below)
	negation, negated := reach(above, " ")
	if !negated || plainWords(above) < fewest {
		return false
	}
	// The code below a comment does not carry it on.
	for word := range strings.FieldsSeq(above) {
		if word == "--" || strings.ContainsAny(word[:1], "#%;") || strings.HasPrefix(word, "//") || word == "*" {
			return false
		}
	}
	_, previous := lastWord(strings.TrimRight(above[:negation.from], " "))
	if among(answers, above[negation.from:]) && !among(leaders, previous) {
		return false
	}
	first, _, _ := strings.Cut(below, " ")
	closed := strings.HasSuffix(strings.TrimRight(below, `"'`), ".")
	return plainWords(first) == 1 && !isRow(below) && (closed || plainWords(below) >= fewest)
}

// endsInKey reports whether text is pairs of a name in snake case and its value, and then one more name.
func endsInKey(text string) bool {
	fields := strings.Fields(text)
	for i, field := range fields {
		if i%2 == 0 && !strings.Contains(strings.Trim(field, "_"), "_") || among(leaders, field) {
			return false
		}
	}
	return len(fields) > 1 && len(fields)%2 == 1
}

// isAnswer reports whether a word such as "no" is a value that ends its line,
// given the text before it and the line below.
func isAnswer(before, word, below string) bool {
	if !among(answers, word) {
		return false
	}
	lead := strings.TrimRight(before, " \t")
	_, previous := lastWord(lead)
	_, ending := lastWord(below)
	switch {
	case among(" yes no ", ending) && !isProse(below):
		return true
	case among(leaders, previous):
		return false
	case strings.Contains(before, "... ") && (strings.Contains(below, "...") || isRow(below)):
		return true // dots lead to a result, and the line below has its own
	case endsInKey(lead):
		return true
	case lead == "":
		return !unicode.IsLower(firstRune(below)) || isRow(below) || !strings.Contains(below, " ")
	case !strings.HasSuffix(before, " "), strings.HasSuffix(before, "  ") && !isProse(lead):
		return !strings.ContainsRune(`("“‘'*_—`, lastRune(before))
	case strings.HasSuffix(lead, ".."), strings.ContainsRune(":=?|>)", lastRune(lead)):
		return !isProse(lead) || !isProse(below)
	}
	if isProse(lead) {
		return false
	}
	// A setting has one word before its value, and a sentence more.
	return !unicode.IsLower(firstRune(below)) || isRow(below) || !strings.Contains(lead, " ") && len(strings.Fields(below)) == 2
}

// proseLineEnds reports whether the line above is complete, and is not wrapped
// onto the line below. Both are trimmed.
func (s *Source) proseLineEnds(above, below string) bool {
	before, word := lastWord(above)
	switch {
	case isAnswer(before, word, below):
		return true
	case IsNegation(word):
		return false
	case isRow(above) && isRow(below):
		return true
	case s.syntax != Output:
		return false
	}
	// Most lines that a program prints are complete, so here it takes a sign of wrapping.
	if strings.HasSuffix(above, "-") {
		words := len(strings.Fields(above))
		return words == 1 || words == 2 && isRow(above) || hasColumns(above)
	}
	if _, negated := reach(above, " "); negated || among(auxiliaries, word) {
		return false
	}
	return !isProse(above) || word == "" && !strings.HasSuffix(above, ",")
}

// cellStartsAt reports whether a cell of a table starts at a raw offset.
func (s *Source) cellStartsAt(at int) bool {
	if s.syntax == Code || s.syntax == Commented || at == len(s.raw) {
		return false
	}
	switch s.raw[at-1] {
	case '>':
		return hasSuffixFold(s.raw[:at], "</td>") || hasSuffixFold(s.raw[:at], "</th>")
	case '|':
		before := strings.TrimSpace(s.lineBefore(at - 1))
		return !strings.HasSuffix(before, `\`) && (strings.HasPrefix(before, "|") || s.continuesColumn(at-1, "|"))
	case '\t':
		return strings.TrimSpace(s.lineBefore(at)) != ""
	}
	if s.raw[at] == ' ' || !strings.HasSuffix(s.raw[:at], "  ") {
		return false
	}
	// Justified prose has wide spaces too, but they do not line up.
	line := s.lineBefore(at)
	before, word := lastWord(strings.TrimSpace(line))
	_, previous := lastWord(strings.TrimRight(before, " "))
	switch {
	case before == "" && word == "":
		return false
	case among(answers, word):
		return !among(leaders, previous) && (!isProse(before) || s.continuesColumn(at, ""))
	case IsNegation(word):
		return false
	}
	return strings.HasSuffix(line, "    ") || s.continuesColumn(at, "")
}

// continuesColumn reports whether the line above or below has a rule in the same
// column as a raw offset, or with no rule, starts a word there after a wide space.
func (s *Source) continuesColumn(at int, rule string) bool {
	column := utf8.RuneCountInString(s.lineBefore(at))
	var neighbours []string
	from := max(0, at-maxLine)
	if end := strings.LastIndexByte(s.raw[from:at], '\n'); end >= 0 {
		neighbours = append(neighbours, s.lineBefore(from+end))
	}
	if end := at + len(s.lineAfter(at)); end < len(s.raw) {
		neighbours = append(neighbours, s.lineAfter(end+1))
	}
	for _, line := range neighbours {
		runes := []rune(line)
		if column >= len(runes) {
			continue
		}
		left, right := string(runes[:column]), string(runes[column:])
		if rule != "" && strings.HasPrefix(right, rule) {
			return true
		}
		if rule == "" && right[0] != ' ' && strings.HasSuffix(left, "  ") && strings.TrimSpace(left) != "" {
			return true
		}
	}
	return false
}
