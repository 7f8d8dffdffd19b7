package checker

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/history"
)

// resolveReference judges the nth range of a reference. A reference is a guess
// at what its author meant, so it is called wrong only when that is sure.
func (r *run) resolveReference(ctx context.Context, it *item, nth int, c cite.Citation) cite.Finding {
	if !c.Pin.Floats() {
		f, _ := r.resolver.Resolve(ctx, c)
		return f
	}
	if f, ok := r.resolveAccepted(ctx, it, nth, c); ok {
		return f
	}
	if f, ok := r.resolveRenumbered(ctx, it, c); ok {
		return f
	}
	if !it.later {
		c.Written = string(it.written.Commit)
	}
	if c.Written == "" || len(c.Where.Lines) != 1 || it.Accepted != "" || c.Pin.Kind != "" {
		return r.resolveWritten(ctx, it, c)
	}
	return r.recalled(ctx, it, c)
}

// recalled is resolveWritten through the cache. Only lines that still stand are
// kept there: other findings depend on more of history, and hold the source's text.
func (r *run) recalled(ctx context.Context, it *item, c cite.Citation) (f cite.Finding) {
	kept := r.Recalled(ctx, c, fmt.Sprint(len(it.Lines), it.Symbol), func() string {
		f = r.resolveWritten(ctx, it, c)
		if f.Code() != string(cite.Match) && f.Code() != string(cite.Moved) {
			return ""
		}
		text, _ := json.Marshal(&f) // a path that is not UTF-8 is not kept
		return string(text)
	})
	if f.Outcome == "" && json.Unmarshal([]byte(kept), &f) != nil {
		return r.resolveWritten(ctx, it, c)
	}
	return f
}

// resolveWritten judges a reference to the working tree, from when it was written.
func (r *run) resolveWritten(ctx context.Context, it *item, c cite.Citation) cite.Finding {
	f, _ := r.resolver.Resolve(ctx, c)
	switch {
	case f.Outcome == cite.Unverified:
	case it.later && f.Outcome == cite.Match:
		f.Drift = &cite.Drift{Status: cite.Unknown, Since: string(it.written.Commit)}
		f.Message = fmt.Sprintf("%s was not committed when this was written, so there is no telling what its author saw", c.Pin.Path)
	case it.later:
		f.Outcome, f.Reason, f.Hint = cite.Unverified, cite.UnknownSource, ""
		f.Message += "; it was not committed when this was written"
	case f.Outcome == cite.Match && c.Where.Anchor != "":
		if it.written.Unknown {
			f.Drift = &cite.Drift{Status: cite.Unknown}
			f.Message, f.Hint = c.Location().String()+" is there, but may have changed", r.historyHint(ctx)
		}
	case it.written.Unknown, r.Repo == nil && f.Outcome == cite.Match:
		return r.withoutHistory(ctx, c, f)
	case f.Outcome == cite.Match:
		if r.checkSymbol(ctx, it, c, &f); f.Reason == "" && r.isBlank(ctx, c) {
			f.Drift, f.Hint = &cite.Drift{Status: cite.Unknown, Since: c.Written}, "cite the lines that are meant"
			f.Message = c.Location().String() + " was blank when this was written, so there is no telling what was meant"
		}
	case r.Repo != nil:
		r.soften(ctx, it, c, &f)
	}
	return f
}

// resolveRenumbered catches a fix that further edits overtook before it was
// committed. An uncommitted reference is taken as written now, unless it stands
// part of the way from the lines that HEAD cites to where their text has gone.
func (r *run) resolveRenumbered(ctx context.Context, it *item, c cite.Citation) (cite.Finding, bool) {
	before := it.written.Renumbered
	if before == nil || before.Written.Commit == "" || len(it.Lines) != 1 {
		return cite.Finding{}, false
	}
	was, cited := before.Was, it.Lines[0].Span
	f, _ := r.resolver.Resolve(ctx, cite.Citation{Pin: c.Pin, Where: cite.Selector{Lines: []cite.Span{cite.Span(was)}}, Written: string(before.Written.Commit)})
	d := f.Drift
	if d == nil || d.Status != cite.Moved || d.Path != c.Pin.Path || cited.End-cited.Start != was.End-was.Start ||
		(cited.Start-was.Start)*(d.Start-cited.Start) <= 0 {
		return f, false
	}
	f.Cited = c.Location()
	f.Message = fmt.Sprintf("%s was renumbered from line %s, whose text has since moved on to %s", f.Cited, was, d.Excerpt)
	return f, true
}

