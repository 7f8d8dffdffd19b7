package postgres

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// connect returns a pool that suits whatever is at a URL: PostgreSQL, or a pooler in front of it.
func connect(ctx context.Context, url string) (*pgxpool.Pool, error) {
	cfg, err := configure(url)
	if err != nil {
		return nil, err
	}
	// A pooler may give each transaction to another backend, which lacks the statements
	// that were prepared by name. Unnamed ones work anywhere, and are planned each time.
	var pooled atomic.Bool
	cfg.BeforeConnect = func(_ context.Context, c *pgx.ConnConfig) error {
		if pooled.Load() {
			c.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
		}
		return nil
	}
	pool, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), cfg)
	if err != nil || strings.Contains(url, "default_query_exec_mode") {
		return pool, err
	}
	err = pool.AcquireFunc(ctx, func(c *pgxpool.Conn) error {
		// A pooler greets a client with a process id that it has made up.
		var backend int64
		err := c.QueryRow(ctx, "SELECT pg_backend_pid()", pgx.QueryExecModeSimpleProtocol).Scan(&backend)
		pooled.Store(backend != int64(c.Conn().PgConn().PID()))
		return err
	})
	if err != nil {
		pool.Close()
		return nil, err
	}
	if pooled.Load() {
		pool.Reset()
	}
	return pool, nil
}

func configure(url string) (*pgxpool.Config, error) {
	cfg, err := pgxpool.ParseConfig(url)
	if err != nil {
		// The driver's own words may repeat a password.
		return nil, errors.New("its URL does not parse, or names a file that cannot be read; " +
			"the form is postgres://USER:PASSWORD@HOST:PORT/DATABASE?sslmode=MODE")
	}
	if !strings.Contains(url, "pool_max_conns") {
		cfg.MaxConns = 16 // writers wait for the disk, not for a core
	}
	c := &cfg.ConnConfig.Config
	c.ConnectTimeout = cmp.Or(c.ConnectTimeout, 5*time.Second)
	p := parameters(c.RuntimeParams)
	p["application_name"] = cmp.Or(p["application_name"], p.take("fallback_application_name"), "sayswho")
	p["client_encoding"] = "UTF8" // which is what we send, whatever the URL says of other clients
	if address := p.take("hostaddr"); address != "" {
		if net.ParseIP(address) == nil {
			return nil, errors.New("hostaddr in its URL must be one IP address")
		}
		c.LookupFunc = func(context.Context, string) ([]string, error) { return []string{address}, nil }
	}
	c.DialFunc = p.dialer(c.ConnectTimeout).DialContext
	return cfg, cmp.Or(p.secure(c), p.dropTheRest())
}

// parameters are those of a URL that the driver does not know. It would send them all to the
// server as settings, and the server refuses the ones that are meant for libpq.
type parameters map[string]string

func (p parameters) take(name string) string {
	value := p[name]
	delete(p, name)
	return value
}

func (p parameters) dialer(timeout time.Duration) *net.Dialer {
	number := func(name string) int {
		n, _ := strconv.Atoi(p.take(name)) // 0 is the default
		return n
	}
	d := &net.Dialer{Timeout: timeout, KeepAlive: -1}
	d.KeepAliveConfig = net.KeepAliveConfig{
		Enable:   p.take("keepalives") != "0",
		Idle:     time.Duration(number("keepalives_idle")) * time.Second,
		Interval: time.Duration(number("keepalives_interval")) * time.Second,
		Count:    number("keepalives_count"),
	}
	return d
}

// secure applies what the URL demands of TLS, besides its sslmode.
func (p parameters) secure(c *pgconn.Config) error {
	versions := map[string]uint16{"": 0, "TLSv1": tls.VersionTLS12, "TLSv1.1": tls.VersionTLS12, "TLSv1.2": tls.VersionTLS12, "TLSv1.3": tls.VersionTLS13}
	least, knownLeast := versions[p.take("ssl_min_protocol_version")]
	most, knownMost := versions[p.take("ssl_max_protocol_version")]
	if !knownLeast || !knownMost {
		return errors.New("a protocol version in its URL is neither TLSv1.2 nor TLSv1.3")
	}
	configs := []*tls.Config{c.TLSConfig}
	for _, f := range c.Fallbacks {
		configs = append(configs, f.TLSConfig)
	}
	for _, config := range configs {
		if config != nil {
			config.MinVersion = least
			config.MaxVersion = most
		}
	}
	// These are older spellings of sslmode=require.
	ssl, requireSSL := p.take("ssl"), p.take("requiressl")
	if ssl != "true" && requireSSL != "1" {
		return nil
	}
	if c.TLSConfig == nil {
		return errors.New("its URL asks for TLS, and its sslmode does not")
	}
	c.Fallbacks = slices.DeleteFunc(c.Fallbacks, func(f *pgconn.FallbackConfig) bool { return f.TLSConfig == nil })
	return nil
}

// dropTheRest passes over what changes nothing that matters here. It refuses a demand for
// a protection that we cannot give, since to ignore that would weaken the connection.
func (p parameters) dropTheRest() error {
	if p.take("gssencmode") == "require" {
		return errors.New("gssencmode=require in its URL is not supported; use sslmode=verify-full")
	}
	for _, name := range []string{"sslcrl", "sslcrldir", "requirepeer"} {
		if p.take(name) != "" {
			return fmt.Errorf("%s in its URL is not supported", name)
		}
	}
	for name := range strings.FieldsSeq("gsslib gssdelegation load_balance_hosts pgbouncer sslcompression sslkeylogfile tcp_user_timeout") {
		delete(p, name)
	}
	return nil
}
