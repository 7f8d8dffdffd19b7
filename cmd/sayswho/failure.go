package main

import (
	"context"
	"errors"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/agent"
	"github.com/sayswho-dev/sayswho/internal/api"
	"github.com/sayswho-dev/sayswho/internal/browser/chromium"
	"github.com/sayswho-dev/sayswho/internal/browser/observe"
	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/server"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// A failure is an error as JSON shows it.
type failure struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
}

// classify is the one place where errors become codes and exit statuses.
func classify(err error, cmd *cobra.Command) (failure, exit) {
	if _, ok := errors.AsType[usageError](err); ok {
		return failure{"usage", strings.Join(strings.Fields(err.Error()), " "), "see: " + cmd.CommandPath() + " --help"}, exitIncomplete
	}
	for _, own := range []func(error) (failure, exit, bool){classifyLedger, classifyService, classifyGate, classifyAgent, classifyBrowser} {
		if f, status, ok := own(err); ok {
			return f, status
		}
	}
	if _, ok := errors.AsType[*config.Error](err); ok {
		return failure{"bad_config", err.Error(), ""}, exitIncomplete
	}
	if e, ok := errors.AsType[*check.Refusal](err); ok {
		return failure{"refused", e.Message, e.Hint}, exitFailed
	}
	if e, ok := errors.AsType[*cite.Fault](err); ok {
		if e.Reason.Outcome() == cite.Mismatch {
			return failure{string(e.Reason), e.Message, e.Hint}, exitFailed
		}
		return failure{string(e.Reason), e.Message, e.Hint}, exitIncomplete
	}
	if errors.Is(err, context.Canceled) {
		return failure{"interrupted", "interrupted", ""}, exitIncomplete
	}
	return failure{"failed", err.Error(), ""}, exitIncomplete
}

func classifyLedger(err error) (failure, exit, bool) {
	e, ok := errors.AsType[*catalog.Error](err)
	if !ok {
		return failure{}, 0, false
	}
	if e.Refused() {
		return failure{e.Code, e.Message, e.Hint}, exitFailed, true
	}
	return failure{e.Code, e.Message, e.Hint}, exitIncomplete, true
}

func classifyService(err error) (failure, exit, bool) {
	if errors.Is(err, server.ErrNoTokens) {
		return failure{"no_tokens", err.Error(), "make one first: sayswho token create --scope read"}, exitIncomplete, true
	}
	if errors.Is(err, syscall.EADDRINUSE) {
		return failure{"failed", err.Error(), "choose another port, as in --listen 127.0.0.1:8080"}, exitIncomplete, true
	}
	if e, ok := errors.AsType[*api.Error](err); ok {
		return failure{e.Code, err.Error(), e.Hint}, exitIncomplete, true
	}
	return failure{}, 0, false
}

func classifyGate(err error) (failure, exit, bool) {
	if _, ok := errors.AsType[*store.Error](err); ok && !errors.Is(err, context.Canceled) {
		return failure{"store_unavailable", err.Error(), "--store or SAYSWHO_STORE names another store"}, exitIncomplete, true
	}
	return failure{}, 0, false
}

func classifyAgent(err error) (failure, exit, bool) {
	if _, ok := errors.AsType[noRunsError](err); ok {
		return failure{"no_runs", err.Error(), "run it in a project where an agent has worked, or name a file or a folder"}, exitIncomplete, true
	}
	if _, ok := errors.AsType[*agent.SettingsError](err); ok {
		return failure{"bad_settings", err.Error(), "nothing was changed; mend the file, and try again"}, exitIncomplete, true
	}
	return failure{}, 0, false
}

func classifyBrowser(err error) (failure, exit, bool) {
	switch e, refused := errors.AsType[*observe.OriginError](err); {
	case refused && e.Origin == "":
		return failure{"origin_unknown", err.Error(), "name it, as in --origin https://shop.example"}, exitIncomplete, true
	case refused:
		return failure{"origin_mismatch", err.Error(), "allow it with --origin, and under [browser] origins if sayswho.toml has that"}, exitFailed, true
	case errors.Is(err, chromium.ErrNoBrowser):
		return failure{"no_browser", err.Error(), "install Chromium, or name it with --browser or under [browser] program in sayswho.toml"}, exitIncomplete, true
	case errors.Is(err, chromium.ErrTimeout):
		return failure{"timeout", err.Error(), "check that the page finishes loading, or raise --timeout"}, exitIncomplete, true
	}
	return failure{}, 0, false
}
