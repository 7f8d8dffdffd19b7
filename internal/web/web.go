// Package web shows a project's claims, documents, specifications and gated answers as HTML.
//
// Pages are rendered on the server from embedded templates. They only read, work
// without script, and load nothing but one style sheet and one script of their own.
// No result is cached: a page shows the files as they are when it is asked for.
package web

import (
	"bytes"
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
	// are shown.
	Project *project.Project
	// Gate returns the store that a request may read. The handler does not close
	// it. A nil Gate, or a nil result, means that nothing has been recorded.
	Gate func(*http.Request) (*gatekeeper.Gate, error)
}

// Handler returns the pages of a site, to be mounted at "/".
func Handler(site Site) http.Handler {
	mux, cache := http.NewServeMux(), new(catalog.Cache)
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
		"/calls/{id}":          request.call,
		"/":                    func(request) (page, error) { return page{}, notFound("There is no such page.") },
	} {
		mux.HandleFunc("GET "+pattern, func(w http.ResponseWriter, r *http.Request) {
			request{r, site, cache, r.URL.Query()}.respond(w, view)
		})
	}
	for name, kind := range map[string]string{"style.css": "text/css", "keys.js": "text/javascript", "icon.svg": "image/svg+xml"} {
		mux.HandleFunc("GET /static/"+name, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", kind+"; charset=utf-8") // not left to the system's table of types
			http.ServeFileFS(w, r, files, "static/"+name)
		})
	}
	return mux
}

// A request asks for one page.
type request struct {
	*http.Request
	site  Site
	cache *catalog.Cache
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
	// Project is the name of its folder, or "" if the request may not see it.
	Project string
	Search  string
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
	status := http.StatusOK
	p, err := page{}, r.readable()
	if err == nil {
		p, err = view(r)
	}
	if f := failureOf(err); f != nil {
		status, p = f.status, page{Template: "failure", Title: http.StatusText(f.status), Body: f}
	}
	around := frame{page: p}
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

func (r request) project() (*project.Project, error) {
	if r.site.Project == nil {
		return nil, notFound("Only gated answers can be seen here.")
	}
	return r.site.Project, nil
}

// gate returns the request's store, or nil if there is none.
func (r request) gate() (*gatekeeper.Gate, error) {
	if r.site.Gate == nil {
		return nil, nil
	}
	g, err := r.site.Gate(r.Request)
	if err != nil {
		return nil, storeDown()
	}
	return g, nil
}
