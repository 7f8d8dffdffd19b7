// Package project wires a root folder and its settings to the sources, the stores
// and the three users of the resolver. Every front end works through a [Project].
package project

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/checker"
	"github.com/sayswho-dev/sayswho/internal/config"
	"github.com/sayswho-dev/sayswho/internal/durable"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/source"
	"github.com/sayswho-dev/sayswho/internal/spelling"
	"github.com/sayswho-dev/sayswho/internal/verifier"
)

// A Project is a root directory and its settings. It holds nothing open, each
// call sees the files as they are then, and it is safe for concurrent use.
type Project struct {
	root   string
	config config.Config
	// store is where tool calls are recorded, if not in the default place.
	store string
	// catalog is the default ledger, if that is not claims.json.
	catalog string
	// verifier is what the user named, over the settings.
	verifier verifier.Endpoint
	// sources are those that the user gave, over the settings.
	sources map[string]string
	// trail is set in a project that is watched.
	trail *source.Trail
}

// Options change how a project is opened. Their paths are absolute, or from the
// folder that is opened.
type Options struct {
	// Root names the root, instead of having it found.
	Root string
	// Store is the path of a SQLite file, a postgres:// URL or a server's URL.
	Store string
	// Catalog is the default ledger, in place of $CLAIMS_CATALOG or claims.json.
	Catalog string
	// Sources override those of the settings.
	Sources []Source
	// Verifier overrides that of the settings, field by field. Its address needs no allowance.
	Verifier verifier.Endpoint
}

// A Source says where the source with some identity is on this machine.
type Source struct{ Identity, Path string }

// Open returns the project that dir is in. Its root is the nearest folder with
// a sayswho.toml or claims.json, not above the top of a git repository; else
// that top; else dir.
func Open(dir string, o Options) (*Project, error) {
	dir, err := directory(dir)
	if err != nil {
		return nil, err
	}
	var root string
	if o.Root == "" {
		root = FindRoot(dir)
	} else if root, err = directory(config.Locate(dir, o.Root)); err != nil {
		return nil, err
	}
	sources := map[string]string{}
	for _, s := range o.Sources {
		sources[spelling.Identity(s.Identity)] = config.Locate(dir, s.Path)
	}
	if o.Store != "" && !isURL(o.Store) {
		o.Store = config.Locate(dir, o.Store)
	}
	if o.Catalog != "" {
		o.Catalog = config.Locate(dir, o.Catalog)
	}
	return Project{root: root, store: o.Store, catalog: o.Catalog, verifier: o.Verifier, sources: sources}.withSettings()
}

// withSettings returns a copy of p that has the settings as they are now.
func (p Project) withSettings() (_ *Project, err error) {
	if p.config, err = config.Load(p.root); err != nil {
		return nil, err
	}
	maps.Copy(p.config.Sources, p.sources)
	if p.verifier != (verifier.Endpoint{}) {
		if _, err := p.Verifier().Address(); err != nil {
			return nil, fmt.Errorf("%w; give --verifier-url URL and --verifier-model NAME", err)
		}
	}
	return &p, nil
}

// directory returns the absolute path of a folder, free of symbolic links.
func directory(dir string) (string, error) {
	info, err := os.Stat(dir)
	if err != nil {
		return "", fmt.Errorf("cannot open %s: %w", dir, errors.Unwrap(err))
	}
	if !info.IsDir() {
		return "", fmt.Errorf("cannot open %s: it is not a directory", dir)
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// FindRoot returns the root that Open would find for a folder, which is absolute and free of symbolic links.
func FindRoot(start string) string {
	repo := git.Discover(start)
	for dir := start; ; dir = filepath.Dir(dir) {
		for _, marker := range []string{config.Name, "claims.json"} {
			if _, err := os.Lstat(filepath.Join(dir, marker)); err == nil {
				return dir
			}
		}
		if repo != nil && dir == repo.Dir {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return start
		}
	}
}

// Root returns the absolute path that cited paths are relative to.
func (p *Project) Root() string { return p.root }

// with runs work on the project's files as they are now.
func with[T any](p *Project, work func(*source.Project) (T, error)) (T, error) {
	files, done, err := p.openFiles()
	if err != nil {
		var none T
		return none, err
	}
	defer done()
	return work(files)
}

// openFiles returns the project's sources, which stay as they are first read until done is called.
func (p *Project) openFiles() (files *source.Project, done func(), err error) {
	files, err = source.New(p.root, p.config.Sources)
	if err != nil {
		return nil, nil, err
	}
	files.IsCapture = p.config.IsCapture
	files.Trail = p.trail
	invocations, closeStore := p.invocationOpener()
	files.Invocations, files.Observations = invocations, p.Observer().Opener(files.Root)
	return files, func() {
		closeStore()
		files.Close()
	}, nil
}

// Resolve judges citations against the project's sources, and returns a finding
// for each. The error joins the causes for any sources that could not be read.
func (p *Project) Resolve(ctx context.Context, citations ...cite.Citation) ([]cite.Finding, error) {
	return with(p, func(files *source.Project) ([]cite.Finding, error) {
		resolver := cite.NewResolver(files.Open)
		findings, errs := make([]cite.Finding, len(citations)), make([]error, len(citations))
		for i, c := range citations {
			findings[i], errs[i] = resolver.Resolve(ctx, c)
		}
		return findings, errors.Join(errs...)
	})
}

// Check judges the citations in the project's Markdown. It writes to the project
// only for Fix, Accept and Requote, and then reports on the documents as rewritten.
//
// An input that cannot be read is one of the report's Problems, and does not
// keep the others from being checked. The error is for a check that could not
// be made at all, or is a [*check.Refusal].
func (p *Project) Check(ctx context.Context, opts check.Options) (*check.Report, error) {
	nested := p.splitNested(&opts)
	if len(nested) == 0 {
		return p.checkOwn(ctx, opts)
	}
	report := &check.Report{}
	if len(opts.Paths)+len(opts.Drafts) > 0 {
		var err error
		if report, err = p.checkOwn(ctx, opts); err != nil {
			return nil, err
		}
	}
	if err := p.checkNested(ctx, nested, report); err != nil {
		return nil, err
	}
	return report, nil
}

// checkOwn is Check for documents that are in no submodule.
func (p *Project) checkOwn(ctx context.Context, opts check.Options) (*check.Report, error) {
	var written []check.Rewrite
	var failed []check.Problem
	extra, err := p.catalogCheck(ctx, opts)
	if err != nil {
		return nil, err
	}
	report, err := with(p, func(files *source.Project) (*check.Report, error) {
		report, err := checker.Run(ctx, files, p.config, opts, extra)
		if err != nil || opts.DryRun {
			return report, err
		}
		for _, r := range report.Rewrites {
			if err := durable.Replace(files.Root, r.File, r.Before, r.After); err != nil {
				failed = append(failed, check.Problem{File: r.File, Message: fmt.Sprintf("%s was not rewritten: %v", r.File, err)})
			} else {
				written = append(written, r)
			}
		}
		return report, nil
	})
	if err != nil || len(written)+len(failed) == 0 {
		return report, err
	}
	notes := report.Notes
	opts.Fix, opts.Accept, opts.Requote = false, nil, nil
	if report, err = p.checkOwn(ctx, opts); err != nil {
		return nil, err
	}
	report.Notes = notes // they say what was left alone, too
	report.Rewrites, report.Problems = written, append(report.Problems, failed...)
	checker.WithdrawFixes(report)
	return report, nil
}
