// Package pgtest runs private PostgreSQL clusters for tests and benchmarks.
package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/sayswho-dev/sayswho/internal/need"
)

// ErrAbsent means that PostgreSQL's programs were not found.
var ErrAbsent = errors.New("PostgreSQL is not installed (on Debian: apt-get install postgresql)")

// A Cluster is a server in a temporary folder, which listens on loopback.
type Cluster struct {
	// URL is that of its first database, and Bin is the folder of its programs.
	URL, Bin string
	dir      string
	port     int
}

// New makes a cluster and starts it. The caller removes it.
func New() (*Cluster, error) {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if onPath, err := exec.LookPath("initdb"); err == nil {
		if onPath, err = filepath.EvalSymlinks(onPath); err == nil {
			found = append(found, onPath)
		}
	}
	if found == nil {
		return nil, ErrAbsent
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	defer free.Close()
	c := &Cluster{Bin: filepath.Dir(found[len(found)-1]), port: free.Addr().(*net.TCPAddr).Port}
	c.URL = fmt.Sprintf("postgres://sayswho@127.0.0.1:%d/postgres?sslmode=disable", c.port)
	if c.dir, err = os.MkdirTemp("", "sayswho-postgres-"); err != nil {
		return nil, err
	}
	if os.Geteuid() == 0 {
		err = exec.Command("chown", "postgres", c.dir).Run()
	}
	if err == nil {
		err = c.run("initdb", "--username=sayswho", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
	}
	if err == nil {
		_ = free.Close()
		err = c.Start()
	}
	if err != nil {
		c.Remove()
		return nil, err
	}
	return c, nil
}

func (c *Cluster) command(args ...string) *exec.Cmd {
	if os.Geteuid() == 0 { // neither PostgreSQL nor PgBouncer will run as root
		args = append([]string{"setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"}, args...)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = c.dir
	return cmd
}

func (c *Cluster) run(program string, args ...string) error {
	cmd := c.command(append([]string{filepath.Join(c.Bin, program), "--pgdata=" + filepath.Join(c.dir, "data")}, args...)...)
	if out, err := cmd.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(c.dir, "log"))
		return fmt.Errorf("%s: %w\n%s%s", program, err, out, log)
	}
	return nil
}

// Start starts the server, and waits until it answers.
func (c *Cluster) Start() error {
	return c.run("pg_ctl", "start", "--wait", "--timeout=120", "--log=log", fmt.Sprintf("--options=-h 127.0.0.1 -p %d -c unix_socket_directories=", c.port))
}

// Crash ends the server's processes at once, so that the next start must recover.
func (c *Cluster) Crash() error { return c.run("pg_ctl", "stop", "--mode=immediate") }

// Remove ends the server and deletes its files.
func (c *Cluster) Remove() {
	_ = c.Crash() // it may not be running
	_ = os.RemoveAll(c.dir)
}

// Private returns a cluster that a test may crash, or skips the test.
func Private(t *testing.T) *Cluster {
	t.Helper()
	c, err := New()
	if errors.Is(err, ErrAbsent) {
		need.Found(t, "postgres", err)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Remove)
	return c
}

// Server returns the URL in SAYSWHO_TEST_POSTGRES, or else that of a private cluster.
func Server(t *testing.T) string {
	t.Helper()
	if server := os.Getenv("SAYSWHO_TEST_POSTGRES"); server != "" {
		return server
	}
	return Private(t).URL
}

// Fresh returns the URL of an empty schema on a server, which lasts for the test.
func Fresh(t *testing.T, server string) string {
	t.Helper()
	u, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	conn, err := pgx.Connect(t.Context(), server)
	if err != nil {
		t.Fatal(err)
	}
	schema := "test_" + strings.ToLower(rand.Text())
	t.Cleanup(func() {
		_, _ = conn.Exec(context.Background(), "DROP SCHEMA "+schema+" CASCADE")
		_ = conn.Close(context.Background())
	})
	if _, err := conn.Exec(t.Context(), "CREATE SCHEMA "+schema); err != nil {
		t.Fatal(err)
	}
	query := u.Query()
	query.Set("search_path", schema)
	u.RawQuery = query.Encode()
	return u.String()
}
