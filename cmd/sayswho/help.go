package main

import (
	"strings"

	"github.com/spf13/cobra"
)

const exitStatuses = `Exit status: 0 all held; 1 findings failed, or the request was refused;
2 could not run, or not all of it.`

// overview names every command on one screen of 80 by 24.
const overview = `Usage: sayswho [-C DIR] [--root DIR] [--json] [--color WHEN] COMMAND [ARGS]

Documents: are their quotes, path:line references and names still true?
  check, coverage, quote, capture, fetch, refs, locate, lsp
Claims: keep claims, their evidence and your verdicts in a sealed claims.json
  write     init, ground, claim, define, evidence, verdict, reground, observe
  read      list, show, why, trace, next, report, verify-evidence
  maintain  verify, seal, rebase, relink, schema
Agents: does an answer fit what the tools really returned?
  connect   init --agent, doctor, hook, proxy, mcp, prompt, allow
  use       replay, record, run, import, gate, audit, prune
Teams: see it all in a browser, and share one store
  serve, token, copy

Examples:
  sayswho check --fix
  sayswho ground "Requests are tried three times" --file client.go --lines 40-44
  sayswho replay

` + exitStatuses + `
More: sayswho COMMAND --help, help --all, completion --help, --version
`

// shortenHelp has the program's own help print the overview, and leaves the list
// of what each command does to "help --all".
func shortenHelp(root *cobra.Command) {
	var all bool
	full := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if cmd == root && !all {
			cmd.Print(overview)
			return
		}
		cmd.SetUsageTemplate(strings.ReplaceAll(cmd.UsageTemplate(), ".FlagUsages ", ".FlagUsagesWrapped 80 "))
		full(cmd, args)
	})
	root.InitDefaultHelpCmd()
	for _, cmd := range root.Commands() {
		if cmd.Name() == "help" {
			cmd.Example = "  sayswho help check\n  sayswho help --all"
			cmd.Flags().BoolVar(&all, "all", false, "say what each command does")
		}
	}
}
