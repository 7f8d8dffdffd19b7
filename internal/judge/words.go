package judge

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/reading"
)

// Words judges words at the place that c names.
func Words(ctx context.Context, r *cite.Resolver, c cite.Citation, w reading.Words) (cite.Finding, error) {
	if w.Sureness == reading.Guess {
		c.Where = cite.Selector{} // nothing says that they are at those very lines
	}
	f, err := tryReadings(ctx, r, c, w)
	if w.Form == reading.Fence && hasChanged(f) && f.Drift.Was != "" {
		f.Nearest = nil // a copy is best compared line by line, with the lines that took its place
	}
	if f.Outcome != cite.Mismatch {
		return f, err
	}
	if at, ok := standsAt(f, c, w); ok {
		return cite.Finding{Basis: cite.ByQuote, Cited: f.Cited, Quote: w.Quote, Outcome: cite.Match, Found: &at}, nil
	}
	switch {
	case w.Sureness == reading.Guess:
		withdraw(&f, cite.Unconfirmed, "")
		f.Message, f.Hint = "the text beside this reference is not in "+f.Cited.String()+", and may not be meant as a quote", ""
	case w.MayBeName && f.Reason == cite.NotFound && !sharesWord(f.Nearest, w.Quote):
		withdraw(&f, cite.UnknownSource, ", but the marks may only set off a name for what is there")
	}
	return f, err
}

// tryReadings judges words as they stand, and if that fails, in the other ways in
// which their form may be read.
func tryReadings(ctx context.Context, r *cite.Resolver, c cite.Citation, w reading.Words) (cite.Finding, error) {
	c.Quote = w.Quote
	f, err := r.Resolve(ctx, c)
	if f.Outcome != cite.Mismatch {
		return f, err
	}
	others := otherReadings(w)
	if w.Form == reading.Inline {
		c.Pin.Kind = cmp.Or(c.Pin.Kind, cite.Commented)
	} else if others[0] == w.Quote {
		return f, err
	}
	for _, c.Quote = range others {
		other, _ := r.Resolve(ctx, c)
		other.Quote = w.Quote
		if other.Outcome == cite.Match {
			return other, nil
		}
		if f.Reason == cite.NotFound && other.Outcome == cite.Mismatch && other.Reason != cite.NotFound {
			f = other // this reading finds the words, and so says better what is wrong
		}
	}
	return f, err
}

func otherReadings(w reading.Words) []string {
	if w.MayBeTight {
		return []string{strings.ReplaceAll(w.Quote, " ", "")}
	}
	switch w.Form {
	case reading.Block:
		return []string{withoutHardBreaks(w.Quote)}
	case reading.Inline:
		// As it is rendered; and with its marks, which may have drawn in a full stop.
		rendered := strings.NewReplacer("`", "", `\"`, `"`, `\_`, "_", `\*`, "*", `\|`, "|").Replace(w.Quote)
		return slices.Compact([]string{w.Quote, rendered, `"` + w.Quote + `"`})
	}
	return []string{withBareEllipses(w.Quote)}
}

// standsAt returns where words stand that the resolver found but refused, if the way
// in which they are cited answers its objection.
func standsAt(f cite.Finding, c cite.Citation, w reading.Words) (cite.Excerpt, bool) {
	switch {
	case f.Reason == cite.ElidedNegation && f.Omitted == nil && w.Negated:
		return *f.Nearest, true // the negation is kept, just outside the marks
	case w.Sureness == reading.Sure || f.Reason != cite.Ambiguous && f.Reason != cite.OutsideRange:
		return cite.Excerpt{}, false
	}
	// Words beside a reference need not single out its lines, and may run on past them.
	for _, candidate := range f.Candidates {
		touches := func(s cite.Span) bool { return lines.Span(s).Overlaps(lines.Span(candidate.Span())) }
		if candidate.Attribution != "" && (f.Reason == cite.Ambiguous || slices.ContainsFunc(c.Where.Lines, touches)) {
			return candidate.Excerpt, true
		}
	}
	return cite.Excerpt{}, false
}

// withBareEllipses drops what a fence says about the code that it leaves out, as
// in "...  # create the cells".
func withBareEllipses(code string) string {
	rows := strings.Split(code, "\n")
	for i, row := range rows {
		const marks = "/#* \t"
		if after, ok := strings.CutPrefix(strings.TrimLeft(row, marks), "..."); ok && (strings.ContainsAny(row[:len(row)-len(after)], "/#") || strings.HasPrefix(after, " ")) {
			rows[i] = "..."
		}
	}
	return strings.Join(rows, "\n")
}

// withoutHardBreaks drops the marks with which Markdown keeps the lines of a block quote apart.
func withoutHardBreaks(quote string) string {
	breaks := strings.NewReplacer("\\\n", "\n", "<br>\n", "\n", "<br/>\n", "\n", "<br />\n", "\n")
	return strings.TrimSuffix(breaks.Replace(quote+"\n"), "\n")
}

// sharesWord reports whether a passage has one of the longer words of a quote.
func sharesWord(passage *cite.Excerpt, quote string) bool {
	return passage != nil && slices.ContainsFunc(strings.Fields(quote), func(word string) bool {
		return len(word) > 3 && hasWord(passage.Text, word)
	})
}
