package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/server"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/store/postgres"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

func (a *app) copyCommand() *cobra.Command {
	var project string
	cmd := &cobra.Command{
		Use:   "copy [SQLITE-FILE] POSTGRES-URL",
		Short: "Copy a SQLite store into PostgreSQL, with its ids",
		Long: `Copy the calls, verdicts and tokens of a SQLite store, by default the project's,
into PostgreSQL: all of them, or none. Running it again adds only what is new.`,
		Example: "  sayswho copy postgres://sayswho@db/sayswho --project shop",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, to := cmd.Context(), args[len(args)-1]
			into, err := server.StoredProject(project)
			if err != nil {
				return usageError(err.Error())
			}
			if len(args) == 2 {
				a.store = args[0]
			}
			p, err := a.open()
			if err != nil {
				return err
			}
			if !postgres.IsURL(to) || strings.Contains(p.Store(), "://") {
				return usageError("a copy is from a SQLite file to a postgres:// URL")
			}
			if !p.HasStore() {
				return fmt.Errorf("there is no store at %s", p.Store())
			}
			return a.withDatabase(ctx, func(from store.Database) error {
				db, err := postgres.Open(ctx, to)
				if err != nil {
					return &store.Error{Doing: "open the PostgreSQL store", Err: err}
				}
				defer db.Close()
				n, err := db.Copy(ctx, from.(postgres.Source), into)
				switch {
				case err != nil:
					return fmt.Errorf("nothing was copied: %w", err)
				case a.json:
					return render.JSON(a.stdout, n)
				}
				_, err = fmt.Fprintf(a.stdout, "copied %s, %s and %s; %d already there\n",
					wording.Count(int(n.Invocations), "invocation"), wording.Count(int(n.Evaluations), "evaluation"), wording.Count(int(n.Tokens), "token"), n.Present)
				return err
			})
		},
	}
	cmd.Flags().StringVar(&project, "project", server.DefaultProject, "put the file's default project under this `NAME`")
	a.storeFlag(cmd)
	return cmd
}
