package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/server"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// A token is a token as JSON shows it.
type token struct {
	ID      string    `json:"id"`
	Secret  string    `json:"token,omitzero"`
	Project string    `json:"project"`
	Scopes  []string  `json:"scopes"`
	Name    string    `json:"name,omitzero"`
	Time    time.Time `json:"time"`
	Revoked bool      `json:"revoked"`
}

func shownToken(t store.Token, secret string) token {
	return token{t.ID, secret, cmp.Or(t.Project, server.DefaultProject), strings.Split(t.Scopes, ","), t.Name, t.Time, t.Revoked}
}

func (a *app) tokenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "token", Short: "Create, list and revoke the tokens of a server", Args: cobra.NoArgs,
		Example: "  sayswho token create --project shop --scope record,gate\n  sayswho token list",
		RunE:    func(*cobra.Command, []string) error { return usageError("say what to do: create, list or revoke") },
	}
	for _, sub := range []*cobra.Command{a.createToken(), a.listTokens(), a.revokeToken()} {
		a.storeFlag(sub)
		cmd.AddCommand(sub)
	}
	return cmd
}

func (a *app) createToken() *cobra.Command {
	var project, name string
	var scopes []string
	cmd := &cobra.Command{
		Use:   "create --scope record|gate|read",
		Short: "Make a token, and print it this once",
		Long: `Make a token for one project. Only its hash is stored. From the first token on,
the store's servers ask for one, on loopback too.`,
		Example: "  sayswho token create --project shop --scope record --name harness",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			secret, t, err := server.NewToken(project, name, scopes)
			if err != nil {
				return usageError(err.Error())
			}
			return a.withDatabase(cmd.Context(), func(db store.Database) error {
				if err := db.AddToken(cmd.Context(), t); err != nil {
					return &store.Error{Doing: "store the token", Err: err}
				}
				if a.json {
					return render.JSON(a.stdout, shownToken(t, secret))
				}
				fmt.Fprintf(a.stderr, "made %s (%s) for the project %s; it is shown only this once\n", t.ID, t.Scopes, project)
				_, err := fmt.Fprintln(a.stdout, secret)
				return err
			})
		},
	}
	cmd.Flags().StringVar(&project, "project", server.DefaultProject, "the `NAME` of the one project that it sees")
	cmd.Flags().StringSliceVar(&scopes, "scope", nil, "what it may do: record, gate or read; for several, a `LIST` with commas")
	cmd.Flags().StringVar(&name, "name", "", "a `LABEL` to know it by")
	return cmd
}

func (a *app) listTokens() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the tokens, without their secrets", Args: cobra.NoArgs,
		Example: "  sayswho token list --json",
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withDatabase(cmd.Context(), func(db store.Database) error {
				stored, err := db.Tokens(cmd.Context())
				if err != nil {
					return &store.Error{Doing: "read the tokens", Err: err}
				}
				list := make([]token, len(stored))
				for i, t := range stored {
					list[i] = shownToken(t, "")
				}
				if a.json {
					return render.JSON(a.stdout, map[string][]token{"tokens": list})
				}
				table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
				fmt.Fprintln(table, "ID\tPROJECT\tSCOPES\tMADE\tSTATE\tNAME")
				for _, t := range list {
					state := "active"
					if t.Revoked {
						state = "revoked"
					}
					fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", t.ID, render.Safe(t.Project), strings.Join(t.Scopes, ","), t.Time.Format(time.DateOnly), state, render.Safe(t.Name))
				}
				return table.Flush()
			})
		},
	}
}

func (a *app) revokeToken() *cobra.Command {
	return &cobra.Command{
		Use: "revoke ID", Short: "End a token at once, on every server", Args: cobra.ExactArgs(1),
		Example: "  sayswho token revoke tok_k3f5x2m7qa",
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withDatabase(cmd.Context(), func(db store.Database) error {
				err := db.Revoke(cmd.Context(), args[0])
				switch {
				case errors.Is(err, store.ErrNotFound):
					// It is not repeated, since it may be the secret.
					return errors.New(`no token has that id; "sayswho token list" shows the ids`)
				case err != nil:
					return &store.Error{Doing: "revoke the token", Err: err}
				case a.json:
					return render.JSON(a.stdout, map[string]string{"revoked": args[0]})
				}
				_, err = fmt.Fprintln(a.stdout, "revoked", args[0])
				return err
			})
		},
	}
}
