package main

import (
	"errors"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sayswho-dev/sayswho/internal/branch"
	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/internal/render"
)

func (a *app) ledgerCommands() []*cobra.Command {
	return []*cobra.Command{
		a.initCommand(), a.groundCommand(), a.claimCommand(), a.defineCommand(), a.evidenceCommand(), a.verdictCommand(), a.regroundCommand(),
		a.listCommand(), a.showCommand(), a.whyCommand(), a.traceCommand(), a.nextCommand(), a.reportCommand(),
		a.verifyEvidenceCommand(), a.verifyCommand(), a.sealCommand(), a.rebaseCommand(), a.relinkCommand(), a.mergeDriverCommand(),
		a.schemaCommand(), a.mcpCommand(),
	}
}

// A ledgerCall is one run of a command that works on a catalog.
type ledgerCall struct {
	*app
	*cobra.Command
	args    []string
	project *project.Project
	ledger  *catalog.Ledger
}

func (a *app) catalogFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.catalog, "catalog", "", "the catalog's `PATH` (default $CLAIMS_CATALOG, else claims.json in the root)")
}

// onLedger gives a command its --catalog flag, and has it run on that ledger.
func (a *app) onLedger(cmd *cobra.Command, run func(ledgerCall) error) *cobra.Command {
	a.catalogFlag(cmd)
	cmd.Flags().SetNormalizeFunc(usualFlag)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, err := a.open()
		if err == nil {
			p, err = a.withNewer(cmd, a.withDecisions(cmd, p))
		}
		if err != nil {
			return err
		}
		c := ledgerCall{a, cmd, args, p, p.Ledger("")}
		if err := c.readDash(); err != nil {
			return err
		}
		return run(c)
	}
	return cmd
}

// onEvidence is onLedger for a command that records or rechecks evidence, which
// may be a tool call in the store.
func (a *app) onEvidence(cmd *cobra.Command, run func(ledgerCall) error) *cobra.Command {
	a.storeFlag(cmd)
	return a.onLedger(cmd, run)
}

// writing suits the garbage collector to one write, whose heap grows to less than
// three times the catalog and is nearly all live. To collect it on the way frees
// nothing, and takes longer for each claim the more claims there are.
func writing(run func(ledgerCall) error) func(ledgerCall) error {
	return func(c ledgerCall) error {
		if os.Getenv("GOGC") == "" {
			debug.SetGCPercent(200)
		}
		return run(c)
	}
}

// synonyms let a flag be spelled like its field in the catalog.
var synonyms = map[string]string{
	"tags": "tag", "artifacts": "artifact", "terms": "term", "method": "verification-method",
	"evidence-ids": "evidence", "ignore-case": "case-insensitive", "pattern": "search", "path": "file",
	"parent": "derived-from", "url": "uri", "quote": "excerpt", "line": "lines",
}

func usualFlag(flags *pflag.FlagSet, name string) pflag.NormalizedName {
	if own := synonyms[name]; own != "" && flags.Lookup(own) != nil {
		name = own
	}
	return pflag.NormalizedName(name)
}

// read returns the catalog, and says so if it cannot be trusted.
func (c ledgerCall) read() (*catalog.Catalog, error) {
	claims, err := c.ledger.Read()
	if err != nil {
		return nil, err
	}
	if e, ok := errors.AsType[*catalog.Error](claims.Err()); ok {
		render.Complaint(c.stderr, "warning: "+e.Message, e.Hint)
	}
	return claims, nil
}

// inGit runs work on the ledger's place in its repository.
func inGit[T any](c ledgerCall, work func(*branch.Tree) (T, error)) (T, error) {
	tree, err := branch.Open(c.project.Root(), c.ledger)
	if err != nil {
		var none T
		return none, err
	}
	defer tree.Close()
	return work(tree)
}

// answer prints a value, as JSON or through text.
func answer[T any](c ledgerCall, value T, text func(render.Ledger, T)) error {
	if c.json {
		return render.JSON(c.stdout, value)
	}
	out := render.NewLedger(c.stdout, c.style(c.stdout))
	text(out, value)
	return out.Flush()
}

// ask prints what the catalog answers to a question.
func ask[T any](c ledgerCall, question func(*catalog.Catalog) (T, error), text func(render.Ledger, T)) error {
	claims, err := c.read()
	if err != nil {
		return err
	}
	value, err := question(claims)
	if err != nil {
		return err
	}
	return answer(c, value, text)
}

// written prints the claim or term that a write returned.
func (c ledgerCall) written(d *catalog.Detail, err error) error {
	if err != nil {
		return err
	}
	c.warn(d.Warning())
	return answer(c, d, render.Ledger.Detail)
}

func (c ledgerCall) warn(warning string) {
	if warning != "" {
		render.Complaint(c.stderr, "warning: "+warning, "")
	}
}

// readDash puts standard input in the place of the text that is given as "-".
func (c ledgerCall) readDash() error {
	var setters []func(string) error
	for i, arg := range c.args {
		if arg == "-" {
			setters = append(setters, func(text string) error { c.args[i] = text; return nil })
		}
	}
	for _, name := range []string{"statement", "definition", "excerpt", "source-excerpt", "summary", "rationale", "note", "reason"} {
		if f := c.Flags().Lookup(name); f != nil && f.Value.String() == "-" {
			setters = append(setters, f.Value.Set)
		}
	}
	if len(setters) > 1 {
		return usageError("only one text can be read from standard input")
	}
	if setters == nil {
		return nil
	}
	text, err := c.textOrStdin("-")
	if err != nil {
		return err
	}
	return setters[0](text)
}

// argOrFlag returns a text that may be given either way.
func (c ledgerCall) argOrFlag(i int, flag string) (string, error) {
	text, _ := c.Flags().GetString(flag)
	switch given := c.Flags().Changed(flag); {
	case given == (i < len(c.args)):
		return "", usageError("give the " + flag + " once, as an argument or with --" + flag)
	case !given:
		text = c.args[i]
	}
	return text, nil
}

// group returns a command that only holds others, with the first example of each.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
		var names []string
		for _, c := range commands {
			names = append(names, c.Name())
		}
		return usageError(use + " needs a subcommand: " + strings.Join(names, ", "))
	}}
	var examples []string
	for _, c := range commands {
		first, _, _ := strings.Cut(c.Example, "\n")
		examples = append(examples, first)
	}
	cmd.Example = strings.Join(examples, "\n")
	cmd.AddCommand(commands...)
	return cmd
}

// anyOf reports whether any of some flags was given.
func (c ledgerCall) anyOf(flags ...string) bool {
	for _, flag := range flags {
		if c.Flags().Changed(flag) {
			return true
		}
	}
	return false
}
