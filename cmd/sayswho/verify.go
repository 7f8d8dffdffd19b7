package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/branch"
	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/render"
)

func (a *app) verifyCommand() *cobra.Command {
	var rev string
	cmd := &cobra.Command{
		Use:   "verify [--base REV]",
		Short: "Check the ledger's seals, and that its history is intact",
		Long: `Check every seal. Seals show hand edits, but anybody can compute new ones.

With --base, also check that nothing recorded at REV was rewritten or removed,
which holds against somebody who did. On a branch that is behind REV, give
"REV..." to compare with where the two parted.`,
		Example: "  sayswho verify --base v1.2.0\n  sayswho verify --base origin/main...",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().StringVar(&rev, "base", "", "the `REV` whose records must all still be here")
	return a.onLedger(cmd, func(c ledgerCall) error {
		claims, err := c.ledger.ReadExisting()
		if e, ok := errors.AsType[*catalog.Error](err); ok && e.Code == catalog.CodeInconsistent {
			// Records that were reordered or dropped are what this command is here to find.
			return c.verified(catalog.Integrity{Problems: []catalog.Problem{{Record: c.ledger.Name(), Problem: "line " + strings.TrimPrefix(e.Message, c.ledger.Name()+":")}}, Hint: e.Hint}, "")
		} else if err != nil {
			return err
		}
		var base *catalog.Catalog
		var behind bool
		if c.anyOf("base") {
			base, err = inGit(c, func(t *branch.Tree) (*catalog.Catalog, error) {
				commit, err := t.Revision(c.Context(), rev)
				if err != nil {
					return nil, err
				}
				behind = t.Behind(c.Context(), commit)
				return t.At(commit, nil)
			})
			if err != nil {
				return err
			}
		}
		in := claims.Verify(base)
		if behind && !in.Verified && claims.Err() == nil {
			in.Hint += `; but if ` + rev + ` has only moved on since this branch left it, use "--base ` + rev + `..."`
		}
		return c.verified(in, rev)
	})
}

func (c ledgerCall) verified(in catalog.Integrity, base string) error {
	err := answer(c, in, func(out render.Ledger, in catalog.Integrity) { out.Integrity(in, c.ledger.Name(), base) })
	if err == nil && !in.Verified {
		return exitFailed
	}
	return err
}
