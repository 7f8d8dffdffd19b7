package main

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/browser/observe"
	"github.com/sayswho-dev/sayswho/internal/browser/review"
	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

func decisionsFlag(cmd *cobra.Command) {
	cmd.Flags().String("decisions", "", "the JSON or YAML `FILE` of decisions about pages (default sayswho-decisions.yaml in the root)")
}

// withDecisions applies decisionsFlag, if cmd has it.
func (a *app) withDecisions(cmd *cobra.Command, p *project.Project) *project.Project {
	if name, _ := cmd.Flags().GetString("decisions"); name != "" {
		return p.WithDecisions(a.abs(name))
	}
	return p
}

// reviewing gives cmd the --decisions flag, and runs work on the observations in
// its first argument.
func (a *app) reviewing(cmd *cobra.Command, work func(o observe.Observer, records []evidence.Record, args []string) error) *cobra.Command {
	decisionsFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		p, err := a.open()
		if err != nil {
			return err
		}
		o := a.withDecisions(cmd, p).Observer()
		records, err := a.readObservations(o, args[0])
		if err != nil {
			return err
		}
		return work(o, records, args[1:])
	}
	return cmd
}

func (a *app) readObservations(o observe.Observer, name string) ([]evidence.Record, error) {
	if name == "-" {
		return o.ReadRecords("the input", a.stdin)
	}
	raw, err := textfile.ReadPath(a.abs(name), review.FileLimit)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	records, err := o.ReadRecords(name, bytes.NewReader(raw))
	if errors.Is(err, review.ErrNotRecords) {
		err = fmt.Errorf("%w; make one with: sayswho observe %s -o FILE", err, name)
	}
	return records, err
}

func (a *app) observeReviewCommand() *cobra.Command {
	return a.reviewing(&cobra.Command{
		Use:   "review OBSERVATION",
		Short: "List what cannot become evidence yet",
		Long: `List the ambiguous elements that have no decision, and the outputs that have no
binding. Exit status 1 means that there are some; all else can still be cited.`,
		Example: `  sayswho observe review checkout.json`,
		Args:    cobra.ExactArgs(1),
	}, func(o observe.Observer, records []evidence.Record, _ []string) error {
		blocks, err := o.Review(records)
		switch {
		case err != nil:
		case a.json:
			err = render.JSON(a.stdout, map[string][]review.Block{"blocks": blocks})
		default:
			err = render.Blocks(a.stdout, blocks, a.style(a.stdout))
		}
		if err == nil && len(blocks) > 0 {
			return exitFailed
		}
		return err
	})
}

func (a *app) observeDecideCommand() *cobra.Command {
	var loc evidence.CandidateLocator
	var rationale string
	cmd := &cobra.Command{
		Use:     "decide OBSERVATION",
		Short:   "Say which of several alike elements is meant, and why",
		Example: `  sayswho observe decide checkout.json --role button --name Pay --rationale "both submit the same form"`,
		Args:    cobra.ExactArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&loc.Role, "role", "", "the element's `ROLE`")
	flags.StringVar(&loc.Name, "name", "", "its accessible `NAME`")
	flags.StringVar(&loc.Text, "text", "", "its `TEXT`, if the candidates differ in that")
	flags.StringVar(&loc.Value, "value", "", "its `VALUE`, if the candidates differ in that")
	flags.StringVar(&rationale, "rationale", "", "why it is the one, as `TEXT`")
	_ = cmd.MarkFlagRequired("role")
	_ = cmd.MarkFlagRequired("rationale")
	return a.reviewing(cmd, func(o observe.Observer, records []evidence.Record, _ []string) error {
		return a.printDecided(o.Decide(records, loc, rationale))
	})
}

func (a *app) observeBindCommand() *cobra.Command {
	var b review.Binding
	var loc review.Locator
	cmd := &cobra.Command{
		Use:     "bind OBSERVATION KEY",
		Short:   "Say where on the page an unbound output is",
		Example: `  sayswho observe bind checkout.json total --role status --name "Order total"`,
		Args:    cobra.ExactArgs(2),
	}
	flags := cmd.Flags()
	flags.StringVar(&loc.Role, "role", "", "bind it to the element with this `ROLE`")
	flags.StringVar(&loc.Name, "name", "", "and this accessible `NAME`")
	flags.StringVar(&b.Property, "property", "", "bind it to a `PROPERTY` of JSON-LD or microdata")
	flags.StringVar(&b.Selector, "selector", "", "bind it to the `SELECTOR` of a CSS output")
	cmd.MarkFlagsOneRequired("role", "property", "selector")
	cmd.MarkFlagsMutuallyExclusive("role", "property", "selector")
	return a.reviewing(cmd, func(o observe.Observer, records []evidence.Record, args []string) error {
		if b.Key = args[0]; loc.Role != "" {
			b.Locator = &loc
		}
		return a.printDecided(o.Bind(records, b))
	})
}

func (a *app) printDecided(path string, err error) error {
	switch {
	case err != nil:
		return err
	case a.json:
		return render.JSON(a.stdout, map[string]string{"decisions": path})
	}
	_, err = fmt.Fprintln(a.stdout, "recorded in", render.Safe(filepath.Base(path)))
	return err
}
