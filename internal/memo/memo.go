// Package memo computes each value of a map once, however many goroutines ask.
package memo

import "sync"

// A Map remembers results, errors included. Its zero value is ready to use.
type Map[K comparable, V any] struct {
	mu      sync.RWMutex
	entries map[K]*entry[V]
}

type entry[V any] struct {
	once  sync.Once
	value V
	err   error
}

// Get returns the result for key, calling compute if this is the first request.
func (m *Map[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	m.mu.RLock()
	e := m.entries[key]
	m.mu.RUnlock()
	if e == nil {
		m.mu.Lock()
		if e = m.entries[key]; e == nil {
			if m.entries == nil {
				m.entries = map[K]*entry[V]{}
			}
			e = new(entry[V])
			m.entries[key] = e
		}
		m.mu.Unlock()
	}
	e.once.Do(func() { e.value, e.err = compute() })
	return e.value, e.err
}

// Has reports whether key has been asked for.
func (m *Map[K, V]) Has(key K) bool {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.entries[key] != nil
}
