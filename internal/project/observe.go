package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/browser/adapter"
	"github.com/sayswho-dev/sayswho/internal/browser/chromium"
	"github.com/sayswho-dev/sayswho/internal/browser/page"
	"github.com/sayswho-dev/sayswho/internal/charsets"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/origin"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// ObserveOptions are the optional parts of an observation.
type ObserveOptions struct {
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

// ObserveURL loads a page in a headless Chromium with a new profile, and returns
// what it showed. With no origins in opts or the settings, only the page's own is
// allowed. No request goes to any other.
func (p *Project) ObserveURL(ctx context.Context, address string, opts ObserveOptions) (evidence.Record, error) {
	allowed, css, err := p.prepare(opts)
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
		return evidence.Record{}, p.refusal(own, allowed)
	}
	program := cmp.Or(opts.Program, p.config.Browser.Program)
	if strings.ContainsAny(program, `/\`) {
		program = config.Locate(p.root, program)
	}
	shown, err := chromium.Load(ctx, address, chromium.Options{Program: program, Origins: allowed, Timeout: cmp.Or(opts.Timeout, p.config.Browser.Limit())})
	if left, ok := errors.AsType[*chromium.LeftError](err); ok {
		return evidence.Record{}, fmt.Errorf("the page redirects elsewhere, and %w", p.refusal(left.Origin, allowed))
	}
	if err != nil {
		return evidence.Record{}, err
	}
	pg, err := livePage(shown, css)
	if err != nil {
		return evidence.Record{}, fmt.Errorf("cannot read the page: %w", err)
	}
	return p.recordPage(pg, allowed, time.Now(), opts)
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

// ObserveFile returns what the saved output of a browser tool, or saved HTML,
// shows. A snapshot that it only links to is read if it is in the same folder or
// in the project.
func (p *Project) ObserveFile(path string, opts ObserveOptions) (evidence.Record, error) {
	raw, err := textfile.ReadPath(path, textfile.Document)
	if err != nil {
		return evidence.Record{}, fmt.Errorf("cannot read %s: %w", filepath.Base(path), err)
	}
	written := time.Now()
	if info, err := os.Stat(path); err == nil {
		written = info.ModTime()
	}
	return p.observeBytes(filepath.Base(path), raw, filepath.Dir(path), written, opts)
}

// Observe is ObserveFile for a stream.
func (p *Project) Observe(r io.Reader, opts ObserveOptions) (evidence.Record, error) {
	raw, err := textfile.Document.ReadAll(r, 0)
	if err != nil {
		return evidence.Record{}, fmt.Errorf("cannot read the input: %w", err)
	}
	return p.observeBytes("the input", raw, p.root, time.Now(), opts)
}

func (p *Project) observeBytes(name string, raw []byte, dir string, written time.Time, opts ObserveOptions) (evidence.Record, error) {
	allowed, css, err := p.prepare(opts)
	if err != nil {
		return evidence.Record{}, err
	}
	text, err := pageText(raw)
	var pg *page.Page
	if err == nil {
		pg, err = adapter.Read(text, adapter.Options{CSS: css, Linked: func(link string) (string, error) { return linkedSnapshot(link, dir, p.root) }})
	}
	if err != nil {
		return evidence.Record{}, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return p.recordPage(pg, allowed, written, opts)
}

// pageText decodes saved HTML, or the output of a browser tool.
func pageText(raw []byte) (string, error) {
	if adapter.Detect(textfile.UTF8(raw)) == adapter.HTML {
		return charsets.HTML(raw, "")
	}
	return textfile.Decode(raw)
}

// linkedSnapshot reads a file that a response names. A page's text can get into
// a response, so the link may not leave dirs.
func linkedSnapshot(link string, dirs ...string) (string, error) {
	for _, dir := range dirs {
		name, err := filepath.Rel(dir, config.Locate(dir, link))
		if err != nil {
			continue
		}
		root, err := os.OpenRoot(dir)
		if err != nil {
			continue
		}
		raw, err := textfile.Read(root, name, textfile.Document)
		if root.Close(); err == nil {
			return textfile.Decode(raw)
		} else if errors.Is(err, textfile.ErrTooLarge) {
			return "", err
		}
	}
	return "", errors.New("it is neither beside the response nor in the project")
}

// prepare checks opts, and returns the allowlist and the CSS outputs.
func (p *Project) prepare(opts ObserveOptions) (allowed []string, css []adapter.CSS, err error) {
	settings := p.config.Browser.Origins
	for _, text := range opts.Origins {
		one, err := origin.Parse(text)
		if err != nil {
			return nil, nil, fmt.Errorf("an origin is like https://shop.example, and the one given is not: %w", err)
		}
		if !p.config.Browser.Allows(one) {
			return nil, nil, p.refusal(one, settings)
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

func (p *Project) refusal(origin string, allowed []string) error {
	return &OriginError{p.config.Redactor.Text(origin), allowed}
}

func (p *Project) recordPage(pg *page.Page, allowed []string, written time.Time, opts ObserveOptions) (rec evidence.Record, err error) {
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
			return rec, p.refusal(facts.Origin, allowed)
		}
	case len(allowed) == 1:
		facts.Origin = allowed[0]
	default:
		return rec, &OriginError{Allowed: allowed}
	}
	for _, key := range opts.Want {
		if !slices.ContainsFunc(pg.Outputs, func(o page.Output) bool { return o.Key == key }) {
			pg.Outputs = append(pg.Outputs, page.Output{CandidateOutput: evidence.CandidateOutput{Key: key, Type: "string"}})
		}
	}
	pg.DropUnknownFrames()
	return pg.Record(facts, p.config.Redactor)
}
