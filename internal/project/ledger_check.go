package project

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/branch"
	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/checker"
	"github.com/sayswho-dev/sayswho/internal/source"
)

// catalogCheck returns what the project's catalog adds to a check. The catalog
// itself is checked if it is among what was asked for.
func (p *Project) catalogCheck(ctx context.Context, opts check.Options) (checker.Extra, error) {
	l := p.Ledger("")
	asked := p.asked(opts, l.Name())
	c, err := l.ReadExisting()
	if e, ok := errors.AsType[*catalog.Error](err); ok {
		// Other programs have files called claims.json too.
		if !asked || !l.Named && (e.Code == "no_catalog" || e.Code == "not_a_catalog") {
			return checker.Extra{}, nil
		}
		return checker.Extra{Problems: []check.Problem{{File: l.Name(), Message: e.Message, Hint: e.Hint}}}, nil
	} else if err != nil {
		return checker.Extra{}, err
	}
	extra := p.mentionCheck(opts, c)
	if !asked {
		return extra, nil
	}
	r, err := c.Recheck(ctx, "")
	if err == nil && opts.Since != "" {
		r.Items, err = p.newsSince(ctx, l, opts.Since, r.Items)
	}
	if err != nil {
		return extra, err
	}
	extra.Findings = append(extra.Findings, c.Findings()...)
	for _, it := range r.Items {
		if extra.Findings = append(extra.Findings, it.Finding); it.Err != nil {
			extra.Problems = append(extra.Problems, check.Problem{File: l.Name(), Line: it.Finding.Line, Message: it.Finding.Message})
		}
	}
	return extra, nil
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
	extra := checker.Extra{Claim: c.Cited}
	r, err := branch.Misdirected(p.root, c)
	if err != nil {
		extra.Problems = append(extra.Problems, check.Problem{File: ".", Message: err.Error()})
		return extra
	}
	for _, m := range r.Mentions {
		if p.asked(opts, m.File) {
			extra.Findings = append(extra.Findings, cite.Finding{
				File: m.File, Line: m.Line, Column: 1, Basis: cite.ByRecord, Cited: cite.Location{Anchor: string(m.ID)},
				Outcome: cite.Match, Reason: "renumbered_claim", Level: cite.Warning,
				Message: fmt.Sprintf("what was %s when this was written became %s in a merge", m.ID, m.To),
				Hint:    `"sayswho relink" rewrites it`,
			})
		}
	}
	return extra
}

// newsSince leaves out the items that stood just so where HEAD parted from rev.
func (p *Project) newsSince(ctx context.Context, l *catalog.Ledger, rev string, items []catalog.Item) ([]catalog.Item, error) {
	tree, err := branch.Open(p.root, l)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	base, err := tree.Revision(ctx, rev+"...")
	if err != nil {
		return items, nil //nolint:nilerr // the check itself says what is wrong with rev
	}
	then, err := tree.At(base, func(work func(catalog.Witness) error) error {
		return p.look(l.Path())(func(now catalog.Witness) error {
			w := now.(ledgerWitness)
			files := w.files.AsOf(base)
			w.witness = &witness{files, cite.NewResolver(files.Open)}
			return work(w)
		})
	})
	if _, unreadable := errors.AsType[*catalog.Error](err); unreadable {
		return items, nil
	} else if err != nil {
		return nil, err
	}
	before, err := then.Recheck(ctx, "")
	if err != nil {
		return nil, err
	}
	key := func(it catalog.Item) [6]string {
		k := [6]string{it.Claim, string(it.Evidence), it.Status, string(it.Finding.Level), it.Finding.Quote}
		if d := it.Finding.Drift; d != nil {
			k[5] = d.Text
		}
		return k
	}
	old := map[[6]string]bool{}
	for _, it := range before.Items {
		old[key(it)] = true
	}
	return slices.DeleteFunc(items, func(it catalog.Item) bool { return old[key(it)] }), nil
}
