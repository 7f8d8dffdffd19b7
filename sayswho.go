// Package sayswho checks citations: was it there, and is it still there?
//
// [Open] finds a project and loads its settings. From there:
//
//   - [Project.Check] judges every citation in its Markdown;
//   - [Project.Resolve] judges citations that a program makes itself;
//   - [Project.Gate] records an agent's tool calls and judges its answers;
//   - [Project.Ledger] keeps claims with their evidence.
//
// Packages [check], [cite], [gate] and [ledger] have the values that these take
// and return. Their structs may gain fields, and their string types constants.
//
// No model is involved, and checking needs no network.
package sayswho

import (
	"context"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/project"
)

// A Project is a root directory and its settings. It holds nothing open, each
// call sees the files as they are then, and it is safe for concurrent use.
type Project struct{ project *project.Project }

// An Option changes how a project is opened.
type Option struct{ apply func(*project.Options) }

// WithRoot names the root, instead of having it found.
func WithRoot(dir string) Option {
	return Option{func(o *project.Options) { o.Root = dir }}
}

// WithSource says where the source with some identity is on this machine: a
// clone, a frozen checkout, a snapshot or a capture. It overrides the settings.
func WithSource(identity, path string) Option {
	return Option{func(o *project.Options) {
		o.Sources = append(o.Sources, project.Source{Identity: identity, Path: path})
	}}
}

// WithStore says where tool calls and verdicts are kept: the path of a SQLite
// file, a postgres:// URL, or the https:// URL of a server, whose token is taken
// from SAYSWHO_TOKEN. The default is .sayswho/store.db under the root.
func WithStore(location string) Option {
	return Option{func(o *project.Options) { o.Store = location }}
}

// Open returns the project that dir is in. Its root is the nearest folder with
// a sayswho.toml or claims.json, not above the top of a git repository; else
// that top; else dir. Relative paths in options are taken from dir.
func Open(dir string, options ...Option) (*Project, error) {
	var all project.Options
	for _, o := range options {
		if o.apply != nil {
			o.apply(&all)
		}
	}
	p, err := project.Open(dir, all)
	if err != nil {
		return nil, err
	}
	return &Project{p}, nil
}

// Root returns the absolute path that cited paths are relative to.
func (p *Project) Root() string { return p.project.Root() }

// Check judges the citations in the project's Markdown, and the evidence in its
// ledger. It writes to the project only for Fix, Accept and Requote, and then reports on
// the documents as rewritten.
//
// An input that cannot be read is one of the report's Problems, and does not
// keep the others from being checked. The error is for a check that could not
// be made at all, or is a [*check.Refusal].
func (p *Project) Check(ctx context.Context, opts check.Options) (*check.Report, error) {
	return p.project.Check(ctx, opts)
}

// Resolve judges citations against the project's sources, and returns a finding
// for each. The error joins the causes for any sources that could not be read.
func (p *Project) Resolve(ctx context.Context, citations ...cite.Citation) ([]cite.Finding, error) {
	return p.project.Resolve(ctx, citations...)
}

// Quote writes a block quote that is sure to pass a check. With text, it quotes
// those words, which must occur once in the part of the file that where selects.
// Without, it quotes all of that part.
func (p *Project) Quote(ctx context.Context, path string, where cite.Selector, text string, pinning cite.Pinning) (cite.Quotation, error) {
	return p.project.Quote(ctx, path, where, text, pinning)
}
