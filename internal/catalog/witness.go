package catalog

import (
	"context"
	"errors"

	"github.com/sayswho-dev/sayswho/cite"
)

// A Witness is the one resolver, over one state of a project. It must be safe
// for concurrent use.
type Witness interface {
	// Record resolves a citation for storing, or refuses it with a [*cite.Fault].
	Record(context.Context, cite.Citation) (cite.Record, error)
	// Recheck says what has become of a record.
	Recheck(context.Context, cite.Record) (cite.Finding, error)
	// Capture pins a captured file, given its path or its digest.
	Capture(ref string) (cite.Pin, error)
	// Path gives a path that somebody typed the slashes that are stored.
	Path(typed string) string
	// Redact removes secrets from text that is to be stored.
	Redact(text string) string
	// Head returns the commit that is checked out, if any.
	Head() string
}

// A Look lends a Witness for the length of one operation.
type Look func(work func(Witness) error) error

func (look Look) with(work func(Witness) error) error {
	if look == nil {
		return errors.New("the catalog was opened without a project to check its evidence against")
	}
	return look(work)
}
