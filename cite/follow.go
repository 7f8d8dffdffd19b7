package cite

import (
	"cmp"
	"context"
	"fmt"
)

// follow sets the drift of f, which holds in past.
func (r *Resolver) follow(ctx context.Context, past follower, c Citation, f *Finding) {
	if f.Found.Start == 0 {
		return // a whole file, with no lines to follow
	}
	d := past.Follow(ctx, f.Found.Span())
	switch {
	case c.Quote != "":
		r.followQuote(ctx, past, c, f, &d)
	case c.Where.Anchor != "":
		r.followAnchor(ctx, c, &d)
	}
	f.Drift = &d
	describeDrift(c, f)
}

// holdsNow judges a quote or a place in the working tree.
func (r *Resolver) holdsNow(ctx context.Context, c Citation, path string, where Selector) (Finding, bool) {
	c.Pin, c.Where = Pin{Path: path, Kind: c.Pin.Kind}, where
	source, err := r.open(ctx, c.Pin)
	if err != nil {
		return Finding{}, false
	}
	f, _ := judge(ctx, source, c)
	return f, f.Outcome == Match
}

// followQuote narrows the drift of whole lines to that of the words quoted: the
// rest of a line may change and leave them be, unless that alters them as code.
func (r *Resolver) followQuote(ctx context.Context, past Source, c Citation, then *Finding, d *Drift) {
	now, ok := r.findQuote(ctx, past, c, *then.Found, d)
	switch {
	case ok && now.setting.Alters(then.setting):
		r.markAltered(ctx, c, now, d)
	case d.Status == Current:
	case ok && *now.Found == *then.Found:
		*d = Drift{Status: Current, Excerpt: *now.Found, Since: d.Since}
	case ok:
		*d = Drift{Status: Moved, Excerpt: *now.Found, Since: d.Since}
	case d.Status == Moved:
		r.markChanged(ctx, c, d)
	}
}

// findQuote finds in the working tree the quote that was at some lines of past,
// whose drift is d.
func (r *Resolver) findQuote(ctx context.Context, past Source, c Citation, was Excerpt, d *Drift) (now Finding, ok bool) {
	if d.Path != "" {
		now, ok = r.holdsNow(ctx, c, d.Path, Selector{Lines: []Span{d.Span()}})
	}
	if ok || d.Status == Current {
		return now, ok
	}
	// Words that stood once in a file and stand once in it now are the same words.
	if then, _ := judge(ctx, past, Citation{Pin: c.Pin, Quote: c.Quote}); then.Outcome != Match {
		return now, false
	}
	now, ok = r.holdsNow(ctx, c, was.Path, Selector{})
	if !ok && d.Path != "" {
		return r.holdsNow(ctx, c, d.Path, Selector{})
	}
	return now, ok
}

// unlessAltered returns now, the finding for a quote that holds, unless its code
// has been commented out or extended since it was written.
func (r *Resolver) unlessAltered(ctx context.Context, c Citation, now Finding) Finding {
	written := c
	written.Pin.Commit = c.Written
	past, err := r.open(ctx, written.Pin)
	if err != nil {
		return now
	}
	then, _ := judge(ctx, past, written)
	if then.Outcome != Match || !now.setting.Alters(then.setting) {
		return now
	}
	then.Cited.Commit = ""
	then.Drift = &Drift{Since: c.Written}
	r.markAltered(ctx, c, now, then.Drift)
	describeDrift(c, &then)
	if now.setting.Commented {
		then.Message += ": it is commented out"
	} else {
		then.Message += ": its line has more code"
	}
	return then
}

// checkSetting sees that a record's lines were put inside a block comment, which
// leaves them as they were.
func (r *Resolver) checkSetting(ctx context.Context, rec Record, f *Finding) {
	d := f.Drift
	if d == nil || d.Status != Current && d.Status != Moved || d.Start == 0 {
		return
	}
	if !rec.Pin.Floats() || rec.Quote == "" || rec.Written == "" || rec.Dirty {
		return
	}
	c := rec.Citation
	c.Where.Anchor = ""
	now, ok := r.holdsNow(ctx, c, d.Path, Selector{Lines: []Span{d.Span()}})
	if !ok || !now.setting.Commented {
		return
	}
	if altered := r.unlessAltered(ctx, c, now); altered.Drift != nil {
		f.Drift = altered.Drift
		f.Message = altered.Message
		f.Hint = "reread the claim against the new text"
	}
}

