package main

import "github.com/spf13/cobra"

func (a *app) browserCommands() []*cobra.Command { return nil }

func classifyBrowser(error) (failure, exit, bool) { return failure{}, 0, false }
