package judge

import (
	"context"
	"slices"

	"github.com/sayswho-dev/sayswho/internal/history"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// withoutStrangers leaves out the references in comments to files whose names the project
// never had, since no date could place them. A port of another program has thousands.
func (j *Judge) withoutStrangers(ctx context.Context, items []*Item) []*Item {
	// For fewer, dating them costs less than asking for every name in history.
	const worthAsking = 200
	doubtful := map[*Item]bool{}
	for _, it := range items {
		if it.stage == unplaced && it.Remote == nil && !it.Attributed() && reading.IsSource(it.Doc.Path) {
			doubtful[it] = true
		}
	}
	if len(doubtful) < worthAsking {
		return items
	}
	names, complete := history.EverNamed(ctx, j.Project)
	if !complete {
		return items
	}
	isKnown := func(name spelling.Name) bool { return names.HasPartOf(name.Path) }
	return slices.DeleteFunc(slices.Clone(items), func(it *Item) bool {
		return doubtful[it] && !isKnown(it.Name) && !slices.ContainsFunc(it.Longer, isKnown)
	})
}
