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
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// Recheck says what has become of a record. Its commit is used if it is here,
// and is not needed. The error is as for Resolve.
func (r *Resolver) Recheck(ctx context.Context, rec Record) (Finding, error) {
	f, err := r.recheck(ctx, rec)
	if d := f.Drift; rec.Where.Anchor != "" && rec.Pin.Floats() && d != nil && (d.Status == Current || d.Status == Moved) {
		r.checkGrowth(ctx, rec, &f)
	}
	r.checkSetting(ctx, rec, &f)
	return f, err
}

// checkGrowth sees lines added to the end of a section that was cited whole, which
// leave the old lines as they were. Only the commit can say that it was whole.
func (r *Resolver) checkGrowth(ctx context.Context, rec Record, f *Finding) {
	named := Selector{Anchor: rec.Where.Anchor}
	now, _ := r.Select(ctx, Citation{Pin: Pin{Path: f.Drift.Path}, Where: named})
	if rec.Written == "" || len(now) != 1 || now[0].At.Start != f.Drift.Start || now[0].At.End <= f.Drift.End {
		return
	}
	if then, _ := r.Select(ctx, Citation{Pin: Pin{Path: rec.Pin.Path, Commit: rec.Written}, Where: named}); len(then) == 1 && fingerprint(then[0].Text) == rec.Fingerprint {
		f.Drift.Status, f.Drift.End, f.Drift.Text, f.Drift.Was = Changed, now[0].At.End, now[0].Text, then[0].Text
		describeDrift(Citation{Pin: rec.Pin, Where: named}, f)
	}
}

