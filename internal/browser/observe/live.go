package observe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/browser/adapter"
	"github.com/sayswho-dev/sayswho/internal/browser/chromium"
	"github.com/sayswho-dev/sayswho/internal/browser/page"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/origin"
)

// URL loads a page in a headless Chromium with a new profile, and returns
// what it showed. With no origins in opts or the settings, only the page's own is
// allowed. No request goes to any other.
func (o Observer) URL(ctx context.Context, address string, opts Options) (evidence.Record, error) {
	allowed, css, err := o.prepare(opts)
	if err != nil {
		return evidence.Record{}, err
	}
	own, err := origin.Of(address)
	if err != nil {
		return evidence.Record{}, fmt.Errorf("cannot observe that address: %w", err)
	}
	if _, rest, _ := strings.Cut(address+"/", "://"); strings.Contains(rest[:strings.IndexAny(rest, "/?#")], "@") {
		return evidence.Record{}, errors.New("cannot observe that address: it holds credentials")
	}
	if len(allowed) == 0 {
		allowed = []string{own}
	} else if !slices.Contains(allowed, own) {
		return evidence.Record{}, o.refusal(own, allowed)
	}
	program := cmp.Or(opts.Program, o.Settings.Program)
	if strings.ContainsAny(program, `/\`) {
		program = config.Locate(o.Root, program)
	}
	shown, err := chromium.Load(ctx, address, chromium.Options{Program: program, Origins: allowed, Timeout: cmp.Or(opts.Timeout, o.Settings.Limit())})
	if left, ok := errors.AsType[*chromium.LeftError](err); ok {
		return evidence.Record{}, fmt.Errorf("the page redirects elsewhere, and %w", o.refusal(left.Origin, allowed))
	}
	if err != nil {
		return evidence.Record{}, err
	}
	pg, err := livePage(shown, css)
	if err != nil {
		return evidence.Record{}, fmt.Errorf("cannot read the page: %w", err)
	}
	return o.recordPage(pg, allowed, time.Now(), opts)
}

func livePage(shown *chromium.Capture, css []adapter.CSS) (*page.Page, error) {
	var whole *page.Page
	for _, tree := range shown.Trees {
		frame, err := adapter.Read(tree, adapter.Options{})
		switch {
		case err != nil:
			return nil, err
		case whole == nil:
			whole = frame
		default:
			whole.Root.Add(frame.Root)
		}
	}
	whole.URL, whole.Warnings, whole.Provenance = shown.URL, shown.Warnings, evidence.Provenance{Tool: "chromium", Version: shown.Version}
	return whole, adapter.AddOutputs(whole, shown.HTML, css)
}
