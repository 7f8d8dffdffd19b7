package web

import (
	"net/http"
	"sync"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/coverage"
	"github.com/sayswho-dev/sayswho/internal/project"
)

// A memory has what pages have found out about a project, until the project changes.
type memory struct {
	// mu is held for the length of a visit, so the work of one request spares that of the next.
	mu      sync.Mutex
	of      *project.Project
	watched project.Watched
	parsed  *catalog.Cache
	known   results
}

// results are nil until a page needs them. Pages must not change them.
type results struct {
	survey   *survey
	shelf    *shelf
	coverage *coverageView
}

// A visit is one request's use of the memory. It begins when the request first needs the
// project, so a page of answers waits for nobody.
type visit struct {
	*memory
	begun bool
}

func (v *visit) end() {
	if v.begun {
		v.mu.Unlock()
	}
}

// project returns the request's project, and forgets whatever no longer holds.
func (r request) project() (*project.Project, error) {
	switch {
	case r.site.Project == nil:
		return nil, notFound("Only gated answers can be seen here.")
	case r.site.BadSettings != nil:
		return nil, &failure{http.StatusInternalServerError, r.site.BadSettings.Error(), "mend the settings, and load this page again"}
	}
	v := r.visit
	if v.begun {
		return v.watched.Project, nil
	}
	v.mu.Lock()
	v.begun = true
	if v.of != r.site.Project {
		v.of = r.site.Project
		v.watched = r.site.Project.Watch()
		v.parsed = new(catalog.Cache)
	}
	if v.watched.Changed(r.Context()) {
		v.known = results{}
	}
	return v.watched.Project, nil
}

// recall returns the result that is kept at a place, or else has work find it.
func recall[T any](r request, kept **T, work func(*project.Project) (*T, error)) (*T, error) {
	p, err := r.project()
	if err != nil {
		return nil, err
	}
	if *kept != nil {
		return *kept, nil
	}
	found, err := work(p)
	if err == nil && r.Context().Err() == nil {
		*kept = found
	}
	return found, err
}

func (r request) survey() (*survey, error) {
	return recall(r, &r.visit.known.survey, func(p *project.Project) (*survey, error) {
		claims, err := r.visit.parsed.Read(p.Ledger(""))
		if err != nil {
			return nil, err
		}
		return newSurvey(r.Context(), claims)
	})
}

func (r request) shelf() (*shelf, error) {
	return recall(r, &r.visit.known.shelf, func(p *project.Project) (*shelf, error) {
		claims, err := r.visit.parsed.Read(p.Ledger(""))
		if err != nil {
			// A whole check goes on without the catalog, and says what is wrong with it.
			return newShelf(p.Check(r.Context(), check.Options{}))
		}
		return newShelf(p.CheckDocuments(r.Context(), claims))
	})
}

// coverageView covers every specification, so that no path or address is ever taken from a request.
func (r request) coverageView() (*coverageView, error) {
	return recall(r, &r.visit.known.coverage, func(p *project.Project) (*coverageView, error) {
		return newCoverageView(p.Coverage(r.Context(), coverage.Options{}))
	})
}
