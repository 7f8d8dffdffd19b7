// Package review decides what in an observation may become evidence, and is the
// source through which the resolver reads it.
//
// An ambiguous element needs a decision with a rationale, and an unbound output
// needs a binding. Both are kept in a file of their own, so that an observation
// stays what the browser showed.
package review

import (
	"strings"

	"github.com/sayswho-dev/sayswho/evidence"
)

// Decisions are all that reviewers have settled. A later entry outranks an earlier.
type Decisions struct {
	Locators []Decision `json:"decisions,omitempty" yaml:"decisions,omitempty"`
	Bindings []Binding  `json:"bindings,omitempty" yaml:"bindings,omitempty"`
}

// A Decision is an [evidence.LocatorDecision], with the same keys in YAML as in JSON.
type Decision struct {
	ActionHint string  `json:"actionHint" yaml:"actionHint"`
	Locator    Locator `json:"locator" yaml:"locator"`
	Rationale  string  `json:"rationale" yaml:"rationale"`
}

// A Locator is an [evidence.CandidateLocator] in a file of decisions.
type Locator struct {
	Role          string `json:"role" yaml:"role"`
	Name          string `json:"name,omitempty" yaml:"name,omitempty"`
	Text          string `json:"text,omitempty" yaml:"text,omitempty"`
	Value         string `json:"value,omitempty" yaml:"value,omitempty"`
	AmbiguityNote string `json:"ambiguityNote,omitempty" yaml:"ambiguityNote,omitempty"`
}

// A Binding says where on the page an unbound output is: at an element, or at
// the property or selector of a bound output.
type Binding struct {
	ActionHint string   `json:"actionHint,omitempty" yaml:"actionHint,omitempty"`
	Key        string   `json:"key" yaml:"key"`
	Source     string   `json:"source,omitempty" yaml:"source,omitempty"`
	Locator    *Locator `json:"locator,omitempty" yaml:"locator,omitempty"`
	Property   string   `json:"property,omitempty" yaml:"property,omitempty"`
	Selector   string   `json:"selector,omitempty" yaml:"selector,omitempty"`
}

// An index has the last word on each element, and on each action and key.
type index struct {
	ranks    map[evidence.LocatorDecision]int
	bindings map[[2]string]Binding
}

func (d Decisions) index() *index {
	x := &index{map[evidence.LocatorDecision]int{}, map[[2]string]Binding{}}
	for i, decision := range d.Locators {
		if strings.TrimSpace(decision.Rationale) != "" {
			x.ranks[subject(decision.ActionHint, evidence.CandidateLocator(decision.Locator))] = i + 1
		}
	}
	for _, b := range d.Bindings {
		x.bindings[[2]string{b.ActionHint, b.Key}] = b
	}
	return x
}

// subject is what [evidence.LocatorDecision.Matches] compares.
func subject(action string, loc evidence.CandidateLocator) evidence.LocatorDecision {
	loc.AmbiguityNote = ""
	return evidence.LocatorDecision{ActionHint: action, Locator: loc}
}

// rank is higher for a later decision, and 0 if none chooses loc.
func (x *index) rank(action string, loc evidence.CandidateLocator) int {
	return x.ranks[subject(action, loc)]
}
