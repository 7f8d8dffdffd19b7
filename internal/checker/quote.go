package checker

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/markdown"
	"github.com/sayswho-dev/sayswho/internal/quote"
)

// resolveQuote lets the quote choose among the files that its path may mean.
func (r *run) resolveQuote(ctx context.Context, it *item) {
	const maxRivals = 50
	c := it.citation()
	c.Written = string(it.written.Commit)
	var f cite.Finding
	if it.rivals == nil {
		f, it.unreadable = r.tryReadings(ctx, it, c)
	} else {
		var tried []cite.Finding
		for _, c.Pin.Path = range it.rivals[:min(len(it.rivals), maxRivals)] {
			f, _ := r.tryReadings(ctx, it, c)
			tried = append(tried, f)
		}
		held := slices.DeleteFunc(slices.Clone(tried), func(f cite.Finding) bool { return f.Outcome != cite.Match })
		switch {
		case len(held) > 1 || len(it.rivals) > maxRivals:
			it.fail(ambiguousPath(it))
			return
		case len(held) == 1:
			f, it.pin.Path = held[0], held[0].Cited.Path
		default:
			// A file that could not be read, or has like words, says the most.
			f = tried[max(0, slices.IndexFunc(tried, func(f cite.Finding) bool { return f.Outcome == cite.Unverified || f.Nearest != nil }))]
		}
	}
	switch {
	case !it.written.Unknown || f.Outcome != cite.Mismatch:
	case (f.Reason == cite.OutsideRange || f.Reason == cite.BadRange) && len(f.Candidates) == 1:
		// The words are there. Only history can tell a move from a wrong number.
		f.Outcome, f.Reason, f.Hint = cite.Unverified, cite.HistoryUnavailable, r.historyHint(ctx)
		f.Message += ", and there is no history here to say whether they moved"
	default:
		f.Hint += "; it may have held once, but " + r.historyHint(ctx)
	}
	if f.Reason == cite.NoSuchFile && it.pin.Floats() {
		paths := r.List(ctx).Paths
		if i := slices.IndexFunc(paths, func(p string) bool { return p != it.pin.Path && strings.EqualFold(p, it.pin.Path) }); i >= 0 {
			f.Hint = "write its name in the same case: " + paths[i]
		}
	}
	it.findings = append(it.findings, f)
}

// tryReadings judges a quote, and if that fails, the other ways in which its
// form may be read. A block quote has only one.
func (r *run) tryReadings(ctx context.Context, it *item, c cite.Citation) (cite.Finding, error) {
	f, err := r.resolver.Resolve(ctx, c)
	if it.Form == markdown.Block || f.Outcome != cite.Mismatch {
		return f, err
	}
	readings := []string{withBareEllipses(it.Quote)}
	if it.Form == markdown.Inline {
		// As it is rendered; and with its marks, which may have drawn in a full stop.
		rendered := strings.NewReplacer("`", "", `\"`, `"`, `\_`, "_", `\*`, "*", `\|`, "|").Replace(it.Quote)
		readings, c.Pin.Kind = []string{it.Quote, rendered, `"` + it.Quote + `"`}, cmp.Or(c.Pin.Kind, cite.Commented)
	}
	for _, c.Quote = range readings {
		if other, _ := r.resolver.Resolve(ctx, c); other.Outcome == cite.Match {
			other.Quote = it.Quote
			return other, nil
		}
	}
	switch {
	case it.Form != markdown.Inline:
	case f.Reason == cite.ElidedNegation && f.Omitted == nil && quote.EndsInNegation(it.Before):
		// The document keeps the negation, just outside its marks.
		f.Outcome, f.Reason, f.Message, f.Hint, f.Found, f.Nearest = cite.Match, "", "", "", f.Nearest, nil
	case f.Reason == cite.NotFound && isLabel(it, f):
		f.Outcome, f.Reason = cite.Unverified, cite.UnknownSource
		f.Message += ", but the marks may only set off a name for what is there"
	}
	return f, err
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

// isLabel reports whether an inline quote that has no word in common with its
// source reads as a name: no verb reports it, and it is short, loosely tied to
// its reference, or brought in as a name is.
func isLabel(it *item, f cite.Finding) bool {
	const reporting = "say said read stat writ wrot print log show report not claim quot return contain " +
		"mention declar warn err fail with messag line text comment output emit include has have that"
	lead, words := strings.ToLower(it.Lead), strings.Fields(it.Quote)
	switch {
	case strings.HasSuffix(lead, ":"), strings.ContainsAny(it.Quote, "0123456789=()"),
		slices.ContainsFunc(strings.Fields(reporting), func(stem string) bool { return strings.HasPrefix(lead, stem) }),
		f.Nearest != nil && slices.ContainsFunc(words, func(word string) bool { return len(word) > 3 && hasWord(f.Nearest.Text, word) }):
		return false
	case it.Loose, slices.Contains([]string{"the", "a", "an", "called", "named", "titled", "section"}, lead):
		return true
	case lead == "see" || lead == "under":
		return unicode.IsUpper([]rune(words[0])[0])
	}
	return len(words) <= 3 && len(lead) > 3 && strings.Trim(lead, "abcdefghijklmnopqrstuvwxyz") == ""
}
