package render

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"
	"github.com/rogpeppe/go-internal/diff"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// Diff writes rewrites as a patch that git can apply. prefix is as for GitHub.
func Diff(w io.Writer, rewrites []check.Rewrite, prefix string, style Style) error {
	p := printer{Writer: bufio.NewWriter(w), Style: style}
	for _, r := range rewrites {
		name := prefix + r.File
		if strings.Contains(name, " ") {
			name += "\t"
		}
		fmt.Fprintf(p, "--- a/%s\n+++ b/%s\n", name, name)
		patch := string(diff.Diff("a", patchable(r.Before), "b", patchable(r.After)))
		for line := range strings.Lines(patch[max(0, strings.Index(patch, "@@")):]) {
			p.patchLine(line)
		}
	}
	return p.Flush()
}

func patchable(raw []byte) []byte {
	if utf8.Valid(raw) {
		return raw
	}
	text, _ := textfile.Decode(raw) // UTF-16 can be shown, though not patched
	return []byte(text)
}

func (p printer) patchLine(line string) {
	tint := color.Reset
	switch line[0] {
	case '-':
		tint = color.FgRed
	case '+':
		tint = color.FgGreen
	}
	if p.Color {
		line = p.paint(Safe(strings.TrimRight(line, "\r\n")), tint) + "\n"
	}
	p.WriteString(line)
}
