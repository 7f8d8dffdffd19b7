package checker

import (
	"path/filepath"
	"slices"

	"github.com/sayswho-dev/sayswho/check"
)

// A Focus narrows a check to what an editor shows. Its zero value narrows nothing.
type Focus struct {
	// Documents, if there are any, are the only files that are read. Those that a check of
	// the whole project would pass over are still passed over.
	Documents []string
	// Open has the text to go by, for the files that the editor has open.
	Open map[string]string
	// SkipNames leaves out stale names, for which all code must be searched.
	SkipNames bool
	// FixLine, if it is set, is the only line that Fix rewrites.
	FixLine int
}

// focused returns the documents of the Focus, in order and not yet read.
func (r *run) focused(report *check.Report) []*document {
	focus := r.extra.Focus
	var docs []*document
	for _, name := range slices.Compact(slices.Sorted(slices.Values(focus.Documents))) {
		r.loadDuvetsAbove(name, report)
		if !r.reads(name) || r.isFrozen(name) || r.config.Excludes(name) || slices.Contains(r.extra.Catalogs, name) {
			continue
		}
		doc := newDocument(name)
		if text, isOpen := focus.Open[name]; isOpen {
			doc.raw, doc.draft = []byte(text), true
		}
		docs = append(docs, doc)
	}
	return docs
}

// fixes reports whether an item is to be rewritten if it has moved.
func (r *run) fixes(it *item) bool {
	line := r.extra.Focus.FixLine
	return r.opts.Fix && (line == 0 || it.Line == line)
}

func (r *run) isOpen(name string) bool {
	_, isOpen := r.extra.Focus.Open[name]
	return isOpen
}

// mayRewrite reports whether a document has a place to be written to.
func (r *run) mayRewrite(doc *document) bool {
	return r.isOpen(doc.Path) || !doc.draft && !filepath.IsAbs(doc.Path)
}
