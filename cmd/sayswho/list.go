package main

import (
	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/render"
)

func (a *app) listCommand() *cobra.Command {
	var f catalog.Filter
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List claims or terms, with their verdicts",
		Example: `  sayswho list
  sayswho list --verdict refuted --tag area:net
  sayswho list --terms`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.Var(wordValue[catalog.Judgement]{&f.Verdict}, "verdict", "only this current verdict: supported, refuted, not_enough_info, unverified, disputed")
	word(cmd, &f.Kind, "kind", "only this kind")
	word(cmd, &f.Level, "level", "only this level")
	flags.StringVar(&f.Tag, "tag", "", "only those with this `TAG`")
	flags.StringVar(&f.Artifact, "artifact", "", "only those with `TEXT` in an artifact")
	flags.StringVar(&f.Text, "text", "", "only those with `TEXT` in their statement, in any case")
	flags.BoolVar(&f.IncludeRetired, "include-retired", false, "list retired ones too")
	flags.BoolVar(&f.Terms, "terms", false, "list terms instead of claims")
	return a.onLedger(cmd, func(c ledgerCall) error {
		return ask(c, func(claims *catalog.Catalog) ([]catalog.Row, error) { return claims.List(f) }, render.Ledger.List)
	})
}
