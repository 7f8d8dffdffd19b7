package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/internal/coverage"
	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/spec"
)

type coverageFlags struct {
	*app
	opts    coverage.Options
	require string
	sources []string
	limit   int
	verbose bool
}

func (a *app) coverageCommand() *cobra.Command {
	c := &coverageFlags{app: a}
	cmd := &cobra.Command{
		Use:   "coverage [SPEC...]",
		Short: "List a specification's MUSTs, SHOULDs and MAYs, and what covers each",
		Long: `List the RFC 2119 requirements of each specification that is named, or else of
all that the project cites, and what covers each: annotations in code, quotes in
documents, and claims of the ledger. Only quotes that hold count.

A SPEC is a URL, a path or a name such as rfc9000, and may end in #section.`,
		Example: `  sayswho coverage
  sayswho coverage rfc9000#section-4 --limit 0
  sayswho coverage docs/protocol.md --require MUST
  sayswho coverage --since origin/main`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.require, "require", "", "fail on a gap at `LEVEL` or above: MUST, SHOULD or MAY")
	flags.BoolVar(&c.opts.Tested, "tested", false, "count as a gap whatever lacks its code or its test")
	flags.StringVar(&c.opts.Since, "since", "", "fail only on coverage that was lost after `REV`")
	flags.StringArrayVar(&c.sources, "source", nil, "say where a specification is, as `URL=PATH`")
	flags.IntVar(&c.limit, "limit", 25, "list `N` gaps, or all for 0")
	flags.BoolVarP(&c.verbose, "verbose", "v", false, "give the totals of every section")
	a.catalogFlag(cmd)
	return cmd
}

func (c *coverageFlags) run(cmd *cobra.Command, args []string) (err error) {
	if cmd.Flags().Changed("require") {
		if c.opts.Require, err = spec.ParseLevel(c.require); err != nil {
			return usageError("--require: " + err.Error())
		}
	}
	if c.limit < 0 {
		return usageError("--limit must not be negative")
	}
	if cmd.Flags().Changed("since") && c.opts.Since == "" {
		return usageError("--since must not be empty")
	}
	defer tuneCollector()()
	p, err := c.open(c.sources...)
	if err != nil {
		return err
	}
	for _, arg := range args {
		target, err := c.specification(p, arg)
		if err != nil {
			return err
		}
		c.opts.Specifications = append(c.opts.Specifications, target)
	}
	report, err := p.Coverage(cmd.Context(), c.opts)
	if err != nil {
		return err
	}
	isEmpty := report.Summary.Requirements+report.Summary.Unverified+len(report.Problems) == 0
	if c.opts.Require != "" && c.opts.Since == "" && isEmpty {
		return errors.New("--require has nothing to judge: no specification with requirements is cited or named")
	}
	if err := c.print(report); err != nil {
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

// specification reads an argument that names one, and returns its URL or its path from the root.
func (a *app) specification(p *project.Project, arg string) (string, error) {
	arg = spec.Expand(arg)
	if strings.Contains(arg, "://") {
		return arg, nil
	}
	path, _, _ := strings.Cut(arg, "#")
	name := a.fromRoot(p, path)
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("%s is outside the project: copy it in, or give its URL and --source URL=PATH", path)
	}
	if info, err := os.Stat(filepath.Join(p.Root(), name)); err != nil || info.IsDir() {
		return "", fmt.Errorf("there is no file %s: name a specification by its URL, its path, or as rfc9000", path)
	}
	return name + arg[len(path):], nil
}

func (c *coverageFlags) print(report *coverage.Report) error {
	if c.json {
		out := struct {
			*coverage.Report `json:",inline"`
			Error            *failure `json:"error,omitzero"`
		}{Report: report}
		if len(report.Problems) > 0 {
			out.Error = &failure{"unreadable_input", report.Problems[0].Message, report.Problems[0].Hint}
		}
		return render.JSON(c.stdout, out)
	}
	defer render.Problems(c.stderr, &check.Report{Problems: report.Problems})
	style := c.style(c.stdout)
	style.Verbose = c.verbose
	return render.Coverage(c.stdout, report, c.opts, c.limit, style)
}
