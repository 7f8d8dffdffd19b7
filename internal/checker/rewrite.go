package checker

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// rewrites returns what Fix and Accept would make of each document.
func (r *run) rewrites(ctx context.Context, docs []*document) ([]check.Rewrite, error) {
	for _, line := range r.opts.Accept {
		name, _, err := r.locate(line.File)
		i := slices.IndexFunc(docs, func(doc *document) bool { return doc.Path == name })
		if err != nil || i < 0 {
			return nil, fmt.Errorf("cannot accept %s:%d: it is not among the documents checked", name, line.Line)
		}
		if err := r.accept(ctx, docs[i], line.Line); err != nil {
			return nil, err
		}
	}
	var list []check.Rewrite
	for _, doc := range docs {
		var edits []textfile.Edit
		count := 0
		for i := range doc.items {
			if it := &doc.items[i]; len(it.edits) > 0 && !it.unaffected && (r.opts.Fix || it.accepting) {
				edits, count = append(edits, it.edits...), count+1
			}
		}
		if count == 0 || doc.draft || filepath.IsAbs(doc.Path) {
			continue
		}
		after, err := textfile.Patch(doc.raw, textfile.Sorted(edits))
		if err != nil {
			return nil, fmt.Errorf("cannot rewrite %s: %w", doc.Path, err)
		}
		if !bytes.Equal(after, doc.raw) {
			list = append(list, check.Rewrite{File: doc.Path, Citations: count, Before: doc.raw, After: after})
		}
	}
	return list, nil
}
