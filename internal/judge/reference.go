package judge

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/history"
)

// resolveReference judges the nth range of a reference in a document. It has no
// words to show what its author meant, so it is called wrong only when that is sure.
func (j *Judge) resolveReference(ctx context.Context, it *Item, nth int, c cite.Citation) cite.Finding {
	if !c.Pin.Floats() || it.namesWholeFile() {
		f, _ := j.Resolver.Resolve(ctx, c)
		return f
	}
	if f, ok := j.resolveAccepted(ctx, it, nth, c); ok {
		return f
	}
	if f, ok := j.resolveRenumbered(ctx, it, c); ok {
		return f
	}
	if !it.later {
		c.Written = string(it.Written.Commit)
	}
	if c.Written == "" || len(c.Where.Lines) != 1 || it.Accepted != "" || c.Pin.Kind != "" {
		return j.resolveWritten(ctx, it, c)
	}
	return j.recalled(ctx, it, c)
}

// recalled is resolveWritten through the cache. Only lines that still stand are
// kept there: other findings depend on more of history, and hold the source's text.
func (j *Judge) recalled(ctx context.Context, it *Item, c cite.Citation) (f cite.Finding) {
	kept := j.Recalled(ctx, c, fmt.Sprint(len(it.Lines), it.Symbol, it.SpellsSymbol, it.Kind, it.Sureness), func() string {
		f = j.resolveWritten(ctx, it, c)
		if f.Code() != string(cite.Match) && f.Code() != string(cite.Moved) {
			return ""
		}
		text, _ := json.Marshal(&f) // a path that is not UTF-8 is not kept
		return string(text)
	})
	if f.Outcome == "" && json.Unmarshal([]byte(kept), &f) != nil {
		return j.resolveWritten(ctx, it, c)
	}
	return f
}

// resolveWritten judges a reference to the working tree, from when it was written.
func (j *Judge) resolveWritten(ctx context.Context, it *Item, c cite.Citation) cite.Finding {
	f, _ := j.Resolver.Resolve(ctx, c)
	switch {
	case f.Outcome == cite.Unverified:
	case it.later && f.Outcome == cite.Match:
		f.Drift = &cite.Drift{Status: cite.Unknown, Since: string(it.Written.Commit)}
		f.Message = fmt.Sprintf("%s was not committed when this was written, so there is no telling what its author saw", c.Pin.Path)
	case it.later:
		withdraw(&f, cite.UnknownSource, "; it was not committed when this was written")
		f.Hint = ""
	case f.Outcome == cite.Match && c.Where.Anchor != "":
		if it.Written.Unknown {
			f.Drift = &cite.Drift{Status: cite.Unknown}
			f.Message, f.Hint = c.Location().String()+" is there, but may have changed", j.HistoryHint(ctx)
		}
	case it.Written.Unknown, j.Repo == nil && f.Outcome == cite.Match:
		return j.withoutHistory(ctx, c, f)
	case f.Outcome == cite.Match:
		if j.checkSymbol(ctx, it, c, &f); f.Reason == "" && j.isBlank(ctx, c) {
			f.Drift, f.Hint = &cite.Drift{Status: cite.Unknown, Since: c.Written}, "cite the lines that are meant"
			f.Message = c.Location().String() + " was blank when this was written, so there is no telling what was meant"
		}
	case j.Repo != nil && !it.isSilentGuess():
		j.soften(ctx, it, c, &f)
	}
	return f
}

