package observe

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/browser/adapter"
	"github.com/sayswho-dev/sayswho/internal/browser/page"
	"github.com/sayswho-dev/sayswho/internal/browser/review"
	"github.com/sayswho-dev/sayswho/internal/origin"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// Opener opens files of browser observations for the resolver.
func (o Observer) Opener(root *os.Root) cite.Opener {
	return func(_ context.Context, pin cite.Pin) (cite.Source, error) {
		if newer := o.Settings.Newer; newer != nil {
			return o.pageSource("the newer file", newer, pin.Origin)
		}
		name := pin.Observation
		if !filepath.IsLocal(filepath.FromSlash(name)) {
			return nil, &cite.Fault{Reason: cite.EscapesRoot, Message: name + " leads outside the project, and was not read", Hint: "keep the observation in the project"}
		}
		raw, err := textfile.Read(root, name, review.FileLimit)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, &cite.Fault{Reason: cite.SourceUnavailable, Message: "there is no observation " + name, Hint: "make one: sayswho observe URL -o FILE"}
		}
		records, err := o.observations(name, raw, err)
		if err != nil {
			return nil, err
		}
		return o.pageSource(name, records, pin.Origin)
	}
}

func (o Observer) pageSource(name string, records []evidence.Record, address string) (cite.Source, error) {
	decisions, err := o.decisions()
	if err != nil {
		return nil, err
	}
	return review.NewSource(name, records, address, decisions.Decisions, o.Redactor)
}

// observations parses a file of records that was just read, or failed to be,
// and holds it to the allowlist.
func (o Observer) observations(name string, raw []byte, err error) (records []evidence.Record, _ error) {
	var text string
	if err == nil {
		text, err = textfile.Decode(raw)
	}
	if err == nil {
		records, err = review.ParseRecords(text)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	for _, rec := range records {
		if !o.Settings.Allows(rec.Origin) {
			return nil, fmt.Errorf("cannot use %s: %w", name, o.refusal(rec.Origin, o.Settings.Origins))
		}
	}
	return records, nil
}

// Elements reads the recorded result of a browser tool. The source selects by
// Selector.Element, and fails with a [*cite.Fault] if the result shows no page.
func (o Observer) Elements(result string) cite.Source {
	const name = "the result"
	pg, err := adapter.Read(result, adapter.Options{})
	if err != nil {
		return noPage{&cite.Fault{Reason: cite.NotFound, Message: name + " shows no page: " + err.Error(), Hint: "cite a call that returned a snapshot"}}
	}
	at, _ := origin.Of(pg.URL)
	if at != "" && !o.Settings.Allows(at) {
		return noPage{&cite.Fault{Reason: cite.WrongPin, Message: o.refusal(at, o.Settings.Origins).Error()}}
	}
	if len(o.Settings.Origins) > 0 { // else the agent may cite all that it was shown
		pg.DropUnknownFrames()
	}
	elements, err := o.pageSource(name, []evidence.Record{pg.Redacted(page.Facts{Origin: at}, o.Redactor)}, "")
	if err != nil {
		return noPage{err}
	}
	return elements
}

// A noPage is a source that could not be read as a page.
type noPage struct{ cause error }

func (n noPage) Select(context.Context, cite.Selector) ([]cite.Passage, error) { return nil, n.cause }