func (r *run) isBlank(ctx context.Context, c cite.Citation) bool {
	c.Pin.Commit = c.Written
	passages, err := r.resolver.Select(ctx, c)
	return err == nil && strings.TrimSpace(passages[0].Text) == ""
}

// withoutHistory is the finding on a reference that could only be tried now.
func (r *run) withoutHistory(ctx context.Context, c cite.Citation, now cite.Finding) cite.Finding {
	message := "there is no history here to say whether " + c.Location().String() + " still has what its author saw"
	if now.Outcome == cite.Mismatch {
		message = now.Message + ", and there is no history here to say whether it ever held"
	}
	return (&cite.Fault{Reason: cite.HistoryUnavailable, Message: message, Hint: r.historyHint(ctx)}).Finding(c)
}

// soften withdraws the charge against a reference that did not hold when it was
// written, if its author may have been looking at another file or version.
func (r *run) soften(ctx context.Context, it *item, c cite.Citation, f *cite.Finding) {
	if tree, err := r.Tree(ctx, cite.Pin{Commit: c.Written}); err == nil && !it.Link && it.Remote == nil && it.name.Path == c.Pin.Path {
		// README.md is at the root, but it is in other folders too.
		var rivals []string
		for _, p := range tree.Named(ctx, path.Base(c.Pin.Path)) {
			other := cite.Citation{Pin: cite.Pin{Path: p, Commit: c.Written}, Where: c.Where}
			if _, err := r.resolver.Select(ctx, other); err == nil && endsWith(p, c.Pin.Path) {
				rivals = append(rivals, p)
			}
		}
		if len(rivals) > 0 && f.Reason != cite.NoSuchFile {
			it.rivals = append([]string{c.Pin.Path}, rivals...)
			*f = ambiguousPath(it).Finding(cite.Citation{Pin: c.Pin, Where: c.Where})
			return
		}
	}
	if span := f.Cited.Span(); span.End < span.Start || f.Reason == cite.NotFound {
		r.softenAnchor(ctx, c, f)
		return
	}
	from := r.writtenAt(it)
	if from == "" {
		return
	}
	switch earlier := history.LastWith(ctx, r.Project, from, c.Pin.Path, max(1, f.Cited.End)); {
	case earlier.Unknown:
		*f = r.withoutHistory(ctx, c, *f)
	case earlier.Commit != "":
		d := &cite.Drift{Status: cite.Missing, Since: string(earlier.Commit)}
		then := cite.Citation{Pin: cite.Pin{Path: c.Pin.Path, Commit: d.Since}, Where: c.Where}
		if passages, err := r.resolver.Select(ctx, then); err == nil {
			d.Was = passages[0].Text
		}
		f.Outcome, f.Reason, f.Drift = cite.Match, "", d
		f.Found = &cite.Excerpt{Path: c.Pin.Path, Start: f.Cited.Start, End: f.Cited.End}
		f.Message += fmt.Sprintf("; it fits the earlier version %s", earlier.Commit.Short())
		f.Hint = fmt.Sprintf("see what was meant with: git show %s:%s", earlier.Commit.Short(), r.Prefix+c.Pin.Path)
	case f.Reason == cite.NoSuchFile:
		f.Outcome, f.Reason, f.Hint = cite.Unverified, cite.UnknownSource, ""
	}
}

// softenAnchor lets a document name a definition that was written after it.
func (r *run) softenAnchor(ctx context.Context, c cite.Citation, f *cite.Finding) {
	if c.Written = ""; c.Where.Anchor == "" {
		return
	}
	if now, _ := r.resolver.Resolve(ctx, c); now.Outcome == cite.Match {
		*f = now
	}
}
