package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/textfile"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

type checkFlags struct {
	*app
	opts            check.Options
	format, failOn  choice
	sources         []string
	accept, requote []string
	stdinName       string
	verbose         bool
}

func (a *app) checkCommand() *cobra.Command {
	c := &checkFlags{app: a}
	cmd := &cobra.Command{
		Use:   "check [PATH...|-]",
		Short: "Check the quotes and references in documents and comments",
		Long: `Check every quote and file:line reference in the given files and folders, or in
all documents and source comments that git does not ignore, and the evidence in
the ledger. "-" reads a document from standard input.`,
		Example: `  sayswho check
  sayswho check docs/ --strict
  sayswho check --since origin/main --format github
  sayswho check --fix
  sayswho check --accept docs/retry.md:14
  sayswho check --requote docs/retry.md --diff`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&c.opts.Strict, "strict", false, "fail if any quote is unverified")
	c.failOn.register(cmd, flags, "fail-on", "the least level that fails; error, unless the settings say otherwise", "", "error", "warning")
	flags.StringVar(&c.opts.Since, "since", "", "report only what was added, edited or broken after `REV`")
	flags.StringArrayVar(&c.sources, "source", nil, "say where a source is, as `IDENTITY=PATH`")
	flags.BoolVar(&c.opts.Fix, "fix", false, "rewrite the citations that have moved")
	flags.BoolVar(&c.opts.DryRun, "diff", false, "print what --fix, --accept or --requote would write, and write nothing")
	flags.BoolVarP(&c.opts.DryRun, "dry-run", "n", false, "the same as --diff")
	flags.StringArrayVar(&c.accept, "accept", nil, "record that the changed references at `DOC[:LINE]` were reread")
	flags.StringArrayVar(&c.requote, "requote", nil, "replace the stale copies and misquotes at `DOC[:LINE]` by the source's words")
	c.format.register(cmd, flags, "format", "how to print findings", "text", "json", "github", "sarif")
	flags.BoolVarP(&c.verbose, "verbose", "v", false, "show every citation, with its folds and omitted text")
	flags.StringVar(&c.stdinName, "stdin-name", "", "check standard input as if it were the document at `PATH`")
	a.catalogFlag(cmd)
	a.storeFlag(cmd)
	return cmd
}

func (c *checkFlags) run(cmd *cobra.Command, args []string) error {
	if c.json && cmd.Flags().Changed("format") && c.format.value != "json" {
		return usageError("--json and --format " + c.format.value + " cannot both be used")
	}
	c.json = c.json || c.format.value == "json"
	defer tuneCollector()()
	p, err := c.project(args)
	if err != nil {
		return err
	}
	if err := c.readArguments(p, args); err != nil {
		return err
	}
	report, err := withProgress(c.stderr, quietStart, func(progress func(string, int, int)) (*check.Report, error) {
		c.opts.Progress = progress
		return p.Check(cmd.Context(), c.opts)
	})
	if err != nil {
		return err
	}
	if err := c.print(p, report); err != nil {
		return err
	}
	switch {
	case len(report.Problems) > 0:
		return exitIncomplete
	case report.Summary.Failed:
		return exitFailed
	}
	return nil
}

// project opens the current project, unless the first thing asked for is a
// folder outside it, or a repository of its own.
func (c *checkFlags) project(args []string) (*project.Project, error) {
	p, err := c.open(c.sources...)
	if err != nil || len(args) == 0 || c.root != "" {
		return p, err
	}
	dir, _ := filepath.EvalSymlinks(c.abs(args[0]))
	if other, _ := project.Open(dir, project.Options{}); other != nil {
		if rel, _ := filepath.Rel(p.Root(), dir); !filepath.IsLocal(rel) || git.Open(other.Root()) != nil {
			c.root = other.Root()
			return c.open(c.sources...)
		}
	}
	return p, nil
}

