package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/browser/observe"
	"github.com/sayswho-dev/sayswho/internal/durable"
	"github.com/sayswho-dev/sayswho/internal/render"
)

func (a *app) browserCommands() []*cobra.Command {
	var opts observe.Options
	var at, output string
	var css []string
	cmd := &cobra.Command{
		Use:   "observe FILE|URL",
		Short: "Record what a web page showed, without its secrets",
		Long: `Record the elements and outputs of a page as evidence that is safe to commit.

A URL is loaded in a headless Chromium with a new profile. A FILE (- is standard
input) is a Playwright ARIA snapshot, a response of Playwright MCP or
chrome-devtools-mcp, a DevTools accessibility tree or saved HTML; which of them
is detected.`,
		Example: `  sayswho observe http://localhost:3000/checkout -o checkout.json
  sayswho observe snapshot.yml --origin https://shop.example --json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if opts.At, err = time.Parse(time.RFC3339, at); err != nil && at != "" {
				return usageError("--at takes an RFC 3339 time, such as 2026-01-02T15:04:05Z")
			}
			if opts.Timeout <= 0 && cmd.Flags().Changed("timeout") {
				return usageError("--timeout takes a time such as 30s")
			}
			if output != "" && output != "-" && isSameFile(a.abs(args[0]), a.abs(output)) {
				return usageError("--output names the file to observe, which would be lost")
			}
			opts.CSS = map[string]string{}
			for _, pair := range css {
				key, selector, ok := strings.Cut(pair, "=")
				if !ok || opts.CSS[key] != "" {
					return usageError("--css takes KEY=SELECTOR, with each key once")
				}
				opts.CSS[key] = selector
			}
			p, err := a.open()
			if err != nil {
				return err
			}
			rec, err := a.observe(cmd.Context(), p.Observer(), args[0], opts)
			if err != nil {
				return err
			}
			return a.printObservation(&rec, output)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&opts.Origins, "origin", nil, "allow only `ORIGIN` (repeatable); a file that names no page is taken to be of it")
	flags.StringVar(&at, "at", "", "record `TIME` (RFC 3339) as when it was observed")
	flags.StringVar(&opts.Action, "action", "", "record `NAME` as the action that it was observed for")
	flags.StringArrayVar(&css, "css", nil, "also read the output `KEY=SELECTOR` from the HTML (repeatable)")
	flags.StringVar(&opts.FallbackReason, "fallback-reason", "", "the `REASON` for --css: no_a11y_region, no_structured_data, ambiguous_a11y or other")
	flags.StringArrayVar(&opts.Want, "want", nil, "record the output `KEY` as unbound if the page lacks it (repeatable)")
	flags.StringVar(&opts.Program, "browser", "", "run the Chromium at `PATH` (default $SAYSWHO_BROWSER, the settings, or one on PATH)")
	flags.DurationVar(&opts.Timeout, "timeout", 0, "give the browser `TIME` in all (default 30s)")
	flags.StringVarP(&output, "output", "o", "", "write the JSON to `FILE`")
	cmd.AddCommand(a.observeReviewCommand(), a.observeDecideCommand(), a.observeBindCommand())
	return []*cobra.Command{cmd}
}

func (a *app) observe(ctx context.Context, o observe.Observer, from string, opts observe.Options) (evidence.Record, error) {
	switch {
	case from == "-":
		return o.Stream(a.stdin, opts)
	case !strings.Contains(from, "://"):
		record, err := o.File(a.abs(from), opts)
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%w; for a page, begin with http:// or https://", err)
		}
		return record, err
	}
	if opts.Program = cmp.Or(opts.Program, os.Getenv("SAYSWHO_BROWSER")); strings.ContainsAny(opts.Program, `/\`) {
		opts.Program = a.abs(opts.Program)
	}
	// The profile holds the page's secrets, so it must go even then.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	return o.URL(ctx, from, opts)
}

func isSameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

func (a *app) printObservation(rec *evidence.Record, output string) error {
	records := []*evidence.Record{rec}
	if output != "" && output != "-" {
		var content bytes.Buffer
		if err := cmp.Or(render.JSON(&content, records), writeWhole(a.abs(output), content.Bytes())); err != nil {
			return fmt.Errorf("cannot write %s: %w", output, err)
		}
	}
	switch {
	case a.json || output == "-":
		return render.JSON(a.stdout, records)
	case output != "":
		for _, d := range rec.Diagnostics {
			if d.Level != "info" {
				fmt.Fprintln(a.stderr, "warning:", render.Safe(d.Message))
			}
		}
		_, err := fmt.Fprintf(a.stdout, "wrote %s (%s)\n", render.Safe(output), render.Observed(rec))
		return err
	}
	return render.Observation(a.stdout, rec, a.style(a.stdout))
}

func writeWhole(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return durable.WriteFile(path, content)
}
