package web

import (
	"context"
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/reportmark"
)

// CSV writes a row for each active claim, in which no cell is a formula.
func CSV(ctx context.Context, w io.Writer, claims *catalog.Catalog) error {
	s, err := newSurvey(ctx, claims)
	if err != nil {
		return err
	}
	table := [][]string{strings.Split(reportmark.CSVHeader+",section,tags", ",")}
	for _, m := range s.Report.Matrix {
		r, integrity := s.byRef[string(m.ID)], ""
		if r.IntegrityLevel > 0 {
			integrity = strconv.Itoa(r.IntegrityLevel)
		}
		table = append(table, each([]string{
			r.ID, r.Statement, string(r.State), string(r.Verdict), strconv.FormatBool(r.Stale), strconv.FormatBool(m.Drifted), string(r.Kind), string(r.Level), integrity,
			string(m.Method), list(m.DerivedFrom), list(m.Children), list(m.EvidenceLocators), list(m.RefutingLocators), list(r.Gaps), m.Source,
			m.Section, list(m.Tags),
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
