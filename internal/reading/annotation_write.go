package reading

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/spec"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// AnnotationText writes an annotation in a style. Its words keep their lines.
func AnnotationText(style Style, a Annotation, quote string) string {
	target := a.Target()
	if strings.Contains(target, "=") {
		target = "source=" + target
	}
	text := style.Meta + " " + target + "\n"
	if a.Type != spec.Implementation {
		text += style.Meta + " type=" + string(a.Type) + "\n"
	}
	if a.Reason != "" {
		text += style.Meta + " reason=" + strings.Join(strings.Fields(a.Reason), " ") + "\n"
	}
	return text + markedLines("", style.Content, quote) + "\n"
}

// markedLines puts a mark before each line of a quote, and indents all but the first.
func markedLines(indent, mark, quote string) string {
	var rows []string
	for row := range strings.SplitSeq(quote, "\n") {
		rows = append(rows, strings.TrimSpace(mark+" "+strings.TrimSpace(row)))
	}
	return strings.Join(rows, "\n"+indent)
}

// BreaksComment reports whether some words cannot stand after a mark, which follows some text:
// they would close a block comment, open one inside it, or draw in the next line of code.
func BreaksComment(before, mark, quote string) bool {
	inBlock := strings.Contains(mark, "*") || strings.LastIndex(before, "/*") > strings.LastIndex(before, "*/")
	hasMarks := strings.Contains(quote, "*/") || strings.Contains(quote, "/*") || strings.HasPrefix(mark, "(") && strings.Contains(quote, "*)")
	return inBlock && hasMarks || !strings.Contains(mark, "*") && strings.HasSuffix(quote, `\`)
}

// RequoteAnnotation returns the edit that gives an annotation other words. It reports false if
// they cannot stand in its comment.
func RequoteAnnotation(document string, a *Annotation, quote string) (textfile.Edit, bool) {
	edit := textfile.Edit{From: a.Body.From, To: a.Body.To, With: "'''\n" + quote + "\n'''"}
	if a.Mark != "" {
		edit.With = markedLines(document[lineStart(document, a.Body.From):a.Body.From], a.Mark, quote)
	}
	return edit, a.Mark == "" || !BreaksComment(document[:a.Body.From], a.Mark, quote)
}

// MoveAnnotation returns the edit that makes an annotation name another section. The entries of
// a TOML file may share their target, so it reports false for them.
func MoveAnnotation(document string, a *Annotation, section string) (textfile.Edit, bool) {
	at := strings.Index(a.Whole.In(document), a.Source)
	if a.Mark == "" || at < 0 {
		return textfile.Edit{}, false
	}
	from := a.Whole.From + at + len(a.Source)
	return textfile.Edit{From: from, To: lineEnd(document, from), With: "#" + section}, true
}

// StyleOfMark returns the style of annotation that goes with the mark of a comment, such as "//".
func StyleOfMark(mark string) (Style, bool) {
	mark = strings.TrimSuffix(strings.TrimSpace(mark), "=")
	if mark == "##" {
		return Style{Meta: "##=", Content: "##%"}, true
	}
	style, ok := styleOf(mark+"=", nil)
	return style, ok && style.Meta == mark+"="
}
