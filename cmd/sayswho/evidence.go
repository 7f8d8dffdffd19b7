package main

import (
	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/render"
)

func (a *app) evidenceCommand() *cobra.Command {
	draft := catalog.Evidence{Kind: "inspection", Stance: catalog.Supports}
	var cited citationFlags
	add := &cobra.Command{
		Use:   "add ID|TERM",
		Short: "Add evidence to a claim or a term",
		Long: `Add evidence. A citation is checked now, and again whenever it is read. Without
one, --locator and --summary describe evidence that cannot be checked.`,
		Example: `  sayswho evidence add CLM-0007 --file client_test.go --anchor TestRetry --kind test
  sayswho evidence add CLM-0007 --stance refutes --locator "load test, 3 May" --summary "five attempts seen"`,
		Args: cobra.ExactArgs(1),
	}
	cited.register(add)
	word(add, &draft.Kind, "kind", "how it was come by")
	word(add, &draft.Kind, "evidence-kind", "the same, as ground spells it")
	_ = add.Flags().MarkHidden("evidence-kind")
	word(add, &draft.Stance, "stance", "which way it points")
	add.Flags().StringVar(&draft.Locator, "locator", "", "where it is, as free `TEXT` (default the place cited)")
	add.Flags().StringVar(&draft.Summary, "summary", "", "what it shows, as `TEXT` (default the note, else the excerpt)")
	return group("evidence", "Add evidence to a claim or a term", a.onEvidence(add, writing(func(c ledgerCall) (err error) {
		if draft.Citation, err = cited.citation(c); err != nil {
			return err
		}
		if draft.Citation == nil && !c.anyOf("locator") {
			return usageError("say what the evidence is: --file, --search, --capture, --invocation, --observation, --uri, or --locator with --summary")
		}
		item, err := c.ledger.AddEvidence(c.Context(), c.args[0], draft)
		if err != nil {
			return err
		}
		c.warn(item.Warning())
		return answer(c, item, func(out render.Ledger, item *catalog.Evidence) { out.Evidence(item, catalog.Check{}) })
	})))
}
