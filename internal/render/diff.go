package render

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// Diff writes rewrites as a patch that git can apply. prefix is as for GitHub.
func Diff(w io.Writer, rewrites []check.Rewrite, prefix string, style Style) error {
	const around = 3
	p := printer{Writer: bufio.NewWriter(w), Style: style}
	for _, r := range rewrites {
		name := prefix + r.File
		if strings.Contains(name, " ") {
			name += "\t"
		}
		fmt.Fprintf(p, "--- a/%s\n+++ b/%s\n", name, name)
		// A rewrite never adds or drops a line, so lines pair up by number.
		before, after := patchLines(r.Before), patchLines(r.After)
		for i := 0; i < len(before); i++ {
			if before[i] == after[i] {
				continue
			}
			from, last := max(0, i-around), i
			for ; i < len(before) && i <= last+2*around; i++ {
				if before[i] != after[i] {
					last = i
				}
			}
			to := min(len(before), last+around+1)
			fmt.Fprintf(p, "@@ -%d,%d +%[1]d,%[2]d @@\n", from+1, to-from)
			for j := from; j < to; j++ {
				if before[j] == after[j] {
					p.patchLine(" "+before[j], color.Reset)
				} else {
					p.patchLine("-"+before[j], color.FgRed)
					p.patchLine("+"+after[j], color.FgGreen)
				}
			}
			i = to - 1
		}
	}
	return p.Flush()
}

func patchLines(raw []byte) []string {
	text := string(raw)
	if !utf8.Valid(raw) {
		text, _ = textfile.Decode(raw) // UTF-16 can be shown, though not patched
	}
	return slices.Collect(strings.Lines(text))
}

func (p printer) patchLine(line string, tint color.Attribute) {
	text, ended := strings.CutSuffix(line, "\n")
	if p.Color {
		text = p.paint(Safe(strings.TrimSuffix(text, "\r")), tint)
	}
	p.WriteString(text + "\n")
	if !ended {
		p.WriteString("\\ No newline at end of file\n")
	}
}
