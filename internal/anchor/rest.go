package anchor

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// parseReST finds the sections of reStructuredText. A title is a line with a rule below it,
// and perhaps above. Its level is the order in which that style first appears.
func parseReST(text string) *document {
	s := newSectioner(text)
	rows := strings.Split(text, "\n")
	var styles []string
	for i, row := range rows {
		title := strings.TrimSpace(row)
		if label, ok := strings.CutPrefix(title, ".. _"); ok && strings.HasSuffix(label, ":") {
			s.waiting = append(s.waiting, Def{Name: strings.Trim(label, "`:"), Line: i + 1, Start: i + 1})
			continue
		}
		if title == "" || isRule(row) {
			continue
		}
		overlined := i > 0 && i+1 < len(rows) && isRule(rows[i-1]) && rows[i-1] == rows[i+1]
		opensBlock := i == 0 || strings.TrimSpace(rows[i-1]) == "" || s.waiting != nil
		underlined := i+1 < len(rows) && isRule(rows[i+1]) && len(rows[i+1]) >= min(4, utf8.RuneCountInString(title))
		if !overlined && (!underlined || !opensBlock || row[0] == ' ') {
			s.openWaiting()
			continue
		}
		def, style := Def{Name: strings.NewReplacer("`", "", "*", "").Replace(title), Line: i + 1, Start: i + 1}, rows[i+1][:1]
		if overlined {
			def.Start, style = i, style+style
		}
		if !slices.Contains(styles, style) {
			styles = append(styles, style)
		}
		s.titled(def, min(quotedLevel, 1+slices.Index(styles, style)), sphinxSlug(def.Name))
	}
	return s.finish()
}

func isRule(row string) bool {
	row = strings.TrimRight(row, " ")
	return len(row) >= 2 && strings.IndexByte("=-~`^\"'*+#_:.<>", row[0]) >= 0 && strings.Trim(row, row[:1]) == "" && row != ".." && row != "::"
}

// sphinxSlug returns the id that docutils gives a title.
func sphinxSlug(title string) string {
	return strings.TrimLeft(strings.Join(slugWords(title), "-"), "0123456789-")
}
