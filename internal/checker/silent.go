package checker

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/sayswho-dev/sayswho/internal/cache"
)

// worthRemembering is the least number of documents for which the cache saves more than it costs.
const worthRemembering = 50

// silence remembers the documents that cite nothing and mention no claim. Most
// are such, and a later run need not read one that has not been touched.
type silence struct{ cache *cache.Cache }

func (r *run) silence(ctx context.Context, documents int) silence {
	if r.Repo == nil || documents < worthRemembering {
		return silence{}
	}
	return silence{r.DocumentCache(ctx)}
}

func (s silence) has(path string, info fs.FileInfo) bool {
	if s.cache == nil {
		return false
	}
	was, ok := s.cache.Get("silent", path)
	return ok && was == cache.Stamp(info)
}

// add notes a document under the stamp that it had before it was read.
func (s silence) add(path, stamp string) {
	if s.cache != nil && stamp != "" {
		s.cache.Put(stamp, "silent", path)
	}
}

// silentKey names a document in the cache. What it cites depends on duvet's config too.
func (d *document) silentKey() string {
	if d.styles == nil {
		return d.Path
	}
	return fmt.Sprint(d.Path, d.styles)
}
