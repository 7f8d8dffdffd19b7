package project

import (
	"context"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/source"
)

// A Located is what is said of lines that were followed, as JSON shows it.
type Located struct {
	Drift   *cite.Drift `json:"drift"`
	Message string      `json:"message,omitzero"`
	Hint    string      `json:"hint,omitzero"`
}

// Locate follows part of a file from one revision to another, in either
// direction of history. If to is empty, it follows it to the working tree, or
// to HEAD in a bare repository.
//
// The finding has a Drift. The error is a [*cite.Fault] if from has no such lines.
func (p *Project) Locate(ctx context.Context, path string, where cite.Selector, from, to string) (cite.Finding, error) {
	return with(p, func(files *source.Project) (cite.Finding, error) {
		start, err := files.Revision(from)
		if err != nil {
			return cite.Finding{}, err
		}
		if to == "" && files.Repo.Bare {
			to = "HEAD"
		}
		if to != "" {
			end, err := files.Revision(to)
			if err != nil {
				return cite.Finding{}, err
			}
			files = files.AsOf(end)
		}
		f, err := cite.NewResolver(files.Open).Resolve(ctx, cite.Citation{Pin: cite.Pin{Path: path, Commit: string(start.ID)}, Where: where})
		if f.Outcome == cite.Mismatch && err == nil {
			return f, &cite.Fault{Reason: f.Reason, Message: f.Message, Hint: f.Hint}
		}
		if f.Drift == nil {
			f.Drift = &cite.Drift{Status: cite.Unknown, Since: string(start.ID)}
		}
		return f, err
	})
}

// Refs returns the citations of a file or folder, or of the part of a file that
// where selects. A citation that has drifted counts where its text is now.
func (p *Project) Refs(ctx context.Context, path string, where cite.Selector) (*check.Report, error) {
	spans, err := with(p, func(files *source.Project) (spans []lines.Span, err error) {
		if where.Anchor == "" && where.Lines == nil {
			return nil, nil
		}
		passages, err := cite.NewResolver(files.Open).Select(ctx, cite.Citation{Pin: cite.Pin{Path: path}, Where: where})
		for _, passage := range passages {
			spans = append(spans, lines.Span(passage.At.Span()))
		}
		return spans, err
	})
	if err != nil {
		return nil, err
	}
	// Only a citation that is followed can be found where its text is now.
	living := *p
	living.config.Living = []string{"**"}
	report, err := living.Check(ctx, check.Options{})
	if err != nil {
		return nil, err
	}
	touches := func(at cite.Excerpt) bool {
		return (at.Path == path || path == "." || strings.HasPrefix(at.Path, path+"/")) &&
			(spans == nil || at.Start == 0 || slices.ContainsFunc(spans, lines.Span(at.Span()).Overlaps))
	}
	report.Findings = slices.DeleteFunc(report.Findings, func(f cite.Finding) bool { return !slices.ContainsFunc(PlacesNow(f, spans == nil), touches) })
	return report, nil
}

// PlacesNow returns where in the working tree the subject of a finding may be.
// With gone, text that has no successor still counts for its old file.
func PlacesNow(f cite.Finding, gone bool) []cite.Excerpt {
	cited := cite.Excerpt{Path: f.Cited.Path, Start: f.Cited.Start, End: f.Cited.End}
	switch {
	case f.Drift != nil && f.Drift.Path != "":
		return []cite.Excerpt{f.Drift.Excerpt}
	case f.Cited.Origin != "" || f.Reason == cite.UnknownSource || f.Drift != nil && f.Drift.Status == cite.Missing && !gone:
		return nil
	case f.Reason == cite.AmbiguousPath:
		var places []cite.Excerpt
		for _, c := range f.Candidates {
			places = append(places, cite.Excerpt{Path: c.Path, Start: cited.Start, End: cited.End})
		}
		return places
	case f.Found != nil:
		return []cite.Excerpt{*f.Found}
	}
	return []cite.Excerpt{cited}
}
