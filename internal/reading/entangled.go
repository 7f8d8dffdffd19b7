package reading

import (
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/spelling"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// This file knows what else in a document an edit to a citation would spoil.

// InLinkName reports whether an offset is in the brackets by which a link finds its definition.
func InLinkName(text string, offset int) bool {
	before := text[max(0, offset-maxLabel):offset]
	open := strings.LastIndexAny(before, "[]")
	if open < 0 || before[open] != '[' {
		return false
	}
	rest, _, closed := strings.Cut(text[offset:min(len(text), offset+maxLabel)], "]")
	if !closed {
		return false
	}
	for name := range inBrackets(text, before[open+1:]+rest) {
		if definedAt(text, name.From) != "" {
			return true
		}
	}
	return false
}

// inBrackets yields each place at which text has a link's name, with its brackets.
func inBrackets(text, name string) iter.Seq[extent] {
	return func(yield func(extent) bool) {
		each(text, '[', func(i int) bool {
			end := i + len(name) + len("[]")
			return at(text, end-1) == ']' && strings.EqualFold(text[i+1:end-1], name) && !yield(extent{From: i, To: end})
		})
	}
}

// definedAt returns the name of the link that the line at an offset defines, or "".
func definedAt(text string, offset int) string {
	line, opened := strings.CutPrefix(strings.TrimLeft(text[lineStart(text, offset):lineEnd(text, offset)], " "), "[")
	name, rest, _ := strings.Cut(line, "]")
	if !opened || !strings.HasPrefix(rest, ":") || strings.HasPrefix(name, "^") {
		return ""
	}
	return name
}

// saidLines matches numbers that are given as lines: "lines 2 to 5", "L2" or "a.rs:2".
var saidLines = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?:\\b(?i:lines?)[\\s*_`]+|\\bL|[A-Za-z)\\]]:)(\\d+(?:(?:[-–, ]|and|to)+\\d+)*)\\b")
})

// SaidAgain reports whether a line of a reference is given once more in its sentence, at an
// offset that is in no citation. A link's definition has the sentences that use it.
func SaidAgain(text string, c *Citation, isCited func(offset int) bool) bool {
	places := []extent{c.At}
	if name := definedAt(text, c.At.From); name != "" {
		places = slices.Collect(inBrackets(text, name))
	}
	isOwn := func(number string) bool {
		n, _ := strconv.Atoi(number)
		return slices.ContainsFunc(c.Lines, func(l spelling.Range) bool { return l.Start == n || l.End == n })
	}
	for _, place := range places {
		before, after := cutAtBlocks(sentenceBefore(text[:place.From]), sentenceAfter(text[place.To:]))
		if definedAt(text, place.From) != "" {
			before, after = "", "" // the next line defines another link
		}
		from := place.From - len(before)
		for _, m := range saidLines().FindAllStringSubmatchIndex(text[from:place.To+len(after)], -1) {
			numbers := strings.FieldsFunc(text[from+m[2]:from+m[3]], func(r rune) bool { return !unicode.IsDigit(r) })
			if slices.ContainsFunc(numbers, isOwn) && !isCited(from+m[2]) {
				return true
			}
		}
	}
	return false
}

// KeepsColumns reports whether edits leave whole the tables and titles of a document. Those
// of reStructuredText are ruled to the width of their text.
func KeepsColumns(name, text string, edits []textfile.Edit) bool {
	if filekind.Of(name).Markup != filekind.ReST {
		return true
	}
	return !slices.ContainsFunc(edits, func(e textfile.Edit) bool {
		growth := len(e.With) - (e.To - e.From)
		below := min(len(text), lineEnd(text, e.From)+1)
		isTitle := isAdornment(strings.TrimSpace(text[below:lineEnd(text, below)]))
		return growth > 0 && isTitle || growth != 0 && isRuled(text, e.From)
	})
}

// isRuled reports whether the lines around an offset, up to a blank one, have the rule of a table.
func isRuled(text string, offset int) bool {
	above := text[max(0, strings.LastIndex(text[:offset], "\n\n")):offset]
	below, _, _ := strings.Cut(text[offset:], "\n\n")
	for line := range strings.Lines(above + below) {
		line = strings.TrimSpace(line)
		if strings.Trim(line, "+-= ") == "" && (strings.HasPrefix(line, "+-") || strings.Contains(line, "= ")) {
			return true
		}
	}
	return false
}

// inAttribute matches a text that ends in the value of a tag's attribute.
var inAttribute = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<[A-Za-z][\w.:-]*\s(?:"[^"]*"|'[^']*'|\{[^}]*\}|[^<>"'{])*=\s*(?:"[^"]*|'[^']*|\{[^}]*|[^\s<>]*)$`)
})

// hasRoom reports whether a comment at an offset of Markdown would be one, and change nothing
// around it. It would not in a tag, a link's name or code, or before a list of attributes.
func (d dialect) hasRoom(text string, offset int) bool {
	before := text[max(0, offset-maxCode):offset]
	before = withoutCode(before[max(0, strings.LastIndex(before, "\n\n")):])
	isOpen := func(open, shut string) bool { return strings.Count(before, open) > strings.Count(before, shut) }
	if d.accepting == mdxComment {
		first, _, _ := strings.Cut(strings.TrimLeft(before, "\n"), " ")
		if first == "export" || first == "import" || isOpen("{", "}") {
			return false
		}
	}
	_, isComment := commentAt(text, offset)
	hasAttributes := at(text, offset) == '{' && !isComment
	return !hasAttributes && !isOpen("{{", "}}") && !isOpen("{%", "%}") && !inAttribute().MatchString(before) && !InLinkName(text, offset)
}

// withoutCode blanks out the code spans of a text.
func withoutCode(text string) string {
	view := mask(text)
	for i := 0; i < len(text); i++ {
		_, end, ok := codeSpan(text, i)
		if ok {
			view.blank(extent{From: i, To: end})
		}
		i = max(i, end-1)
	}
	return string(view)
}
