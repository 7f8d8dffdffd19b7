package web

import (
	"context"
	"encoding/csv"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/render"
)

// CSV writes a row for each active claim, in which no cell is a formula.
func CSV(ctx context.Context, w io.Writer, l *catalog.Ledger) error {
	s, err := newSurvey(ctx, l)
	if err != nil {
		return err
	}
	table := [][]string{{
		"id", "statement", "state", "verdict", "stale", "drifted", "kind", "level", "integrity_level",
		"verification_method", "derived_from", "children", "evidence", "refuting_evidence", "gaps",
	}}
	for _, m := range s.Report.Matrix {
		r, integrity := s.byRef[string(m.ID)], ""
		if r.IntegrityLevel > 0 {
			integrity = strconv.Itoa(r.IntegrityLevel)
		}
		table = append(table, each([]string{
			r.ID, r.Statement, string(r.State), string(r.Verdict), strconv.FormatBool(r.Stale), strconv.FormatBool(m.Drifted), string(r.Kind), string(r.Level), integrity,
			string(m.Method), list(m.DerivedFrom), list(m.Children), list(m.EvidenceLocators), list(m.RefutingLocators), list(r.Gaps),
		}, cell))
	}
	return csv.NewWriter(w).WriteAll(table)
}

func each[S ~string](items []S, change func(string) string) []string {
	changed := make([]string, len(items))
	for i, item := range items {
		changed[i] = change(string(item))
	}
	return changed
}

func list[S ~string](items []S) string { return strings.Join(each(items, strings.TrimSpace), ", ") }

// cell puts an apostrophe before whatever a spreadsheet could take for a formula.
// Where the separator is a semicolon or a tab, a cell also starts after those,
// and on each line.
func cell(text string) string {
	var b strings.Builder
	starts := true
	for _, r := range visible(text) {
		if starts && strings.ContainsRune("=+-@＝＋－＠", r) {
			b.WriteByte('\'')
		}
		starts = strings.ContainsRune(";\t\r\n", r) || starts && (unicode.IsSpace(r) || r == '"')
		b.WriteRune(r)
	}
	return b.String()
}

// Markdown writes the ledger's audit so that its users' words render as they
// were written.
func Markdown(w io.Writer, report *catalog.Report, file string, style render.Style) error {
	// An underscore inside a word marks nothing up. The renderer escapes "|".
	markup := regexp.MustCompile(`[\pL\pN]_+[\pL\pN]|[\\` + "`" + `*_\[\]~$&<]`)
	literal := func(text string) string {
		return markup.ReplaceAllStringFunc(text, func(mark string) string {
			switch {
			case mark == "<":
				return "&lt;"
			case len(mark) == 1:
				return `\` + mark
			}
			return mark
		})
	}
	r := *report
	r.Matrix, r.Integrity.Problems, r.Gaps = slices.Clone(r.Matrix), slices.Clone(r.Integrity.Problems), map[string][]string{}
	for i := range r.Matrix {
		m := &r.Matrix[i]
		m.Statement, m.Method = literal(m.Statement), catalog.Method(literal(string(m.Method)))
		m.EvidenceLocators, m.RefutingLocators = each(m.EvidenceLocators, literal), each(m.RefutingLocators, literal)
	}
	for i, p := range r.Integrity.Problems {
		r.Integrity.Problems[i] = catalog.Problem{Record: literal(p.Record), Problem: literal(p.Problem), Line: p.Line}
	}
	for gap, refs := range report.Gaps {
		r.Gaps[gap] = each(refs, literal)
	}
	out := render.NewLedger(w, style)
	out.Report(&r, literal(file))
	return out.Flush()
}
