// Package web shows a project's claims, documents, specifications and gated answers as HTML.
//
// Pages are rendered on the server from embedded templates. They only read, work
// without script, and load nothing but one style sheet and one script of their own.
// A page shows the files as they are when it is asked for: a result is kept only while
// nothing that it rests on has changed.
package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/project"
)

// A Site is what a request may see.
type Site struct {
	// Project has the catalog and the documents. Without one, only gated answers
	// are shown, under Name.
	Project *project.Project
	Name    string
	// BadSettings is why the project's settings are not those on the disk.
	BadSettings error
	// Gate has the store. If it is nil, nothing has been recorded.
	Gate *gatekeeper.Gate
}

// Pages answers requests for everything under "/". It is safe for concurrent use.
type Pages struct {
	mux    *http.ServeMux
	memory memory
}

type siteKey struct{}

// NewPages returns pages that have kept no result yet.
func NewPages() *Pages {
	p := &Pages{mux: http.NewServeMux()}
	for pattern, view := range map[string]func(request) (page, error){
		"/{$}":                 request.overview,
		"/search":              request.search,
		"/claims":              request.claims,
		"/claims/{ref...}":     request.claim,
		"/documents":           request.documents,
		"/documents/{path...}": request.document,
		"/coverage":            request.coverage,
		"/coverage/{name...}":  request.specification,
		"/code/{path...}":      request.code,
		"/answers":             request.answers,
		"/answers/{id}":        request.answer,
		"/sessions/{name...}":  request.session,
		"/calls/{id}":          request.call,
		"/":                    func(request) (page, error) { return page{}, notFound("There is no such page.") },
	} {
		p.mux.HandleFunc("GET "+pattern, func(w http.ResponseWriter, r *http.Request) {
			site := r.Context().Value(siteKey{}).(Site)
			request{r, site, &visit{memory: &p.memory}, r.URL.Query()}.respond(w, view)
		})
	}
	for name, kind := range map[string]string{"style.css": "text/css", "keys.js": "text/javascript", "icon.svg": "image/svg+xml"} {
		p.mux.HandleFunc("GET /static/"+name, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", kind+"; charset=utf-8") // not left to the system's table of types
			http.ServeFileFS(w, r, files, "static/"+name)
		})
	}
	return p
}

// Serve answers a request that may see a site.
func (p *Pages) Serve(w http.ResponseWriter, r *http.Request, site Site) {
	p.mux.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), siteKey{}, site)))
}

// A request asks for one page.
type request struct {
	*http.Request
	site  Site
	visit *visit
	query url.Values
}

// A page is a template, and what it shows.
type page struct {
	Template, Title, Section string
	Body                     any
}

// A frame is a page with all that stands around it.
type frame struct {
	page
	// Project is the name of its folder, or of the project that the request's token is for.
	Project string
	// HasFiles is set if the request may see claims and documents.
	HasFiles bool
	Search   string
}

// A failure is why there is no page, in words for whoever asked.
type failure struct {
	status        int
	Message, Hint string
}

func (f *failure) Error() string { return f.Message }

func notFound(message string) error { return &failure{status: http.StatusNotFound, Message: message} }

func badRequest(format string, args ...any) error {
	return &failure{status: http.StatusBadRequest, Message: fmt.Sprintf(format, args...)}
}

// storeDown leaves out the cause, which may name a database and its user.
func storeDown() error {
	return &failure{http.StatusServiceUnavailable, "The store of tool calls and verdicts cannot be read.", "try again shortly"}
}

func failureOf(err error) *failure {
	if f, ok := errors.AsType[*failure](err); ok || err == nil {
		return f
	}
	f := &failure{status: http.StatusInternalServerError, Message: err.Error()}
	if e, ok := errors.AsType[*catalog.Error](err); ok {
		f.Hint = e.Hint
	}
	return f
}

func (r request) respond(w http.ResponseWriter, view func(request) (page, error)) {
	defer r.visit.end()
	status := http.StatusOK
	p, err := page{}, r.readable()
	if err == nil {
		p, err = view(r)
	}
	if f := failureOf(err); f != nil {
		status, p = f.status, page{Template: "failure", Title: http.StatusText(f.status), Body: f}
	}
	around := frame{page: p, Project: r.site.Name, HasFiles: r.site.Project != nil}
	if r.site.Project != nil {
		around.Project = filepath.Base(r.site.Project.Root())
	}
	if p.Template == "search" {
		around.Search = r.query.Get("q")
	}
	var out bytes.Buffer
	if err := execute(&out, served, around, "top", p.Template, "bottom"); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = out.WriteTo(w) // the reader has gone
}

// readable refuses what no database can be asked for.
func (r request) readable() error {
	text, err := url.QueryUnescape(r.URL.RawQuery)
	if text += r.URL.Path; err != nil || strings.ContainsRune(text, 0) || strings.ToValidUTF8(text, "") != text {
		return badRequest("The address is not well-formed text.")
	}
	return nil
}
