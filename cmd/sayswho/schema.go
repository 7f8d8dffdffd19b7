package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/catalog"
)

func (a *app) schemaCommand() *cobra.Command {
	return a.onLedger(&cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of claims.json",
		Example: `  sayswho schema > claims.schema.json`,
		Args:    cobra.NoArgs,
	}, func(c ledgerCall) error {
		_, err := io.WriteString(c.stdout, catalog.Schema())
		return err
	})
}
