package judge

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/lines"
)

// fingerprint is the first 8 hex digits of the SHA-256 of some lines. Their
// indentation counts, since in some languages it is meaning.
func fingerprint(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:4])
}

// FingerprintAt returns the fingerprint of the text at a place, or "" if there is none.
func (j *Judge) FingerprintAt(ctx context.Context, pin cite.Pin, where cite.Selector) string {
	passages, err := j.Resolver.Select(ctx, cite.Citation{Pin: pin, Where: where})
	if err != nil {
		return ""
	}
	return fingerprint(passages[0].Text)
}

// resolveAccepted judges the nth range of a reference by the fingerprint beside
// it, which needs no history. It reports false if there is none, or if history
// has the text that was accepted and can follow it better.
func (j *Judge) resolveAccepted(ctx context.Context, it *Item, nth int, c cite.Citation) (cite.Finding, bool) {
	prints := strings.Split(it.Accepted, ".")
	if it.Accepted == "" || nth >= len(prints) {
		return cite.Finding{}, false
	}
	if j.FingerprintAt(ctx, c.Pin, c.Where) == prints[nth] {
		f, _ := j.Resolver.Resolve(ctx, c)
		return f, true
	}
	then := cite.Pin{Path: c.Pin.Path, Commit: string(it.Written.Commit)}
	if then.Commit != "" && j.FingerprintAt(ctx, then, c.Where) == prints[nth] {
		return cite.Finding{}, false
	}
	cited := c.Location()
	f := cite.Finding{
		Basis: cite.ByRange, Cited: cited, Outcome: cite.Match, Found: &cite.Excerpt{Path: cited.Path, Start: cited.Start, End: cited.End},
		Drift:   &cite.Drift{Status: cite.Missing},
		Message: fmt.Sprintf("the text accepted at %s is gone", cited), Hint: "cite what replaced it, or drop the claim",
	}
	if at, ok := j.searchFingerprint(ctx, c, prints[nth]); ok {
		f.Drift, f.Hint = &cite.Drift{Status: cite.Moved, Excerpt: at}, "cite the new place"
		f.Message = fmt.Sprintf("the text accepted at %s has moved to %s", cited, at)
	} else if now, err := j.Resolver.Select(ctx, c); err == nil {
		f.Drift = &cite.Drift{Status: cite.Changed, Excerpt: cite.Excerpt{Path: cited.Path, Start: now[0].At.Start, End: now[0].At.End, Text: now[0].Text}}
		f.Message, f.Hint = fmt.Sprintf("the text at %s has changed since it was accepted", cited), "reread the claim against the new text"
	}
	return f, true
}

// searchFingerprint finds the one run of lines in a file that has a fingerprint.
// Text too short to identify is not looked for.
func (j *Judge) searchFingerprint(ctx context.Context, c cite.Citation, want string) (at cite.Excerpt, ok bool) {
	const maxWork, minText = 64 << 20, 8
	whole, err := j.Resolver.Select(ctx, cite.Citation{Pin: c.Pin})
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
