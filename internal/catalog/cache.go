package catalog

import (
	"bytes"
	"sync"
)

// A Cache spares a long-lived reader from parsing the same bytes again. The file
// is still read every time, so no answer differs. Its zero value is ready, and is
// for one ledger.
type Cache struct {
	mu      sync.Mutex
	content []byte
	last    *Catalog
}

// Read is l.Read.
func (k *Cache) Read(l *Ledger) (*Catalog, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	content, err := l.content()
	if err != nil || content == nil {
		return l.Read()
	}
	if k.last == nil || !bytes.Equal(content, k.content) {
		k.content = content
		k.last, err = Parse(l.name, content, l.look)
	}
	return k.last, err
}
