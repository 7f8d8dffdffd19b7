package memo

import "sync"

// A Recent is like a [Map], but forgets what has not been asked for lately. It is for
// values that can be made again, and would not all fit in memory.
type Recent[K comparable, V any] struct {
	// Budget is about how much weight is kept. The newest value is kept whatever it weighs.
	Budget int

	mu sync.Mutex
	// A value that is asked for moves to young. Once that has half the budget, it becomes
	// old, and what was old is dropped.
	young, old map[K]*weighed[V]
	weight     int
}

type weighed[V any] struct {
	entry[V]
	weight int
}

// Get returns the result for key, calling compute unless it is remembered.
func (m *Recent[K, V]) Get(key K, compute func() (value V, weight int, err error)) (V, error) {
	e := m.touch(key)
	e.once.Do(func() {
		var weight int
		e.value, weight, e.err = compute()
		m.mu.Lock()
		defer m.mu.Unlock()
		e.weight = max(1, weight)
		m.weight += e.weight
	})
	return e.value, e.err
}

func (m *Recent[K, V]) touch(key K) *weighed[V] {
	m.mu.Lock()
	defer m.mu.Unlock()
	if e := m.young[key]; e != nil {
		return e
	}
	e := m.old[key]
	if e == nil {
		e = new(weighed[V])
	}
	if m.young == nil || 2*m.weight >= m.Budget {
		m.young, m.old, m.weight = map[K]*weighed[V]{}, m.young, 0
	}
	m.young[key] = e
	m.weight += e.weight
	return e
}

// Forget drops all that is kept.
func (m *Recent[K, V]) Forget() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.young, m.old, m.weight = nil, nil, 0
}
