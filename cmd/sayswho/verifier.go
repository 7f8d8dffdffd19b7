package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/verifier"
)

// verifierFlags adds the flags that name an endpoint to a command.
func (a *app) verifierFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&a.verifier.URL, "verifier-url", "",
		"ask the OpenAI-compatible API at `URL` whether the excerpts support the claims, with the key in $"+verifier.KeyVariable)
	flags.StringVar(&a.verifier.Model, "verifier-model", "", "the `NAME` of the model to ask there")
}

func (a *app) allowCommand() *cobra.Command {
	var revoke bool
	cmd := &cobra.Command{
		Use:   "allow URL",
		Short: "Let this project contact the verifier that its settings name",
		Long: `Settings come with a repository, so the verifier_url in sayswho.toml is not
contacted until you allow it. It then gets each answer with its excerpts, both
redacted, and the key in $` + verifier.KeyVariable + `.

The allowance is for this URL and this folder. It is kept with your own
settings, outside the repository.`,
		Example: "  sayswho allow http://localhost:11434/v1",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			p, err := a.open()
			if err != nil {
				return err
			}
			change, done := p.Allow, "may contact"
			if revoke {
				change, done = p.Disallow, "may no longer contact"
			}
			if err := change(args[0]); err != nil {
				return err
			}
			if a.json {
				return render.JSON(a.stdout, struct {
					URL     string `json:"url"`
					Allowed bool   `json:"allowed"`
				}{args[0], !revoke})
			}
			_, err = fmt.Fprintln(a.stdout, render.Safe(p.Root()), done, render.Safe(args[0]))
			return err
		},
	}
	cmd.Flags().BoolVar(&revoke, "revoke", false, "take the allowance back")
	return cmd
}