// followAnchor goes by name: a definition that only shifted is still current.
func (r *Resolver) followAnchor(ctx context.Context, c Citation, d *Drift) {
	if now, ok := r.holdsNow(ctx, c, c.Pin.Path, c.Where); ok {
		at := *now.Found
		if d.Path == at.Path && (d.Status == Current || d.Status == Moved) && d.End-d.Start >= at.End-at.Start {
			d.Status = Current
		} else if d.Status != Unknown {
			d.Excerpt = at
			r.markChanged(ctx, c, d)
		}
	} else if d.Status == Current || d.Status == Moved {
		if _, ok := r.holdsNow(ctx, c, d.Path, c.Where); !ok {
			r.markChanged(ctx, c, d)
		}
	}
}

// markAltered makes d a change to the place where a quote now stands. The mark of
// a block comment is shown above the text, since it may be all that differs.
func (r *Resolver) markAltered(ctx context.Context, c Citation, now Finding, d *Drift) {
	d.Excerpt = *now.Found
	r.markChanged(ctx, c, d)
	if now.setting.Opener != "" {
		d.Text = now.setting.Opener + " …\n" + d.Text
	}
}

// markChanged makes d a change from the cited text to what stands at d's place.
func (r *Resolver) markChanged(ctx context.Context, c Citation, d *Drift) {
	d.Status = Changed
	if now, err := r.Select(ctx, Citation{Pin: Pin{Path: d.Path, Kind: c.Pin.Kind}, Where: Selector{Lines: []Span{d.Span()}}}); err == nil {
		d.Text = now[0].Text
	}
	if then, err := r.Select(ctx, c); err == nil && c.Quote == "" {
		d.Was = then[0].Text
	}
}

// explainAbsence finishes the finding for a quote that held when it was written
// and does not hold now. It may be called moved only if the citation would hold
// once it named the new place.
func (r *Resolver) explainAbsence(ctx context.Context, c Citation, f *Finding, now Finding) {
	d := f.Drift
	if d == nil {
		d = &Drift{Status: Unknown, Since: c.Written}
		f.Drift = d
	}
	if d.Status == Moved && len(c.Where.Lines) == 0 {
		if _, ok := r.holdsNow(ctx, c, d.Path, c.Where); !ok {
			d.Status = Current
		}
	}
	if d.Status == Moved {
		return
	}
	f.Nearest, f.Candidates = now.Nearest, now.Candidates
	switch d.Status {
	case Current:
		// The words stayed, but their heading or the words before them did not.
		r.markChanged(ctx, c, d)
		f.Message, f.Hint = fmt.Sprintf("the quote held when it was written (%s), but now %s", short(c.Written), now.Message), now.Hint
	case Unknown:
		d.Status = Missing
		describeDrift(c, f)
	}
}

func describeDrift(c Citation, f *Finding) {
	d, cited := f.Drift, c.Location()
	subject := "the text cited at " + cited.String()
	if c.Quote != "" {
		subject = "the quote of " + cited.String()
	}
	since := cmp.Or(short(d.Since), "it was recorded")
	switch d.Status {
	case Current:
		return
	case Moved:
		f.Message, f.Hint = fmt.Sprintf("%s has moved to %s", subject, d.Excerpt), "cite the new place"
	case Changed:
		f.Message = fmt.Sprintf("%s has changed since %s", subject, since)
		if d.String() != f.Found.String() {
			f.Message += "; it is now at " + d.String()
		}
		f.Hint = "reread the claim against the new text"
	case Missing:
		f.Message, f.Hint = fmt.Sprintf("%s is gone since %s", subject, since), "cite what replaced it, or drop the claim"
	case Unknown:
		f.Message, f.Hint = fmt.Sprintf("cannot tell what became of %s since %s", subject, since), ""
	}
	if c.Written == "" {
		f.Hint = ""
	} else if c.Quote != "" && d.Status != Moved {
		f.Hint = fmt.Sprintf("update the quote, or keep it as history by adding @ `%s` to its attribution", short(d.Since))
	}
}
