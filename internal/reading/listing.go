package reading

import (
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/lines"
)

// listing returns the copy that some rows may be, if their title is just a path.
func listing(text string, title extent, rows []extent) []Citation {
	ref, ok := soleFile(text, title)
	if !ok || len(rows) == 0 || strings.Trim(title.In(text), " `") != ref.At.In(text) {
		return nil
	}
	body := extent{From: rows[0].From, To: rows[len(rows)-1].To}
	code := strings.TrimRight(body.In(text), " \n")
	if !isTelling(code) || strings.Contains(code, "include::") {
		return nil
	}
	return []Citation{{Ref: ref, Kind: Copied, Words: Words{Quote: code, Start: body.From, Form: Fence, Sureness: Guess}}}
}

// restCopies finds the code blocks that have a path for their caption.
func restCopies(text string) []Citation {
	if !strings.Contains(text, ":caption:") {
		return nil
	}
	var found []Citation
	rows := rowsOf(text)
	for i := 0; i < len(rows); i++ {
		opener := rows[i].In(text)
		if name, _, _ := strings.Cut(strings.TrimSpace(opener), "::"); name != ".. code-block" && name != ".. sourcecode" {
			continue
		}
		var caption extent
		for ; i+1 < len(rows) && strings.HasPrefix(strings.TrimSpace(rows[i+1].In(text)), ":"); i++ {
			if _, value, ok := strings.Cut(rows[i+1].In(text), ":caption:"); ok {
				caption = extent{From: rows[i+1].To - len(value), To: rows[i+1].To}
			}
		}
		first := i + 1
		for i+1 < len(rows) && (strings.TrimSpace(rows[i+1].In(text)) == "" || lines.Indent(rows[i+1].In(text)) > lines.Indent(opener)) {
			i++
		}
		found = append(found, listing(text, caption, rows[min(first+1, i+1):i+1])...)
	}
	return found
}

// asciiDocCopies finds the listings that have a path for their title.
func asciiDocCopies(text string) []Citation {
	var found []Citation
	var title extent
	rows := rowsOf(text)
	for i := 0; i < len(rows); i++ {
		switch line := rows[i].In(text); {
		case isDelimiter(line):
			size := slices.IndexFunc(rows[i+1:], func(row extent) bool { return row.In(text) == line })
			if size < 0 {
				return found
			}
			if line[0] == '-' {
				found = append(found, listing(text, title, rows[i+1:i+1+size])...)
			}
			title = extent{}
			i += size + 1
		case strings.HasPrefix(line, "."):
			title = extent{From: rows[i].From + 1, To: rows[i].To}
		case !strings.HasPrefix(line, "["):
			title = extent{}
		}
	}
	return found
}
