// Package gatekeeper records an agent's tool calls in a store, and checks the
// references in its answers against them. Package gate has the values that it
// takes and returns.
package gatekeeper

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// ErrUnknownInvocation means that no call was recorded under an id.
var ErrUnknownInvocation = errors.New("no tool call is recorded under that id")

// A StoreError is a failure of the store, not of what was put to it.
type StoreError struct {
	// Doing is what could not be done, as in "record the call".
	Doing string
	Err   error
}

func (e *StoreError) Error() string { return "cannot " + e.Doing + ": " + e.Err.Error() }
func (e *StoreError) Unwrap() error { return e.Err }

// A Gate is an open store and a project's settings. It is safe for concurrent use.
type Gate struct {
	store   store.Store
	config  config.Config
	project Project
	// elements is the project's Elements, which reads no file, or nil.
	elements func(result string) cite.Source
}

// A Project is what a gate can see beyond its store.
type Project interface {
	// CheckMarkdown judges the citations in a text that stands at the root.
	CheckMarkdown(ctx context.Context, text string) ([]cite.Finding, error)
	// Resolve judges citations of files, as they read once redacted.
	Resolve(ctx context.Context, citations ...cite.Citation) ([]cite.Finding, error)
	// Elements reads a browser tool's result as a page.
	Elements(result string) cite.Source
}

// New returns a gate that owns s. If project is nil, no file is ever read.
func New(s store.Store, cfg config.Config, project Project) *Gate {
	g := &Gate{store: s, config: cfg, project: project}
	if project != nil {
		g.elements = project.Elements
	}
	return g
}

// Close closes the store.
func (g *Gate) Close() error { return g.store.Close() }

// Ready returns once the store can be written to, and changes nothing.
func (g *Gate) Ready(ctx context.Context) error {
	if err := g.store.Ready(ctx); err != nil {
		return &StoreError{"write to the store", err}
	}
	return nil
}

// Accepts reports whether the project lets an answer with a verdict stand: PASS,
// and LOW_CONFID unless its settings say require_pass.
func (g *Gate) Accepts(v gate.Verdict) bool {
	return v == gate.Pass || v == gate.LowConfid && !g.config.Gate.RequirePass
}

const maxName = 512

func checkName(what, name string) error {
	if len(name) > maxName {
		return fmt.Errorf("the %s is over the limit of %d bytes", what, maxName)
	}
	if !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("the %s %q is not printable text", what, name)
	}
	return nil
}

func checkSession(session string) error {
	if session == "" {
		return errors.New("no session is named")
	}
	return checkName("session", session)
}
