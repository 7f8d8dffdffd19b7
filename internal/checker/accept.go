package checker

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/markdown"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// fingerprint is the first 8 hex digits of the SHA-256 of some lines. Their
// indentation counts, since in some languages it is meaning.
func fingerprint(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:4])
}

func (r *run) fingerprintAt(ctx context.Context, pin cite.Pin, where cite.Selector) string {
	passages, err := r.resolver.Select(ctx, cite.Citation{Pin: pin, Where: where})
	if err != nil {
		return ""
	}
	return fingerprint(passages[0].Text)
}

// resolveAccepted judges the nth range of a reference by the fingerprint beside
// it, which needs no history. It reports false if there is none, or if history
// has the text that was accepted and can follow it better.
func (r *run) resolveAccepted(ctx context.Context, it *item, nth int, c cite.Citation) (cite.Finding, bool) {
	prints := strings.Split(it.Accepted, ".")
	if it.Accepted == "" || nth >= len(prints) {
		return cite.Finding{}, false
	}
	if r.fingerprintAt(ctx, c.Pin, c.Where) == prints[nth] {
		f, _ := r.resolver.Resolve(ctx, c)
		return f, true
	}
	then := cite.Pin{Path: c.Pin.Path, Commit: string(it.written.Commit)}
	if then.Commit != "" && r.fingerprintAt(ctx, then, c.Where) == prints[nth] {
		return cite.Finding{}, false
	}
	cited := c.Location()
	f := cite.Finding{
		Basis: cite.ByRange, Cited: cited, Outcome: cite.Match, Found: &cite.Excerpt{Path: cited.Path, Start: cited.Start, End: cited.End},
		Drift:   &cite.Drift{Status: cite.Missing},
		Message: fmt.Sprintf("the text accepted at %s is gone", cited), Hint: "cite what replaced it, or drop the claim",
	}
	if at, ok := r.searchFingerprint(ctx, c, prints[nth]); ok {
		f.Drift, f.Hint = &cite.Drift{Status: cite.Moved, Excerpt: at}, "cite the new place"
		f.Message = fmt.Sprintf("the text accepted at %s has moved to %s", cited, at)
	} else if now, err := r.resolver.Select(ctx, c); err == nil {
		f.Drift = &cite.Drift{Status: cite.Changed, Excerpt: cite.Excerpt{Path: cited.Path, Start: now[0].At.Start, End: now[0].At.End, Text: now[0].Text}}
		f.Message, f.Hint = fmt.Sprintf("the text at %s has changed since it was accepted", cited), "reread the claim against the new text"
	}
	return f, true
}

// searchFingerprint finds the one run of lines in a file that has a fingerprint.
// Text too short to identify is not looked for.
func (r *run) searchFingerprint(ctx context.Context, c cite.Citation, want string) (at cite.Excerpt, ok bool) {
	const maxWork, minText = 64 << 20, 8
	whole, err := r.resolver.Select(ctx, cite.Citation{Pin: c.Pin})
	if err != nil || len(c.Where.Lines) == 0 {
		return at, false
	}
	table, more := lines.NewTable(whole[0].Text), c.Where.Lines[0].End-c.Where.Lines[0].Start
	if more < 0 || (more+1)*len(whole[0].Text) > maxWork {
		return at, false
	}
	for start := 1; start+more <= table.Count(); start++ {
		if text := table.Text(lines.Span{Start: start, End: start + more}); fingerprint(text) == want {
			if ok || len(strings.TrimSpace(text)) < minText {
				return at, false
			}
			at, ok = cite.Excerpt{Path: c.Pin.Path, Start: start, End: start + more}, true
		}
	}
	return at, ok
}

// accept plans the edits that record a review of the references on one line.
func (r *run) accept(ctx context.Context, doc *document, line int) error {
	refusal := &check.Refusal{Message: fmt.Sprintf("%s:%d has no reference to accept", doc.path, line), Hint: "give the line that sayswho check reports"}
	accepted := false
	for i := range doc.items {
		it := &doc.items[i]
		if it.Line != line || len(it.findings) == 0 {
			continue
		}
		if why := r.planAccept(ctx, it); why != nil {
			refusal = &check.Refusal{Message: fmt.Sprintf("cannot accept %s:%d: %s", doc.path, line, why.Message), Hint: why.Hint}
		} else {
			accepted = true
		}
	}
	if accepted {
		return nil
	}
	return refusal
}

func (r *run) planAccept(ctx context.Context, it *item) *check.Refusal {
	switch {
	case it.Form != markdown.Reference:
		return &check.Refusal{Message: "a quote holds only if its words are in the source", Hint: "update the quote, or pin it to the commit that it describes"}
	case !it.pin.Floats():
		return &check.Refusal{Message: "it is pinned to a version, which cannot change", Hint: ""}
	case it.AcceptedAt.To == 0:
		return &check.Refusal{Message: "no comment can stand beside it", Hint: "rewrite its lines by hand"}
	}
	places := make([]cite.Excerpt, len(it.findings))
	for i, f := range it.findings {
		switch {
		case f.Drift != nil && f.Drift.Path != "":
			places[i] = f.Drift.Excerpt
		case f.Drift != nil && f.Drift.Status == cite.Missing, it.rivals != nil, it.stage != placed, f.Reason == cite.Malformed:
			return &check.Refusal{Message: f.Message, Hint: f.Hint}
		default:
			places[i] = cite.Excerpt{Path: f.Cited.Path, Start: f.Cited.Start, End: f.Cited.End}
		}
	}
	edits, ok := r.respell(ctx, it, places)
	stamp, readable := r.stamp(ctx, it, places)
	if !ok || !readable {
		return &check.Refusal{Message: cmp.Or(it.findings[0].Message, "its spelling cannot name the new place"), Hint: "rewrite it by hand"}
	}
	edits = append(edits, stamp)
	it.edits, it.accepting = edits, true
	return nil
}

// stamp returns the edit that puts the fingerprints of places beside an item.
func (r *run) stamp(ctx context.Context, it *item, places []cite.Excerpt) (textfile.Edit, bool) {
	prints := make([]string, len(places))
	for i, at := range places {
		where := cite.Selector{Anchor: it.Anchor}
		if it.Anchor == "" {
			where.Lines = []cite.Span{at.Span()}
		}
		if prints[i] = r.fingerprintAt(ctx, cite.Pin{Path: at.Path}, where); prints[i] == "" {
			return textfile.Edit{}, false
		}
	}
	return textfile.Edit{From: it.AcceptedAt.From, To: it.AcceptedAt.To, With: markdown.AcceptComment(strings.Join(prints, "."))}, true
}
