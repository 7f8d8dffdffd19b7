package sqlite

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/store/storetest"
)

func TestConformance(t *testing.T) {
	storetest.Run(t, func(t *testing.T) storetest.Opener {
		path := filepath.Join(t.TempDir(), "a b#c%20", "store.db")
		return func() (store.Store, error) { return Open(t.Context(), path) }
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestMigrations(t *testing.T) {
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "store.db")
	s, err := Open(ctx, path)
	must(t, err)
	_, err = s.AddInvocations(ctx, []store.Invocation{{ID: "a", Result: "kept"}})
	must(t, err)
	must(t, s.Close())

	next := append(slices.Clone(migrations), "ALTER TABLE invocations ADD COLUMN extra TEXT")
	if _, err := open(ctx, path, append(slices.Clone(next), "not SQL")); err == nil {
		t.Fatal("a broken migration was applied")
	}
	// This would fail on its column if the broken run had left half behind.
	s, err = open(ctx, path, next)
	must(t, err)
	if v, err := s.Invocation(ctx, "a"); err != nil || v.Result != "kept" {
		t.Errorf("after migrating: %+v, %v", v, err)
	}
	must(t, s.Close())
	if _, err := Open(ctx, path); err == nil || !strings.Contains(err.Error(), "upgrade sayswho") {
		t.Errorf("opening a newer store: %v", err)
	}
}

func TestLeavesOtherFilesAlone(t *testing.T) {
	dir := t.TempDir()
	foreign, text := filepath.Join(dir, "app.db"), filepath.Join(dir, "notes.txt")
	db, err := sql.Open("sqlite", foreign)
	must(t, err)
	_, err = db.Exec("CREATE TABLE users (name TEXT)")
	must(t, err)
	must(t, db.Close())
	must(t, os.WriteFile(text, bytes.Repeat([]byte("notes\n"), 100), 0o666))
	for path, want := range map[string]string{foreign: "other program's database", text: "not a database", dir: "not a regular file"} {
		before, _ := os.ReadFile(path)
		_, err := Open(t.Context(), path)
		if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), want) || !bytes.Equal(before, after) {
			t.Errorf("%s: got %v, want %q and no change", filepath.Base(path), err, want)
		}
	}
}

// The gate's time must not grow with the store.
func TestLookupsUseAnIndex(t *testing.T) {
	s, err := Open(t.Context(), filepath.Join(t.TempDir(), "store.db"))
	must(t, err)
	defer s.Close()
	var id, parent, cost int
	var plan string
	must(t, s.db.QueryRow("EXPLAIN QUERY PLAN "+invocationRow+repeated, "", "x", "s").Scan(&id, &parent, &cost, &plan))
	if !strings.Contains(plan, "external_key=? AND session_id=?") {
		t.Errorf("%s: %s", repeated, plan)
	}
	inSession, _ := s.where(store.Filter{Session: "s"})
	for _, table := range []string{invocationRow, evaluationRow} {
		for where, column := range map[string]string{byID: "(id=?)", byKey: "external_key=?", inSession + " ORDER BY seq DESC": "session_id=?"} {
			must(t, s.db.QueryRow("EXPLAIN QUERY PLAN "+table+where, "", "x").Scan(&id, &parent, &cost, &plan))
			if !strings.Contains(plan, column) {
				t.Errorf("%s: %s", where, plan)
			}
		}
	}
}
