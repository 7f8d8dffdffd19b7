package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/render"
)

func (a *app) captureCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "capture FILE|URL",
		Short: "Freeze a file or web page as text, and print its pin",
		Long: `Store a source in the project as text that can be quoted, and print the
attribution that pins it. HTML becomes readable text, and a PDF goes through
pdftotext. Checking the quotes then needs no network.`,
		Example: `  sayswho capture https://www.rfc-editor.org/rfc/rfc9000.txt
  sayswho capture ~/papers/raft.pdf -o sources/raft.txt`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := a.open()
			if err != nil {
				return err
			}
			from := args[0]
			if !strings.Contains(from, "://") {
				from = a.abs(from)
			}
			if output != "" {
				here, _ := filepath.EvalSymlinks(a.dir)
				rel, err := filepath.Rel(p.Root(), config.Locate(here, output))
				if err != nil || !filepath.IsLocal(rel) {
					return usageError(output + " is outside the project, where it could not be cited")
				}
				output = filepath.ToSlash(rel)
			}
			c, err := p.Capture(cmd.Context(), from, output)
			if err != nil {
				return err
			}
			if a.json {
				return render.JSON(a.stdout, c)
			}
			fmt.Fprintf(a.stderr, "stored %s; end each quote of it with this line:\n", c.Path)
			_, err = fmt.Fprintln(a.stdout, "> "+c.Attribution)
			return err
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "store it as `FILE`, instead of in the captures folder")
	return cmd
}
