package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/spelling"
	"github.com/sayswho-dev/sayswho/internal/verifier"
)

// An app is the flags and streams that every command shares.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	dir, root string
	store     string
	catalog   string
	verifier  verifier.Endpoint
	color     choice
	json      bool
	// started is set once the command line has been understood.
	started bool
}

func (a *app) command() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sayswho",
		Short: "Check citations: was it there, and is it still there?",
		Long: `sayswho checks quotes, file:line references, claims and agents' answers against
their sources, with no model.

` + exitStatuses,
		Example:       "  sayswho check\n  sayswho quote client.go:40-44 >> docs/retry.md",
		Version:       programVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) (err error) {
			if err = cmp.Or(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
				return err
			}
			if cmd.Flags().Changed("catalog") && strings.TrimSpace(a.catalog) == "" {
				return usageError("--catalog must not be empty")
			}
			a.started = true
			a.dir, err = filepath.Abs(a.dir)
			return err
		},
	}
	cmd.SetVersionTemplate("sayswho {{.Version}}\n")
	flags := cmd.PersistentFlags()
	flags.StringVarP(&a.dir, "directory", "C", ".", "run as if started in `DIR`")
	flags.StringVar(&a.root, "root", "", "take cited paths from `DIR`, instead of finding the project's root")
	flags.BoolVar(&a.json, "json", false, "print one JSON value, errors included")
	a.color.register(cmd, flags, "color", "use colour", "auto", "always", "never")
	cobra.EnableCommandSorting = false
	for _, job := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Documents:", []*cobra.Command{a.checkCommand(), a.coverageCommand(), a.quoteCommand(), a.captureCommand(), a.fetchCommand(), a.refsCommand(), a.locateCommand(), a.lspCommand()}},
		{"Claims:", slices.Concat(a.ledgerCommands(), a.browserCommands())},
		{"Agents' answers:", slices.Concat(a.gateCommands(), a.agentCommands())},
		{"Teams:", a.serviceCommands()},
	} {
		cmd.AddGroup(&cobra.Group{ID: job.title, Title: job.title})
		for _, sub := range job.commands {
			sub.GroupID = job.title
		}
		cmd.AddCommand(job.commands...)
	}
	shortenHelp(cmd)
	return cmd
}

// open opens the project, with sources given as IDENTITY=PATH.
func (a *app) open(sources ...string) (*project.Project, error) {
	options := project.Options{Root: a.root, Catalog: a.catalog, Store: cmp.Or(a.store, os.Getenv("SAYSWHO_STORE")), Verifier: a.verifier}
	for _, s := range sources {
		// An identity may be a URL with a query, so the last "=" parts the two.
		i := strings.LastIndexByte(s, '=')
		if i <= 0 || i == len(s)-1 {
			return nil, usageError(fmt.Sprintf("--source takes IDENTITY=PATH, not %q", s))
		}
		options.Sources = append(options.Sources, project.Source{Identity: s[:i], Path: s[i+1:]})
	}
	return project.Open(a.dir, options)
}

// abs places a path that the user typed.
func (a *app) abs(name string) string { return config.Locate(a.dir, name) }

// fromRoot returns a typed path as it would be cited. It is taken from the root,
// or from the current directory if only that has it.
func (a *app) fromRoot(p *project.Project, name string) string {
	if _, err := os.Lstat(filepath.Join(p.Root(), name)); err != nil || filepath.IsAbs(name) {
		if dir, err := filepath.EvalSymlinks(filepath.Dir(a.abs(name))); err == nil {
			here := filepath.Join(dir, filepath.Base(name))
			rel, err := filepath.Rel(p.Root(), here)
			if _, absent := os.Lstat(here); err == nil && absent == nil {
				name = rel
			}
		}
	}
	return path.Clean(filepath.ToSlash(name))
}

// openAt opens the project, and reads an argument that names a place in it.
func (a *app) openAt(arg string) (p *project.Project, path string, where cite.Selector, err error) {
	if p, err = a.open(); err == nil {
		path, where, err = a.place(p, arg)
	}
	return p, path, where, err
}

// place reads an argument such as PATH, PATH:A-B or PATH#Name.
func (a *app) place(p *project.Project, arg string) (string, cite.Selector, error) {
	ref := spelling.Whole(arg, spelling.Extent{To: len(arg)})
	if ref.Malformed != "" || ref.Version != "" || ref.Path == "" {
		return "", cite.Selector{}, usageError(fmt.Sprintf("%q is not PATH, PATH:A-B or PATH#Name", arg))
	}
	where := cite.Selector{Anchor: ref.Anchor}
	for _, l := range ref.Lines {
		where.Lines = append(where.Lines, cite.Span(l.Span))
	}
	return a.fromRoot(p, ref.Path), where, nil
}

// terminal returns the width of w, if it is a terminal.
func terminal(w io.Writer) (int, bool) {
	if f, ok := w.(*os.File); ok && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(f.Fd())) {
		if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
			return width, true
		}
		return 80, true
	}
	return 100, false
}

func (a *app) style(w io.Writer) render.Style {
	width, isTerminal := terminal(w)
	return render.Style{Width: width, Terminal: isTerminal, Color: a.color.value == "always" || a.color.value == "auto" && isTerminal && os.Getenv("NO_COLOR") == ""}
}

// A choice is a flag that takes one of a few words.
type choice struct {
	value   string
	options []string
}

// register adds the flag, whose default is its first option, with completion.
func (c *choice) register(cmd *cobra.Command, flags *pflag.FlagSet, name, usage string, options ...string) {
	c.value, c.options = options[0], slices.DeleteFunc(slices.Clone(options), func(o string) bool { return o == "" })
	flags.Var(c, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.options, cobra.ShellCompDirectiveNoFileComp))
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.options, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.options, value) {
		return fmt.Errorf("it must be one of %s", strings.Join(c.options, ", "))
	}
	c.value = value
	return nil
}
