package postgres

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/store/postgres/pgtest"
	"github.com/sayswho-dev/sayswho/internal/store/storetest"
)

func TestPostgres(t *testing.T) {
	server := pgtest.Server(t)
	t.Run("Contract", func(t *testing.T) {
		storetest.Run(t, func(t *testing.T) storetest.Opener {
			url := pgtest.Fresh(t, server)
			return func() (store.Store, error) { return Open(t.Context(), url) }
		})
	})
	t.Run("MigratesOnceForManyReplicas", func(t *testing.T) {
		url := pgtest.Fresh(t, server)
		// Neither step can run twice.
		for _, steps := range [][]string{migrations, append(slices.Clip(migrations), "ALTER TABLE tokens ADD COLUMN later text")} {
			var all sync.WaitGroup
			for range 8 {
				all.Go(func() {
					if s, err := open(t.Context(), url, steps); err != nil {
						t.Error(err)
					} else {
						_ = s.Close()
					}
				})
			}
			all.Wait()
		}
		if _, err := Open(t.Context(), url); err == nil || !strings.Contains(err.Error(), "upgrade sayswho") {
			t.Errorf("a newer schema: %v", err)
		}
	})
	t.Run("AFailedMigrationLeavesNothing", func(t *testing.T) {
		url := pgtest.Fresh(t, server)
		if _, err := open(t.Context(), url, append(slices.Clip(migrations), "no such statement")); err == nil {
			t.Fatal("a bad step was applied")
		}
		s, err := Open(t.Context(), url)
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		if rows, err := s.Invocations(t.Context(), store.Filter{Session: "a\x00\xff"}); err != nil || rows != nil {
			t.Errorf("a session that no column can hold: %v, %v", rows, err)
		}
	})
}

func TestKeepsPasswordsOutOfErrors(t *testing.T) {
	if _, err := Open(t.Context(), "postgres://me:hun/ter2@127.0.0.1:port/db"); err == nil || strings.Contains(err.Error(), "ter2") {
		t.Errorf("got %v", err)
	}
}
