package reading

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// Requote returns the edit that puts other text in the place of some words of the document
// with a name. Each line gets what stood before the old ones: the marks of a block quote or
// a comment, indentation, or a number, which counts on from first. It reports false if the
// text cannot stand there.
func Requote(name, document string, w Words, text string, first int) (textfile.Edit, bool) {
	rows := rowsOfWords(document, w)
	if rows == nil || w.Form != Fence && addsMarkup(name, w, text) || w.Form == Fence && closesBlock(document[:w.Start], text) {
		return textfile.Edit{}, false
	}
	edit := textfile.Edit{From: rows[0].From, To: rows[len(rows)-1].To}
	if w.Form == Inline {
		edit.With = strings.Join(strings.Fields(text), " ")
		return edit, true
	}
	leadOf := func(row extent) string { return document[lineStart(document, row.From):row.From] }
	lead := leadOf(rows[0])
	for _, row := range rows {
		if len(leadOf(row)) <= len(lead) {
			lead = leadOf(row)
		}
	}
	written := strings.Split(lines.Dedent(text), "\n")
	for i, line := range written {
		if w.Form == Fence {
			lead = renumbered(lead, first+i)
		}
		written[i] = strings.TrimRight(lead+line, " \t")
	}
	edit.From = lineStart(document, edit.From)
	edit.With = strings.Join(written, "\n")
	return edit, true
}

// rowsOfWords returns where each line of some words stands, without the space around it.
func rowsOfWords(document string, w Words) []extent {
	var rows []extent
	from := w.Start
	for line := range strings.Lines(w.Quote) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		skipped := strings.Index(document[from:], line)
		if skipped < 0 {
			return nil
		}
		rows = append(rows, extent{From: from + skipped, To: from + skipped + len(line)})
		from += skipped + len(line)
	}
	return rows
}

// addsMarkup reports whether text brings a character that would end the cell that the words
// stand in, or that MDX would run as code.
func addsMarkup(name string, w Words, text string) bool {
	risky := ""
	if w.Form == Inline {
		risky = "|"
	}
	if dialectOf(name).accepting == mdxComment {
		risky += "<{"
	}
	return strings.ContainsFunc(text, func(r rune) bool { return strings.ContainsRune(risky, r) && !strings.ContainsRune(w.Quote, r) })
}

// closesBlock reports whether code has a line that would end the block which was opened last in some text.
func closesBlock(before, code string) bool {
	for _, above := range slices.Backward(strings.Split(before, "\n")) {
		opener := strings.TrimSpace(above)
		if !isDelimiter(opener) {
			opener = fenceOf(strings.TrimLeft(above, " \t>-*+.0123456789"))
		}
		if opener != "" {
			closes := func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), opener) }
			return slices.ContainsFunc(strings.Split(code, "\n"), closes)
		}
	}
	return false
}

// renumbered gives another number to what stands before a line, if that has one.
func renumbered(lead string, number int) string {
	end := strings.LastIndexAny(lead, "0123456789") + 1
	if end == 0 {
		return lead
	}
	start := len(strings.TrimRight(lead[:end], "0123456789"))
	return fmt.Sprintf("%s%*d%s", lead[:start], end-start, number, lead[end:])
}
