package evidence

import (
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/redact"
)

const (
	locatorList    = "candidateLocators"
	outputList     = "candidateOutputs"
	diagnosticList = "diagnostics"
)

// A path names a string in a record.
type path struct {
	list     string // empty for a field that is in none
	index    int    // -1 for any element
	field    string
	brackets bool // the index was written [3]
}

func (p path) String() string {
	switch {
	case p.list == "":
		return p.field
	case p.index < 0:
		return p.list + "." + p.field
	case p.brackets:
		return p.list + "[" + strconv.Itoa(p.index) + "]." + p.field
	}
	return p.list + "." + strconv.Itoa(p.index) + "." + p.field
}

func parsePath(text string) path {
	for _, list := range [...]string{locatorList, outputList, diagnosticList} {
		rest, ok := strings.CutPrefix(text, list)
		if !ok || rest == "" {
			continue
		}
		p := path{list: list, index: -1, field: rest[1:], brackets: rest[0] == '['}
		number, field, _ := strings.Cut(rest[1:], ".")
		if i, err := strconv.Atoi(strings.TrimSuffix(number, "]")); err == nil {
			p.index, p.field = i, field
		}
		if p.String() == text {
			return p
		}
	}
	return path{field: text}
}

// fields yields every string of rec that is not empty, but for RedactedFields.
func fields(rec *Record) iter.Seq2[path, string] {
	return func(yield func(path, string) bool) {
		more := true
		each := func(list string, index int, pairs ...string) {
			for ; more && len(pairs) > 0; pairs = pairs[2:] {
				more = pairs[1] == "" || yield(path{list: list, index: index, field: pairs[0]}, pairs[1])
			}
		}
		by := rec.Provenance
		each("", 0, "origin", rec.Origin, "actionHint", rec.ActionHint, "provenance.tool", by.Tool, "provenance.version", by.Version, "provenance.session", by.Session)
		for i, l := range rec.CandidateLocators {
			each(locatorList, i, "role", l.Role, "name", l.Name, "text", l.Text, "value", l.Value, "ambiguityNote", l.AmbiguityNote)
		}
		for i, o := range rec.CandidateOutputs {
			each(outputList, i, "key", o.Key, "selector", o.Selector, "property", o.Property)
			if l := o.Locator; l != nil {
				each(outputList, i, "locator.role", l.Role, "locator.name", l.Name, "locator.text", l.Text, "locator.value", l.Value, "locator.ambiguityNote", l.AmbiguityNote)
			}
		}
		for i, d := range rec.Diagnostics {
			each(diagnosticList, i, "message", d.Message, "field", d.Field)
		}
	}
}

// redactedPaths parses RedactedFields, each of which must name a different
// field that holds a marker.
func redactedPaths(rec *Record) ([]path, error) {
	if len(rec.RedactedFields) == 0 {
		return nil, nil
	}
	unclaimed := map[path]bool{}
	for p, text := range fields(rec) {
		if redact.Masked(text) {
			if unclaimed[p] = true; p.list != "" {
				p.index = -1
				unclaimed[p] = true
			}
		}
	}
	paths := make([]path, len(rec.RedactedFields))
	for i, text := range rec.RedactedFields {
		paths[i] = parsePath(text)
		p := paths[i]
		p.brackets = false
		switch free, marked := unclaimed[p]; {
		case !marked:
			return nil, fmt.Errorf("redactedFields.%d names no field that holds the marker %s", i, redact.Marker)
		case !free:
			return nil, fmt.Errorf("redactedFields lists %s twice", p)
		}
		unclaimed[p] = false
	}
	return paths, nil
}
