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
		r := reader{text: text}
		for r.next < len(text) {
			// Outside a hunk, a line with no shape is a run by itself, and is not read twice.
			line, after := r.peek()
			if r.signs == 0 && !strings.HasPrefix(line, "@@") && (isIndentedText(line) || shape(line).Kind == None) {
				start := r.next
				r.above, r.next = line, after
				if !yield(Line{Prefix{Len: logged(line)}, start, start + len(line)}) {
					return
				}
				continue
			}
			for _, line := range r.run() {
				if line.Len == 0 {
					line.Len = guess(text[line.Start:line.End])
				}
				if !yield(line) {
					return
				}
			}
		}
	}
}

func guess(line string) int {
	if p := Of(line); p.Len > 0 {
		return p.Len
	}
	return logged(line)
}

// logged returns the length of a prefix that has no number.
func logged(line string) int {
	if line == "" || line[0] == ' ' {
		return 0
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
