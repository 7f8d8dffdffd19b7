package observe

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/browser/review"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/durable"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// ReadRecords reads and validates records, as JSON. name is for messages.
func (o Observer) ReadRecords(name string, r io.Reader) ([]evidence.Record, error) {
	raw, err := review.FileLimit.ReadAll(r, 0)
	return o.observations(name, raw, err)
}

// Review lists the ambiguous elements and unbound outputs of records that the
// project's decisions do not resolve.
func (o Observer) Review(records []evidence.Record) ([]review.Block, error) {
	file, err := o.decisions()
	if err != nil {
		return nil, err
	}
	return review.Blocks(records, file.Decisions), nil
}

// Decide records why the candidate that loc fits is the one meant, and returns
// the path of the file of decisions. A refusal is a [*cite.Fault].
func (o Observer) Decide(records []evidence.Record, loc evidence.CandidateLocator, rationale string) (string, error) {
	return o.addDecisions(func(review.Decisions) (review.Decisions, error) {
		d, err := review.Decide(records, review.Locator(loc), o.Redactor.Text(rationale))
		return review.Decisions{Locators: []review.Decision{d}}, err
	})
}

// Bind is Decide for an unbound output.
func (o Observer) Bind(records []evidence.Record, b review.Binding) (string, error) {
	return o.addDecisions(func(old review.Decisions) (review.Decisions, error) {
		b, err := review.Bind(records, old, b)
		return review.Decisions{Bindings: []review.Binding{b}}, err
	})
}

// A decisionsFile is the reviewers' decisions. raw is nil if it does not exist.
type decisionsFile struct {
	review.Decisions
	path, text string
	raw        []byte
}

func (o Observer) decisions() (f decisionsFile, err error) {
	names := []string{"sayswho-decisions.json", "sayswho-decisions.yml", "sayswho-decisions.yaml"}
	if name := o.Settings.Decisions; name != "" {
		names = []string{name}
	}
	for _, name := range names {
		f.path = config.Locate(o.Root, name)
		if f.raw, err = textfile.ReadPath(f.path, review.DecisionsLimit); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			f.text, err = textfile.Decode(f.raw)
		}
		if err == nil {
			f.Decisions, err = review.ParseDecisions(f.text)
		}
		if err != nil {
			return f, fmt.Errorf("cannot read %s: %s", filepath.Base(name), o.Redactor.Text(err.Error()))
		}
		break
	}
	return f, nil
}

func (o Observer) addDecisions(decide func(old review.Decisions) (review.Decisions, error)) (string, error) {
	f, err := o.decisions()
	if err != nil {
		return "", err
	}
	more, err := decide(f.Decisions)
	if err != nil {
		return "", err
	}
	if err := f.add(more); err != nil {
		return "", fmt.Errorf("cannot write %s: %w", filepath.Base(f.path), err)
	}
	return f.path, nil
}

func (f decisionsFile) add(more review.Decisions) error {
	content, err := review.Append(f.text, more, strings.EqualFold(filepath.Ext(f.path), ".json"))
	if err != nil {
		return err
	}
	if err := review.DecisionsLimit.Check(int64(len(content))); err != nil {
		return err
	}
	dir, err := os.OpenRoot(filepath.Dir(f.path))
	if err != nil {
		return err
	}
	defer dir.Close()
	if f.raw == nil {
		return durable.Create(dir, filepath.Base(f.path), content)
	}
	return durable.Replace(dir, filepath.Base(f.path), f.raw, content)
}
