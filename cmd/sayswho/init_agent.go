package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/agent"
	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/render"
)

// A hostList is the --agent flag, which may be repeated.
type hostList []*host.Host

func (l *hostList) register(cmd *cobra.Command, usage string) {
	cmd.Flags().Var(l, "agent", usage)
	_ = cmd.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(host.Names(), cobra.ShellCompDirectiveNoFileComp))
}

func (l *hostList) String() string { return "" }
func (l *hostList) Type() string   { return strings.Join(host.Names(), "|") }

func (l *hostList) Set(names string) error {
	for name := range strings.SplitSeq(names, ",") {
		h := host.Named(name)
		if h == nil {
			return errors.New("it must be one of " + strings.Join(host.Names(), ", "))
		}
		if !slices.Contains(*l, h) {
			*l = append(*l, h)
		}
	}
	return nil
}

// An agentSetup is the flags of init --agent.
type agentSetup struct {
	hosts          hostList
	dryRun, remove bool
}

func (s *agentSetup) register(cmd *cobra.Command) {
	s.hosts.register(cmd, "instead, add the hook and the MCP server to this agent's settings for the project")
	cmd.Flags().BoolVar(&s.dryRun, "diff", false, "the same as --dry-run")
	cmd.Flags().BoolVarP(&s.dryRun, "dry-run", "n", false, "with --agent, show the changes and write nothing")
	cmd.Flags().BoolVar(&s.remove, "remove", false, "with --agent, take them out again")
}

func (s *agentSetup) asked() bool { return len(s.hosts) > 0 || s.dryRun || s.remove }

func (a *app) initAgents(ctx context.Context, root string, s agentSetup) error {
	if len(s.hosts) == 0 {
		return usageError("--dry-run and --remove need --agent")
	}
	changes, err := agent.Plan(root, s.hosts, s.remove)
	for i := 0; err == nil && !s.dryRun && i < len(changes); i++ {
		err = changes[i].Apply(ctx, root)
	}
	if err != nil {
		return err
	}
	if a.json {
		return render.JSON(a.stdout, struct {
			Files  []agent.Change `json:"files"`
			DryRun bool           `json:"dry_run"`
		}{changes, s.dryRun})
	}
	for _, c := range changes {
		if c.Kept {
			render.Complaint(a.stderr, "the MCP server called sayswho stays in "+c.File+", since it is not as init writes it", "take it out by hand, if you mean to")
		}
		switch {
		case c.Action == agent.Unchanged:
			fmt.Fprintln(a.stdout, c.File, "needs no change")
		case s.dryRun:
			fmt.Fprintln(a.stdout, "would", c.Action, c.File)
			for _, line := range c.Diff() {
				fmt.Fprintln(a.stdout, render.Safe(line))
			}
		default:
			fmt.Fprintf(a.stdout, "%sd %s\n", c.Action, c.File)
		}
	}
	if !s.dryRun && !s.remove {
		if agent.Program() != "sayswho" {
			render.Complaint(a.stderr, "sayswho is not on the PATH, so the settings have its path on this machine", "before you share them, put it there, and set them up afresh")
		}
		for _, h := range s.hosts {
			fmt.Fprintf(a.stdout, "%s: %s\n", h.Title, h.Settings.Next)
			if here, _ := filepath.EvalSymlinks(a.dir); h.Settings.OnlyAtRoot && here != root {
				fmt.Fprintf(a.stdout, "%s: start it in %s, as it reads no settings from a folder above\n", h.Title, render.Safe(root))
			}
		}
	}
	return nil
}
