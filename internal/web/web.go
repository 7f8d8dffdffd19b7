// Package web shows a project's claims, documents and gated answers as HTML.
//
// Pages are rendered on the server from embedded templates. They only read, work
// without script, and load nothing but one style sheet and one script of their own.
package web

import (
	"net/http"

	"github.com/sayswho-dev/sayswho"
	"github.com/sayswho-dev/sayswho/gate"
)

// A Site is what a request may see. It is cheap, so a server can make one for
// each request.
type Site struct {
	// Project has the catalog and the documents. Without one, only gated answers
	// are shown.
	Project *sayswho.Project
	// Gate returns the store that a request may read. The handler does not close
	// it. A nil Gate, or a nil result, means that nothing has been recorded.
	Gate func(*http.Request) (*gate.Gate, error)
}

// Handler returns the pages of a site, to be mounted at "/".
func Handler(site Site) http.Handler {
	return http.NewServeMux()
}
