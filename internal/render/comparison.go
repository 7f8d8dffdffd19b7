package render

import (
	"cmp"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/diff"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/lines"
)

// A Comparison is two texts with their differences marked, as the terminal and
// the pages both show them.
type Comparison struct {
	diff.Diff
	// ByLine means that the texts are versions of code, whose lines matter.
	ByLine bool
	// Note names the characters of a drift that only look the same. For a miss,
	// the finding's message does.
	Note string
}

// compareQuote compares a quote with the passage of a file that is most like it.
// With no path, the passage is of a tool's result or a page.
func compareQuote(quoted, passage, path string) Comparison {
	rules := diff.Words
	if path == "" || filekind.Of(path).IsProse() {
		rules = diff.Prose
	}
	return Comparison{Diff: diff.Compare(lines.Dedent(quoted), lines.Dedent(passage), rules)}
}

// CompareNearest compares the quote of a finding with its nearest passage.
func CompareNearest(f *cite.Finding) Comparison {
	path := f.Nearest.Path
	if f.Cited.Invocation != "" {
		path = ""
	}
	return compareQuote(cmp.Or(f.Nearest.Piece, f.Quote), f.Nearest.Text, path)
}

// CompareBinding compares the excerpt of a binding with its nearest text.
func CompareBinding(b *gate.Binding) Comparison {
	path := ""
	if b.File != nil {
		path = b.File.Path
	}
	return compareQuote(b.Excerpt, b.Nearest, path)
}

// CompareDrift compares what was cited with what it became. That is the quote, if
// the change is in its words, and else the whole lines. isQuote says which.
func CompareDrift(quoted string, d *cite.Drift) (c Comparison, isQuote bool) {
	c, isQuote = compareVersions(quoted, d)
	if unseen := c.Unseen(); unseen != "" {
		c.Note = "the old text has " + unseen
	}
	return c, isQuote
}

func compareVersions(quoted string, d *cite.Drift) (c Comparison, isQuote bool) {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	was := d.Was
	if was == "" {
		was = quoted
	} else if q := words(quoted); q != words(was) && !strings.Contains(words(d.Text), q) {
		return compareQuote(quoted, d.Text, d.Path), true
	}
	// The indentation that both share says nothing, but that of one alone does.
	rows := strings.Count(was, "\n") + 1
	both := strings.Split(lines.Dedent(was+"\n"+d.Text), "\n")
	a, b := strings.Join(both[:rows], "\n"), strings.Join(both[rows:], "\n")
	if a == b {
		a, b = was, d.Text
	}
	if filekind.Of(d.Path).IsProse() {
		return Comparison{Diff: diff.Compare(a, b, diff.Words)}, d.Was == ""
	}
	return Comparison{Diff: diff.Compare(a, b, diff.Exact), ByLine: true}, d.Was == ""
}
