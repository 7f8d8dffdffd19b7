package pgtest

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/sayswho-dev/sayswho/internal/need"
)

// Pooled starts PgBouncer in front of the cluster, in transaction mode, or skips the test.
// Each call of the result gives the URL, through the pooler, of an empty database.
func (c *Cluster) Pooled(t *testing.T) (fresh func(*testing.T) string) {
	t.Helper()
	must := func(t *testing.T, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/pgbouncer")
	}
	need.Found(t, "pgbouncer", err)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	address := free.Addr().(*net.TCPAddr)
	// Two backends, taken in turn, so that a client's next transaction is on the other.
	settings := fmt.Sprintf(`[databases]
* = host=127.0.0.1 port=%d user=sayswho
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 2
server_round_robin = 1
max_client_conn = 500
`, c.port, address.Port)
	file := filepath.Join(c.dir, "pgbouncer.ini")
	must(t, os.WriteFile(file, []byte(settings), 0o644))
	must(t, free.Close())
	cmd := c.command(program, "--quiet", file)
	must(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	must(t, awaitListener(address.String()))

	return func(t *testing.T) string {
		t.Helper()
		conn, err := pgx.Connect(t.Context(), c.URL)
		must(t, err)
		defer conn.Close(t.Context())
		name := "test_" + strings.ToLower(rand.Text())
		_, err = conn.Exec(t.Context(), "CREATE DATABASE "+name)
		must(t, err)
		return fmt.Sprintf("postgres://sayswho@%s/%s?sslmode=disable", address, name)
	}
}

func awaitListener(address string) error {
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			return conn.Close()
		}
		if time.Since(start) > time.Minute {
			return err
		}
	}
}
