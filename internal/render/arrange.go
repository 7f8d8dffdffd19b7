package render

import (
	"cmp"
	"slices"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/level"
)

// An entry is a finding to show, with the others that have the same cause.
type entry struct {
	*cite.Finding
	level  cite.Level
	others []*cite.Finding
}

// An arrangement is the findings of a report in the order in which to read them.
type arrangement struct {
	errors, warnings []entry
	// remarks has, for each document, the findings that ask for nothing.
	remarks [][]*cite.Finding
}

// arrange puts errors first, and then the warnings of the documents that have most to mend.
func arrange(findings []cite.Finding, strict bool) arrangement {
	var a arrangement
	weights := map[string]int{}
	for i := range findings {
		f := &findings[i]
		switch last := len(a.remarks) - 1; {
		case f.Level == cite.Error, strict && level.FailsStrictly(f):
			a.errors = append(a.errors, entry{Finding: f, level: cite.Error})
		case f.Level == cite.Warning:
			a.warnings = append(a.warnings, entry{Finding: f, level: cite.Warning})
			weights[f.File] += Weight(f)
		case f.Level == cite.OK:
		case last >= 0 && a.remarks[last][0].File == f.File:
			a.remarks[last] = append(a.remarks[last], f)
		default:
			a.remarks = append(a.remarks, []*cite.Finding{f})
		}
	}
	slices.SortStableFunc(a.warnings, func(x, y entry) int { return cmp.Compare(weights[y.File], weights[x.File]) })
	a.errors, a.warnings = byCause(a.errors), byCause(a.warnings)
	return a
}

// Weight says how much of a reader's attention a finding needs. A move is mended by a command.
func Weight(f *cite.Finding) int {
	switch {
	case f.Level == cite.Error:
		return 100
	case f.Level != cite.Warning:
		return 0
	case f.Fix != nil:
		return 1
	}
	return 4
}

// A cause is one event that may break many citations.
type cause struct{ code, was, now string }

func causeOf(f *cite.Finding) cause {
	c := cause{code: f.Code(), was: f.Cited.Origin + " " + f.Cited.Path}
	switch status := cite.Status(c.code); {
	case f.Basis == cite.ByName:
		c.was = f.Message
	case status == cite.Moved:
		c.now = f.Drift.Path
	case status == cite.Missing && f.Cited.Start > 0, f.Reason == cite.NoSuchFile, f.Outcome == cite.Unverified && f.Reason != cite.UnknownSource:
	default:
		c.was = f.Cited.String() + " " + f.Quote
	}
	return c
}

// byCause folds into the first of them the entries that have one cause, if there are many.
func byCause(entries []entry) []entry {
	const many = 4
	groups := map[cause][]*cite.Finding{}
	for _, e := range entries {
		groups[causeOf(e.Finding)] = append(groups[causeOf(e.Finding)], e.Finding)
	}
	var folded []entry
	for _, e := range entries {
		switch group := groups[causeOf(e.Finding)]; {
		case len(group) < many:
			folded = append(folded, e)
		case group[0] == e.Finding:
			e.others = group[1:]
			folded = append(folded, e)
		}
	}
	return folded
}
