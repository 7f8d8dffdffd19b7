package mcp

import (
	"cmp"
	"errors"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/coverage"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/spec"
)

// openRequirements are the next requirements to meet.
type openRequirements struct {
	Open []openRequirement `json:"open"`
	// More counts those that the limit left out.
	More       int                       `json:"more"`
	Unverified []*coverage.Specification `json:"unverified,omitzero"`
	Summary    coverage.Summary          `json:"summary"`
}

type openRequirement struct {
	Source string `json:"source"`
	Path   string `json:"path"`
	*coverage.Requirement
	// Annotation is the comment that would cover it.
	Annotation string `json:"annotation"`
}

func (s *server) addCoverage() {
	const description = "List the requirements (MUST, SHOULD, MAY) of the project's specifications that nothing covers yet, MUSTs first. " +
		"Each comes with the annotation to put above the code that meets it; above its test, add the line //= type=test."
	add(s, "next_requirements", reads, description, func(c *call, a struct {
		Specification string `json:"specification,omitzero" jsonschema:"A URL, a path or a name such as rfc9000, perhaps with #section. By default, all that are cited."`
		Level         string `json:"level,omitzero" jsonschema:"The least binding level to list: MUST, SHOULD or MAY (the default)."`
		Tested        bool   `json:"tested,omitzero" jsonschema:"Also list those that have code but no test, or the reverse."`
		Limit         *int   `json:"limit,omitzero" jsonschema:"10 by default, and 0 for all."`
		common
	}) (*openRequirements, error) {
		level, err := spec.ParseLevel(cmp.Or(a.Level, string(spec.May)))
		if err != nil {
			return nil, err
		}
		limit := *cmp.Or(a.Limit, new(10))
		if limit < 0 {
			return nil, errors.New("limit must not be negative")
		}
		opts := coverage.Options{Require: level, Tested: a.Tested}
		if target := spec.Expand(a.Specification); strings.Contains(target, "://") {
			opts.Specifications = []string{target}
		} else if target != "" {
			opts.Specifications = []string{c.within(target)}
		}
		report, err := c.project.Coverage(c.ctx, opts)
		if err != nil {
			return nil, err
		}
		if len(report.Problems) > 0 {
			c.warning = "the list is incomplete: " + report.Problems[0].Message
		}
		return nextOf(report, opts, limit), nil
	})
}

func nextOf(report *coverage.Report, opts coverage.Options, limit int) *openRequirements {
	next := &openRequirements{Summary: report.Summary}
	for _, s := range report.Specifications {
		if s.Unverified {
			next.Unverified = append(next.Unverified, s)
		}
	}
	style, _ := reading.StyleOfMark("//")
	for _, gap := range report.Gaps(opts) {
		switch {
		case !opts.Fails(gap):
		case limit > 0 && len(next.Open) == limit:
			next.More++
		default:
			next.Open = append(next.Open, openRequirement{gap.Of.Source, gap.Of.Path, gap.Requirement, gap.Annotation(style)})
		}
	}
	return next
}
