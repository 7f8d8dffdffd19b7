// Package recorder stores an agent's tool calls without their secrets, and opens them
// again as sources that can be cited.
package recorder

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/redact"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// ErrUnknownInvocation means that no call was recorded under an id.
var ErrUnknownInvocation = errors.New("no tool call is recorded under that id")

// A Recorder writes to and reads from one store. It is safe for concurrent use.
type Recorder struct {
	// Pages is nil if no result can be read as a page.
	Pages    Pages
	store    store.Store
	redactor *redact.Redactor
}

// Pages reads a browser tool's result as a page.
type Pages func(result string) cite.Source

// New returns a recorder that does not own s.
func New(s store.Store, redactor *redact.Redactor, pages Pages) *Recorder {
	return &Recorder{Pages: pages, store: s, redactor: redactor}
}

// Redact returns text as it may be stored.
func (rec *Recorder) Redact(text string) string { return rec.redactor.Text(result.Printable(text)) }

// MaxResult is the size in bytes of the largest result, and of the largest answer.
const MaxResult = 64 << 20

// CheckSize refuses a text that is over MaxResult. what names it in the error.
func CheckSize(what string, size int) error {
	if size > MaxResult {
		return fmt.Errorf("the %s is over the limit of %d MiB", what, MaxResult>>20)
	}
	return nil
}

// MaxName is the length in bytes of the longest name of a session or a tool.
const MaxName = 512

func checkName(what, name string) error {
	if len(name) > MaxName {
		return fmt.Errorf("the %s is over the limit of %d bytes", what, MaxName)
	}
	if !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("the %s %q is not printable text", what, name)
	}
	return nil
}

// CheckTool refuses a tool's name that cannot be stored.
func CheckTool(name string) error { return checkName("tool's name", name) }

// CheckSession refuses a session's name that is empty or cannot be stored.
func CheckSession(session string) error {
	if session == "" {
		return errors.New("no session is named")
	}
	return checkName("session", session)
}
