package project

import (
	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/browser/observe"
)

// Observer returns what observes and reviews web pages under the project's settings.
func (p *Project) Observer() observe.Observer {
	return observe.Observer{Root: p.root, Settings: p.config.Browser, Redactor: p.config.Redactor}
}

// WithDecisions returns p with its reviewers' decisions in another file, whose
// path is absolute or from the root.
func (p *Project) WithDecisions(path string) *Project {
	other := *p
	other.config.Browser.Decisions = path
	return &other
}

// WithObservations returns p with newer records in place of every observation
// that is cited, so that a recheck compares the evidence with them.
func (p *Project) WithObservations(newer []evidence.Record) *Project {
	other := *p
	other.config.Browser.Newer = newer
	return &other
}
