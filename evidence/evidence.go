// Package evidence defines records of what a web page showed, which are safe
// to commit and to put in a prompt.
//
// There are two layers. A [RawRecord] is what a browser tool gave, and may hold
// secrets: it stays inside the adapter that made it. [RawRecord.Normalize] is
// the only way out, and gives a [Record] or says why there can be none.
//
// Equal records have equal bytes. [MarshalDeterministic] sorts every list, and
// each sort breaks ties on all remaining fields, so a position in a list says
// nothing about the page or about preference.
package evidence

import (
	"fmt"
	"log/slog"
)

// ObservationKind says how a page was read.
type ObservationKind string

// The kinds of observation.
const (
	ObservationA11ySnapshot  ObservationKind = "accessibility_snapshot"
	ObservationDOMText       ObservationKind = "dom_text"
	ObservationScreenshotOCR ObservationKind = "screenshot_ocr"
	ObservationOther         ObservationKind = "other"
)

// RedactionStatus says what became of the secrets in a record.
type RedactionStatus string

const (
	// RedactionNotRequired means that there were none.
	RedactionNotRequired RedactionStatus = "not_required"
	// RedactionCompleted means that markers replace them, in RedactedFields.
	RedactionCompleted RedactionStatus = "redacted"
	// RedactionPending means that nobody has looked yet. Normalize refuses it.
	RedactionPending RedactionStatus = "pending"
)

// A Record is one observation of one page, free of secrets.
type Record struct {
	// Origin is the scheme, host and optional port of the page.
	Origin          string          `json:"origin"`
	ObservationKind ObservationKind `json:"observationKind"`
	// ObservedAt is an RFC 3339 time, in UTC and whole seconds.
	ObservedAt string `json:"observedAt"`
	// ActionHint names the action that the page was observed for, if any.
	ActionHint        string             `json:"actionHint,omitempty"`
	CandidateLocators []CandidateLocator `json:"candidateLocators,omitempty"`
	CandidateOutputs  []CandidateOutput  `json:"candidateOutputs,omitempty"`
	RedactionStatus   RedactionStatus    `json:"redactionStatus"`
	// RedactedFields has the paths of fields that hold the marker "[REDACTED]",
	// such as "candidateLocators.3.value". An index may also be written "[3]",
	// or left out to mean any element. Indexes follow their elements when
	// Normalize or MarshalDeterministic sorts them.
	RedactedFields []string     `json:"redactedFields,omitempty"`
	Diagnostics    []Diagnostic `json:"diagnostics,omitempty"`
	Provenance     Provenance   `json:"provenance"`
}

// A CandidateLocator is an element of the accessibility tree.
type CandidateLocator struct {
	Role  string `json:"role"`
	Name  string `json:"name,omitempty"`
	Text  string `json:"text,omitempty"`
	Value string `json:"value,omitempty"`
	// AmbiguityNote is set if another element has the same role and name.
	AmbiguityNote string `json:"ambiguityNote,omitempty"`
}

// A CandidateOutput is a value that can be read from a page. Without a Source it
// is unbound: a hint that is no evidence until somebody binds it.
type CandidateOutput struct {
	Key string `json:"key"`
	// Type is string, integer, number, boolean, array, object or null.
	Type string `json:"type"`
	// Source is a11y, jsonld, microdata, css or empty.
	Source string `json:"source"`
	// Locator goes with a11y.
	Locator *CandidateLocator `json:"locator,omitempty"`
	// Selector and FallbackReason go with css. The reason is no_a11y_region,
	// no_structured_data, ambiguous_a11y or other.
	Selector       string `json:"selector,omitempty"`
	FallbackReason string `json:"fallbackReason,omitempty"`
	// Property goes with jsonld and microdata.
	Property string `json:"property,omitempty"`
}

// A Diagnostic is an adapter's remark on a record.
type Diagnostic struct {
	// Level is info, warn or error.
	Level   string `json:"level"`
	Message string `json:"message"`
	// Field is the dot-path of what it is about.
	Field string `json:"field,omitempty"`
}

// Provenance says what made a record.
type Provenance struct {
	Tool    string `json:"tool"`
	Version string `json:"version,omitempty"`
	// Session is an opaque reference, never a credential or a cookie.
	Session string `json:"session,omitempty"`
}

// A LocatorDecision is a reviewer's choice among ambiguous locators. It resolves
// nothing without a Rationale.
type LocatorDecision struct {
	ActionHint string           `json:"actionHint" yaml:"actionHint"`
	Locator    CandidateLocator `json:"locator" yaml:"locator"`
	Rationale  string           `json:"rationale" yaml:"rationale"`
}

// Matches reports whether d is about loc and actionHint. Ambiguity notes and
// the rationale play no part.
func (d LocatorDecision) Matches(actionHint string, loc CandidateLocator) bool {
	loc.AmbiguityNote = d.Locator.AmbiguityNote
	return d.ActionHint == actionHint && d.Locator == loc
}

// A RawRecord is the output of a tool, which may hold secrets. It must not be
// stored, or leave the adapter that made it.
type RawRecord struct {
	// Record is the view so far, pending until it has been redacted.
	Record  Record
	RawData []byte `json:"-"`
}

// Format withholds the content of r from every verb of package fmt.
func (r RawRecord) Format(f fmt.State, _ rune) {
	fmt.Fprintf(f, "evidence.RawRecord(%d bytes withheld)", len(r.RawData))
}

// LogValue withholds the content of r from package slog.
func (r RawRecord) LogValue() slog.Value { return slog.StringValue(fmt.Sprint(r)) }
