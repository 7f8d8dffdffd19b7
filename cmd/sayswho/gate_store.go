package main

import (
	"cmp"
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
)

// withGate runs work on the project's store.
func (a *app) withGate(ctx context.Context, work func(*gatekeeper.Gate) error) error {
	g, err := a.openGate(ctx)
	if err != nil {
		return err
	}
	defer g.Close()
	return work(g)
}

// storeFlag adds --store to a command.
func (a *app) storeFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.store, "store", "", "keep tool calls and verdicts at `PLACE`: a SQLite file, a postgres:// URL or a server's URL (default $SAYSWHO_STORE, else .sayswho/store.db)")
}

// sessionOf returns the session that a flag or the environment names, or "".
func sessionOf(flag string) string { return cmp.Or(flag, os.Getenv("SAYSWHO_SESSION")) }

// openGate opens the project's store. The caller closes the gate.
func (a *app) openGate(ctx context.Context) (*gatekeeper.Gate, error) {
	p, err := a.open()
	if err != nil {
		return nil, err
	}
	return p.Gate(ctx)
}
