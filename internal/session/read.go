package session

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/gutter"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/shell"
)

// A Read is what one call showed of one file. Only a host's tool for reading or
// searching, and the programs in readers.go, make one. No other output says anything
// of a file, whatever paths its command names.
type Read struct {
	Call *Call
	// Paths has the file's path, which is absolute or from where the agent began. It
	// has two if an earlier call may have left the shell in another folder.
	Paths []string
	// Lines are those whose numbers are known.
	Lines map[int]string
	// Unnumbered is text of the file whose lines are not known.
	Unnumbered string
	// Mixed is set if the call printed other things too, so that the text may be theirs.
	Mixed bool
	// Elsewhere is set if the call may have been made on another machine, where the
	// project has another root.
	Elsewhere bool
}

// Reads yields the reads of the files whose names end in base, the newest first.
func (s *Session) Reads(ctx context.Context, base string) iter.Seq[Read] {
	return func(yield func(Read) bool) {
		for c := range s.seen(ctx) {
			if c.Failed || !strings.Contains(c.Arguments, base) && !strings.Contains(c.Result, base) {
				continue
			}
			for _, read := range s.readsBy(ctx, c) {
				if strings.HasSuffix(read.Paths[0], base) && !yield(read) {
					return
				}
			}
		}
	}
}

func (s *Session) readsBy(ctx context.Context, c *Call) []Read {
	use := host.UseOf(c.Tool, c.Arguments)
	output := outputOf(c.Root)
	if isComplaint(output) {
		return nil // not every host says that a call failed
	}
	var reads []Read
	switch file := c.Root.Member("file"); {
	case file.Member("filePath") != nil && host.SameTool(c.Tool, "Read"):
		// This is the object that Claude Code gives its hooks.
		first, _ := strconv.Atoi(cmp.Or(file.Member("startLine").Text(), "1"))
		reads = []Read{{Paths: []string{file.Member("filePath").Text()}, Lines: number(file.Member("content").Text(), from(first))}}
	case use.Action == host.Read:
		reads = []Read{toolRead(c, use, use.FileText(output))}
	case use.Action == host.Search:
		reads = listing{files: use.Paths, numbered: true, named: true}.reads(output)
	case use.Action == host.Shell:
		reads = s.shellReads(ctx, c, use, output)
	}
	for i := range reads {
		reads[i].Call = c
		// A shell names the project's files from where it stands, but a tool gives whole paths.
		reads[i].Elsewhere = c.Origin == string(gate.FromImport) || c.Origin == string(gate.Manual) && use.Action != host.Shell
		for n, name := range reads[i].Paths {
			reads[i].Paths[n] = shell.Within(".", strings.ReplaceAll(name, `\`, "/"))
		}
	}
	return reads
}

// outputOf returns the text that a call printed.
func outputOf(root *result.Node) string {
	if root.Kind == result.String {
		return host.Printed(root.Value)
	}
	for _, key := range []string{"stdout", "output", "content", "text", "llmContent"} {
		if text := root.Member(key); text != nil && text.Kind == result.String {
			return text.Value
		}
	}
	return "" // a file of JSON is recorded as a value, and its lines are lost
}

func isComplaint(output string) bool {
	has := func(words string) bool { return strings.Contains(output, words) }
	complaints := []string{"No such file", "does not exist", "ile not found", "ENOENT", "shorter than the provided offset"}
	return strings.Count(output, "\n") < 2 && slices.ContainsFunc(complaints, has)
}

// toolRead reads the result of a host's tool, which may or may not number its lines.
func toolRead(c *Call, use host.Use, text string) Read {
	read := Read{Paths: use.Paths}
	numbered, first := ownNumbers(text)
	switch {
	case numbered != nil && (first == use.FirstLine || c.Origin != string(gate.FromHook)):
		read.Lines = numbered
	case use.FirstLine > 0:
		read.Lines = number(text, from(use.FirstLine))
	default:
		read.Unnumbered = text
	}
	return read
}

// ownNumbers returns the lines of a text that opens with lines that count up by one,
// and the first number. A table's first column seldom does.
func ownNumbers(text string) (numbered map[int]string, first int) {
	numbered = map[int]string{}
	rest := 0
	for row := range strings.Lines(text) {
		row = strings.TrimSuffix(row, "\n")
		prefix := gutter.Of(row)
		switch {
		case prefix.Kind != gutter.Numbered:
			rest++ // a host may add a remark before or after the lines
		case first != 0 && prefix.Number != first+len(numbered):
			return nil, 0
		default:
			first = cmp.Or(first, prefix.Number)
			numbered[prefix.Number] = row[prefix.Len:]
		}
	}
	if len(numbered) <= rest {
		return nil, 0
	}
	return numbered, first
}

// from returns all the lines of a file from one on.
func from(first int) []lines.Span { return []lines.Span{{Start: first, End: math.MaxInt32}} }

// number gives the rows of text the numbers of spans, in order. It stops where a host
// has cut rows out.
func number(text string, spans []lines.Span) map[int]string {
	numbered := map[int]string{}
	next := 0
	for row := range strings.Lines(text) {
		for len(spans) > 0 && max(next, spans[0].Start) > spans[0].End {
			spans = spans[1:]
		}
		if len(spans) == 0 || isCut(row) {
			break
		}
		next = max(next, spans[0].Start)
		numbered[next] = strings.TrimSuffix(row, "\n")
		next++
	}
	return numbered
}

func isCut(row string) bool {
	return strings.Contains(row, "truncated") && (strings.Contains(row, "...") || strings.Contains(row, "…"))
}

// Text returns the file as far as it was seen, with each line in its place.
func (r *Read) Text() string {
	const maxLine = 10_000_000
	var text strings.Builder
	next := 1
	for _, n := range slices.Sorted(maps.Keys(r.Lines)) {
		if n > maxLine {
			break
		}
		if n > next {
			// No quote runs across what was not seen, but for an ellipsis.
			text.WriteString("\uFFFC" + strings.Repeat("\n", n-next))
		}
		text.WriteString(r.Lines[n] + "\n")
		next = n + 1
	}
	return text.String()
}

// Shows reports whether a line was seen.
func (r *Read) Shows(line int) bool {
	_, seen := r.Lines[line]
	return seen
}
