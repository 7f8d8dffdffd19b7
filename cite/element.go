package cite

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/wording"
)

// A page is a Source of what a browser showed. Its Select takes an Element and
// returns one passage, whose Origin is the page's address. It refuses an element
// that is ambiguous until somebody has reviewed it.
type page interface {
	Source
	// Candidates returns everything that an element may mean, reviewed or not.
	Candidates(Element) []Passage
}

// recordElement pins the page's address too, so that a later look at another
// page cannot stand in for it.
func (r *Resolver) recordElement(ctx context.Context, c Citation) (Record, error) {
	if f, err := r.Resolve(ctx, c); f.Outcome != Match {
		return Record{}, cmp.Or[error](err, &Fault{f.Reason, f.Message, f.Hint})
	}
	passages, err := r.Select(ctx, c)
	if err != nil {
		return Record{}, err
	}
	shown := passages[0]
	if c.Pin.Origin, c.Quote = shown.At.Origin, cmp.Or(c.Quote, shown.Text); len(c.Quote) > MaxQuote {
		return Record{}, fmt.Errorf("%s is over the limit of %d KiB for an excerpt: give the words that matter", c.Location(), MaxQuote>>10)
	}
	return Record{Citation: c, Fingerprint: fingerprint(shown.Text)}, nil
}

// recheckElement compares a record with the observation that its pin opens now.
// It needs no review: the fingerprint says which candidate was meant.
func (r *Resolver) recheckElement(ctx context.Context, rec Record) (Finding, error) {
	c := rec.Citation
	source, err := r.open(ctx, c.Pin)
	if err != nil {
		return failed(c, err)
	}
	shown, ok := source.(page)
	if !ok {
		return r.Resolve(ctx, c) // a recorded result cannot change
	}
	cited := c.Location()
	f := Finding{Basis: ByQuote, Cited: cited, Quote: c.Quote, Outcome: Match, Found: &Excerpt{Path: cited.Path}, Drift: &Drift{Status: Current}}
	var now []string
	for _, candidate := range shown.Candidates(c.Where.Element) {
		if fingerprint(candidate.Text) == rec.Fingerprint {
			return f, nil
		}
		now = append(now, candidate.Text)
	}
	cited.Path = cmp.Or(c.Pin.Origin, cited.Path)
	if f.Drift.Was = c.Quote; now == nil {
		f.Drift.Status = Missing
		f.Message, f.Hint = fmt.Sprintf("%s is gone since it was recorded", cited), "cite what replaced it, or drop the claim"
		return f, nil
	}
	f.Drift.Status, f.Drift.Text = Changed, wording.Clip(strings.Join(now, "\n"), MaxQuote)
	f.Message, f.Hint = fmt.Sprintf("%s has changed since it was recorded", cited), "reread the claim against what the page shows now"
	return f, nil
}
