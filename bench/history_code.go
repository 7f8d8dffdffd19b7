package main

import (
	"fmt"
	"slices"
	"strings"
)

// A sourceFile is made-up Go.
type sourceFile struct {
	path      string
	functions []*function
}

const sourceHeader = "package service\n\nimport \"context\"\n"

func sourcePath(a *author) string {
	return fmt.Sprintf("internal/pkg%02d/%s_%s.go", a.IntN(30), a.coin(), a.coin())
}

func newSourceFile(a *author) *sourceFile {
	s := &sourceFile{path: sourcePath(a)}
	for range a.between(10, 20) {
		s.functions = append(s.functions, newFunction(a))
	}
	return s
}

func (s *sourceFile) text() string {
	var text strings.Builder
	text.WriteString(sourceHeader)
	for _, f := range s.functions {
		text.WriteString("\n" + strings.Join(f.lines, "\n") + "\n")
	}
	return text.String()
}

// locate returns where count lines of f are, from its line at index first. It
// returns the zero span if f was deleted.
func (s *sourceFile) locate(f *function, first, count int) span {
	line := strings.Count(sourceHeader, "\n") + 2
	for _, g := range s.functions {
		if g == f {
			return span{s.path, line + first, line + first + count - 1}
		}
		line += len(g.lines) + 1
	}
	return span{}
}

// A function mixes lines of its own with lines that all functions have. It never
// changes its length.
type function struct {
	lines []string
	calls []int // the indexes of the lines that call something
}

func newFunction(a *author) *function {
	name := a.coin() + capitalize(a.coin())
	f := &function{lines: []string{
		fmt.Sprintf("// %s %s.", name, a.phrase(8)),
		fmt.Sprintf("func (s *Service) %s(ctx context.Context) error {", name),
	}}
	for range a.between(3, 9) {
		f.calls = append(f.calls, len(f.lines))
		f.lines = append(f.lines, fmt.Sprintf("\t%s, err := s.%s(ctx, %q, %d)", a.coin(), a.coin(), a.phrase(2), a.IntN(100)))
		if a.IntN(2) == 0 {
			f.lines = append(f.lines, "\tif err != nil {", "\t\treturn err", "\t}")
		}
	}
	f.lines = append(f.lines, "\treturn nil", "}")
	return f
}

// edit adds a digit to the number in one call, so no edit undoes another.
func (f *function) edit(a *author) {
	i := pick(a, f.calls)
	f.lines[i] = fmt.Sprintf("%s%d)", strings.TrimSuffix(f.lines[i], ")"), a.IntN(10))
}

// A citation is some lines, as one document names them.
type citation struct {
	document string
	cited    span
}

// A reference is a citation, with what its author saw.
type reference struct {
	citation
	source   *sourceFile
	function *function
	first    int // the index in function of the first line
	saw      []string
}

// newReference cites a call and up to five more lines of its function.
func newReference(a *author, document string, s *sourceFile) *reference {
	f := pick(a, s.functions)
	first := pick(a, f.calls)
	count := min(a.between(1, 6), len(f.lines)-first)
	return &reference{
		citation: citation{document, s.locate(f, first, count)},
		source:   s, function: f, first: first,
		saw: slices.Clone(f.lines[first : first+count]),
	}
}

// truth returns what has become of the cited lines.
func (r *reference) truth() drift {
	now := r.source.locate(r.function, r.first, len(r.saw))
	switch {
	case now == span{}:
		return drift{Status: "missing"}
	case !slices.Equal(r.saw, r.function.lines[r.first:][:len(r.saw)]):
		return drift{"changed", now}
	case now != r.cited:
		return drift{"moved", now}
	}
	return drift{"current", now}
}

// accepts reports whether d is a right answer. Unchanged lines have one. The
// extent of changed lines is an estimate, which must take in the true one; and
// deleted lines may be called changed, since a new function in their place looks
// like their successor.
func (r *reference) accepts(d drift) bool {
	truth := r.truth()
	switch truth.Status {
	case "missing":
		return d.Status == "missing" || d.Status == "changed"
	case "changed":
		return d.Status == "changed" && d.Path == truth.Path && d.Start <= truth.Start && truth.End <= d.End
	}
	return d == truth
}
