// Package cache keeps answers about a repository between runs.
//
// Keys are made of commit ids and other content, so an entry is never stale. What
// is known of a file on disk goes with its [Stamp].
// The file starts with a checksum, and one that is missing, damaged or written
// by another build reads as empty. Nothing depends on a write succeeding.
package cache

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"
	"unsafe"

	"github.com/sayswho-dev/sayswho/internal/durable"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

const (
	// spare is how many entries are kept beyond those that a run used.
	spare = 100_000
	// maxAge is how long the file of a repository outlives its last write.
	maxAge = 30 * 24 * time.Hour
)

type key [16]byte

// header is the size of an entry's key and length in the file.
const header = len(key{}) + 4

// A Cache belongs to one repository. It is safe for concurrent use.
type Cache struct {
	path, salt string

	mu      sync.Mutex
	entries map[key]*entry
	dirty   bool
}

type entry struct {
	value string
	used  bool // by this run
}

// Open loads the cache of a repository. state names whatever else its answers
// depend on; a cache written under another state is dropped.
func Open(repository, state string) *Cache {
	c := &Cache{entries: map[key]*entry{}}
	dir, err := folder()
	if err != nil {
		return c
	}
	name := sha256.Sum256([]byte(repository))
	c.path = filepath.Join(dir, hex.EncodeToString(name[:12])+".history")
	c.salt = build() + state
	data, err := textfile.ReadPath(c.path, textfile.Document)
	if err != nil || len(data) < sha256.Size || string(data[:sha256.Size]) != string(c.sum(data[sha256.Size:])) {
		return c
	}
	const usual = 100
	c.entries = make(map[key]*entry, len(data)/usual)
	text := unsafe.String(unsafe.SliceData(data), len(data)) // only read from here on
	for at := sha256.Size; len(data)-at >= header; {
		end := min(len(data), at+header+int(binary.BigEndian.Uint32(data[at+len(key{}):])))
		c.entries[key(data[at:])], at = &entry{value: text[at+header : end]}, end
	}
	return c
}

// folder returns where the caches of all repositories are kept.
func folder() (string, error) {
	if dir := os.Getenv("SAYSWHO_CACHE_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "sayswho"), err
}

// build identifies this program, whose parser decides what a citation is. It goes by the
// start of the file, where the linker puts a hash of the rest, and not by its time: CI
// installs the same program anew for each run.
var build = sync.OnceValue(func() string {
	const head = 32 << 10
	path, _ := os.Executable()
	file, err := os.Open(path)
	if err != nil {
		return rand.Text()
	}
	defer file.Close()
	h := sha256.New()
	_, _ = io.CopyN(h, file, head)
	size, _ := file.Seek(0, io.SeekEnd)
	return fmt.Sprintf("%d %x", size, h.Sum(nil))
})

func (c *Cache) sum(data []byte) []byte {
	h := sha256.New()
	h.Write([]byte(c.salt))
	h.Write(data)
	return h.Sum(nil)
}

func keyOf(parts []string) key {
	joined := make([]byte, 0, 256)
	for _, part := range parts {
		joined = append(append(joined, part...), 0)
	}
	sum := sha256.Sum256(joined)
	return key(sum[:])
}

// Get returns the value stored under the parts of a key.
func (c *Cache) Get(parts ...string) (string, bool) {
	k := keyOf(parts)
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[k]
	if e == nil {
		return "", false
	}
	e.used = true
	return e.value, true
}

// Put stores value under the parts of a key.
func (c *Cache) Put(value string, parts ...string) {
	k := keyOf(parts)
	c.mu.Lock()
	defer c.mu.Unlock()
	was := c.entries[k]
	c.entries[k], c.dirty = &entry{value, true}, c.dirty || was == nil || was.value != value
}

// Save writes the cache if it has anything new.
func (c *Cache) Save() {
	c.mu.Lock()
	defer c.mu.Unlock()
	dir := filepath.Dir(c.path)
	if !c.dirty || c.path == "" || os.MkdirAll(dir, 0o700) != nil {
		return
	}
	_ = durable.WriteFile(c.path, c.encode()) // a cache that is not saved is only slower
	c.dirty = false
	prune(dir)
}

// encode returns the content of the file. It may be tens of megabytes, so it is made at its full size at once.
func (c *Cache) encode() []byte {
	size := sha256.Size
	for _, e := range c.entries {
		size += header + len(e.value)
	}
	data := make([]byte, sha256.Size, size)
	unused := 0
	for k, e := range c.entries {
		if !e.used {
			unused++
		}
		if e.used || unused <= spare {
			data = append(data, k[:]...)
			data = binary.BigEndian.AppendUint32(data, uint32(len(e.value)))
			data = append(data, e.value...)
		}
	}
	copy(data, c.sum(data[sha256.Size:]))
	return data
}

func prune(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if info, err := e.Info(); err == nil && filepath.Ext(e.Name()) == ".history" && time.Since(info.ModTime()) > maxAge {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}
