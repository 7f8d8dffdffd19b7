// Package server is the gate as a service: the HTTP API, the intake of traces, and
// the access rules for these and for the pages.
//
// A server keeps nothing that the database lacks, so any number may share one. The
// API's gate has no files, and only the server's own verifier: no request makes it read or
// run anything, or chooses an address for it.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/net/netutil"
	"golang.org/x/sync/semaphore"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// Config is what a server is made from. It closes none of it.
type Config struct {
	// Project has the settings, the database, and the files that the default project's pages show.
	Project *project.Live
	Log     *slog.Logger

	Address string
	// CertFile and KeyFile turn on TLS.
	CertFile, KeyFile string
	// Hosts are the names that the server answers to, besides its own.
	Hosts []string
	// MaxBody is in bytes, after any decompression. MaxExport takes its place for a batch of spans.
	MaxBody, MaxExport int64
	// Timeout bounds the reading of a request, and then the work on it.
	Timeout time.Duration
}

// A Server is listening.
type Server struct {
	Config
	listener net.Listener
	tls      *tls.Config
	// exposed is set if other machines can connect, and locked once a token is needed.
	exposed bool
	locked  atomic.Bool
	// room bounds the bytes of large bodies that are worked on at once, and arriving those
	// that wait in memory.
	room, arriving *semaphore.Weighted
	metrics        metrics
	// seen is the project as the last request had it.
	seen atomic.Pointer[project.Opened]
}

// ErrNoTokens is why a server will not listen beyond loopback.
var ErrNoTokens = errors.New("the store has no tokens, so anyone could record and read")

const maxConnections = 2048

// Listen binds a server's address. The caller then calls Serve.
func Listen(ctx context.Context, c Config) (*Server, error) {
	address, err := net.ResolveTCPAddr("tcp", c.Address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", c.Address, err)
	}
	s := &Server{Config: c, exposed: !address.IP.IsLoopback(), room: semaphore.NewWeighted(c.MaxBody), arriving: semaphore.NewWeighted(c.MaxBody)}
	s.metrics.routes, s.metrics.verdicts = map[string]*routeMetrics{}, map[gate.Verdict]int64{}
	opened, err := s.opened(ctx)
	if err != nil {
		return nil, err
	}
	if s.exposed {
		tokens, err := opened.Database.Tokens(ctx)
		if err != nil {
			return nil, &store.Error{Doing: "read the tokens", Err: err}
		}
		if !slices.ContainsFunc(tokens, func(t store.Token) bool { return !t.Revoked }) {
			return nil, fmt.Errorf("will not listen on %s, which is beyond loopback: %w", c.Address, ErrNoTokens)
		}
		s.locked.Store(true)
		if name, err := os.Hostname(); err == nil {
			s.Hosts = append(s.Hosts, name)
		}
	}
	if name, _, _ := net.SplitHostPort(c.Address); name != "" {
		s.Hosts = append(s.Hosts, name)
	}
	if c.CertFile != "" {
		certificate, err := tls.LoadX509KeyPair(c.CertFile, c.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("cannot load the TLS certificate and key: %w", err)
		}
		s.tls = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
		s.Hosts = append(s.Hosts, certificate.Leaf.DNSNames...)
	}
	if s.listener, err = net.ListenTCP("tcp", address); err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", c.Address, errors.Unwrap(err))
	}
	return s, nil
}

// opened returns the project as it is now, and logs what has changed.
func (s *Server) opened(ctx context.Context) (*project.Opened, error) {
	now, err := s.Project.Now(ctx)
	if err != nil {
		return nil, err
	}
	was := s.seen.Swap(now)
	switch {
	case was == nil || was == now:
	case was.Database != now.Database:
		s.Log.Info("the store was replaced, and is open again")
	case now.BadSettings != nil:
		s.Log.Error("the settings cannot be read, so the last good ones stay", "error", now.BadSettings.Error())
	default:
		s.Log.Info("the settings have changed")
	}
	return now, nil
}

// URL returns where the server listens.
func (s *Server) URL() string {
	if s.tls != nil {
		return "https://" + s.listener.Addr().String()
	}
	return "http://" + s.listener.Addr().String()
}

// Serve answers requests until ctx ends, and then finishes those that have begun.
func (s *Server) Serve(ctx context.Context) error {
	h := &http.Server{
		Handler: s.handler(), TLSConfig: s.tls, ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: min(s.Timeout, 10*time.Second), ReadTimeout: s.Timeout, WriteTimeout: 3*s.Timeout + time.Minute,
		IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 32 << 10,
	}
	s.Log.Info("listening", "url", s.URL(), "root", s.seen.Load().Project.Root())
	if s.exposed && s.tls == nil {
		s.Log.Warn("tokens will cross the network in the clear, unless a proxy in front ends TLS")
	}
	failed := make(chan error, 1)
	go func() {
		if l := netutil.LimitListener(s.listener, maxConnections); s.tls != nil {
			failed <- h.ServeTLS(l, "", "")
		} else {
			failed <- h.Serve(l)
		}
	}()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.Log.Info("shutting down")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*s.Timeout+time.Second)
	defer cancel()
	if err := h.Shutdown(grace); err != nil {
		return errors.Join(fmt.Errorf("some requests were cut short: %w", err), h.Close())
	}
	return nil
}
