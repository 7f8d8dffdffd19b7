package evidence

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sayswho-dev/sayswho/internal/origin"
	"github.com/sayswho-dev/sayswho/internal/redact"
)

// Normalize returns a sorted deep copy of r.Record, with its origin and time in
// their one spelling. It does not change r, and it does not redact: it refuses
// a record that is incomplete, still holds a secret, or whose RedactedFields do
// not fit its status and its markers. An error names the field at fault and
// never repeats its content.
func (r *RawRecord) Normalize() (Record, error) {
	if r == nil {
		return Record{}, errors.New("evidence: there is no record")
	}
	rec := r.Record
	for _, step := range [...]func(*Record) error{checkStatus, settleOrigin, settleTime, checkSource, checkLists, checkSecrets} {
		if err := step(&rec); err != nil {
			return Record{}, fmt.Errorf("evidence: %w", err)
		}
	}
	return sorted(rec), nil
}

func checkStatus(rec *Record) error {
	switch listed := len(rec.RedactedFields) > 0; rec.RedactionStatus {
	case RedactionPending:
		return errors.New("redactionStatus is pending: redact the record first")
	case RedactionCompleted:
		if !listed {
			return errors.New("redactionStatus is redacted, but redactedFields is empty")
		}
	case RedactionNotRequired:
		if listed {
			return errors.New("redactionStatus is not_required, but redactedFields is not empty")
		}
	default:
		return errors.New("redactionStatus must be not_required or redacted")
	}
	return nil
}

func settleOrigin(rec *Record) (err error) {
	if rec.Origin == "" {
		return errors.New("origin is required")
	}
	if rec.Origin, err = origin.Parse(rec.Origin); err != nil {
		return fmt.Errorf("origin must be a scheme, a host and at most a port: %w", err)
	}
	return nil
}

func settleTime(rec *Record) error {
	if rec.ObservedAt == "" {
		return errors.New("observedAt is required")
	}
	at, err := time.Parse(time.RFC3339, rec.ObservedAt)
	if at = at.UTC(); err != nil || at.Year() < 0 || at.Year() > 9999 {
		return errors.New("observedAt must be an RFC 3339 time, such as 2026-01-02T15:04:05Z")
	}
	rec.ObservedAt = at.Format(time.RFC3339)
	return nil
}

func checkSource(rec *Record) error {
	switch {
	case blank(rec.Provenance.Tool):
		return errors.New("provenance.tool is required")
	case !oneOf(rec.ObservationKind, ObservationA11ySnapshot, ObservationDOMText, ObservationScreenshotOCR, ObservationOther):
		return errors.New("observationKind must be accessibility_snapshot, dom_text, screenshot_ocr or other")
	}
	return nil
}

func checkLists(rec *Record) error {
	for i, out := range rec.CandidateOutputs {
		if fault := outputFault(out); fault != "" {
			return fmt.Errorf("%s.%d: %s", outputList, i, fault)
		}
	}
	for i, loc := range rec.CandidateLocators {
		if blank(loc.Role) {
			return fmt.Errorf("%s.%d: role is required", locatorList, i)
		}
	}
	for i, d := range rec.Diagnostics {
		if !oneOf(d.Level, "info", "warn", "error") {
			return fmt.Errorf("%s.%d: level must be info, warn or error", diagnosticList, i)
		}
	}
	_, err := redactedPaths(rec)
	return err
}

func outputFault(out CandidateOutput) string {
	switch {
	case blank(out.Key):
		return "key is required"
	case !oneOf(out.Type, "string", "integer", "number", "boolean", "array", "object", "null"):
		return "type must be string, integer, number, boolean, array, object or null"
	}
	switch out.Source {
	case "":
		if out.Locator != nil || out.FallbackReason != "" {
			return "an unbound output takes no locator or fallbackReason"
		}
	case "a11y":
		if out.Locator == nil || blank(out.Locator.Role) || out.Selector+out.Property+out.FallbackReason != "" {
			return "source a11y needs a locator with a role, and takes no selector, property or fallbackReason"
		}
	case "jsonld", "microdata":
		if blank(out.Property) || out.Locator != nil || out.Selector+out.FallbackReason != "" {
			return "source " + out.Source + " needs a property, and takes no locator, selector or fallbackReason"
		}
	case "css":
		if blank(out.Selector) || out.Locator != nil || out.Property != "" {
			return "source css needs a selector, and takes no locator or property"
		}
		if !oneOf(out.FallbackReason, "no_a11y_region", "no_structured_data", "ambiguous_a11y", "other") {
			return "source css needs a fallbackReason: no_a11y_region, no_structured_data, ambiguous_a11y or other"
		}
	default:
		return "source must be a11y, jsonld, microdata, css or empty"
	}
	return ""
}

func checkSecrets(rec *Record) error {
	var rules redact.Redactor
	first := rules.FirstEdition()
	for p, text := range fields(rec) {
		// A record that v0.1.0 accepted must still open.
		name := label(rec, p, text)
		if rules.Field(name, text) != text && first.Field(name, text) != text {
			return fmt.Errorf("%s holds a secret: replace it with %s", p, redact.Marker)
		}
	}
	return nil
}

// label returns the name that tells what the text at p is, if one does.
func label(rec *Record, p path, text string) string {
	var loc *CandidateLocator
	switch p.field {
	case "text", "value":
		loc = &rec.CandidateLocators[p.index]
	case "locator.text", "locator.value":
		loc = rec.CandidateOutputs[p.index].Locator
	case "provenance.session":
		if strings.Contains(strings.TrimRight(text, "="), "=") {
			return "cookie"
		}
	}
	// A link called "Reset password" has an address for its value, not a password.
	if loc != nil && oneOf(loc.Role, "textbox", "searchbox", "spinbutton", "combobox") {
		return loc.Name
	}
	return ""
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

func oneOf[T comparable](value T, options ...T) bool { return slices.Contains(options, value) }
