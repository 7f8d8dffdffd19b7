package config

import (
	"fmt"
	"slices"
	"time"

	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/origin"
)

// Browser is the settings for observing pages.
type Browser struct {
	// Program is Chromium's name on PATH, or its path.
	Program string `toml:"program"`
	// Origins, if there are any, are all that may be observed or asked for
	// anything. Once loaded, they are as origin.Parse gives them.
	Origins []string `toml:"origins"`
	// Timeout is how long a page may take, as in "30s".
	Timeout string `toml:"timeout"`
	// Decisions is the path, from the root, of the reviewers' decisions.
	Decisions string `toml:"decisions"`

	// Newer, if set, stands in for every observation that is cited.
	Newer []evidence.Record `toml:"-"`
}

// Allows reports whether pages of an origin may be used.
func (b *Browser) Allows(origin string) bool {
	return len(b.Origins) == 0 || slices.Contains(b.Origins, origin)
}

// Limit returns Timeout, or its default.
func (b *Browser) Limit() time.Duration {
	if limit, err := time.ParseDuration(b.Timeout); err == nil {
		return limit
	}
	return 30 * time.Second
}

func (b *Browser) fault() string {
	for i, text := range b.Origins {
		var err error
		if b.Origins[i], err = origin.Parse(text); err != nil {
			return fmt.Sprintf(`origin %d in [browser] is not like "https://shop.example": %v`, i+1, err)
		}
	}
	if limit, err := time.ParseDuration(b.Timeout); b.Timeout != "" && (err != nil || limit <= 0) {
		return fmt.Sprintf(`timeout in [browser] is %q; it must be a time such as "30s"`, b.Timeout)
	}
	return ""
}
