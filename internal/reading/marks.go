package reading

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// A Mark is what identifies a citation from one version of a document to the
// next.
type Mark struct {
	// Key is what the citation claims. A change to it is a new citation.
	Key string
	// Path is the file that it names, and First its first range, if it has one.
	Path  string
	First lines.Span
	// Context is its line without any line numbers, or its quote, and Nth is
	// its place among the citations of that line.
	Context string
	Nth     int
	// Beside is the words beside it, which may be edited and leave it the same citation.
	Beside string
	// Surroundings are set where they are enough: a version that has them once has the citation,
	// and need not be parsed for it.
	Surroundings Surroundings
}

// Surroundings are the whole lines that make a citation what it is. They may be empty.
type Surroundings struct {
	// Line has the citation. Above leads up to it from the line that names the file, if that is another.
	Above, Line string
}

// SameInPlace reports whether two marks are of one citation in the same sentence.
func (m Mark) SameInPlace(other Mark) bool {
	return m.Key == other.Key && m.Context == other.Context && m.Nth == other.Nth
}

// Marks returns the mark of each citation of text.
func Marks(text string, citations []Citation) []Mark {
	marks := make([]Mark, len(citations))
	linesLike := map[string]int{}
	for from := 0; from < len(citations); {
		to := from + 1
		for to < len(citations) && citations[to].Line == citations[from].Line {
			to++
		}
		context := lineContext(text, citations[from:to])
		linesLike[context]++
		row := extent{From: lineStart(text, citations[from].At.From), To: lineEnd(text, citations[from].At.From)}
		for i := from; i < to; i++ {
			c := &citations[i]
			quote := strings.Join(strings.Fields(c.Quote), " ")
			marks[i] = Mark{Key: fmt.Sprint(c.Path, c.Spans(), c.Anchor, "@", c.Version, c.Accepted, "\n", quote), Path: c.Path, Context: context, Nth: i - from}
			if len(c.Lines) > 0 {
				marks[i].First = c.Lines[0].Span
			}
			for _, words := range c.Beside {
				marks[i].Beside += words.Quote + "\n"
			}
			if c.Annotation != nil {
				marks[i].Key += c.Annotation.Source + c.Malformed
			}
			if c.Form == Block || c.Form == Fence {
				marks[i].Context = quote
			}
			marks[i].Surroundings = c.surroundings(text, row)
		}
		from = to
	}
	for i := range marks {
		// Lines that differ only in their numbers may have been renumbered onto each other.
		if linesLike[marks[i].Context] > 1 {
			marks[i].Surroundings = Surroundings{}
		}
	}
	return marks
}

// surroundings returns the lines of a citation that stands in a row of a text, if no others bear on it.
func (c *Citation) surroundings(text string, row extent) Surroundings {
	isOutside := func(part extent) bool { return part.From < row.From || row.To < part.To }
	hasWords := c.Form == Reference || c.Form == Inline && !isOutside(extent{From: c.Start, To: c.Start + len(c.Quote)})
	// A review may be recorded on a line of its own, and a link's target be defined on one.
	if !hasWords || isOutside(c.At) || c.Accepted != "" && isOutside(c.AcceptedAt) || slices.ContainsFunc(c.Numbers(), isOutside) {
		return Surroundings{}
	}
	from := max(0, row.From-maxCode)
	named := strings.LastIndex(text[from:row.To], c.Path)
	switch {
	case c.Kind == Spelled:
		return Surroundings{Line: row.In(text)}
	case c.Kind == Nearby && named >= 0:
		return Surroundings{Above: text[lineStart(text, from+named):row.From], Line: row.In(text)}
	}
	return Surroundings{}
}

func lineContext(text string, line []Citation) string {
	var holes []spelling.Extent
	for i := range line {
		holes = append(append(holes, line[i].Numbers()...), line[i].AcceptedAt)
	}
	slices.SortFunc(holes, func(a, b extent) int { return a.From - b.From })
	var b strings.Builder
	at, end := lineStart(text, line[0].At.From), lineEnd(text, line[0].At.From)
	for _, hole := range holes {
		if at <= hole.From && hole.To <= end {
			b.WriteString(text[at:hole.From])
			at = hole.To
		}
	}
	b.WriteString(text[at:end])
	return strings.TrimSpace(b.String())
}
