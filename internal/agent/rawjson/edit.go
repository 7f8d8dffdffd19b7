package rawjson

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// Edits are changes to one document, which do not overlap.
type Edits []textfile.Edit

// Apply returns doc with the edits made.
func (e Edits) Apply(doc []byte) []byte {
	if len(e) == 0 {
		return doc
	}
	e = slices.Clone(e)
	slices.SortStableFunc(e, func(a, b textfile.Edit) int { return cmp.Compare(a.From, b.From) })
	out, at := make([]byte, 0, len(doc)+256), 0
	for _, edit := range e {
		out, at = append(append(out, doc[at:edit.From]...), edit.With...), edit.To
	}
	return append(out, doc[at:]...)
}

// Replace puts other JSON in the place of v.
func (v *Value) Replace(json string) Edits { return Edits{{From: v.from, To: v.to, With: json}} }

// Add appends to an array, or to an object under a key, with no spacing.
func (v *Value) Add(key, json string) Edits {
	if v.Kind() == '{' {
		json = Quote(key) + ":" + json
	}
	if len(v.Items()) > 0 {
		json = "," + json
	}
	return Edits{{From: v.to - 1, To: v.to - 1, With: json}}
}

// AddIndented is Add for a file that people edit: it follows the file's layout.
// text is the document before [BlankComments].
func (v *Value) AddIndented(text []byte, key, json string) Edits {
	unit, items := indentUnit(v.doc), v.Items()
	outer := v.indent()
	inner := outer + unit
	if len(items) == 0 && v.depth > 0 && !v.opensLine() {
		return v.Add(key, json)
	}
	var edits Edits
	if len(items) > 0 {
		last := items[len(items)-1]
		if !bytes.Contains(v.doc[v.from:items[0].start], []byte("\n")) && !last.opensLine() {
			return v.Add(key, json)
		}
		inner = last.indent()
		edits = Edits{{From: last.to, To: last.to, With: ","}}
	}
	value := jsontext.Value(json)
	_ = value.Indent(jsontext.WithIndentPrefix(inner), jsontext.WithIndent(unit))
	added := "\n" + inner
	if v.Kind() == '{' {
		added += Quote(key) + ": "
	}
	added += string(value)
	at := len(bytes.TrimRight(text[:v.to-1], space))
	if !bytes.Contains(text[at:v.to], []byte("\n")) {
		added += "\n" + outer
	}
	return append(edits, textfile.Edit{From: at, To: at, With: added})
}

// opensLine reports whether the value, with its key, is first on its line.
func (v *Value) opensLine() bool {
	return bytes.HasSuffix(bytes.TrimRight(v.doc[:v.start], " \t"), []byte("\n"))
}

// indent returns the spacing that opens the value's line.
func (v *Value) indent() string {
	line := v.doc[bytes.LastIndexByte(v.doc[:v.start], '\n')+1 : v.start]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

func indentUnit(doc []byte) string {
	for line := range strings.Lines(string(doc)) {
		if rest := strings.TrimLeft(line, " \t"); len(rest) < len(line) && strings.HasPrefix(rest, `"`) {
			return line[:len(line)-len(rest)]
		}
	}
	return "  "
}

// Remove takes an item out of v, and so undoes AddIndented. Comments stay.
func (v *Value) Remove(text []byte, item *Value) Edits {
	items := v.Items()
	if len(items) == 1 && len(bytes.Trim(text[v.from+1:item.start], space))+len(bytes.Trim(text[item.to:v.to-1], space)) == 0 {
		return Edits{{From: v.from + 1, To: v.to - 1}}
	}
	from := len(bytes.TrimRight(text[:item.start], space))
	if text[from-1] != v.doc[from-1] && !bytes.HasPrefix(bytes.TrimLeft(text[item.to:], ", \t"), []byte("\n")) {
		from = item.start // the line break ends a comment
	}
	edits := Edits{{From: from, To: item.to}}
	if len(items) > 1 {
		after := items[min(slices.Index(items, item), len(items)-2)].to
		comma := after + bytes.IndexByte(v.doc[after:], ',')
		edits = append(edits, textfile.Edit{From: comma, To: comma + 1})
	}
	return edits
}

// BlankComments returns text with spaces for its // and /* */ comments.
func BlankComments(text []byte) []byte {
	out := bytes.Clone(text)
	for i := 0; i < len(out); i++ {
		end := -1
		switch rest := out[i:]; {
		case rest[0] == '"':
			for i++; i < len(out) && out[i] != '"'; i++ {
				if out[i] == '\\' {
					i++
				}
			}
		case bytes.HasPrefix(rest, []byte("//")):
			line, _, _ := bytes.Cut(rest, []byte("\n"))
			end = i + len(line)
		case bytes.HasPrefix(rest, []byte("/*")):
			n := bytes.Index(rest[2:], []byte("*/"))
			if n < 0 {
				return out
			}
			end = i + n + 4
		}
		for j := i; j < end; j++ {
			if out[j] != '\n' {
				out[j] = ' '
			}
		}
	}
	return out
}
