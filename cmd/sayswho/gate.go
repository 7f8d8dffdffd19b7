package main

import (
	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho"
)

func (a *app) gateCommands() []*cobra.Command { return nil }

func (a *app) storeOptions() []sayswho.Option { _ = a.store; return nil }

func classifyGate(error) (failure, exit, bool) { return failure{}, 0, false }