func (c *checkFlags) readArguments(p *project.Project, args []string) error {
	c.opts.FailOn = cite.Level(c.failOn.value)
	c.opts.Fix = c.opts.Fix || c.opts.DryRun && len(c.accept)+len(c.requote) == 0
	var err error
	if c.opts.Accept, err = c.linesOf(p, "--accept", c.accept); err != nil {
		return err
	}
	if c.opts.Requote, err = c.linesOf(p, "--requote", c.requote); err != nil {
		return err
	}
	for _, line := range slices.Concat(c.opts.Accept, c.opts.Requote) {
		if len(args) == 0 {
			c.opts.Paths = append(c.opts.Paths, line.File)
		}
	}
	for _, arg := range args {
		if arg != "-" {
			c.opts.Paths = append(c.opts.Paths, c.abs(arg))
			continue
		}
		if c.opts.Fix || len(c.accept)+len(c.requote) > 0 {
			return usageError("standard input cannot be rewritten: give --fix, --diff, --accept and --requote a file")
		}
		content, err := textfile.Document.ReadAll(c.stdin, 0)
		if err != nil {
			return fmt.Errorf("cannot read standard input: %w", err)
		}
		name := "<stdin>"
		if c.stdinName != "" {
			name = c.fromRoot(p, c.stdinName)
		}
		c.opts.Drafts = append(c.opts.Drafts, check.Draft{Name: name, Content: content})
	}
	return nil
}

// linesOf reads the values of a flag that takes DOC[:LINE].
func (c *checkFlags) linesOf(p *project.Project, flag string, values []string) ([]check.Line, error) {
	var list []check.Line
	for _, value := range values {
		if info, err := os.Stat(c.abs(value)); err == nil && !info.IsDir() {
			list = append(list, check.Line{File: c.fromRoot(p, value)})
			continue
		}
		i := strings.LastIndexByte(value, ':')
		line, err := strconv.Atoi(value[i+1:])
		if i <= 0 || err != nil || line < 1 {
			return nil, usageError(fmt.Sprintf("%s takes a document or DOC:LINE, not %q", flag, value))
		}
		list = append(list, check.Line{File: c.fromRoot(p, value[:i]), Line: line})
	}
	return list, nil
}

func (c *checkFlags) print(p *project.Project, report *check.Report) error {
	if c.json {
		out := struct {
			*check.Report `json:",inline"`
			Error         *failure `json:"error,omitzero"`
		}{Report: report}
		if len(report.Problems) > 0 {
			out.Error = &failure{"unreadable_input", report.Problems[0].Message, report.Problems[0].Hint}
		}
		return render.JSON(c.stdout, out)
	}
	defer render.Problems(c.stderr, report)
	style, prefix := c.style(c.stdout), git.Discover(p.Root()).Prefix(p.Root())
	style.Verbose, style.Strict, style.Since = c.verbose, c.opts.Strict, c.opts.Since != ""
	switch {
	case c.opts.DryRun:
		fmt.Fprintf(c.stderr, "would rewrite %s\n", wording.Count(len(report.Rewrites), "document"))
		return render.Diff(c.stdout, report.Rewrites, prefix, style)
	case c.format.value == "github":
		c.writeStepSummary(report, prefix)
		return render.GitHub(c.stdout, report, c.opts.Strict, prefix)
	case c.format.value == "sarif":
		read := func(file string) ([]byte, bool) { return c.document(p, file) }
		return render.SARIF(c.stdout, report, render.SARIFOptions{Strict: c.opts.Strict, Prefix: prefix, Version: programVersion(), Read: read})
	}
	return render.Text(c.stdout, report, style)
}

// document returns the bytes of a file that was checked.
func (c *checkFlags) document(p *project.Project, file string) ([]byte, bool) {
	for _, draft := range c.opts.Drafts {
		if draft.Name == file {
			return draft.Content, true
		}
	}
	raw, err := os.ReadFile(filepath.Join(p.Root(), filepath.FromSlash(file)))
	return raw, err == nil
}

// writeStepSummary adds to the summary of a step of GitHub Actions, if this is one.
// The check's own result stands even if that fails.
func (c *checkFlags) writeStepSummary(report *check.Report, prefix string) {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err == nil {
		err = errors.Join(render.StepSummary(file, report, c.opts.Strict, prefix), file.Close())
	}
	if err != nil {
		render.Complaint(c.stderr, "warning: cannot write the step summary: "+err.Error(), "")
	}
}
