package cite

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/textfile"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// A Record is a citation together with what it pointed at when it was made, so
// that it can be checked again on a machine that has neither its commit nor its
// old file.
//
// Its Citation has one range of Lines, or a Search with its Hits, or neither
// for a whole file. Quote is the excerpt, and Written is the commit that was
// checked out, if any.
type Record struct {
	Citation
	// Dirty means that the commit did not have the text.
	Dirty bool
	// Fingerprint is "sha256:" and the hash of the cited lines, joined by LF.
	Fingerprint string
	// Context is a digest of what stood around a few lines, to tell them from
	// others with the same text. It is opaque, and may be empty.
	Context string
}

// A Search selects the lines of the project that match a pattern. That none
// does is evidence too.
type Search struct {
	// Pattern is a regular expression in RE2 syntax, in which \< and \> are edges of words.
	Pattern    string
	IgnoreCase bool
	// Scope lists files and folders. If it is empty, the whole project is searched.
	Scope []string
	// Hits is how many lines matched when the search was recorded.
	Hits int
}

// A tracer is the project as a whole, which is what a Pin with no Path names.
// Its Select takes a Search.
type tracer interface {
	Source
	// Trace finds whole lines of which only the text and the old place are known.
	Trace(ctx context.Context, was Excerpt) Drift
}

func fingerprint(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256:" + hex.EncodeToString(sum[:])
}

// Record resolves c and returns it with its lines, excerpt and fingerprint
// filled in. A citation that does not hold is refused with a [*Fault].
func (r *Resolver) Record(ctx context.Context, c Citation) (Record, error) {
	if c.Where.Search != nil {
		return r.recordSearch(ctx, c)
	}
	if c.Where.Element != (Element{}) {
		return r.recordElement(ctx, c)
	}
	if len(c.Where.Lines) > 1 {
		return Record{}, &Fault{BadRange, "evidence has one range of lines", "record each range by itself"}
	}
	place, err := r.narrow(ctx, c)
	if err != nil {
		return Record{}, err
	}
	passages, err := r.Select(ctx, place)
	if err != nil {
		return Record{}, err
	}
	text := textOf(passages)
	c.Where.Lines = place.Where.Lines
	switch {
	case c.Quote != "":
	case c.Pin.Invocation != "" && strings.TrimSpace(text) == "": // evidence of absence
	case strings.TrimSpace(text) == "":
		return Record{}, &Fault{EmptyQuote, c.Location().String() + " is blank", "cite lines that have text"}
	case textfile.Valid(text) != nil:
		return Record{}, fmt.Errorf("cannot read %s: %w", c.Pin.Path, textfile.ErrEncoding)
	case len(text) <= MaxQuote:
		c.Quote = text
	case c.Where.Lines != nil:
		return Record{}, fmt.Errorf("%s is over the limit of %d KiB for an excerpt: cite fewer lines, or give the words that matter", c.Location(), MaxQuote>>10)
	}
	rec := Record{Citation: c, Fingerprint: fingerprint(text)}
	if c.Pin.Floats() && len(passages) == 1 {
		rec.Context = surroundingsOf(passages[0])
	}
	return rec, nil
}

func textOf(passages []Passage) string {
	texts := make([]string, len(passages))
	for i, p := range passages {
		if texts[i] = p.Text; p.At.Start == 0 {
			texts[i] = strings.TrimSuffix(p.Text, "\n")
		}
	}
	return strings.Join(texts, "\n")
}

// narrow checks that the anchor, lines and quote of c agree, and returns c with
// only the lines that they come to.
func (r *Resolver) narrow(ctx context.Context, c Citation) (Citation, error) {
	place := Citation{Pin: c.Pin, Where: Selector{Lines: c.Where.Lines, JSONPath: c.Where.JSONPath}}
	var found Span
	if c.Quote != "" {
		quoted := Citation{Pin: c.Pin, Where: c.Where, Quote: c.Quote}
		if c.Where.Lines != nil {
			quoted.Where.Anchor = ""
		}
		f, err := r.Resolve(ctx, quoted)
		if f.Outcome != Match {
			return c, cmp.Or[error](err, refusal(f))
		}
		found = f.Found.Span()
	}
	if place.Where.Lines == nil && found.Start > 0 {
		place.Where.Lines = []Span{found}
	}
	if c.Where.Anchor == "" {
		return place, nil
	}
	named := Citation{Pin: c.Pin, Where: Selector{Anchor: c.Where.Anchor}}
	defs, err := r.Select(ctx, named)
	if err != nil {
		return c, err
	}
	if place.Where.Lines != nil {
		found = place.Where.Lines[0]
	}
	if found.Start > 0 {
		first := defs[0].At
		if defs = slices.DeleteFunc(defs, func(p Passage) bool { return !lines.Span(p.At.Span()).Overlaps(lines.Span(found)) }); len(defs) == 0 {
			return c, &Fault{OutsideRange, fmt.Sprintf("%s is at %s, not at %s", named.Location(), first, place.Location()), "give the lines or the anchor alone"}
		}
	}
	switch {
	case place.Where.Lines != nil:
	case len(defs) > 1:
		return c, &Fault{Ambiguous, fmt.Sprintf("%s is at %s and at %s", named.Location(), defs[0].At, defs[1].At), "give its lines too, or qualify the name"}
	default:
		place.Where.Lines = []Span{defs[0].At.Span()}
	}
	return place, nil
}

// refusal says why an excerpt cannot be recorded. A fault has no room for
// candidates, and evidence has no attribution to correct.
func refusal(f Finding) *Fault {
	fault := &Fault{f.Reason, f.Message, f.Hint}
	switch {
	case f.Reason == Ambiguous && len(f.Candidates) > 0:
		var places []string
		for _, c := range f.Candidates[:min(len(f.Candidates), 5)] {
			places = append(places, c.String())
		}
		fault.Hint = "quote more words, or give the lines of one: " + strings.Join(places, ", ")
	case strings.Contains(f.Hint, "attribution"):
		fault.Hint = "copy the words from the source, or cite the place that has them"
	}
	return fault
}

// recordSearch keeps the first hits as the excerpt.
func (r *Resolver) recordSearch(ctx context.Context, c Citation) (Record, error) {
	hits, err := r.Select(ctx, c)
	if err != nil {
		return Record{}, err
	}
	search := *c.Where.Search
	search.Hits, c.Where.Search, c.Quote = len(hits), &search, listHits(hits)
	return Record{Citation: c, Fingerprint: fingerprintHits(hits)}, nil
}

// fingerprintHits is the same wherever the lines stand, and however they are indented.
func fingerprintHits(hits []Passage) string {
	texts := make([]string, len(hits))
	for i, hit := range hits {
		texts[i] = strings.Join(strings.Fields(hit.Text), " ")
	}
	slices.Sort(texts)
	return fingerprint(strings.Join(texts, "\n"))
}

func listHits(hits []Passage) string {
	const shown = 10
	var list []string
	for _, hit := range hits[:min(len(hits), shown)] {
		list = append(list, hit.At.String()+": "+strings.ToValidUTF8(wording.Clip(strings.TrimSpace(hit.Text), 200), "\uFFFD"))
	}
	return strings.Join(list, "\n")
}
