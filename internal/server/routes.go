package server

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/project"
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
		{post, tracesPath, recording, (*exchange).traces},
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
	response
	request *http.Request
	ctx     context.Context
	// on is the project as it was when the request came.
	on     *project.Opened
	token  store.Token
	upload upload
	// held is how much of the server's room it has.
	held int64
}

func (x *exchange) rows() store.Store      { return x.on.Database.Project(x.token.Project) }
func (x *exchange) gate() *gatekeeper.Gate { return x.on.Gate.Over(x.rows()) }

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

func (s *Server) pages() func(*exchange) error {
	pages := web.NewPages()
	return func(x *exchange) error {
		site := web.Site{Name: x.token.Project, Gate: x.gate()}
		if x.token.Project == "" {
			site.Project = x.on.Project
			site.BadSettings = x.on.BadSettings
		}
		pages.Serve(x, x.request.WithContext(x.ctx), site)
		return nil
	}
}

func (s *Server) handle(rt route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start := time.Now()
		x := &exchange{Server: s, request: r, response: response{header: http.Header{}, status: http.StatusOK}}
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "no-referrer")
		h.Set("Cache-Control", "no-store")
		err := x.accept(w, rt)
		if err == nil {
			err = x.work(rt)
		} else {
			x.release()
		}
		out := &x.response
		if err != nil {
			out = failure(r, err)
		}
		maps.Copy(h, out.header)
		w.WriteHeader(out.status)
		_, _ = w.Write(out.content) // a caller that has gone will ask again
		took := time.Since(start)
		s.metrics.request(rt.path, out.status, took)
		x.log(rt, out.status, took, err)
	})
}

// accept checks that a request may be made, and receives its body.
func (x *exchange) accept(w http.ResponseWriter, rt route) (err error) {
	if err := x.admit(x.request); err != nil {
		return err
	}
	if method := x.request.Method; rt.method != "" && method != rt.method && (method != http.MethodHead || rt.method != http.MethodGet) {
		w.Header().Set("Allow", rt.method)
		return refusal(http.StatusMethodNotAllowed, "bad_method", "%.200q takes %s, not %.20s", x.request.URL.Path, rt.method, method)
	}
	ctx, cancel := context.WithTimeout(x.request.Context(), min(probe, x.Timeout))
	defer cancel()
	if x.on, err = x.opened(ctx); err != nil {
		return err
	}
	if rt.scope != "" {
		if x.token, err = x.authorize(ctx, x.request, rt.scope); err != nil {
			return err
		}
	}
	if rt.method == http.MethodPost {
		return x.receive(w)
	}
	return nil
}

// work answers a request, or returns when its time is up. The work then stops at its next
// step, and keeps its room until it has.
func (x *exchange) work(rt route) error {
	ctx := x.request.Context()
	if rt.path == tracesPath {
		ctx = context.WithoutCancel(ctx) // an exporter that tires of waiting drops its spans
	}
	ctx, cancel := context.WithTimeout(ctx, x.Timeout)
	defer cancel()
	x.ctx = ctx
	done := make(chan error, 1)
	go func() {
		defer x.release()
		defer func() {
			if cause := recover(); cause != nil {
				x.Log.Error("panic", "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
				done <- refusal(http.StatusInternalServerError, "failed", "the server has a bug; its log says where")
			}
		}()
		growStack(0)
		done <- rt.answer(x)
	}()
	select {
	case err := <-done:
		if err == nil || ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
	}
	return ctx.Err()
}

// growStack gives a new goroutine the stack that a request needs while that is cheap. Grown
// step by step, from deep in the work, it is a twentieth of what a gate costs.
//
//go:noinline
func growStack(i int) byte {
	var room [24 << 10]byte
	return room[i]
}

// log names no query, body or secret.
func (x *exchange) log(rt route, status int, took time.Duration, err error) {
	level := slog.LevelInfo
	switch {
	case status >= http.StatusInternalServerError:
		level = slog.LevelError
	case err == nil && rt.scope == "":
		level = slog.LevelDebug
	}
	attrs := []slog.Attr{
		slog.String("method", x.request.Method), slog.String("route", rt.path), slog.Int("status", status),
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
	x.Log.LogAttrs(x.request.Context(), level, "request", attrs...)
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
	if _, err := x.on.Database.Evaluations(ctx, store.Filter{ID: "-"}); err != nil {
		return &store.Error{Doing: "reach the store", Err: err}
	}
	return reply(x, map[string]string{"status": "ok"})
}
