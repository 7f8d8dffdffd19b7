package server

import (
	"cmp"
	"context"
	_ "embed"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/web"
)

//go:embed openapi.json
var openAPI string

const policy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// A route needs a token with its scope, if it has one.
type route struct {
	method, path string
	scope        scope
	answer       func(*exchange) error
}

func routes() []route {
	const get, post = http.MethodGet, http.MethodPost
	return []route{
		{post, "/v1/record", recording, (*exchange).record},
		{post, "/v1/prompts", recording, (*exchange).recordPrompt},
		{post, "/v1/adopt", recording, (*exchange).adopt},
		{post, "/v1/traces", recording, (*exchange).traces},
		{post, "/v1/gate", gating, (*exchange).judge},
		{get, "/v1/verdicts", gating, (*exchange).verdicts},
		{get, "/v1/audit", reading, (*exchange).audit},
		{get, "/v1/invocations", reading, (*exchange).invocations},
		{get, "/v1/invocations/{id}", reading, (*exchange).invocation},
		{get, "/v1/openapi.json", "", (*exchange).describe},
		{get, "/openapi.json", "", (*exchange).describe},
		{get, "/healthz", "", (*exchange).health},
		{get, "/metrics", "", (*exchange).scrape},
	}
}

// An exchange is one request and its reply.
type exchange struct {
	*Server
	http.ResponseWriter
	request *http.Request
	ctx     context.Context
	token   store.Token
	status  int
	// held is how much of the server's room it has.
	held int64
}

func (x *exchange) WriteHeader(status int) {
	x.status = status
	x.ResponseWriter.WriteHeader(status)
}

func (x *exchange) rows() store.Store      { return x.Database.Project(x.token.Project) }
func (x *exchange) gate() *gatekeeper.Gate { return x.Gate(x.rows()) }

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	for _, r := range routes() {
		mux.Handle(r.path, s.handle(r))
	}
	mux.Handle("/v1/", s.handle(route{path: "/v1/", answer: func(x *exchange) error {
		return refusal(http.StatusNotFound, "not_found", "the API has no %.200q", x.request.URL.Path).hint("see /v1/openapi.json")
	}}))
	mux.Handle("/", s.handle(route{http.MethodGet, "/", reading, s.pages()}))
	return mux
}

type gateKey struct{}

func (s *Server) pages() func(*exchange) error {
	gateOf := func(r *http.Request) (*gatekeeper.Gate, error) {
		return r.Context().Value(gateKey{}).(*gatekeeper.Gate), nil
	}
	ours, others := web.Handler(web.Site{Project: s.Project, Gate: gateOf}), web.Handler(web.Site{Gate: gateOf})
	return func(x *exchange) error {
		site := others
		if x.token.Project == "" {
			site = ours
		}
		site.ServeHTTP(x, x.request.WithContext(context.WithValue(x.ctx, gateKey{}, x.gate())))
		return nil
	}
}

func (s *Server) handle(rt route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start := time.Now()
		ctx, cancel := context.WithTimeout(r.Context(), s.Timeout)
		defer cancel()
		x := &exchange{Server: s, ResponseWriter: w, request: r, ctx: ctx, status: http.StatusOK}
		defer func() { s.room.Release(x.held) }()
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "no-referrer")
		h.Set("Cache-Control", "no-store")
		err := x.follow(rt)
		if err != nil {
			x.fail(err)
		}
		took := time.Since(start)
		s.metrics.request(rt.path, x.status, took)
		x.log(rt, took, err)
	})
}

func (x *exchange) follow(rt route) (err error) {
	if err := x.admit(x.request); err != nil {
		return err
	}
	if method := x.request.Method; rt.method != "" && method != rt.method && (method != http.MethodHead || rt.method != http.MethodGet) {
		x.Header().Set("Allow", rt.method)
		return refusal(http.StatusMethodNotAllowed, "bad_method", "%.200q takes %s, not %.20s", x.request.URL.Path, rt.method, method)
	}
	if rt.scope != "" {
		ctx, cancel := context.WithTimeout(x.ctx, probe)
		defer cancel()
		if x.token, err = x.authorize(ctx, x.request, rt.scope); err != nil {
			return err
		}
	}
	return rt.answer(x)
}

// log names no query, body or secret.
func (x *exchange) log(rt route, took time.Duration, err error) {
	level := slog.LevelInfo
	switch {
	case x.status >= http.StatusInternalServerError:
		level = slog.LevelError
	case err == nil && rt.scope == "":
		level = slog.LevelDebug
	}
	attrs := []slog.Attr{
		slog.String("method", x.request.Method), slog.String("route", rt.path), slog.Int("status", x.status),
		slog.Float64("ms", float64(took.Microseconds())/1000), slog.String("remote", x.request.RemoteAddr),
	}
	if x.token.ID != "" {
		attrs = append(attrs, slog.String("token", x.token.ID), slog.String("project", cmp.Or(x.token.Project, DefaultProject)))
	}
	if level == slog.LevelError && err != nil {
		attrs = append(attrs, slog.String("error", err.Error()))
	} else if err != nil {
		attrs = append(attrs, slog.String("error", explain(err).Code))
	}
	x.Log.LogAttrs(x.ctx, level, "request", attrs...)
}

func (x *exchange) describe() error {
	x.Header().Set("Content-Type", jsonType)
	_, _ = io.WriteString(x, openAPI)
	return nil
}

// probe is how long the smallest of queries may take before the database counts as down.
const probe = 5 * time.Second

func (x *exchange) health() error {
	ctx, cancel := context.WithTimeout(x.ctx, probe)
	defer cancel()
	if _, err := x.Database.Evaluations(ctx, store.Filter{ID: "-"}); err != nil {
		return &store.Error{Doing: "reach the store", Err: err}
	}
	return reply(x, map[string]string{"status": "ok"})
}
