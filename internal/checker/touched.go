package checker

import (
	"context"
	"io/fs"
	"path"
	"slices"

	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/source"
)

// A change is the files that differ from a commit, committed or not.
type change struct {
	base git.Commit
	// paths are from the project's root, and names has the last part of each.
	paths map[string]bool
	names source.BaseNames
	// unknown is set if there may be more, as when a submodule has moved.
	unknown bool
}

func (r *run) changeSince(ctx context.Context, base git.Commit) change {
	changed, err := r.ChangedSince(ctx, base)
	c := change{base: base, paths: changed, names: source.BaseNames{}}
	for name := range changed {
		c.names.Add(name)
	}
	c.unknown = err != nil || slices.ContainsFunc(r.List(ctx).Nested, func(dir string) bool { return c.paths[dir] })
	return c
}

// edits reports whether the change may have touched a document's own text.
func (r *run) edits(ctx context.Context, c change, doc *document) bool {
	return c.unknown || c.paths[doc.Path] || doc.draft || !r.List(ctx).Has(doc.Path) || r.List(ctx).InNested(doc.Path)
}

// bearsOn reports whether the change may have touched a document, or a file that it names.
func (r *run) bearsOn(ctx context.Context, c change, doc *document) bool {
	if r.edits(ctx, c, doc) || doc.Declared != nil {
		return true
	}
	isChanged := func(written string) bool {
		if c.names.HasPartOf(written) {
			return true
		}
		// It may be a link to a file of another name.
		return slices.ContainsFunc([]string{path.Clean(written), path.Join(doc.Dir(), written)}, func(name string) bool {
			target, err := r.Real(name)
			if err != nil {
				return r.List(ctx).Has(name) // the change may have taken its target away
			}
			return fs.ValidPath(name) && (c.paths[target] || r.List(ctx).InNested(target))
		})
	}
	for _, it := range doc.items {
		switch {
		case doc.Dated && it.Form == reading.Reference && it.Lines != nil && it.Beside == nil:
			// It is judged as it was written, whatever has become of its file.
		case it.Annotation != nil, it.Remote != nil && it.Path == "" && !it.OfCall():
			// The copy of a specification need not have the name that it is cited by.
			if c.hasProse() {
				return true
			}
		case isChanged(it.Path):
			return true
		}
		for _, longer := range it.Longer {
			if isChanged(longer.Path) {
				return true
			}
		}
	}
	return false
}

func (c change) hasProse() bool {
	for name := range c.names {
		if filekind.Of(name).IsProse() {
			return true
		}
	}
	return false
}

// setAside leaves a document unjudged, and returns about how many findings it would have had.
func (d *document) setAside() (findings int) {
	for i := range d.items {
		it := &d.items[i]
		it.unaffected = true
		switch {
		case it.Ignored, it.Doubtful, it.Sureness == reading.Guess && it.Kind != reading.Spelled:
		case it.Form == reading.Reference:
			findings += max(1, len(it.Lines))
		default:
			findings++
		}
	}
	return findings
}
