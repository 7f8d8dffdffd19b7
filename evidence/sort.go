package evidence

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// MarshalDeterministic returns the compact JSON of rec with every list sorted.
// It neither validates nor changes rec.
func MarshalDeterministic(rec Record) ([]byte, error) { return json.Marshal(sorted(rec)) }

// Sort orders records by Origin, ObservedAt and Provenance.Tool, and then by
// their deterministic JSON. That is by time if they are normalised.
func Sort(records []Record) {
	slices.SortStableFunc(records, func(a, b Record) int {
		if c := cmp.Or(strings.Compare(a.Origin, b.Origin), strings.Compare(a.ObservedAt, b.ObservedAt), strings.Compare(a.Provenance.Tool, b.Provenance.Tool)); c != 0 {
			return c
		}
		// A record has only strings, which always encode.
		left, _ := MarshalDeterministic(a)
		right, _ := MarshalDeterministic(b)
		return slices.Compare(left, right)
	})
}

// SortLocators orders locs by Role, Name and Text, and then by the other fields.
func SortLocators(locs []CandidateLocator) { slices.SortFunc(locs, compareLocators) }

// SortOutputs orders outs by Key, and then by the other fields.
func SortOutputs(outs []CandidateOutput) { slices.SortFunc(outs, compareOutputs) }

// SortDiagnostics orders diags by Level, Message and Field.
func SortDiagnostics(diags []Diagnostic) { slices.SortFunc(diags, compareDiagnostics) }

func compareLocators(a, b CandidateLocator) int {
	return slices.Compare(
		[]string{a.Role, a.Name, a.Text, a.Value, a.AmbiguityNote},
		[]string{b.Role, b.Name, b.Text, b.Value, b.AmbiguityNote})
}

func compareOutputs(a, b CandidateOutput) int {
	c := slices.Compare(
		[]string{a.Key, a.Type, a.Source, a.Selector, a.FallbackReason, a.Property},
		[]string{b.Key, b.Type, b.Source, b.Selector, b.FallbackReason, b.Property})
	switch {
	case c != 0 || a.Locator == b.Locator:
		return c
	case a.Locator == nil:
		return -1
	case b.Locator == nil:
		return 1
	}
	return compareLocators(*a.Locator, *b.Locator)
}

func compareDiagnostics(a, b Diagnostic) int {
	return slices.Compare([]string{a.Level, a.Message, a.Field}, []string{b.Level, b.Message, b.Field})
}

// sorted returns a deep copy of rec in canonical order.
func sorted(rec Record) Record {
	// Paths that do not fit the record are not ours to mend, and stay as they are.
	paths, _ := redactedPaths(&rec)
	rec.CandidateLocators = sortedList(rec.CandidateLocators, compareLocators, locatorList, paths)
	rec.CandidateOutputs = sortedList(rec.CandidateOutputs, compareOutputs, outputList, paths)
	rec.Diagnostics = sortedList(rec.Diagnostics, compareDiagnostics, diagnosticList, paths)
	for i, out := range rec.CandidateOutputs {
		if out.Locator != nil {
			rec.CandidateOutputs[i].Locator = new(*out.Locator)
		}
	}
	rec.RedactedFields = slices.Clone(rec.RedactedFields)
	for i, p := range paths {
		rec.RedactedFields[i] = p.String()
	}
	slices.Sort(rec.RedactedFields)
	return rec
}

// sortedList returns a sorted copy of the list called name, and renumbers the
// paths into it.
func sortedList[T any](list []T, compare func(a, b T) int, name string, paths []path) []T {
	if len(list) == 0 {
		return nil
	}
	// Equal elements still differ in the paths that name them.
	named := map[int][]string{}
	for _, p := range paths {
		if i := p.index; p.list == name && i >= 0 {
			p.index = 0
			named[i] = append(named[i], p.String())
			slices.Sort(named[i])
		}
	}
	order := make([]int, len(list))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		if c := compare(list[i], list[j]); c != 0 {
			return c
		}
		return slices.Compare(named[j], named[i])
	})
	out, now := make([]T, len(list)), make([]int, len(list))
	for to, from := range order {
		out[to], now[from] = list[from], to
	}
	for i, p := range paths {
		if p.list == name && p.index >= 0 {
			paths[i].index = now[p.index]
		}
	}
	return out
}
