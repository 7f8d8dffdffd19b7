// Package observe makes records of web pages, live or saved, holds them to the
// allowed origins and the reviewers' decisions, and opens them to be cited.
package observe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/browser/adapter"
	"github.com/sayswho-dev/sayswho/internal/browser/page"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/origin"
	"github.com/sayswho-dev/sayswho/internal/redact"
)

// An Observer works with the pages of one project. It holds nothing open.
type Observer struct {
	// Root is the absolute path that the settings' paths are relative to.
	Root     string
	Settings config.Browser
	Redactor *redact.Redactor
}

// Options are the optional parts of an observation.
type Options struct {
	// Origins are those allowed this time, and cannot go beyond the settings. A
	// file that does not name its page is taken to be of the only one.
	Origins []string
	// At is the time to record. By default it is the time that the input gives,
	// else when its file was written, else now.
	At time.Time
	// Action is what the page is observed for.
	Action string
	// CSS has a selector for each output to read from the HTML, by key.
	CSS map[string]string
	// FallbackReason says why CSS is needed. By default it is worked out.
	FallbackReason string
	// Want has the keys of outputs that the page should have. Those that it
	// lacks are recorded as unbound.
	Want []string
	// Program and Timeout override the settings for the browser.
	Program string
	Timeout time.Duration
}

// An OriginError says that a page's origin is not allowed, or is not known.
type OriginError struct {
	// Origin is empty if it is not known.
	Origin  string
	Allowed []string
}

func (e *OriginError) Error() string {
	if e.Origin == "" {
		return "the input does not say which origin it shows"
	}
	return fmt.Sprintf("the origin %s is not allowed: the allowlist has %s", e.Origin, strings.Join(e.Allowed, ", "))
}

// prepare checks opts, and returns the allowlist and the CSS outputs.
func (o Observer) prepare(opts Options) (allowed []string, css []adapter.CSS, err error) {
	settings := o.Settings.Origins
	for _, text := range opts.Origins {
		one, err := origin.Parse(text)
		if err != nil {
			return nil, nil, fmt.Errorf("an origin is like https://shop.example, and the one given is not: %w", err)
		}
		if !o.Settings.Allows(one) {
			return nil, nil, o.refusal(one, settings)
		}
		allowed = append(allowed, one)
	}
	for key, selector := range opts.CSS {
		css = append(css, adapter.CSS{Key: key, Selector: selector, FallbackReason: opts.FallbackReason})
		err = cmp.Or(err, css[len(css)-1].Check())
	}
	if allowed == nil {
		allowed = settings
	}
	return allowed, css, err
}

func (o Observer) refusal(origin string, allowed []string) error {
	return &OriginError{o.Redactor.Text(origin), allowed}
}

func (o Observer) recordPage(pg *page.Page, allowed []string, written time.Time, opts Options) (rec evidence.Record, err error) {
	facts := page.Facts{At: cmp.Or(pg.At, written.Format(time.RFC3339)), Action: cmp.Or(opts.Action, pg.Action)}
	if !opts.At.IsZero() {
		facts.At = opts.At.Format(time.RFC3339)
	}
	switch {
	case pg.URL != "":
		if facts.Origin, err = origin.Of(pg.URL); err != nil {
			return rec, fmt.Errorf("cannot use the page's address: %w", err)
		}
		if len(allowed) > 0 && !slices.Contains(allowed, facts.Origin) {
			return rec, o.refusal(facts.Origin, allowed)
		}
	case len(allowed) == 1:
		facts.Origin = allowed[0]
	default:
		return rec, &OriginError{Allowed: allowed}
	}
	for _, key := range opts.Want {
		if !slices.ContainsFunc(pg.Outputs, func(out page.Output) bool { return out.Key == key }) {
			pg.Outputs = append(pg.Outputs, page.Output{CandidateOutput: evidence.CandidateOutput{Key: key, Type: "string"}})
		}
	}
	pg.DropUnknownFrames()
	return pg.Record(facts, o.Redactor)
}
