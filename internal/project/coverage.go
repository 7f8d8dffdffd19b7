package project

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/branch"
	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/checker"
	"github.com/sayswho-dev/sayswho/internal/coverage"
	"github.com/sayswho-dev/sayswho/internal/source"
	"github.com/sayswho-dev/sayswho/internal/spec"
)

// Coverage lists the requirements of the project's specifications, and what covers each.
func (p *Project) Coverage(ctx context.Context, opts coverage.Options) (*coverage.Report, error) {
	return with(p, func(files *source.Project) (*coverage.Report, error) {
		now, then, err := checker.QuotesOf(ctx, files, p.config, opts.Since)
		if err != nil {
			return nil, err
		}
		claims, err := p.claimsIfAny()
		if e, ok := errors.AsType[*catalog.Error](err); ok {
			now.Problems = append(now.Problems, check.Problem{File: p.Ledger("").Name(), Message: e.Message, Hint: e.Hint})
		} else if err != nil {
			return nil, err
		}
		var before *coverage.Report
		if then != nil {
			// All are surveyed, since one that is asked for may have had another name.
			then.Specifications = append(then.Specifications, withoutSections(opts.Specifications)...)
			before, err = survey(ctx, then, p.claimsAt(ctx, opts.Since), nil)
			if err != nil {
				return nil, err
			}
			// A change may have taken away all that cited a specification.
			for _, s := range before.Specifications {
				if coverage.Count(s.Requirements, "").Covered > 0 {
					now.Specifications = append(now.Specifications, s.Source)
					_, absent := now.Judge.Text(ctx, cite.Pin{Path: s.Path})
					s.Gone = s.Source == s.Path && absent != nil
				}
			}
		}
		report, err := survey(ctx, now, claims, opts.Specifications)
		if err != nil {
			return nil, err
		}
		report.Conclude(opts, before)
		return report, nil
	})
}

// claimsIfAny returns the project's catalog, or nil if it keeps none.
func (p *Project) claimsIfAny() (*catalog.Catalog, error) {
	l := p.Ledger("")
	claims, err := l.ReadExisting()
	// Other programs have files called claims.json too.
	e, ok := errors.AsType[*catalog.Error](err)
	if ok && !l.Named && (e.Code == catalog.CodeNoCatalog || e.Code == catalog.CodeNotCatalog) {
		return nil, nil
	}
	return claims, err
}

// claimsAt returns the catalog as it was where HEAD parted from a revision, or nil if none can be read there.
func (p *Project) claimsAt(ctx context.Context, rev string) *catalog.Catalog {
	l := p.Ledger("")
	tree, err := branch.Open(p.root, l)
	if err != nil {
		return nil
	}
	defer tree.Close()
	base, err := tree.Revision(ctx, rev+"...")
	if err != nil {
		// A shallow clone may not show where they parted.
		base, _ = tree.Revision(ctx, rev)
	}
	claims, _ := tree.At(base, p.look(l.Path()))
	return claims
}

// survey reports on one state of the project. claims may be nil.
func survey(ctx context.Context, q *checker.Quotes, claims *catalog.Catalog, targets []string) (*coverage.Report, error) {
	s := coverage.NewSurvey(q.Judge)
	for _, doc := range q.Documents {
		s.Add(ctx, doc)
	}
	for _, target := range q.Specifications {
		s.Name(ctx, target)
	}
	if claims != nil {
		for _, c := range claims.Sourced() {
			s.AddClaim(ctx, coverage.Claim{
				ID: string(c.ID), Statement: c.Statement, Verdict: string(c.Verdict), Waiver: c.Waiver,
				File: claims.Name(), Line: c.Line, Source: c.Source,
				Supported: c.Verdict == catalog.Supported && !c.Stale, Refuted: c.Verdict == catalog.Refuted || c.Disputed,
			})
		}
	}
	report, err := s.Report(ctx, targets)
	if err == nil {
		report.Problems = q.Problems
	}
	return report, err
}

// withoutSections returns the whole of each target. A section may be newer than the commit that is compared.
func withoutSections(targets []string) []string {
	var whole []string
	for _, target := range targets {
		source, _, _ := strings.Cut(target, "#")
		whole = append(whole, source)
	}
	return whole
}

// KeepsSpecifications reports whether the project has any of the folders in which duvet keeps them.
func (p *Project) KeepsSpecifications(ctx context.Context) bool {
	keeps, _ := with(p, func(files *source.Project) (bool, error) {
		return slices.ContainsFunc(files.List(ctx).Paths, func(file string) bool { return spec.FolderOf(file) != "" }), nil
	})
	return keeps
}

// Redact masks the secrets in a text, and keeps its lines.
func (p *Project) Redact(text string) string { return p.config.Redactor.Text(text) }
