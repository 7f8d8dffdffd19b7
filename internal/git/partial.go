package git

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"sort"
	"strings"
	"sync"
)

// A stock says which objects a partial clone has. Asked for one that it lacks, and barred
// from fetching it, git reads every tree of the clone and then exits. That takes seconds
// each time, so the indexes of the packs are looked at first.
type stock struct {
	once    sync.Once
	dir     string
	partial bool
	// indexes is nil unless they and the loose objects are all that the clone has.
	indexes []*os.File
}

// IsPartial reports whether the clone was made with a filter, and so may lack old files.
func (r *Repo) IsPartial() bool {
	s := &r.stock
	s.once.Do(func() { s.open(filepath.Join(r.commonDir(context.Background()), "objects")) })
	return s.partial
}

func (s *stock) open(dir string) {
	s.dir = dir
	var indexes []string
	entries, _ := os.ReadDir(filepath.Join(dir, "pack"))
	for _, e := range entries {
		s.partial = s.partial || strings.HasSuffix(e.Name(), ".promisor")
		if strings.HasSuffix(e.Name(), ".idx") {
			indexes = append(indexes, filepath.Join(dir, "pack", e.Name()))
		}
	}
	if _, err := os.Stat(filepath.Join(dir, "info", "alternates")); err == nil || !s.partial {
		return
	}
	for _, name := range indexes {
		f, err := os.Open(name)
		if err != nil {
			s.close()
			s.indexes = nil
			return
		}
		s.indexes = append(s.indexes, f)
	}
}

func (s *stock) close() {
	for _, f := range s.indexes {
		_ = f.Close()
	}
}

// lacks reports whether an object is sure not to be in a partial clone.
func (r *Repo) lacks(id ID) bool {
	if !r.IsPartial() || r.stock.indexes == nil {
		return false
	}
	name, err := hex.DecodeString(string(id))
	if err != nil || len(name) == 0 {
		return false
	}
	for _, index := range r.stock.indexes {
		if mayList(index, name) {
			return false
		}
	}
	_, err = os.Stat(filepath.Join(r.stock.dir, string(id[:2]), string(id[2:])))
	return err != nil
}

// mayList looks for a name in a pack's index of version 2: a header, then for each value
// of a first byte the count of names up to it, then the names in order.
// It is true if the index cannot be read so.
func mayList(index io.ReaderAt, name []byte) bool {
	const header = "\xfftOc\x00\x00\x00\x02"
	var head [len(header) + 256*4]byte
	if _, err := index.ReadAt(head[:], 0); err != nil || string(head[:len(header)]) != header {
		return true
	}
	countTo := func(first byte) int { return int(binary.BigEndian.Uint32(head[len(header)+4*int(first):])) }
	from, to := 0, countTo(name[0])
	if name[0] > 0 {
		from = countTo(name[0] - 1)
	}
	listed := make([]byte, len(name))
	_, found := sort.Find(to-from, func(i int) int {
		if _, err := index.ReadAt(listed, int64(len(head))+int64(from+i)*int64(len(name))); err != nil {
			return 0
		}
		return bytes.Compare(name, listed)
	})
	return found
}
