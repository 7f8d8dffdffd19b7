package config

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/runner"
	"github.com/sayswho-dev/sayswho/internal/shell"
	"github.com/sayswho-dev/sayswho/internal/verdict"
	"github.com/sayswho-dev/sayswho/internal/verifier"
)

// Gate is the settings for checking agents' answers. It names no command to run,
// since the file comes with whatever repository is cloned.
type Gate struct {
	// RequirePass makes a hook send back LOW_CONFID as well as REJECT.
	RequirePass bool `toml:"require_pass"`
	// Receipts, if it is false, keeps the ids of calls from the model.
	Receipts *bool `toml:"receipts"`
	// Forbid has phrases that no answer may claim.
	Forbid []string `toml:"forbid"`
	// VerifierURL and VerifierModel name a verifier. It is not contacted until the user has allowed it.
	VerifierURL   string `toml:"verifier_url"`
	VerifierModel string `toml:"verifier_model"`
	// VerifierTimeout is a duration, such as "90s".
	VerifierTimeout string `toml:"verifier_timeout"`
	// SendBack has the codes for which a hook sends back an answer that is not rejected.
	SendBack []gate.Code `toml:"send_back"`
	// Commands are recognised in the record, and never run.
	Commands Commands `toml:"commands"`
}

// Commands are the first words of a project's own checks.
type Commands struct {
	Test      []string `toml:"test"`
	Build     []string `toml:"build"`
	Lint      []string `toml:"lint"`
	Typecheck []string `toml:"typecheck"`
}

// ByKind returns the commands as package runner takes them.
func (c Commands) ByKind() runner.Commands {
	return runner.Commands{runner.Test: c.Test, runner.Build: c.Build, runner.Lint: c.Lint, runner.Types: c.Typecheck}
}

// GivesReceipts is true unless the settings say otherwise.
func (g *Gate) GivesReceipts() bool { return g.Receipts == nil || *g.Receipts }

// Verifier returns the endpoint that the settings name, whose URL may be empty.
func (g *Gate) Verifier() verifier.Endpoint {
	return verifier.Endpoint{URL: g.VerifierURL, Model: g.VerifierModel}
}

// Patience returns how long a verifier may take.
func (g *Gate) Patience() time.Duration {
	if g.VerifierTimeout == "" {
		return 30 * time.Second
	}
	d, _ := time.ParseDuration(g.VerifierTimeout) // fault has refused a bad one
	return d
}

func (g *Gate) fault() string {
	if g.Patience() <= 0 {
		return fmt.Sprintf(`verifier_timeout in [gate] is %q; it must be a duration such as "90s"`, g.VerifierTimeout)
	}
	if g.VerifierURL != "" {
		if _, err := g.Verifier().Address(); err != nil {
			return "in [gate], " + err.Error()
		}
	}
	if slices.ContainsFunc(g.Forbid, func(phrase string) bool { return strings.TrimSpace(phrase) == "" }) {
		return "forbid in [gate] has an empty phrase"
	}
	for _, code := range g.SendBack {
		if !slices.Contains(verdict.Faults(), code) {
			return fmt.Sprintf("send_back in [gate] has %q, which is not the code of a fault, such as %q", code, gate.StaleRun)
		}
	}
	for _, line := range slices.Concat(g.Commands.Test, g.Commands.Build, g.Commands.Lint, g.Commands.Typecheck) {
		script, _ := shell.Parse(line)
		if len(script.Steps) != 1 || len(script.Steps[0].Commands) != 1 {
			return fmt.Sprintf("[gate.commands] has %q; each must be one program, with its first arguments", line)
		}
	}
	return ""
}
