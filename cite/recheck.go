package cite

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/quote"
)

// Recheck says what has become of a record. Its commit is used if it is here,
// and is not needed. The error is as for Resolve.
func (r *Resolver) Recheck(ctx context.Context, rec Record) (Finding, error) {
	c := rec.Citation
	if c.Where.Lines != nil {
		c.Where.Anchor = "" // the lines are what was hashed
	}
	switch {
	case c.Where.Search != nil:
		return r.recheckSearch(ctx, c)
	case c.Where.Element != Element{}:
		return r.recheckElement(ctx, rec)
	case !c.Pin.Floats():
		if fingerprint(c.Quote) == rec.Fingerprint && c.Pin.Digest != "" {
			c.Quote = "" // whole lines of bytes that cannot change
		}
		f, err := r.Resolve(ctx, c)
		f.Quote, f.Basis = rec.Quote, ByQuote
		return f, err
	}

	then := Citation{Pin: Pin{Path: c.Pin.Path, Commit: c.Written}, Where: c.Where}
	var old []Passage
	if c.Written != "" {
		old, _ = r.Select(ctx, then)
	}
	if rec.Fingerprint == "" {
		if old == nil || rec.Dirty {
			return (&Fault{HistoryUnavailable, "nothing here says what " + c.Location().String() + " held: it has no excerpt, and no commit here has its text", "record it again"}).Finding(c), nil
		}
		rec.Fingerprint = fingerprint(textOf(old))
	}

	now, err := r.Select(ctx, c)
	if fault, ok := errors.AsType[*Fault](err); err != nil && (!ok || fault.Reason.Outcome() == Unverified || fault.Reason == EscapesRoot) {
		return failed(c, err)
	}
	cited := c.Location()
	at := Excerpt{Path: cited.Path, Start: cited.Start, End: cited.End}
	f := Finding{Basis: ByQuote, Cited: rec.Location(), Quote: c.Quote, Outcome: Match, Found: &at, Drift: &Drift{Status: Current, Excerpt: at}}
	switch {
	case err == nil && fingerprint(textOf(now)) == rec.Fingerprint:
		if c.Written = ""; c.Quote != "" && fingerprint(c.Quote) != rec.Fingerprint {
			if quoted, err := r.Resolve(ctx, c); quoted.Outcome != Match {
				return quoted, err
			}
		}
		return f, nil
	case at.Start == 0 && err == nil:
		f.Drift.Status, f.Drift.Text = Changed, prefix(textOf(now), MaxQuote)
	case at.Start > 0 && old != nil && fingerprint(textOf(old)) == rec.Fingerprint:
		if followed, _ := r.resolve(ctx, then); followed.Drift != nil {
			f.Drift = followed.Drift
		}
	default:
		*f.Drift = r.trace(ctx, c, at, rec.Fingerprint)
	}
	c.Written, c.Quote = "", ""
	describeDrift(c, &f)
	return f, nil
}

// trace follows a record by its excerpt alone.
func (r *Resolver) trace(ctx context.Context, c Citation, was Excerpt, hash string) Drift {
	source, err := r.open(ctx, Pin{})
	project, ok := source.(Tracer)
	switch {
	case err != nil || !ok:
		return Drift{Status: Unknown}
	case c.Quote == "":
		return Drift{Status: Missing}
	case fingerprint(c.Quote) != hash:
		return r.tracePart(ctx, project, c, was, hash)
	}
	if was.Text = c.Quote; was.Start == 0 {
		was.Start, was.End = 1, 1+strings.Count(c.Quote, "\n")
	}
	return project.Trace(ctx, was)
}

// tracePart follows lines of which the excerpt is only a part. They have moved
// if lines around the excerpt still have their fingerprint.
func (r *Resolver) tracePart(ctx context.Context, project Source, c Citation, was Excerpt, hash string) Drift {
	const maxFiles = 20
	changed := Drift{Status: Missing, Was: c.Quote}
	try := func(path string) (Drift, bool) {
		whole, err := r.Select(ctx, Citation{Pin: Pin{Path: path}})
		if err != nil || whole[0].whole == nil {
			return Drift{}, false
		}
		matcher := whole[0].whole.matcher
		matches := matcher.Find(c.Quote, nil).Matches
		same := sameLines(matcher.Lines, matches, was, hash)
		if len(same) == 1 {
			return Drift{Status: Moved, Excerpt: Excerpt{Path: path, Start: same[0].Start, End: same[0].End}}, true
		}
		successor := func(at lines.Span) Drift {
			return Drift{Status: Changed, Was: c.Quote, Excerpt: Excerpt{Path: path, Start: at.Start, End: at.End, Text: matcher.Lines.Text(at)}}
		}
		switch {
		case path != was.Path:
		case len(matches) > 1:
			return Drift{Status: Unknown}, true
		case len(matches) == 1:
			return successor(matches[0].Lines), true
		default:
			if near, ok := matcher.Nearest(c.Quote, nil); ok {
				changed = successor(near.Lines)
			}
		}
		return Drift{}, false
	}
	if d, ok := try(was.Path); ok {
		return d
	}
	words := slices.MaxFunc(strings.Split(c.Quote, "\n"), func(a, b string) int { return len(a) - len(b) })
	pattern := strings.Join(strings.Fields(regexp.QuoteMeta(words)), "[[:space:]]+")
	hits, _ := project.Select(ctx, Selector{Search: &Search{Pattern: pattern}})
	hits = slices.CompactFunc(hits, func(a, b Passage) bool { return a.At.Path == b.At.Path })
	var moves []Drift
	for _, hit := range hits[:min(len(hits), maxFiles)] {
		if d, ok := try(hit.At.Path); ok {
			moves = append(moves, d)
		}
	}
	// A near passage in the old file outranks a copy elsewhere, which may be older.
	if len(moves) == 1 && changed.Status == Missing {
		return moves[0]
	}
	return changed
}

// sameLines returns the runs of lines around matches that are as long as was
// and have its fingerprint.
func sameLines(table lines.Table, matches []quote.Match, was Excerpt, hash string) []lines.Span {
	var same []lines.Span
	for _, m := range matches {
		for start := m.Lines.End - (was.End - was.Start); start <= m.Lines.Start; start++ {
			if at := (lines.Span{Start: start, End: start + was.End - was.Start}); at.Fits(table.Count()) && fingerprint(table.Text(at)) == hash && !slices.Contains(same, at) {
				same = append(same, at)
			}
		}
	}
	return same
}

func (r *Resolver) recheckSearch(ctx context.Context, c Citation) (Finding, error) {
	hits, err := r.Select(ctx, c)
	was, now := c.Where.Search.Hits, len(hits)
	f := Finding{Basis: ByQuote, Cited: c.Location(), Outcome: Match, Drift: &Drift{Status: Current, Hits: &now}}
	if fault, ok := errors.AsType[*Fault](err); ok && fault.Reason == NoSuchFile {
		f.Drift, f.Message, f.Hint = &Drift{Status: Missing}, fault.Message, "search where the files are now"
		return f, nil
	}
	if err != nil {
		return failed(c, err)
	}
	if was == now {
		return f, nil
	}
	if f.Drift.Status, f.Drift.Text = Changed, listHits(hits); was == 0 || now == 0 {
		f.Drift.Status = Overturned
	}
	f.Message, f.Hint = fmt.Sprintf("%s had %s and has %d now", f.Cited, plural(was, "hit"), now), "reread the claim against what it finds now"
	return f, nil
}
