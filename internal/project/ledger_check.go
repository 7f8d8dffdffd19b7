package project

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/branch"
	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/checker"
	"github.com/sayswho-dev/sayswho/internal/level"
	"github.com/sayswho-dev/sayswho/internal/source"
)

// catalogCheck returns what the project's catalog adds to a check. The catalog
// itself is checked if it is among what was asked for, and so is any other that is
// named. None is ever read as a document, which a fix could rewrite.
func (p *Project) catalogCheck(ctx context.Context, opts check.Options) (checker.Extra, error) {
	own := p.Ledger("")
	ledgers := []*catalog.Ledger{own}
	for _, given := range opts.Paths {
		if !strings.EqualFold(filepath.Ext(given), ".json") {
			continue
		}
		l := p.Ledger(given)
		if info, err := os.Stat(l.Path()); err == nil && !info.IsDir() &&
			!slices.ContainsFunc(ledgers, func(other *catalog.Ledger) bool { return other.Path() == l.Path() }) {
			l.Named, ledgers = false, append(ledgers, l)
		}
	}
	var extra checker.Extra
	for _, l := range ledgers {
		asked := l != own || p.asked(opts, l.Name())
		c, err := l.ReadExisting()
		if e, ok := errors.AsType[*catalog.Error](err); ok {
			// Other programs have files called claims.json too.
			if asked && (l.Named || e.Code != catalog.CodeNoCatalog && e.Code != catalog.CodeNotCatalog) {
				extra.Problems = append(extra.Problems, check.Problem{File: l.Name(), Message: e.Message, Hint: e.Hint})
			} else if l != own {
				extra.Notes = append(extra.Notes, check.Problem{File: l.Name(), Message: l.Name() + " was not checked: it is JSON, but no catalog of claims"})
			}
			continue
		} else if err != nil {
			return extra, err
		}
		if l == own {
			extra = p.mentionCheck(opts, c)
		}
		if asked {
			if err := p.recheck(ctx, &extra, l, c, opts.Since); err != nil {
				return extra, err
			}
		}
	}
	for _, l := range ledgers {
		extra.Catalogs = append(extra.Catalogs, l.Name())
	}
	return extra, nil
}

func (p *Project) recheck(ctx context.Context, extra *checker.Extra, l *catalog.Ledger, c *catalog.Catalog, since string) error {
	r, err := c.Recheck(ctx, "")
	if err == nil && since != "" {
		r.Items, err = p.newsSince(ctx, l, since, r.Items)
	}
	if err == nil {
		p.addRecheck(extra, c, r)
	}
	return err
}

func (p *Project) addRecheck(extra *checker.Extra, c *catalog.Catalog, r *catalog.Recheck) {
	for _, f := range c.Findings() {
		extra.Findings = append(extra.Findings, p.regraded(f))
	}
	// A refuted claim is an honest record, and fails nothing unless the settings say so.
	if set, isSet := p.config.Levels[level.Refuted]; isSet {
		for _, f := range c.Refutations() {
			f.Level = set
			extra.Findings = append(extra.Findings, f)
		}
	}
	for i := range r.Items {
		it := &r.Items[i]
		if it.Counts() {
			it.Finding = p.regraded(it.Finding)
		}
		extra.Findings = append(extra.Findings, it.Finding)
		if it.Err != nil {
			extra.Problems = append(extra.Problems, check.Problem{File: c.Name(), Line: it.Finding.Line, Message: it.Finding.Message})
		}
	}
}

// regraded gives a finding of the ledger the level that the settings ask for.
func (p *Project) regraded(f cite.Finding) cite.Finding {
	f.Level = p.config.Levels.InLedger(&f)
	return f
}

// A Verification is a recheck in the shape of a check's report.
type Verification struct {
	Findings []cite.Finding `json:"findings"`
	Summary  check.Summary  `json:"summary"`
	// Problems are the evidence that is here but could not be read.
	Problems []check.Problem `json:"-"`
	*catalog.Recheck
}

// VerifyEvidence is the catalog's part of a check, for one entry or piece of
// evidence, or for all if ref is "". Of opts it takes FailOn and Strict.
func (p *Project) VerifyEvidence(ctx context.Context, l *catalog.Ledger, ref string, opts check.Options) (*Verification, error) {
	c, err := l.ReadExisting()
	if err != nil {
		return nil, err
	}
	r, err := c.Recheck(ctx, ref)
	if err != nil {
		return nil, err
	}
	var extra checker.Extra
	p.addRecheck(&extra, c, r)
	v := &Verification{extra.Findings, check.Summary{}, extra.Problems, r}
	opts.FailOn = cmp.Or(opts.FailOn, p.config.FailOn)
	for i := range v.Findings {
		level.Count(&v.Summary, &v.Findings[i], opts)
	}
	return v, nil
}

// CheckDocuments checks all of the documents, and the ids that they cite against
// a catalog that has been read already. It leaves the catalog's evidence alone.
func (p *Project) CheckDocuments(ctx context.Context, c *catalog.Catalog) (*check.Report, error) {
	var extra checker.Extra
	if !c.Absent() {
		extra = p.mentionCheck(check.Options{}, c)
	}
	return with(p, func(files *source.Project) (*check.Report, error) {
		return checker.Run(ctx, files, p.config, check.Options{}, extra)
	})
}

// asked reports whether a check covers a file.
func (p *Project) asked(opts check.Options, name string) bool {
	return len(opts.Paths)+len(opts.Drafts) == 0 || slices.ContainsFunc(opts.Paths, func(given string) bool {
		if !filepath.IsAbs(given) {
			given = filepath.Join(p.root, given)
		}
		resolved, _ := filepath.EvalSymlinks(given)
		given = p.shown(resolved)
		return resolved != "" && (given == "." || given == name || strings.HasPrefix(name, given+"/"))
	})
}

// mentionCheck covers the ids that documents cite.
func (p *Project) mentionCheck(opts check.Options, c *catalog.Catalog) checker.Extra {
	extra := checker.Extra{Claim: func(id string) (cite.Finding, bool) {
		f, found := c.Cited(id)
		return p.regraded(f), found
	}}
	r, err := branch.Misdirected(p.root, c)
	if err != nil {
		extra.Problems = append(extra.Problems, check.Problem{File: ".", Message: err.Error()})
		return extra
	}
	for _, m := range r.Mentions {
		if p.asked(opts, m.File) {
			extra.Findings = append(extra.Findings, p.regraded(m.Finding()))
		}
	}
	return extra
}
