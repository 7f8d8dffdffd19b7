package postgres

import (
	"errors"
	neturl "net/url"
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
	t.Run("LooksUpByOneIndexWithoutStatistics", func(t *testing.T) {
		s, err := Open(t.Context(), pgtest.Fresh(t, server)+"&pool_max_conns=1&plan_cache_mode=force_generic_plan")
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		const fill = `INSERT INTO invocations (id, project, external_key, session_id, kind, tool_name, origin, failed, created_at, format, arguments, result, retrieval_details)
			SELECT n, '', n, n / 10, '', '', '', false, now(), '', '', repeat('a', 1000), '' FROM generate_series(1, 20000) n`
		for _, state := range []string{"SELECT", fill} {
			for index, where := range map[string]string{"pkey": byID, "by_key": byKey, "by_session": inProject + " AND session_id = $2 ORDER BY seq DESC"} {
				var plan string
				_, err := s.pool.Exec(t.Context(), state+"; PREPARE lookup AS "+invocationRow+where)
				err = errors.Join(err, s.pool.QueryRow(t.Context(), "EXPLAIN (FORMAT YAML) EXECUTE lookup('', '7')").Scan(&plan))
				if err != nil || strings.Count(plan, "Index Name") != 1 || !strings.Contains(plan, "invocations_"+index) {
					t.Fatalf("%s: %v\n%s", where, err, plan)
				}
				state = "DEALLOCATE lookup"
			}
			var plan string
			_, err := s.pool.Exec(t.Context(), state+"; PREPARE lookup AS "+takeOver)
			err = errors.Join(err, s.pool.QueryRow(t.Context(), "EXPLAIN (FORMAT YAML) EXECUTE lookup('', '7', 's')").Scan(&plan))
			if err != nil || strings.Count(plan, "invocations_by_key") != 2 {
				t.Fatalf("%s: %v\n%s", takeOver, err, plan)
			}
			_, _ = s.pool.Exec(t.Context(), state) // the next PREPARE fails if this did
		}
	})
	t.Run("SaysWhyItCannotOpen", func(t *testing.T) {
		for parameter, cause := range map[string]string{"search_path": "CREATE SCHEMA", "dbname": `"absent" does not exist`} {
			u, err := neturl.Parse(server)
			if err != nil {
				t.Fatal(err)
			}
			u.RawQuery = "sslmode=prefer&" + parameter + "=absent"
			_, err = Open(t.Context(), u.String())
			if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "\n") {
				t.Errorf("%s: %v", parameter, err)
			}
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
