package page

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/redact"
)

// Facts are what a record needs that a page may not say itself.
type Facts struct {
	Origin, At, Action string
}

// Record redacts p and returns its normalised record.
func (p *Page) Record(facts Facts, rules *redact.Redactor) (evidence.Record, error) {
	raw := evidence.RawRecord{Record: p.Redacted(facts, rules)}
	return raw.Normalize()
}

// Redacted is Record without the checks, for a page whose origin or time nobody
// knows. Such a record can be cited, but not stored.
func (p *Page) Redacted(facts Facts, rules *redact.Redactor) evidence.Record {
	f := flattener{scrubber: &scrubber{rules: rules, origin: facts.Origin}}
	f.visit(p.Root, nil, false)
	f.learnOutputs(p.Outputs)
	rec := evidence.Record{
		Origin: facts.Origin, ObservationKind: p.Kind, ObservedAt: facts.At, ActionHint: f.text("", facts.Action),
		CandidateLocators: f.locators(), RedactionStatus: evidence.RedactionNotRequired,
		Provenance: evidence.Provenance{Tool: p.Provenance.Tool, Version: f.text("", p.Provenance.Version)},
	}
	note := func(level, prefix, text, field string) {
		rec.Diagnostics = append(rec.Diagnostics, evidence.Diagnostic{Level: level, Message: rules.Text(prefix + f.text("", text)), Field: rules.Text(field)})
	}
	if p.URL != "" {
		note("info", addressPrefix, f.address(pathOf(p.URL)), "origin")
	}
	if title := fold(p.Title); title != "" {
		note("info", "title: ", title, "")
	}
	for _, warning := range p.Warnings {
		note("warn", "", warning, "")
	}
	for _, at := range f.foreign {
		note("warn", "", "a frame from "+at+" was left out", "")
	}
	for _, out := range p.Outputs {
		secret := secretOutput(out)
		out.Key, out.Property, out.Selector = f.text("", out.Key), f.text("", out.Property), f.text("", out.Selector)
		rec.CandidateOutputs = append(rec.CandidateOutputs, out.CandidateOutput)
		for _, value := range out.Values {
			if value = fold(value); secret {
				value = redact.Marker
			} else if strings.HasPrefix(value, "/") && !strings.Contains(value, " ") {
				value = f.address(value)
			}
			note("info", valuePrefix, value, valueField+out.Key)
		}
	}
	evidence.SortDiagnostics(rec.Diagnostics)
	rec.Diagnostics = slices.Compact(rec.Diagnostics)
	if rec.RedactedFields = markedFields(&rec); rec.RedactedFields != nil {
		rec.RedactionStatus = evidence.RedactionCompleted
	}
	return rec
}

// learnOutputs learns the values under a secret's key, and the codes in pairs
// such as {"name": "password", "value": …}.
func (s *scrubber) learnOutputs(outputs []Output) {
	paired := map[string]bool{}
	for _, out := range outputs {
		if stem, ok := strings.CutSuffix(out.Property, "name"); ok && slices.ContainsFunc(out.Values, redact.Sensitive) {
			paired[stem+"value"] = true
		}
	}
	for _, out := range outputs {
		secret := secretOutput(out)
		for _, value := range out.Values {
			if secret || paired[out.Property] && opaque(fold(value)) {
				s.learn(fold(value))
			}
		}
	}
}

// secretOutput reports whether any part of an output's key names a secret.
func secretOutput(out Output) bool {
	return slices.ContainsFunc(strings.Split(out.Key, "."), redact.Sensitive)
}

// pathOf returns all of an absolute URL that follows its origin.
func pathOf(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	if at := strings.IndexAny(rest, "/?#"); at >= 0 {
		return "/" + strings.TrimLeft(rest[at:], "/")
	}
	return "/"
}

// locators redacts the elements, and then notes those that cannot be told apart:
// masking may have made twins of two names.
func (f *flattener) locators() []evidence.CandidateLocator {
	type identity struct{ role, name string }
	count := map[identity]int{}
	for _, e := range f.elements {
		e.Role, e.Name, e.Text = f.text("", e.Role), f.text("", e.Name), f.text("", e.Text)
		if among(e.Role, entryRoles) {
			e.Value = f.text(e.Name, e.Value)
		} else {
			e.Value = f.text("", e.Value)
		}
		count[identity{e.Role, e.Name}]++
	}
	locators := make([]evidence.CandidateLocator, 0, len(f.elements))
	said := map[evidence.CandidateLocator]bool{}
	for _, e := range f.elements {
		loc := e.CandidateLocator
		if IsText(loc) {
			// Words that stand twice on a page are the same evidence.
			if said[loc] {
				continue
			}
			said[loc] = true
		} else if n := count[identity{loc.Role, loc.Name}]; n > 1 {
			loc.AmbiguityNote = fmt.Sprintf("one of %d with this role and name", n)
			if in := e.parent; in != nil && len(in.Name) <= 80 {
				loc.AmbiguityNote = f.rules.Text(loc.AmbiguityNote + ", in " + Describe(evidence.CandidateLocator{Role: in.Role, Name: in.Name}))
			}
		}
		locators = append(locators, loc)
	}
	return locators
}

// markedFields lists the fields of rec that hold a marker.
func markedFields(rec *evidence.Record) []string {
	var paths []string
	list := func(list string, index int, pairs ...string) {
		for ; len(pairs) > 0; pairs = pairs[2:] {
			switch {
			case !redact.Masked(pairs[1]):
			case list == "":
				paths = append(paths, pairs[0])
			default:
				paths = append(paths, list+"."+strconv.Itoa(index)+"."+pairs[0])
			}
		}
	}
	list("", 0, "actionHint", rec.ActionHint, "provenance.version", rec.Provenance.Version)
	for i, l := range rec.CandidateLocators {
		list("candidateLocators", i, "role", l.Role, "name", l.Name, "text", l.Text, "value", l.Value, "ambiguityNote", l.AmbiguityNote)
	}
	for i, o := range rec.CandidateOutputs {
		list("candidateOutputs", i, "key", o.Key, "selector", o.Selector, "property", o.Property)
	}
	for i, d := range rec.Diagnostics {
		list("diagnostics", i, "message", d.Message, "field", d.Field)
	}
	return paths
}