// resolveRenumbered catches a fix that further edits overtook before it was
// committed. An uncommitted reference is taken as written now, unless it stands
// part of the way from the lines that HEAD cites to where their text has gone.
func (j *Judge) resolveRenumbered(ctx context.Context, it *Item, c cite.Citation) (cite.Finding, bool) {
	before := it.Written.Renumbered
	if before == nil || before.Written.Commit == "" || len(it.Lines) != 1 {
		return cite.Finding{}, false
	}
	was, cited := before.Was, it.Lines[0].Span
	f, _ := j.Resolver.Resolve(ctx, cite.Citation{Pin: c.Pin, Where: cite.Selector{Lines: []cite.Span{cite.Span(was)}}, Written: string(before.Written.Commit)})
	d := f.Drift
	if d == nil || d.Status != cite.Moved || d.Path != c.Pin.Path || cited.End-cited.Start != was.End-was.Start ||
		(cited.Start-was.Start)*(d.Start-cited.Start) <= 0 {
		return f, false
	}
	f.Cited = c.Location()
	f.Message = fmt.Sprintf("%s was renumbered from line %s, whose text has since moved on to %s", f.Cited, was, d.Excerpt)
	return f, true
}

func (j *Judge) isBlank(ctx context.Context, c cite.Citation) bool {
	c.Pin.Commit = c.Written
	passages, err := j.Resolver.Select(ctx, c)
	return err == nil && strings.TrimSpace(passages[0].Text) == ""
}

// withoutHistory is the finding on a reference that could only be tried now.
func (j *Judge) withoutHistory(ctx context.Context, c cite.Citation, now cite.Finding) cite.Finding {
	message := "there is no history here to say whether " + c.Location().String() + " still has what its author saw"
	if now.Outcome == cite.Mismatch {
		message = now.Message + ", and there is no history here to say whether it ever held"
	}
	return (&cite.Fault{Reason: cite.HistoryUnavailable, Message: message, Hint: j.HistoryHint(ctx)}).Finding(c)
}

// soften withdraws the charge against a reference that did not hold when it was
// written, if its author may have been looking at another file or version.
func (j *Judge) soften(ctx context.Context, it *Item, c cite.Citation, f *cite.Finding) {
	if tree, err := j.Tree(ctx, cite.Pin{Commit: c.Written}); err == nil && !it.Link && it.Remote == nil && it.Named.Path == c.Pin.Path {
		// README.md is at the root, but it is in other folders too.
		var rivals []string
		for _, p := range tree.Named(ctx, path.Base(c.Pin.Path)) {
			other := cite.Citation{Pin: cite.Pin{Path: p, Commit: c.Written}, Where: c.Where}
			if _, err := j.Resolver.Select(ctx, other); err == nil && endsWith(p, c.Pin.Path) {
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
		j.softenAnchor(ctx, c, f)
		return
	}
	from := j.writtenAt(it)
	if from == "" {
		return
	}
	switch earlier := history.LastWith(ctx, j.Project, from, c.Pin.Path, max(1, f.Cited.End)); {
	case earlier.Unknown:
		*f = j.withoutHistory(ctx, c, *f)
	case earlier.Commit != "":
		d := &cite.Drift{Status: cite.Missing, Since: string(earlier.Commit)}
		then := cite.Citation{Pin: cite.Pin{Path: c.Pin.Path, Commit: d.Since}, Where: c.Where}
		if passages, err := j.Resolver.Select(ctx, then); err == nil {
			d.Was = passages[0].Text
		}
		f.Outcome, f.Reason, f.Drift = cite.Match, "", d
		f.Found = &cite.Excerpt{Path: c.Pin.Path, Start: f.Cited.Start, End: f.Cited.End}
		f.Message += fmt.Sprintf("; it fits the earlier version %s", earlier.Commit.Short())
		f.Hint = fmt.Sprintf("see what was meant with: git show %s:%s", earlier.Commit.Short(), j.Prefix+c.Pin.Path)
	case f.Reason == cite.NoSuchFile:
		withdraw(f, cite.UnknownSource, "")
		f.Hint = ""
	}
}

// softenAnchor lets a document name a definition that was written after it.
func (j *Judge) softenAnchor(ctx context.Context, c cite.Citation, f *cite.Finding) {
	if c.Written = ""; c.Where.Anchor == "" {
		return
	}
	if now, _ := j.Resolver.Resolve(ctx, c); now.Outcome == cite.Match {
		*f = now
	}
}
