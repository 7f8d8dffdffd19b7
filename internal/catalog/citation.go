package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
)

// A Witness is the one resolver, over one state of a project. It must be safe
// for concurrent use.
type Witness interface {
	// Record resolves a citation for storing, or refuses it with a [*cite.Fault].
	Record(context.Context, cite.Citation) (cite.Record, error)
	// Recheck says what has become of a record.
	Recheck(context.Context, cite.Record) (cite.Finding, error)
	// Capture pins a captured file, given its path or its digest.
	Capture(ref string) (cite.Pin, error)
	// Path gives a path that somebody typed the slashes that are stored.
	Path(typed string) string
	// Redact removes secrets from text that is to be stored.
	Redact(text string) string
	// Head returns the commit that is checked out, if any.
	Head() string
}

// A Look lends a Witness for the length of one operation.
type Look func(work func(Witness) error) error

func (look Look) with(work func(Witness) error) error {
	if look == nil {
		return errors.New("the catalog was opened without a project to check its evidence against")
	}
	return look(work)
}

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
	const most = 120
	words := []rune(strings.Join(strings.Fields(c.Excerpt[:min(len(c.Excerpt), 8*most)]), " "))
	switch {
	case c.Note != "":
		return c.Note
	case c.Search != nil:
		return fmt.Sprintf("lines that match: %d", *c.Search.Hits)
	case len(words) > most:
		return string(words[:most]) + "…"
	}
	return cmp.Or(string(words), c.String())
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
		return nil, &Error{codeRefused, fault.Message, fault.Hint}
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

// anchor returns c in the words of version 2, or nil if they cannot say it.
func (c *Citation) anchor() *Anchor {
	if c.Commit == "" {
		return nil
	}
	return c.looseAnchor()
}

// looseAnchor is anchor without the need for a commit.
func (c *Citation) looseAnchor() *Anchor {
	switch {
	case c.Search != nil:
		s := *c.Search
		if s.Commit, s.Dirty = c.Commit, c.Dirty; len(s.Scope) == 0 {
			s.Scope = []string{"."}
		}
		return &Anchor{Search: &s}
	case c.Path != "" && c.Capture == "":
		return &Anchor{File: &FileAnchor{Path: c.Path, Lines: c.Lines, Commit: c.Commit, Dirty: c.Dirty}}
	}
	return nil
}

func (c *Citation) fileAnchor() *FileAnchor {
	if a := c.anchor(); a != nil {
		return a.File
	}
	return nil
}

func (a *FileAnchor) citation() *Citation {
	return &Citation{Path: a.Path, Lines: a.Lines, Commit: a.Commit, Dirty: a.Dirty}
}

// cites returns what v cites in any version's words, or nil for free text.
func (v *Evidence) cites() *Citation {
	switch a := v.Anchor; {
	case v.Citation != nil:
		return v.Citation
	case a != nil && a.File != nil:
		return a.File.citation()
	case a != nil && a.Search != nil:
		return &Citation{Search: a.Search, Commit: a.Search.Commit, Dirty: a.Search.Dirty}
	case strings.Contains(v.Locator, "://") && isURI(v.Locator):
		return &Citation{URI: v.Locator}
	}
	return nil
}

// source returns where e says it was made, or nil.
func (e *Entry) source() *Citation {
	if e.SourceCitation == nil && e.SourceAnchor != nil {
		return e.SourceAnchor.citation()
	}
	return e.SourceCitation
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
