package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/verifier"
)

func (a *app) promptCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "prompt executor|verifier",
		Short:     "Print instructions for the model that answers, or the one that verifies",
		Example:   "  sayswho prompt executor >> system-prompt.txt",
		ValidArgs: []string{"executor", "verifier"},
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || cobra.OnlyValidArgs(cmd, args) != nil {
				return usageError("name one prompt: executor or verifier")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			text := gate.ExecutorPrompt
			if args[0] == "verifier" {
				text = verifier.Prompt
			}
			if a.json {
				return render.JSON(a.stdout, map[string]string{"role": args[0], "prompt": text})
			}
			_, err := io.WriteString(a.stdout, text)
			return err
		},
	}
}