func (r *Resolver) recheck(ctx context.Context, rec Record) (Finding, error) {
	c := rec.Citation
	if c.Where.Lines != nil {
		c.Where.Anchor = "" // the lines are what was hashed
	}
	switch {
	case c.Where.Search != nil:
		return r.recheckSearch(ctx, rec)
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
	around, _ := parseSurroundings(rec.Context)
	switch {
	case err == nil && fingerprint(textOf(now)) == rec.Fingerprint && !around.usurped(now[0]):
		if c.Written = ""; c.Quote != "" && fingerprint(c.Quote) != rec.Fingerprint {
			if quoted, err := r.Resolve(ctx, c); quoted.Outcome != Match {
				return quoted, err
			}
		}
		return f, nil
	case at.Start == 0 && err == nil:
		f.Drift.Status, f.Drift.Text = Changed, wording.Clip(textOf(now), MaxQuote)
	case at.Start > 0 && old != nil && fingerprint(textOf(old)) == rec.Fingerprint:
		if followed, _ := r.resolve(ctx, then); followed.Drift != nil {
			f.Drift = followed.Drift
		}
	default:
		*f.Drift = r.trace(ctx, rec, at)
	}
	c.Written, c.Quote = "", ""
	describeDrift(c, &f)
	return f, nil
}

// trace follows a record without its old file.
func (r *Resolver) trace(ctx context.Context, rec Record, was Excerpt) Drift {
	source, err := r.open(ctx, Pin{})
	project, ok := source.(tracer)
	switch {
	case err != nil || !ok:
		return Drift{Status: Unknown}
	case rec.Quote == "":
		return Drift{Status: Missing}
	}
	if around, ok := parseSurroundings(rec.Context); ok && was.Start > 0 {
		return r.traceShort(ctx, project, rec, around, was)
	}
	d := r.traceText(ctx, project, rec, was)
	if d.Status == Unknown && r.text(ctx, was.Path) == nil {
		return r.traceFile(ctx, project, rec)
	}
	return d
}

// traceFile looks for the one file that is all that a record's lost file was.
func (r *Resolver) traceFile(ctx context.Context, project tracer, rec Record) Drift {
	same := slices.DeleteFunc(filesWith(ctx, project, rec.Quote), func(path string) bool {
		t := r.text(ctx, path)
		return t == nil || fingerprint(strings.TrimSuffix(t.text, "\n")) != rec.Fingerprint
	})
	if len(same) != 1 || rec.Where.Lines != nil {
		return Drift{Status: Missing}
	}
	return Drift{Status: Moved, Excerpt: Excerpt{Path: same[0]}}
}

// traceText follows a record by its excerpt alone.
func (r *Resolver) traceText(ctx context.Context, project tracer, rec Record, was Excerpt) Drift {
	if fingerprint(rec.Quote) != rec.Fingerprint {
		return r.tracePart(ctx, project, rec.Citation, was, rec.Fingerprint)
	}
	if was.Text = rec.Quote; was.Start == 0 {
		was.Start, was.End = 1, 1+strings.Count(rec.Quote, "\n")
	}
	return project.Trace(ctx, was)
}

// tracePart follows lines of which the excerpt is only a part. They have moved
// if lines around the excerpt still have their fingerprint.
func (r *Resolver) tracePart(ctx context.Context, project tracer, c Citation, was Excerpt, hash string) Drift {
	changed := Drift{Status: Missing, Was: c.Quote}
	try := func(path string) (Drift, bool) {
		t := r.text(ctx, path)
		if t == nil {
			return Drift{}, false
		}
		matcher := t.matcher
		matches := matcher.Find(c.Quote, nil).Matches
		same := sameLines(matcher.Lines, matches, was, hash)
		if len(same) == 1 && path != was.Path {
			// The whole text is known now, and must be enough to rule out a twin.
			d := project.Trace(ctx, Excerpt{Path: was.Path, Start: was.Start, End: was.End, Text: matcher.Lines.Text(same[0])})
			return d, d.Status == Moved
		}
		if len(same) == 1 {
			return Drift{Status: Moved, Excerpt: Excerpt{Path: path, Start: same[0].Start, End: same[0].End}}, true
		}
		switch {
		case path != was.Path:
		case len(matches) > 1:
			return Drift{Status: Unknown}, true
		case len(matches) == 1:
			return changedAt(t, matches[0].Lines, c.Quote), true
		default:
			if near, ok := matcher.Nearest(c.Quote, nil); ok {
				changed = changedAt(t, near.Lines, c.Quote)
			}
		}
		return Drift{}, false
	}
	if d, ok := try(was.Path); ok {
		return d
	}
	var moves []Drift
	for _, path := range filesWith(ctx, project, c.Quote) {
		if d, ok := try(path); ok {
			moves = append(moves, d)
		}
	}
	// A near passage in the old file outranks a copy elsewhere, which may be older.
	if len(moves) == 1 && changed.Status == Missing {
		return moves[0]
	}
	return changed
}

// filesWith returns the first few files that have the longest line of a quote.
func filesWith(ctx context.Context, project Source, quote string) (paths []string) {
	const maxFiles = 20
	words := slices.MaxFunc(strings.Split(quote, "\n"), func(a, b string) int { return len(a) - len(b) })
	pattern := strings.Join(strings.Fields(regexp.QuoteMeta(words)), "[[:space:]]+")
	hits, _ := project.Select(ctx, Selector{Search: &Search{Pattern: pattern}})
	for _, hit := range hits {
		if len(paths) < maxFiles && !slices.Contains(paths, hit.At.Path) {
			paths = append(paths, hit.At.Path)
		}
	}
	return paths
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

func (r *Resolver) recheckSearch(ctx context.Context, rec Record) (Finding, error) {
	c := rec.Citation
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
	if was == now && (rec.Fingerprint == "" || rec.Fingerprint == fingerprintHits(hits)) {
		return f, nil
	}
	if f.Drift.Status, f.Drift.Text = Changed, listHits(hits); was == 0 || now == 0 {
		f.Drift.Status = Overturned
	}
	f.Message, f.Hint = fmt.Sprintf("%s had %s and has %d now", f.Cited, wording.Count(was, "hit"), now), "reread the claim against what it finds now"
	if was == 0 {
		f.Message += ", the first at " + hits[0].At.String()
	}
	if was == now {
		f.Quote, f.Message = c.Quote, fmt.Sprintf("%s still has %s, but the text has changed", f.Cited, wording.Count(now, "hit"))
	}
	return f, nil
}
