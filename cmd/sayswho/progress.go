package main

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// quietStart is how long a run may take without showing progress.
const quietStart = 500 * time.Millisecond

// withProgress runs work. Once that has taken quiet, and if w is a terminal, it keeps one
// line there up to date, and clears it at the end.
func withProgress[T any](w io.Writer, quiet time.Duration, work func(progress func(stage string, done, total int)) (T, error)) (T, error) {
	if _, ok := terminal(w); !ok {
		return work(nil)
	}
	const interval = 100 * time.Millisecond
	var mu sync.Mutex
	next, shown := time.Now().Add(quiet), false
	defer func() {
		if shown {
			fmt.Fprint(w, "\r\x1b[K")
		}
	}()
	return work(func(stage string, done, total int) {
		mu.Lock()
		defer mu.Unlock()
		if time.Now().Before(next) {
			return
		}
		next, shown = time.Now().Add(interval), true
		if total > 0 {
			fmt.Fprintf(w, "\r\x1b[K%s: %d of %d", stage, done, total)
		} else {
			fmt.Fprintf(w, "\r\x1b[K%s: %d", stage, done)
		}
	})
}
