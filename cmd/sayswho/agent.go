package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/agent"
)

func (a *app) agentCommands() []*cobra.Command {
	return []*cobra.Command{a.importCommand(), a.runCommand(), a.proxyCommand(), a.hookCommand(), a.doctorCommand()}
}

func classifyAgent(err error) (failure, exit, bool) {
	if _, ok := errors.AsType[*agent.SettingsError](err); ok {
		return failure{"bad_settings", err.Error(), "nothing was changed; mend the file, and try again"}, exitIncomplete, true
	}
	return failure{}, 0, false
}
