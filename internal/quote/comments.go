package quote

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/filekind"
)

// commentMarks open the lines of a wrapped comment.
const commentMarks = filekind.CommentMarks

// commentCuts leaves only the words of whole-line comments. Any other line
// becomes a barrier.
func commentCuts(text string) (cuts []cut) {
	at := 0
	for line := range strings.Lines(text) {
		body := strings.TrimSpace(line)
		words := strings.TrimLeft(body, commentMarks+"!-")
		if marks := body[:len(body)-len(words)]; marks == "" || marks == "-" || marks[0] == '!' || words != "" && words[0] != ' ' {
			cuts = append(cuts, cut{region{at, at + len(line)}, barrier, foldCommentMarks})
		} else {
			cuts = append(cuts, cut{region{at, at + strings.Index(line, body) + len(marks)}, " ", foldCommentMarks})
		}
		at += len(line)
	}
	return cuts
}

// isRemark reports whether a trimmed line is words after a comment's mark.
func isRemark(line string) bool {
	mark, _, _ := strings.Cut(line, " ")
	return mark != "" && mark != "*" && strings.Trim(mark, commentMarks) == ""
}
