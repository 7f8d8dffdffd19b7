package catalog

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// String gives the short form of c, as in "client.go:40-44".
func (c *Citation) String() string {
	at := c.asRecord().Location()
	if at.Start > 0 {
		at.Anchor = ""
	}
	if c.Search != nil && len(c.Search.Scope) > 0 {
		return at.String() + " in " + strings.Join(c.Search.Scope, ", ")
	}
	return cmp.Or(at.String(), c.Capture)
}

// summary stands in for one that the caller did not give.
func (c *Citation) summary() string {
	switch {
	case c.Note != "":
		return c.Note
	case c.Search != nil:
		return fmt.Sprintf("lines that match: %d", *c.Search.Hits)
	}
	return cmp.Or(wording.Gist(c.Excerpt, 120), c.String())
}

// asRecord puts c in the resolver's words.
func (c *Citation) asRecord() cite.Record {
	if c.Observation != nil {
		return cite.Record{Citation: c.Observation.citation(c.Excerpt), Fingerprint: c.Fingerprint}
	}
	rec := cite.Record{Dirty: c.Dirty, Fingerprint: c.Fingerprint, Context: c.Context, Citation: cite.Citation{
		Pin:   cite.Pin{Path: c.Path, Origin: c.URI, Digest: c.Capture, Invocation: c.Invocation},
		Where: cite.Selector{Anchor: c.Anchor, JSONPath: c.RawPath},
		Quote: c.Excerpt, Written: c.Commit,
	}}
	if c.Lines != nil {
		rec.Where.Lines = []cite.Span{{Start: c.Lines.Start, End: c.Lines.End}}
	}
	if s := c.Search; s != nil {
		if rec.Where.Search = (&cite.Search{Pattern: s.Pattern, IgnoreCase: s.IgnoreCase, Scope: s.Scope}); s.Hits != nil {
			rec.Where.Search.Hits = *s.Hits
		}
	}
	return rec
}

// subjects counts the things that c cites, which should be one.
func (c *Citation) subjects() (n int) {
	for _, has := range []bool{c.Path != "" || c.Capture != "", c.Search != nil, c.URI != "", c.Invocation != "", c.Observation != nil} {
		if has {
			n++
		}
	}
	return n
}

// ParseLines reads "7" or "7-9", also spelled "L7-L9", "7:9" or "7..9".
// Whether the lines exist is the resolver's to say.
func ParseLines(text string) (*Lines, error) {
	first, last, isRange := strings.Cut(strings.NewReplacer("..", "-", ":", "-", "–", "-").Replace(text), "-")
	if !isRange {
		last = first
	}
	start, errStart := strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(first), "L"))
	end, errEnd := strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(last), "L"))
	if errStart != nil || errEnd != nil {
		return nil, fmt.Errorf("lines are given as A or A-B, not as %q", text)
	}
	return &Lines{Start: start, End: end}, nil
}
