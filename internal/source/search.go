package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/drift"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/lfs"
	"github.com/sayswho-dev/sayswho/internal/redact"
	"github.com/sayswho-dev/sayswho/internal/reportmark"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// whole is the working tree as one source.
type whole struct{ *Project }

// Select returns a passage for each line that matches a search. A file that
// cannot be read is an error, since no hits would be taken for absence.
func (w whole) Select(ctx context.Context, where cite.Selector) ([]cite.Passage, error) {
	search := where.Search
	if search == nil || search.Pattern == "" {
		return nil, &cite.Fault{Reason: cite.Malformed, Message: "the citation names no file and no search"}
	}
	flags := "(?m)"
	if search.IgnoreCase {
		flags = "(?mi)"
	}
	// RE2 would take GNU grep's word edges for angle brackets.
	pattern, err := regexp.Compile(flags + strings.NewReplacer(`\\`, `\\`, `\<`, `\b`, `\>`, `\b`).Replace(search.Pattern))
	if err != nil {
		return nil, &cite.Fault{Reason: cite.Malformed, Message: fmt.Sprintf("%q is not a pattern: %v", search.Pattern, strings.Replace(err.Error(), flags, "", 1))}
	}
	paths, err := w.scope(ctx, search.Scope)
	if err != nil {
		return nil, err
	}
	var hits []cite.Passage
	for _, name := range paths {
		text, err := w.rawText(ctx, name)
		if err != nil {
			return nil, explain(cite.Pin{Path: name}, err)
		}
		if !pattern.MatchString(text) {
			continue
		}
		// Secrets are searched too, and redacted only in what is shown.
		shown := strings.Split(w.redacted(text), "\n")
		for i, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
			if pattern.MatchString(line) {
				hits = append(hits, cite.Passage{At: cite.Location{Path: name, Start: i + 1, End: i + 1}, Text: shown[i], Kind: cite.Code})
			}
		}
	}
	return hits, nil
}

// rawText returns the text of a file, or "" for what has none of its own: a
// binary file, a symbolic link, one that was deleted, or a report of the ledger.
func (w whole) rawText(ctx context.Context, name string) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	info, err := w.Root.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		if err = w.work.whyAbsent(ctx, name); errors.Is(err, fs.ErrNotExist) {
			return "", nil
		}
	}
	if err != nil || !info.Mode().IsRegular() {
		return "", err
	}
	raw, err := textfile.Read(w.Root, name, textfile.Source)
	if _, isPointer := lfs.Parse(raw); isPointer {
		if filekind.IsWellKnown(name) {
			return "", lfs.ErrAbsent
		}
		return "", nil // most likely an image or an archive
	}
	if text, _ := textfile.DecodeSource(raw); !reportmark.In(text) {
		return text, err
	}
	return "", nil
}

// scope returns the files in some folders, or that fit some patterns.
func (w whole) scope(ctx context.Context, scope []string) ([]string, error) {
	if len(scope) == 0 {
		scope = []string{"."}
	}
	found := map[string]bool{}
	for _, entry := range scope {
		if entry = path.Clean(entry); !Inside(entry) {
			return nil, explain(cite.Pin{Path: entry}, errEscapes)
		}
		// As in git, * crosses folders.
		fits := regexp.MustCompile("^" + strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*`, `.*`, `\?`, `.`).Replace(regexp.QuoteMeta(strings.ToValidUTF8(entry, "?"))) + "(/|$)")
		paths := slices.DeleteFunc(slices.Clone(w.List(ctx).Paths), func(p string) bool { return entry != "." && !fits.MatchString(p) })
		if !slices.ContainsFunc(paths, func(p string) bool { return w.work.Has(ctx, p) }) && entry != "." {
			resolved, err := w.Real(entry)
			if err != nil {
				return nil, explain(cite.Pin{Path: entry}, err)
			}
			paths, _ = w.Walk(resolved) // git ignores it, but it was asked for
		}
		for _, p := range paths {
			found[p] = true
		}
	}
	for _, p := range w.Unsearched {
		delete(found, p)
	}
	return slices.Sorted(maps.Keys(found)), nil
}

// Trace looks for lines in their old file, then in files that have its name or
// their longest line.
func (w whole) Trace(ctx context.Context, was cite.Excerpt) cite.Drift {
	return w.describe(ctx, drift.Find(was.Text, drift.Span(was.Span()), was.Path, anywhere{ctx, w, was}), was.Text)
}

type anywhere struct {
	ctx context.Context
	whole
	was cite.Excerpt
}

func (a anywhere) Read(name string) (string, error) { return trackable(a.now.peek(a.ctx, name)) }

func (a anywhere) Changes() ([]drift.Change, error) {
	var longest string
	for line := range strings.Lines(a.was.Text) {
		if line = strings.TrimSpace(line); len(line) > len(longest) && !redact.Masked(line) {
			longest = line
		}
	}
	paths, err := a.scope(a.ctx, nil)
	var changes []drift.Change
	for _, name := range paths {
		if text, _ := a.rawText(a.ctx, name); path.Base(name) == path.Base(a.was.Path) || strings.Contains(text, longest) {
			changes = append(changes, drift.Change{Name: drift.NameOf(name), Added: true})
		}
	}
	return changes, err
}

// Uncommitted reports whether the file that c names, or any in the scope of its
// search, differs from HEAD.
func (p *Project) Uncommitted(ctx context.Context, c cite.Citation) bool {
	if c.Where.Search != nil {
		scope, _ := whole{p}.scope(ctx, c.Where.Search.Scope)
		dirty, err := p.Dirty(ctx, p.Repo)
		return err != nil || slices.ContainsFunc(dirty, func(name string) bool {
			_, found := slices.BinarySearch(scope, strings.TrimPrefix(name, p.Prefix))
			return found
		})
	}
	head, err := p.commitTree(ctx, cite.Pin{Commit: "HEAD"})
	if err != nil {
		return true
	}
	then, absent := head.read(ctx, c.Pin.Path)
	now, err := p.now.read(ctx, c.Pin.Path)
	return absent != nil || err != nil || then.text != now.text
}
