package catalog

import (
	"context"
	"errors"
	"net/url"
	"path"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
)

func isURI(text string) bool {
	u, err := url.Parse(text)
	return err == nil && len(u.Scheme) > 1 && !strings.ContainsAny(text, " \t\n")
}

// tidy returns the parts of a request that are the caller's to give.
func (c Citation) tidy(w Witness) (*Citation, error) {
	t := tidier{redact: w.Redact}
	tidyPath := func(field, text string) string { return w.Path(t.text(field, text)) }
	t.text("excerpt", c.Excerpt) // its whitespace is the resolver's business
	out := &Citation{
		Path: tidyPath("path", c.Path), Lines: c.Lines, Anchor: t.text("anchor", c.Anchor), Search: c.Search,
		URI: t.prose("uri", c.URI), Capture: tidyPath("capture", c.Capture), Invocation: t.text("invocation", c.Invocation),
		RawPath: t.text("raw_path", c.RawPath), Observation: c.Observation.tidy(&t, w), Excerpt: c.Excerpt, Note: t.prose("note", c.Note),
	}
	if out.Path != "" {
		out.Path = path.Clean(out.Path)
	}
	if s := c.Search; s != nil {
		t.public("pattern", s.Pattern, "search for the secret's shape, not its value")
		out.Search = &Search{Pattern: s.Pattern, IgnoreCase: s.IgnoreCase, Scope: tidyList("scope", s.Scope, []string{}, tidyPath), Hits: s.Hits}
	}
	switch {
	case t.err != nil:
		return nil, t.err
	case out.subjects() == 0 && (out.Lines != nil || out.Anchor != "" || out.Excerpt != ""):
		return nil, refuse("lines, an anchor or an excerpt need the file that they are in")
	case out.subjects() != 1:
		return nil, refuse("a citation names one thing: a file, a search, a uri, a capture, an invocation or an observation")
	case out.Observation != nil && (!out.Observation.complete() || out.Lines != nil || out.Anchor != ""):
		return nil, refuse("an observation is cited by its file, with a role and a name or else an output")
	case out.URI != "" && !isURI(out.URI):
		return nil, refuse("%q is not a URI", out.URI).hint("cite a file of the project by its path")
	case out.URI != "" && out.Lines != nil && (out.Lines.Start < 1 || out.Lines.End < out.Lines.Start):
		return nil, refuse("%d-%d is not a range of lines", out.Lines.Start, out.Lines.End)
	case out.RawPath != "" && out.Invocation == "":
		return nil, refuse("raw_path goes with an invocation")
	case out.Search != nil && (out.Lines != nil || out.Anchor != "" || out.Excerpt != ""):
		return nil, refuse("a search takes no lines, anchor or excerpt")
	case out.Search != nil:
		return out, required("pattern", out.Search.Pattern)
	case out.Excerpt != "":
		return out, required("excerpt", out.Excerpt)
	}
	return out, nil
}

// record has the resolver check a request, and returns what is to be stored.
func record(ctx context.Context, w Witness, request Citation) (*Citation, error) {
	c, err := request.tidy(w)
	if err != nil {
		return nil, err
	}
	if c.Capture != "" && c.Path == "" {
		pin, err := w.Capture(c.Capture)
		if err != nil {
			return nil, err
		}
		c.Path, c.Capture = pin.Path, pin.Digest
	}
	if c.URI != "" && c.Excerpt == "" {
		return c, nil
	}
	rec, err := w.Record(ctx, c.asRecord().Citation)
	if fault, ok := errors.AsType[*cite.Fault](err); ok && c.URI != "" && fault.Reason.Outcome() == cite.Unverified {
		c.Excerpt = w.Redact(c.Excerpt)
		return c, nil
	}
	if fault, ok := errors.AsType[*cite.Fault](err); ok && c.Invocation != "" && fault.Reason == cite.SourceUnavailable {
		return nil, &Error{CodeRefused, fault.Message, fault.Hint}
	}
	if err != nil {
		return nil, err
	}
	c.Excerpt, c.Fingerprint, c.Context = rec.Quote, rec.Fingerprint, rec.Context
	c.Commit, c.Dirty, c.RawPath = rec.Written, rec.Dirty, rec.Where.JSONPath
	if c.Observation != nil {
		c.Observation.Page = rec.Pin.Origin
	}
	if len(rec.Where.Lines) > 0 {
		c.Lines = &Lines{Start: rec.Where.Lines[0].Start, End: rec.Where.Lines[0].End}
	}
	if s := c.Search; s != nil {
		if hits := rec.Where.Search.Hits; s.Hits != nil && *s.Hits != hits {
			return nil, refuse("hits is %d, but %s finds %d", *s.Hits, c, hits)
		}
		s.Hits = &rec.Where.Search.Hits
	}
	return c, nil
}
