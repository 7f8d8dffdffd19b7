package project

import (
	"context"
	"errors"
	"slices"

	"github.com/sayswho-dev/sayswho/internal/branch"
	"github.com/sayswho-dev/sayswho/internal/catalog"
)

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
			w.witness = w.asOf(base)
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
