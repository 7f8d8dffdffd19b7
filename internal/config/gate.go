package config

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Gate is the settings for checking agents' answers. It names no command to run,
// since the file comes with whatever repository is cloned.
type Gate struct {
	// RequirePass makes a hook send back LOW_CONFID as well as REJECT.
	RequirePass bool `toml:"require_pass"`
	// Forbid has phrases that no answer may claim.
	Forbid []string `toml:"forbid"`
	// VerifierTimeout is a duration, such as "90s".
	VerifierTimeout string `toml:"verifier_timeout"`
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
	if slices.ContainsFunc(g.Forbid, func(phrase string) bool { return strings.TrimSpace(phrase) == "" }) {
		return "forbid in [gate] has an empty phrase"
	}
	return ""
}
