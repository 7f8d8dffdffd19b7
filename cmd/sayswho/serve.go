package main

import (
	"context"
	"fmt"
	"log/slog"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/agent"
	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/server"
	"github.com/sayswho-dev/sayswho/internal/store"
)

func (a *app) serviceCommands() []*cobra.Command {
	return []*cobra.Command{a.serveCommand(), a.tokenCommand(), a.copyCommand()}
}

func (a *app) serveCommand() *cobra.Command {
	var c server.Config
	var level choice
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve pages of claims and verdicts, and the gate's HTTP API",
		Long: `Serve the project's claims, documents and gated answers as pages, and the API
that /v1/openapi.json describes. Logs go to standard error, as JSON.

On loopback no token is needed until the first is made. Beyond loopback the
server will not start without one: see "sayswho token create".`,
		Example: `  sayswho serve
  sayswho serve --store postgres://sayswho@db/sayswho --listen :8443 --tls-cert cert.pem --tls-key key.pem`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("max-body") && !cmd.Flags().Changed("max-export") {
				c.MaxExport = c.MaxBody
			}
			if min(c.MaxBody, c.MaxExport) < 1 || max(c.MaxBody, c.MaxExport) > 512 || c.Timeout <= 0 {
				return usageError("--max-body and --max-export must be from 1 to 512, and --timeout more than 0")
			}
			c.MaxExport <<= 20
			if _, err := strconv.Atoi(c.Address); err == nil {
				c.Address = "127.0.0.1:" + c.Address
			}
			if c.MaxBody <<= 20; c.CertFile != "" {
				c.CertFile, c.KeyFile = a.abs(c.CertFile), a.abs(c.KeyFile)
			}
			var least slog.Level
			if err := least.UnmarshalText([]byte(level.value)); err != nil {
				return err
			}
			c.Log = slog.New(slog.NewJSONHandler(a.stderr, &slog.HandlerOptions{Level: least}))
			p, err := a.open()
			if err != nil {
				return err
			}
			if p.VerifierAwaitsLeave() {
				c.Log.Warn(agent.UnallowedVerifier, "hint", agent.AllowHint(p))
			}
			if c.Project, err = p.Live(cmd.Context()); err != nil {
				return err
			}
			defer c.Project.Close()
			return a.serve(cmd.Context(), c)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&c.Address, "listen", "127.0.0.1:7297", "listen on `HOST:PORT`; port 0 is any that is free")
	flags.StringVar(&c.CertFile, "tls-cert", "", "serve HTTPS with the certificate chain in the PEM `FILE`")
	flags.StringVar(&c.KeyFile, "tls-key", "", "the PEM `FILE` with the certificate's key")
	flags.StringSliceVar(&c.Hosts, "allow-host", nil, "also answer to the host `NAME`, such as a load balancer's")
	flags.Int64Var(&c.MaxBody, "max-body", 8, "refuse a request of more than so many `MIB`")
	flags.Int64Var(&c.MaxExport, "max-export", 64, "refuse a batch of spans of more than so many `MIB`; it follows --max-body if only that is given")
	flags.DurationVar(&c.Timeout, "timeout", 30*time.Second, "give a request so much `TIME`")
	level.register(cmd, flags, "log-level", "the least that is logged", "info", "debug", "warn", "error")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	a.verifierFlags(cmd)
	a.storeFlag(cmd)
	return cmd
}

func (a *app) serve(ctx context.Context, c server.Config) error {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM)
	defer stop()
	defer tuneCollector()() // a server too has a small heap, and much garbage
	s, err := server.Listen(ctx, c)
	if err != nil {
		return err
	}
	if a.json {
		err = render.JSON(a.stdout, map[string]string{"url": s.URL()})
	} else {
		_, err = fmt.Fprintln(a.stdout, "serving on", s.URL())
	}
	if err != nil {
		return err
	}
	return s.Serve(ctx)
}

// withDatabase runs work on the project's store, which may not be a server.
func (a *app) withDatabase(ctx context.Context, work func(store.Database) error) error {
	p, err := a.open()
	if err != nil {
		return err
	}
	db, err := p.Database(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	return work(db)
}
