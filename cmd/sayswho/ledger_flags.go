package main

import (
	"os"
	"path/filepath"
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

// placeFlags name some lines of a file.
type placeFlags struct {
	prefix                       string
	file, lines, anchor, excerpt string
}

func (f *placeFlags) register(cmd *cobra.Command, prefix, what string) {
	f.prefix = prefix
	flags := cmd.Flags()
	flags.StringVar(&f.file, prefix+"file", "", "the `PATH` of "+what+", from the root; PATH:A-B and PATH#Name work too")
	flags.StringVar(&f.lines, prefix+"lines", "", "the lines of that file, as `A-B`")
	flags.StringVar(&f.anchor, prefix+"anchor", "", "a heading or symbol of that file, by `NAME`")
	flags.StringVar(&f.excerpt, prefix+"excerpt", "", "the `WORDS` relied on, which must be there (- reads standard input)")
}

func (f *placeFlags) given(c ledgerCall) bool {
	return c.anyOf(f.prefix+"file", f.prefix+"lines", f.prefix+"anchor", f.prefix+"excerpt")
}

func (c ledgerCall) anyOf(flags ...string) bool {
	for _, flag := range flags {
		if c.Flags().Changed(flag) {
			return true
		}
	}
	return false
}

func (f *placeFlags) citation(c ledgerCall) (*catalog.Citation, error) {
	if !f.given(c) {
		return nil, nil
	}
	excerpt, err := c.textOrStdin(f.excerpt)
	if err != nil {
		return nil, err
	}
	if excerpt == "" && c.anyOf(f.prefix+"excerpt") {
		return nil, usageError("--" + f.prefix + "excerpt must not be empty")
	}
	out := &catalog.Citation{Anchor: f.anchor, Excerpt: excerpt}
	if c.anyOf(f.prefix + "lines") {
		if out.Lines, err = catalog.ParseLines(f.lines); err != nil {
			return nil, usageError(err.Error())
		}
	}
	if f.file == "" {
		return out, nil
	}
	out.Path = c.fromRoot(c.project, f.file)
	if _, err := os.Lstat(filepath.Join(c.project.Root(), out.Path)); err != nil && out.Lines == nil && out.Anchor == "" {
		if path, where, err := c.place(c.project, f.file); err == nil && len(where.Lines) < 2 {
			if out.Path, out.Anchor = path, where.Anchor; where.Lines != nil {
				out.Lines = &catalog.Lines{Start: where.Lines[0].Start, End: where.Lines[0].End}
			}
		}
	}
	return out, nil
}

// citationFlags name anything that can be evidence.
type citationFlags struct {
	place                                   placeFlags
	search                                  catalog.Search
	hits                                    int
	page                                    observationFlags
	uri, capture, invocation, rawPath, note string
}

func (f *citationFlags) register(cmd *cobra.Command) {
	f.place.register(cmd, "", "a file to cite")
	flags := cmd.Flags()
	flags.StringVar(&f.search.Pattern, "search", "", "cite the lines that match a POSIX extended `REGEXP`; none is evidence of absence")
	flags.StringArrayVar(&f.search.Scope, "scope", nil, "search only this `PATH`; may be repeated")
	flags.BoolVarP(&f.search.IgnoreCase, "case-insensitive", "i", false, "search in any case")
	flags.IntVar(&f.hits, "hits", 0, "refuse unless the search finds `N` lines")
	flags.StringVar(&f.capture, "capture", "", "cite a capture, by its `PATH` or its sha256: digest")
	flags.StringVar(&f.uri, "uri", "", "cite a `URI`, which is kept but not checked")
	flags.StringVar(&f.invocation, "invocation", "", "cite the recorded tool call with this `ID`")
	flags.StringVar(&f.rawPath, "raw-path", "", "the `JSONPATH` within that call's result")
	f.page.register(cmd)
	flags.StringVar(&f.note, "note", "", "a `TEXT` to keep with the citation")
}

// citation returns nil if none of the flags was given.
func (f *citationFlags) citation(c ledgerCall) (*catalog.Citation, error) {
	out, err := f.place.citation(c)
	searches, observation := c.anyOf("search", "scope", "case-insensitive", "hits"), f.page.read(c)
	if err != nil || out == nil && !searches && observation == nil && !c.anyOf("capture", "uri", "invocation", "raw-path", "note") {
		return nil, err
	}
	if out == nil {
		out = &catalog.Citation{}
	}
	out.URI, out.Capture, out.Invocation, out.RawPath, out.Note = f.uri, f.capture, f.invocation, f.rawPath, f.note
	out.Observation = observation
	if f.capture != "" && !strings.HasPrefix(f.capture, "sha256:") {
		out.Capture = c.fromRoot(c.project, f.capture)
	}
	if searches {
		out.Search, f.search.Hits = &f.search, ifGiven(c, "hits", f.hits)
		for i, scope := range f.search.Scope {
			f.search.Scope[i] = c.fromRoot(c.project, scope)
		}
	}
	return out, nil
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
