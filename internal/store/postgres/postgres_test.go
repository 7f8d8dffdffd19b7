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
	t.Parallel()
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
	t.Run("TakesTheParametersOfLibpq", func(t *testing.T) {
		const common = "&keepalives=1&keepalives_idle=30&keepalives_interval=10&keepalives_count=5&tcp_user_timeout=9000&gssencmode=disable" +
			"&sslcompression=0&ssl_min_protocol_version=TLSv1.2&fallback_application_name=shop&client_encoding=auto&load_balance_hosts=random" +
			"&connect_timeout=10&target_session_attrs=read-write&channel_binding=prefer&options=-c%20statement_timeout%3D60000&pgbouncer=true"
		url := pgtest.Fresh(t, server)
		s, err := Open(t.Context(), url+common)
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		var name string
		var prepared int
		err = s.pool.QueryRow(t.Context(), "SELECT current_setting('application_name'), count(*) FROM pg_prepared_statements").Scan(&name, &prepared)
		if err != nil || name != "shop" || prepared == 0 {
			t.Errorf("the application is %q, with %d prepared statements: %v", name, prepared, err)
		}
		for _, demand := range []string{"gssencmode=require", "sslcrl=revoked.pem", "requirepeer=postgres", "requiressl=1", "ssl=true"} {
			if _, err := Open(t.Context(), url+"&"+demand); err == nil {
				t.Errorf("%s was ignored", demand)
			}
		}
	})
	t.Run("OpensADatabaseThatTakesNoWrites", func(t *testing.T) {
		url := pgtest.Fresh(t, server)
		for _, more := range []string{"", "&default_transaction_read_only=on"} {
			s, err := Open(t.Context(), url+more)
			if err == nil {
				_, err = s.Evaluations(t.Context(), store.Filter{})
				_ = s.Close()
			}
			if err != nil {
				t.Fatal(err)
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

func TestBehindPgBouncer(t *testing.T) {
	t.Parallel()
	fresh := pgtest.Private(t).Pooled(t)
	storetest.Run(t, func(t *testing.T) storetest.Opener {
		url := fresh(t)
		return func() (store.Store, error) { return Open(t.Context(), url) }
	})
	if _, err := Open(t.Context(), fresh(t)+"&no_such_setting=1"); err == nil || !strings.Contains(err.Error(), "ALTER ROLE") {
		t.Errorf("a parameter that the pooler refuses: %v", err)
	}
}

func TestKeepsPasswordsOutOfErrors(t *testing.T) {
	if _, err := Open(t.Context(), "postgres://me:hun/ter2@127.0.0.1:port/db"); err == nil || strings.Contains(err.Error(), "ter2") {
		t.Errorf("got %v", err)
	}
}
