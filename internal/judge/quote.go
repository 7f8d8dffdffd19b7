package judge

import (
	"context"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/reading"
)

// resolveQuote judges an item that has words of its own.
func (j *Judge) resolveQuote(ctx context.Context, it *Item) {
	c := it.Claim()
	c.Written = string(it.Written.Commit)
	c.Brief = it.isSilentGuess() // if it never held, nothing is said of it
	var f cite.Finding
	if it.rivals == nil {
		words := it.Words
		if it.Kind == reading.Copied && it.Lines != nil {
			words.Sureness = reading.Sure // if it is a copy at all, it is one of those very lines
		}
		f, it.Unreadable = Words(ctx, j.Resolver, c, words)
	} else {
		f = j.amongRivals(ctx, it, c)
	}
	j.allowForHistory(ctx, it, it.Words, &f)
	j.compareCopy(ctx, it, &f)
	if f.Reason == cite.NoSuchFile && it.Pin.Floats() {
		paths := j.List(ctx).Paths
		if i := slices.IndexFunc(paths, func(p string) bool { return p != it.Pin.Path && strings.EqualFold(p, it.Pin.Path) }); i >= 0 {
			f.Hint = "write its name in the same case: " + paths[i]
		}
	}
	it.Findings = append(it.Findings, f)
}

// amongRivals lets a quote choose among the files that its path may mean.
func (j *Judge) amongRivals(ctx context.Context, it *Item, c cite.Citation) cite.Finding {
	const maxRivals = 50
	if len(it.rivals) > maxRivals {
		return ambiguousPath(it).Finding(c)
	}
	var tried, held []cite.Finding
	for _, rival := range it.rivals {
		there := c
		there.Pin.Path = rival
		f, _ := Words(ctx, j.Resolver, there, it.Words)
		tried = append(tried, f)
		if f.Outcome == cite.Match {
			held = append(held, f)
		}
	}
	switch len(held) {
	case 0:
		// A file that could not be read, or has like words, says the most.
		telling := func(f cite.Finding) bool { return f.Outcome == cite.Unverified || f.Nearest != nil }
		return tried[max(0, slices.IndexFunc(tried, telling))]
	case 1:
		it.Pin.Path = held[0].Cited.Path
		return held[0]
	}
	return ambiguousPath(it).Finding(c)
}

// compareBeside judges the words beside an item, unless its own findings already say
// that there is nothing to compare them with, or somebody has reread them.
func (j *Judge) compareBeside(ctx context.Context, it *Item) {
	doubted := func(f cite.Finding) bool {
		return f.Outcome == cite.Mismatch && it.Form == reading.Reference || f.Outcome == cite.Unverified && f.Reason != cite.HistoryUnavailable
	}
	if it.Beside == nil || it.Accepted != "" || it.stage == unplaced || slices.ContainsFunc(it.Findings, doubted) {
		return
	}
	c := it.Claim()
	c.Written = string(it.Written.Commit)
	for _, words := range it.Beside {
		f, _ := Words(ctx, j.Resolver, c, words)
		j.allowForHistory(ctx, it, words, &f)
		// The reference tells of a move, and of any change to its own lines.
		if f.Drift != nil && (f.Drift.Status == cite.Moved || slices.ContainsFunc(it.Findings, hasDecayed)) {
			f.Drift, f.Message, f.Hint = nil, "", ""
		}
		if f.Drift != nil && f.Drift.Status != cite.Current && it.Pin.Floats() {
			f.Hint = "copy the words from the source again"
		}
		it.Compared = append(it.Compared, f)
	}
}

func hasDecayed(f cite.Finding) bool {
	return f.Drift != nil && (f.Drift.Status == cite.Changed || f.Drift.Status == cite.Missing)
}
