package sayswho

import (
	"context"
	"errors"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/ledger"
)

// A Ledger is a claims.json. It holds nothing open, and any number of goroutines
// and processes may use the same file at once. Its methods refuse a file whose
// seals do not hold, with a [*ledger.Error].
type Ledger struct {
	project *project.Project
	file    *catalog.Ledger
}

// Ledger returns the ledger at path, which is absolute or relative to the root. If
// path is "", it is $CLAIMS_CATALOG, or else claims.json. The first write makes it.
func (p *Project) Ledger(path string) *Ledger { return &Ledger{p.project, p.project.Ledger(path)} }

// Ground stores a claim, its evidence and a supported verdict, all or none.
// Grounds that are not in the file are refused with a [*cite.Fault].
func (l *Ledger) Ground(ctx context.Context, statement string, g ledger.Grounds) (ledger.Claim, error) {
	cited := catalog.Citation{Path: g.Path, Anchor: g.Anchor, Excerpt: g.Excerpt}
	if g.Lines != (cite.Span{}) {
		cited.Lines = &catalog.Lines{Start: g.Lines.Start, End: g.Lines.End}
	}
	if g.Auditor == "" {
		g.Auditor = l.project.Auditor(ctx)
	}
	d, err := l.file.Ground(ctx, catalog.Fields{Statement: &statement}, catalog.Grounds{Citation: cited, Auditor: g.Auditor, Rationale: g.Rationale})
	if err != nil {
		return ledger.Claim{}, ledgerError(err)
	}
	return ledger.Claim{ID: d.Ref(), Statement: d.Text(), Verdict: ledger.Verdict(d.Verdict)}, nil
}

// Claims lists every claim, in the order of their ids. It looks at no evidence.
func (l *Ledger) Claims() ([]ledger.Claim, error) {
	c, err := l.read()
	if err != nil {
		return nil, err
	}
	rows, err := c.List(catalog.Filter{IncludeRetired: true})
	claims := make([]ledger.Claim, len(rows))
	for i, r := range rows {
		claims[i] = ledger.Claim{ID: r.ID, Statement: r.Statement, Verdict: ledger.Verdict(r.Verdict), Stale: r.Stale, Retired: r.Retired}
	}
	return claims, ledgerError(err)
}

// Recheck says what has become of all that the claim with an id cites, or that any
// active claim or term cites if id is "". The error joins the causes for any
// sources that could not be read.
func (l *Ledger) Recheck(ctx context.Context, id string) ([]cite.Finding, error) {
	c, err := l.read()
	if err != nil {
		return nil, err
	}
	r, err := c.Recheck(ctx, id)
	if err != nil {
		return nil, ledgerError(err)
	}
	findings, errs := make([]cite.Finding, len(r.Items)), make([]error, len(r.Items))
	for i, it := range r.Items {
		findings[i], errs[i] = it.Finding, it.Err
	}
	return findings, errors.Join(errs...)
}

func (l *Ledger) read() (*catalog.Catalog, error) {
	c, err := l.file.ReadExisting()
	if err == nil {
		err = c.Err()
	}
	return c, ledgerError(err)
}

func ledgerError(err error) error {
	if e, ok := errors.AsType[*catalog.Error](err); ok {
		return &ledger.Error{Code: ledger.Code(e.Code), Message: e.Message, Hint: e.Hint}
	}
	return err
}
