package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/internal/checker"
	"github.com/sayswho-dev/sayswho/internal/fetch"
	"github.com/sayswho-dev/sayswho/internal/source"
	"github.com/sayswho-dev/sayswho/internal/spec"
)

// FetchOptions say what to bring. With no Paths and no Addresses, it is all that the project cites.
type FetchOptions struct {
	// Paths are documents and folders, and Addresses are those of specifications.
	Paths, Addresses []string
	// Allow adds to the hosts that the settings allow.
	Allow  []string
	Size   int64
	Time   time.Duration
	DryRun bool
}

// A Fetch is what was brought, or would be.
type Fetch struct {
	Sources  []Fetched       `json:"sources"`
	Problems []check.Problem `json:"problems,omitzero"`
}

// Fetched is one specification, or one revision of a repository.
type Fetched struct {
	// URL is what is contacted.
	URL      string   `json:"url"`
	Revision string   `json:"revision,omitzero"`
	Files    []string `json:"files,omitzero"`
	// Path is where it is kept, from the root.
	Path   string      `json:"path,omitzero"`
	Status FetchStatus `json:"status"`
	Error  string      `json:"error,omitzero"`
}

// A FetchStatus says what became of a source.
type FetchStatus string

// The statuses.
const (
	FetchPlanned FetchStatus = "planned"
	FetchDone    FetchStatus = "fetched"
	FetchRefused FetchStatus = "refused"
	FetchFailed  FetchStatus = "failed"
)

// IsWhole reports whether nothing was refused, failed or went unread.
func (f *Fetch) IsWhole() bool {
	return len(f.Problems) == 0 && !slices.ContainsFunc(f.Sources, func(s Fetched) bool { return s.Error != "" })
}

// Fetch brings what citations name but is not here. One source that fails loses no other.
func (p *Project) Fetch(ctx context.Context, opts FetchOptions) (*Fetch, error) {
	return with(p, func(files *source.Project) (*Fetch, error) {
		var absent checker.Absences
		if len(opts.Paths) > 0 || len(opts.Addresses) == 0 {
			var err error
			if absent, err = checker.Absent(ctx, files, p.config, opts.Paths); err != nil {
				return nil, err
			}
		}
		e := errand{Project: p, files: files, dryRun: opts.DryRun, Fetcher: fetch.Fetcher{
			Policy:   fetch.Policy{Allow: slices.Concat(p.config.Fetch.Allow, opts.Allow)},
			Redactor: p.config.Redactor, Size: opts.Size, Time: opts.Time,
		}}
		var jobs []func() []Fetched
		for _, address := range slices.Concat(opts.Addresses, absent.Specifications) {
			jobs = append(jobs, func() []Fetched { return e.specification(ctx, address) })
		}
		for _, address := range slices.Sorted(maps.Keys(absent.Repositories)) {
			jobs = append(jobs, func() []Fetched { return e.repository(ctx, address, absent.Repositories[address]) })
		}
		const atOnce = 4
		var group errgroup.Group
		group.SetLimit(atOnce)
		results := make([][]Fetched, len(jobs))
		for i, job := range jobs {
			group.Go(func() error {
				results[i] = job()
				return ctx.Err()
			})
		}
		err := group.Wait()
		return &Fetch{Sources: slices.Concat(results...), Problems: absent.Problems}, err
	})
}

// An errand is one run of Fetch.
type errand struct {
	*Project
	fetch.Fetcher
	files  *source.Project
	dryRun bool
}

func (e errand) specification(ctx context.Context, address string) []Fetched {
	kept := e.files.Specification(ctx, address)
	if kept.IsHere() {
		return nil
	}
	address = spec.TextAddress(address)
	s := Fetched{URL: address, Path: kept.Home}
	err := e.Fetcher.Check(address)
	if err == nil && (kept.Home == "" || strings.Contains(address, "?")) {
		err = errors.New("its path names no one document; use sayswho capture")
	}
	if err != nil || e.dryRun {
		return []Fetched{e.settled(s, err)}
	}
	text, err := e.Text(ctx, address)
	if err == nil {
		err = storeCapture(e.files.Root, kept.Home, text)
	}
	return []Fetched{e.settled(s, err)}
}

func (e errand) repository(ctx context.Context, address string, cited map[string][]string) []Fetched {
	dir := e.files.FetchedDir(address)
	err := e.Fetcher.Check(address)
	if err == nil && dir == "" {
		err = errors.New("it is not the address of a repository")
	}
	var failed map[string]error
	if err == nil && !e.dryRun {
		err = e.makeFetchedDir(dir)
	}
	if err == nil && !e.dryRun {
		failed, err = e.Files(ctx, address, dir, cited)
	}
	var list []Fetched
	for _, revision := range slices.Sorted(maps.Keys(cited)) {
		s := Fetched{URL: address, Revision: revision, Files: cited[revision], Path: e.shown(dir)}
		list = append(list, e.settled(s, cmp.Or(err, failed[revision])))
	}
	return list
}

// makeFetchedDir makes the folders above a repository's. It goes through the root, so that a
// link which the project has committed there leads nowhere else.
func (e errand) makeFetchedDir(dir string) error {
	if _, err := e.files.Root.Stat(filepath.FromSlash(e.shown(dir))); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot make %s: %w", e.shown(dir), err)
	}
	return makeIgnored(filepath.Join(e.root, source.LocalFolder))
}

func (e errand) settled(s Fetched, err error) Fetched {
	s.URL = e.Redactor.Address(s.URL)
	refusal, isRefused := errors.AsType[*fetch.Refusal](err)
	switch {
	case isRefused:
		s.Status, s.Error = FetchRefused, refusal.Why
	case err != nil:
		s.Status, s.Error = FetchFailed, strings.TrimPrefix(e.Redactor.Text(err.Error()), s.URL+": ")
	case e.dryRun:
		s.Status = FetchPlanned
	default:
		s.Status = FetchDone
	}
	if err != nil {
		s.Path = ""
	}
	return s
}
