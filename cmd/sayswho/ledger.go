package main

import "github.com/spf13/cobra"

func (a *app) ledgerCommands() []*cobra.Command { return nil }

func classifyLedger(error) (failure, exit, bool) { return failure{}, 0, false }
