package catalog

import (
	"bytes"
	"cmp"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A writer lays out the top-level object. Its first error sticks.
type writer struct {
	out    io.Writer
	buf    bytes.Buffer
	sealer *sealer
	// opened is set once a member has been written.
	opened bool
	size   int64
	err    error
}

// write seals what has changed and writes the catalog, an entry at a time.
func (c *Catalog) write(out io.Writer) error {
	w := &writer{out: out, sealer: newSealer()}
	for _, r := range c.counters() {
		w.sealer.stamp(r)
	}
	field(w, "schema_version", schemaVersion)
	field(w, "seal_format", sealFormat)
	field(w, claimCounter, c.nextClaim.value)
	field(w, claimCounter+"_seal", c.nextClaim.seal)
	field(w, evidenceCounter, c.nextItem.value)
	field(w, evidenceCounter+"_seal", c.nextItem.seal)
	w.entries("claims", c.claims)
	w.entries("terms", c.terms)
	for _, m := range c.unknown {
		field(w, m.name, m.value)
	}
	w.emit([]byte("\n}\n"))
	return w.err
}

func (w *writer) emit(text []byte) {
	// A catalog past the limit could never be read again.
	w.size += int64(len(text))
	if w.err = cmp.Or(w.err, sizeLimit.Check(w.size)); w.err == nil {
		_, w.err = w.out.Write(text)
	}
}

func (w *writer) name(name string) {
	lead := ",\n  "
	if !w.opened {
		lead, w.opened = "{\n  ", true
	}
	w.emit(append(appendString([]byte(lead), name), ": "...))
}

// layout returns the JSON of a value whose lines start with prefix. It is valid
// until the next call.
func layout[T any](w *writer, value T, prefix string) []byte {
	w.buf.Reset()
	w.err = cmp.Or(w.err, json.MarshalWrite(&w.buf, value, jsontext.WithIndent("  "), jsontext.WithIndentPrefix(prefix)))
	return w.buf.Bytes()
}

func field[T any](w *writer, name string, value T) {
	w.name(name)
	w.emit(layout(w, value, "  "))
}

func (w *writer) entries(name string, list []*Entry) {
	if w.name(name); len(list) == 0 {
		w.emit([]byte("[]"))
		return
	}
	const indent = "    "
	lead := []byte("[\n" + indent)
	for _, e := range list {
		text := layout(w, e, indent)
		if string(text) != e.stored {
			w.err = cmp.Or(w.err, w.sealer.reseal(e))
			text = layout(w, e, indent)
		}
		w.emit(lead)
		w.emit(text)
		lead[0] = ','
	}
	w.emit([]byte("\n  ]"))
}
