package judge

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/parallel"
)

// eachByFile works on items in batches that cite one file. A batch has a judge of its own, so
// the old versions that it reads are used while they are at hand, and are then let go.
func (j *Judge) eachByFile(ctx context.Context, items []*Item, progress func(done int), work func(*Judge, *Item)) {
	var done atomic.Int64
	batches := batchesOf(items)
	parallel.Each(ctx, len(batches), func(i int) {
		local := New(j.Project)
		for _, it := range batches[i] {
			work(local, it)
			it.detach()
			progress(int(done.Add(1)))
		}
	})
}

func batchesOf(items []*Item) [][]*Item {
	const mostItems, mostVersions = 512, 16
	version := func(it *Item) string { return cmp.Or(string(it.Written.Commit), it.Pin.Commit, it.Doc.Describes) }
	items = slices.Clone(items)
	slices.SortStableFunc(items, func(a, b *Item) int {
		return cmp.Or(strings.Compare(a.Pin.Path, b.Pin.Path), strings.Compare(version(a), version(b)))
	})
	var batches [][]*Item
	for len(items) > 0 {
		size, versions := 1, 1
		for ; size < min(len(items), mostItems) && items[size].Pin.Path == items[0].Pin.Path; size++ {
			if version(items[size]) != version(items[size-1]) {
				versions++
			}
			if versions > mostVersions {
				break
			}
		}
		batches = append(batches, items[:size])
		items = items[size:]
	}
	return batches
}

// detach gives an item's findings their own copies of what they show of a file, which would
// else keep the whole of it in memory.
func (it *Item) detach() {
	for _, findings := range [][]cite.Finding{it.Findings, it.Compared} {
		for i := range findings {
			if d := findings[i].Drift; d != nil {
				d.Was, d.Text = strings.Clone(d.Was), strings.Clone(d.Text)
			}
			if near := findings[i].Nearest; near != nil {
				near.Text = strings.Clone(near.Text)
			}
		}
	}
}

// Files returns the paths in the working tree that a judged item may have been about.
func (j *Judge) Files(it *Item) []string {
	files := append([]string{it.Pin.Path}, it.rivals...)
	if it.Remote != nil {
		return files
	}
	files = append(files, j.meanings(it, it.Path)...)
	for _, longer := range it.Longer {
		files = append(files, j.meanings(it, longer.Path)...)
	}
	return files
}
