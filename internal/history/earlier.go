package history

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/source"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// LastWith returns the newest commit, from the given one backwards, whose file
// at path has at least count lines. The zero Baseline means that none has.
func LastWith(ctx context.Context, p *source.Project, from git.ID, path string, count int) Baseline {
	key := []string{"fits", string(from), p.Prefix + path, strconv.Itoa(count)}
	if id, ok := p.Cache(ctx).Get(key...); ok {
		return Baseline{Commit: git.ID(id)}
	}
	ids, err := p.Repo.Touching(ctx, from, p.Prefix+path)
	sure, seen := err == nil, map[git.ID]bool{}
	for _, id := range ids {
		n, err := countLines(p, id, path, seen)
		if n >= count {
			if sure {
				p.Cache(ctx).Put(string(id), key...)
			}
			return Baseline{Commit: id}
		}
		sure = sure && (err == nil || errors.Is(err, fs.ErrNotExist))
	}
	if !sure || p.Repo.Shallow(ctx) != "" {
		return Baseline{Unknown: true}
	}
	p.Cache(ctx).Put("", key...)
	return Baseline{}
}

// countLines counts the lines of a file at a commit, unless it is among seen.
func countLines(p *source.Project, id git.ID, path string, seen map[git.ID]bool) (int, error) {
	c, err := p.Repo.Parent(id)
	if err != nil {
		return 0, err
	}
	place, err := p.Repo.Find(c, p.Prefix+path)
	if err != nil || place.Mode != git.File || seen[place.ID] {
		return 0, err
	}
	seen[place.ID] = true
	raw, err := place.Content(textfile.Source)
	text, _ := textfile.DecodeSource(raw)
	return lines.NewTable(text).Count(), err
}

// EverHad narrows paths to those that the repository has had at some time. It reads history
// once for all of them, and not at all for those that an earlier run at this commit asked about.
func EverHad(ctx context.Context, p *source.Project, paths []string) map[string]bool {
	had := map[string]bool{}
	head, err := p.Repo.Commit("HEAD")
	if err != nil {
		return had
	}
	var open []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		answer, known := p.Cache(ctx).Get("had", string(head.ID), p.Prefix+name)
		had[name] = answer == "true"
		if !known {
			open = append(open, p.Prefix+name)
		}
	}
	if len(open) == 0 {
		return had
	}
	added, err := p.Repo.EverAdded(ctx, head.ID, open)
	for _, name := range open {
		was := slices.Contains(added, name)
		had[strings.TrimPrefix(name, p.Prefix)] = was
		if err == nil {
			p.Cache(ctx).Put(strconv.FormatBool(was), "had", string(head.ID), name)
		}
	}
	return had
}

// EverNamed returns the last part of every path that the repository has had. It reports
// false if some of its history, or a submodule's, may be out of sight.
func EverNamed(ctx context.Context, p *source.Project) (names source.BaseNames, complete bool) {
	head, err := p.Repo.Commit("HEAD")
	_, notMerging := p.Repo.Commit("MERGE_HEAD")
	if err != nil || notMerging == nil || p.Repo.Shallow(ctx) != "" || p.Repo.IsPartial() || len(p.List(ctx).Nested) > 0 {
		return nil, false
	}
	added, err := p.Repo.EverAdded(ctx, head.ID, nil)
	names = make(source.BaseNames, len(added))
	for _, name := range added {
		names.Add(name)
	}
	return names, err == nil
}
