package reading

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/gutter"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// A label says which file a code fence may be a copy of.
type label struct {
	spelling.Ref
	sureness Sureness
	// inBody is set if it is the first line of the code, and so no part of the copy.
	inBody bool
}

// labelOf finds the label of the fence that opens at an offset: in its info string, in its
// first line or in the line above it.
func labelOf(text string, fence int) (label, bool) {
	info := extent{From: fence, To: lineEnd(text, fence)}
	info.From += len(fenceOf(info.In(text)))
	first := trimmed(text, extent{From: min(len(text), info.To+1), To: lineEnd(text, min(len(text), info.To+1))})
	end := len(strings.TrimRight(text[:lineStart(text, fence)], " \t\n>"))
	above := trimmed(text, extent{From: lineStart(text, end), To: end})
	if ref, ok := embedded(text, above); ok {
		return label{ref, Likely, false}, true
	}
	if ref, ok := embedded(text, first); ok {
		return label{ref, Likely, true}, true
	}
	if line := above.In(text); proposingWords.occursIn(sentenceBefore(line)) || wordList(" your own ").occursIn(sentenceBefore(line)) {
		return label{}, false
	}
	if ref, ok := imported(text, info); ok {
		return label{ref, Guess, false}, true
	}
	if ref, ok := soleFile(text, info); ok {
		return label{ref, Guess, false}, true
	}
	if ref, ok := soleFile(text, first); ok && isPathComment(text[first.From:ref.At.From], text[ref.At.To:first.To]) {
		return label{ref, Guess, true}, true
	}
	ref, ok := soleFile(text, above)
	rest := strings.TrimRight(text[min(ref.At.To, above.To):above.To], "`*_) ")
	return label{ref, Guess, false}, ok && (rest == "" || strings.HasSuffix(rest, ":") || strings.HasPrefix(rest, "]("))
}

// embedded reads the comment with which embedme is told what to copy.
func embedded(text string, line extent) (spelling.Ref, bool) {
	before, after, ok := strings.Cut(line.In(text), " embedme ")
	if !ok || wordsOf(before) != nil {
		return spelling.Ref{}, false
	}
	target, _, _ := strings.Cut(after, " ")
	from := line.To - len(after)
	ref := spelling.Whole(text, extent{From: from, To: from + len(target)})
	ref.Link = true
	return ref, ref.LooksLikePath() && ref.Malformed == ""
}

// imported reads file=./a.js#L2-L3 in an info string, with which remark-code-import is told what lines to show.
func imported(text string, info extent) (spelling.Ref, bool) {
	_, after, _ := strings.Cut(info.In(text), " file=")
	target, _, _ := strings.Cut(after, " ")
	if !strings.Contains(target, "#L") {
		return spelling.Ref{}, false
	}
	from := info.To - len(after)
	ref := spelling.Whole(text, extent{From: from, To: from + len(target)})
	ref.Link = strings.HasPrefix(target, ".")
	return ref, ref.LooksLikePath() && ref.Malformed == "" && ref.Lines != nil
}

// soleFile returns the file that a line names, if it names just one.
func soleFile(text string, line extent) (spelling.Ref, bool) {
	if line.To-line.From > maxLabel {
		return spelling.Ref{}, false
	}
	names := spelling.Files(text, line)
	for _, other := range names {
		if !strings.HasSuffix("/"+other.Path, "/"+names[0].Path) {
			return spelling.Ref{}, false
		}
	}
	if names == nil {
		return spelling.Ref{}, false
	}
	return spelling.Ref{Name: names[0], At: names[0].PathAt}, true
}

// isPathComment reports whether what is around a path makes it a comment that says no more.
func isPathComment(before, after string) bool {
	const labels wordList = " file filename path from in source "
	words := wordsOf(before)
	opens := before != "" && strings.ContainsAny(before[:1], filekind.CommentMarks+"-<%{")
	after = strings.TrimLeft(after, ":#L0123456789-")
	return opens && (words == nil || len(words) == 1 && labels.has(words[0])) && (wordsOf(after) == nil || strings.HasPrefix(after, " ("))
}

// mayCopy reports whether a part of text has a fence with a label.
func mayCopy(text string, part extent) bool {
	for _, marks := range []string{"```", "~~~"} {
		for i := range occurrences(part.In(text), marks) {
			fence := part.From + i
			if strings.TrimLeft(text[max(lineStart(text, fence), fence-maxLabel):fence], " \t>") != "" {
				continue
			}
			if _, ok := labelOf(text, fence); ok {
				return true
			}
		}
	}
	return false
}

// takeCopy makes a citation of a fence that has a label.
func (x *extractor) takeCopy(d display) {
	if x.answer != nil || x.inComments || !d.mayBeCopy() {
		return
	}
	l, ok := labelOf(x.whole, d.From)
	if !ok {
		return
	}
	c := Citation{Ref: l.Ref, Words: d.Words, Kind: Copied}
	c.Sureness = l.sureness
	if l.inBody {
		_, c.Quote, _ = strings.Cut(c.Quote, "\n")
		c.Start = lineEnd(x.whole, c.Start) + 1
		c.Quote = withoutNumbers(c.Quote)
	}
	if isTelling(c.Quote) {
		x.found = append(x.found, c)
		x.above = nil
	}
}

// isTelling reports whether code is too long to be in a file by chance.
func isTelling(code string) bool { return len(strings.Join(strings.Fields(code), "")) >= 12 }

// mayBeCopy reports whether a code block is of a kind that may show a file's text.
func (d *display) mayBeCopy() bool {
	return !wordList(" diff patch mermaid suggestion ").has(d.language)
}

// withoutNumbers returns code without the numbers before its lines, if each has one.
func withoutNumbers(code string) string {
	for line := range gutter.Lines(code) {
		text := strings.TrimSpace(code[line.Start:line.End])
		if line.Kind != gutter.Numbered && strings.Trim(text, ".…") != "" {
			return code
		}
	}
	bare, _ := gutter.Strip(code)
	return bare
}
