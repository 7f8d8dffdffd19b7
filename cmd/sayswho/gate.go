package main

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho"
	"github.com/sayswho-dev/sayswho/gate"
)

func (a *app) gateCommands() []*cobra.Command { return nil }

// storeFlag adds --store to a command.
func (a *app) storeFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.store, "store", "", "keep tool calls and verdicts in the SQLite file at `PATH` (default $SAYSWHO_STORE, else .sayswho/store.db)")
}

func (a *app) storeOptions() []sayswho.Option {
	return []sayswho.Option{sayswho.WithStore(cmp.Or(a.store, os.Getenv("SAYSWHO_STORE")))}
}

// sessionOf returns the session that a flag or the environment names, or "".
func sessionOf(flag string) string { return cmp.Or(flag, os.Getenv("SAYSWHO_SESSION")) }

// openGate opens the project's store. The caller closes the gate.
func (a *app) openGate(ctx context.Context) (*gate.Gate, error) {
	p, err := a.open()
	if err != nil {
		return nil, err
	}
	return p.Gate(ctx)
}

func classifyGate(err error) (failure, exit, bool) {
	if _, ok := errors.AsType[*gate.StoreError](err); ok && !errors.Is(err, context.Canceled) {
		return failure{"store_unavailable", err.Error(), "--store or SAYSWHO_STORE names another store"}, exitIncomplete, true
	}
	return failure{}, 0, false
}
