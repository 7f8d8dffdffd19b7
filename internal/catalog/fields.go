package catalog

import (
	"bytes"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/sayswho-dev/sayswho/internal/jcs"
)

// A part is a field of an entry that may be revised. Updating, merging and the
// check of history all go by the one table of them.
type part struct {
	name  string
	equal func(a, b *Entry) bool
	take  func(to, from *Entry)
	// blend, for a list, makes both sides' changes to base.
	blend func(to, from, base *Entry)
}

// createdField is revised only by a merge of two claims that were entered from one requirement.
const createdField = "created_at"

func scalarPart[T comparable](name string, at func(*Entry) *T) part {
	return part{
		name:  name,
		equal: func(a, b *Entry) bool { return *at(a) == *at(b) },
		take:  func(to, from *Entry) { *at(to) = *at(from) },
	}
}

func listPart[T comparable](name string, at func(*Entry) *[]T) part {
	return part{
		name:  name,
		equal: func(a, b *Entry) bool { return slices.Equal(*at(a), *at(b)) },
		take:  func(to, from *Entry) { *at(to) = *at(from) },
		blend: func(to, from, base *Entry) { *at(to) = blend(*at(to), *at(from), *at(base)) },
	}
}

// blend keeps what either side added to base, and drops what either dropped.
func blend[T comparable](a, b, base []T) []T {
	out := []T{}
	for _, item := range slices.Concat(a, b) {
		if !slices.Contains(out, item) && (!slices.Contains(base, item) || slices.Contains(a, item) && slices.Contains(b, item)) {
			out = append(out, item)
		}
	}
	return out
}

var unknownPart = part{
	name:  "unknown fields",
	equal: func(a, b *Entry) bool { return len(a.Unknown)+len(b.Unknown) == 0 || sameJSON(a.Unknown, b.Unknown) },
	take:  func(to, from *Entry) { to.Unknown = from.Unknown },
}

var termParts = []part{scalarPart("definition", (*Entry).text), unknownPart}

var claimParts = sync.OnceValue(func() []part {
	return []part{
		scalarPart("statement", (*Entry).text),
		scalarPart("kind", func(e *Entry) *Kind { return &e.Kind }),
		scalarPart("level", func(e *Entry) *Level { return &e.Level }),
		scalarPart("integrity_level", func(e *Entry) *int { return &e.IntegrityLevel }),
		scalarPart("verification_method", func(e *Entry) *Method { return &e.Method }),
		scalarPart("source", func(e *Entry) *string { return &e.Source }),
		{
			name: "source_citation",
			equal: func(a, b *Entry) bool {
				return a.source() == b.source() || sameJSON(a.SourceCitation, b.SourceCitation) && sameJSON(a.SourceAnchor, b.SourceAnchor)
			},
			take: func(to, from *Entry) { to.SourceCitation, to.SourceAnchor = from.SourceCitation, from.SourceAnchor },
		},
		listPart("derived_from", func(e *Entry) *[]ID { return &e.DerivedFrom }),
		listPart("artifacts", func(e *Entry) *[]string { return &e.Artifacts }),
		listPart("tags", func(e *Entry) *[]string { return &e.Tags }),
		listPart("terms", func(e *Entry) *[]string { return &e.Terms }),
		unknownPart,
	}
})

func editable(e *Entry) []part {
	if e.isTerm() {
		return termParts
	}
	return claimParts()
}

// sameJSON compares two values as a seal would.
func sameJSON[T any](a, b T) bool {
	canonical := func(value T) []byte {
		text, _ := json.Marshal(value) // it was read as JSON, or was checked
		text, _ = jcs.Canonical(text)
		return text
	}
	return bytes.Equal(canonical(a), canonical(b))
}
