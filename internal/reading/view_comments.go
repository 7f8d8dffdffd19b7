package reading

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/sayswho-dev/sayswho/internal/drift"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/lines"
)

// commentView leaves only the comments of a source file that may cite something, and lists
// the lines of each.
func commentView(name, text string) (string, []extent) {
	var view mask
	var parts []extent
	isGo := filekind.Of(name).Language == "go"
	comments := drift.Comments(name, text)
	for len(comments) > 0 {
		n := 1
		for n < len(comments) && continuesComment(text[comments[n-1].To:comments[n].From]) {
			n++
		}
		run := comments[:n]
		comments = comments[n:]
		if isGo {
			run = withoutGoDirections(text, run)
		}
		if len(run) == 0 || !mayCite(text[run[0].From:run[len(run)-1].To]) {
			continue
		}
		if view == nil {
			view = blankLike(text)
		}
		parts = append(parts, extent{From: lineStart(text, run[0].From), To: run[len(run)-1].To})
		for _, c := range withoutSamples(text, run) {
			copy(view[c.From:], text[c.From:c.To])
		}
	}
	if parts == nil {
		return "", nil
	}
	return string(bytes.TrimRight(view[:parts[len(parts)-1].To], " \n")), parts
}

// blankLike returns a mask that has only the line ends of a text.
func blankLike(text string) mask {
	view := mask(bytes.Repeat([]byte{' '}, len(text)))
	for i := range occurrences(text, "\n") {
		view[i] = '\n'
	}
	return view
}

// readComments parses each comment by itself. The code between them is blank, and
// a fence that one leaves open does not hide the next.
func (x *extractor) readComments() {
	done := 0
	for _, part := range x.parts {
		x.base = max(done, part.From)
		x.text = x.whole[:min(len(x.whole), lineEnd(x.whole, min(part.To, len(x.whole)))+1)]
		if x.base < len(x.text) {
			x.blocks(x.parse())
		}
		done = len(x.text)
	}
	x.text = x.whole
}

// continuesComment reports whether only one line end and marks part two lines of comment.
func continuesComment(gap string) bool {
	return len(gap) < reach && strings.Count(gap, "\n") == 1 && !strings.ContainsFunc(gap, unicode.IsLetter)
}

// withoutGoDirections drops from the lines of one comment what Go's tools read: directives, and
// the output that an example must have.
func withoutGoDirections(text string, run []drift.Comment) []drift.Comment {
	inOutput := false
	return slices.DeleteFunc(run, func(c drift.Comment) bool {
		body := text[c.From:c.To]
		words := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(body)), "unordered ")
		inOutput = inOutput || strings.HasPrefix(words, "output:") && c.From-lineStart(text, c.From) > len("//")
		return inOutput || strings.HasPrefix(body, "line ") || strings.HasPrefix(body, "go:")
	})
}

// withoutSamples drops from the lines of one comment its samples of code and output:
// what is indented after a blank line, and a doctest.
func withoutSamples(text string, run []drift.Comment) []drift.Comment {
	margin, afterBlank, inSample, inDoctest := -1, false, false, false
	return slices.DeleteFunc(run, func(c drift.Comment) bool {
		body := text[c.From:c.To]
		if strings.TrimSpace(body) == "" {
			afterBlank, inDoctest = true, false
			return true
		}
		column := c.From + lines.Indent(body) - lineStart(text, c.From)
		if margin < 0 || column < margin {
			margin = column
		}
		indented := column >= margin+codeIndent || body[0] == '\t'
		inSample = indented && (afterBlank || inSample)
		inDoctest = inDoctest || strings.HasPrefix(strings.TrimSpace(body), ">>> ")
		afterBlank = false
		return inSample || inDoctest
	})
}

// isSampleInComment reports whether a place in a comment is likelier part of a message or
// of code that was switched off than a reference: it is in a string, or has no file's name.
func (x *extractor) isSampleInComment(c Citation) bool {
	if c.Form != Reference || c.Remote != nil || c.Kind == Annotated {
		return false
	}
	line := x.whole[lineStart(x.whole, c.At.From):c.At.From]
	inString := strings.Count(line, `"`)%2 == 1 || strings.HasSuffix(line, "'")
	return c.Doubtful || inString
}

// SpeaksOfDependency reports whether the words around a citation, in the text of its document,
// name another project's code or a version of it.
func (c *Citation) SpeaksOfDependency(text string) bool {
	around := text[max(0, c.At.From-reach/2):c.At.From] + " " + text[c.At.To:min(len(text), c.At.To+reach/2)]
	return foreignWords.occursIn(strings.ReplaceAll(around, "-", " ")) || strings.Contains(around, "@v")
}

// NotesCoverage reports whether the sentence of a citation, in the text of its document, says
// that a test covers the lines.
func (c *Citation) NotesCoverage(text string) bool {
	return coverageWords.occursIn(sentenceBefore(text[max(0, c.At.From-reach):c.At.From]))
}
