package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/catalog"
)

// word adds a flag that takes a word of one of the ledger's vocabularies. The
// ledger checks it, so that a wrong one gets the same answer as over MCP.
func word[W interface {
	~string
	Values() []W
}](cmd *cobra.Command, to *W, name, usage string) {
	var options []string
	for _, w := range (*to).Values() {
		options = append(options, string(w))
	}
	cmd.Flags().Var(wordValue[W]{to}, name, usage+": "+strings.Join(options, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(options, cobra.ShellCompDirectiveNoFileComp))
}

type wordValue[W ~string] struct{ to *W }

func (w wordValue[W]) String() string { return string(*w.to) }
func (w wordValue[W]) Type() string   { return "WORD" }

func (w wordValue[W]) Set(text string) error {
	*w.to = W(text)
	return nil
}

// ifGiven returns a flag's value, or nil if the flag was left out.
func ifGiven[T any](c ledgerCall, flag string, value T) *T {
	if !c.Flags().Changed(flag) {
		return nil
	}
	return &value
}

// claimFlags are the fields of a claim.
type claimFlags struct {
	fields    catalog.Fields
	integrity int
	source    string
	place     placeFlags
}

// register takes the flags' defaults from f.fields.
func (f *claimFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.String("statement", "", "the claim's `TEXT`")
	word(cmd, &f.fields.Kind, "kind", "what the claim is about")
	word(cmd, &f.fields.Level, "level", "how much of the system it is about")
	word(cmd, &f.fields.Method, "verification-method", "how it is to be verified")
	flags.IntVar(&f.integrity, "integrity-level", 0, "how critical it is, as `N` from 1 to 4")
	flags.StringSliceVar(&f.fields.DerivedFrom, "derived-from", nil, "the `IDS` of its parents")
	flags.StringSliceVar(&f.fields.Terms, "term", nil, "the `NAMES` of the terms it uses")
	flags.StringSliceVar(&f.fields.Tags, "tag", nil, "its `TAGS`")
	flags.StringSliceVar(&f.fields.Artifacts, "artifact", nil, "the `PATHS` it is about")
	flags.StringVar(&f.source, "source", "", "where it was made, as free `TEXT`")
	f.place.register(cmd, "source-", "the file that makes the claim")
}

// read returns the fields, with the statement from an argument or its flag if
// one is required or given.
func (f *claimFlags) read(c ledgerCall, statementArg int, required bool) (fields catalog.Fields, err error) {
	fields = f.fields
	fields.IntegrityLevel, fields.Source = ifGiven(c, "integrity-level", f.integrity), ifGiven(c, "source", f.source)
	if required || c.anyOf("statement") || statementArg < len(c.args) {
		statement, err := c.argOrFlag(statementArg, "statement")
		if err != nil {
			return fields, err
		}
		fields.Statement = &statement
	}
	fields.SourceCitation, err = f.place.citation(c)
	return fields, err
}

func auditorFlag(cmd *cobra.Command) {
	cmd.Flags().String("auditor", "", "the `NAME` of who judges (default $SAYSWHO_AUDITOR, else git's user.name, else the login)")
}

func (c ledgerCall) auditor() string {
	if name, _ := c.Flags().GetString("auditor"); c.anyOf("auditor") {
		return name
	}
	return c.project.Auditor(c.Context())
}

// groundsFlags are a citation, and the caller's word that it supports something.
type groundsFlags struct {
	cited   citationFlags
	grounds catalog.Grounds
}

func (f *groundsFlags) register(cmd *cobra.Command) {
	f.cited.register(cmd)
	f.grounds.Kind = "inspection"
	word(cmd, &f.grounds.Kind, "evidence-kind", "how the evidence was come by")
	cmd.Flags().StringVar(&f.grounds.Summary, "summary", "", "what the evidence shows, as `TEXT` (default the note, else the excerpt)")
	cmd.Flags().StringVar(&f.grounds.Rationale, "rationale", "", "why it is support, as `TEXT`")
	auditorFlag(cmd)
}

// read returns nil if nothing is cited.
func (f *groundsFlags) read(c ledgerCall) (*catalog.Grounds, error) {
	citation, err := f.cited.citation(c)
	if citation == nil || err != nil {
		return nil, err
	}
	f.grounds.Citation, f.grounds.Auditor = *citation, c.auditor()
	return &f.grounds, nil
}
