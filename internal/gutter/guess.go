package gutter

import (
	"iter"
	"strings"
)

// Guesses is like Lines, but gives a line whatever could be a prefix, and knows
// those of logs too. It suits a caller to whom a wrong guess costs nothing.
// Only the Len of a guessed prefix is set.
func Guesses(text string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for line := range Lines(text) {
			if line.Len == 0 {
				line.Len = guess(text[line.Start:line.End])
			}
			if !yield(line) {
				return
			}
		}
	}
}

func guess(line string) int {
	if p := Of(line); p.Len > 0 {
		return p.Len
	}
	if strings.HasPrefix(line, "< ") || strings.HasPrefix(line, "> ") { // diff without -u, or a quotation
		return len("> ")
	}
	head := line[:min(len(line), maxPath)]
	label, rest, spaced := strings.Cut(head, " ")
	if !spaced {
		return 0
	}
	stamp := label[strings.LastIndexByte(label, '\t')+1:] // gh run view puts the job and the step first
	if fits(stamp, "0000-00-00T00:00:00") || strings.HasPrefix(label, "[") && strings.HasSuffix(label, "]") {
		return len(label) + 1 // kubectl logs, with --timestamps or --prefix
	}
	if content, ok := strings.CutPrefix(strings.TrimLeft(rest, " "), "| "); ok && label != "" {
		return len(head) - len(content) // docker compose logs
	}
	return 0
}
