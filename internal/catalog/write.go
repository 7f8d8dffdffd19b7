package catalog

import (
	"bytes"
	"cmp"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A writer lays out the top-level object. Its first error sticks.
type writer struct {
	out io.Writer
	// opened is set once a member has been written.
	opened bool
	size   int64
	err    error
}

// write seals what has changed and writes the catalog.
func (c *Catalog) write(out io.Writer) error {
	w, s := &writer{out: out}, newSealer()
	for _, r := range c.counters() {
		s.stamp(r)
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

// layout appends the JSON of a value whose lines start with prefix.
func layout[T any](dst *bytes.Buffer, value T, prefix string) error {
	return json.MarshalWrite(dst, value, jsontext.WithIndent("  "), jsontext.WithIndentPrefix(prefix))
}

func field[T any](w *writer, name string, value T) {
	var text bytes.Buffer
	w.err = cmp.Or(w.err, layout(&text, value, "  "))
	w.name(name)
	w.emit(text.Bytes())
}

// entries has all cores lay out a batch of entries each, while earlier batches
// go to the file.
func (w *writer) entries(name string, list []*Entry) {
	if w.name(name); len(list) == 0 {
		w.emit([]byte("[]"))
		return
	}
	lead := byte('[')
	finish := func(b *batch) {
		if b.done.Wait(); cmp.Or(w.err, b.err) == nil {
			b.text.Bytes()[0], lead = lead, ','
			w.emit(b.text.Bytes())
		}
		w.err = cmp.Or(w.err, b.err)
	}
	var queue []*batch
	for entries := range slices.Chunk(list, batchSize) {
		b := new(batch)
		if len(queue) > 2*runtime.GOMAXPROCS(0) {
			b, queue = queue[0], queue[1:]
			finish(b)
		}
		queue = append(queue, b)
		b.done.Go(func() { b.err = b.fill(entries) })
	}
	for _, b := range queue {
		finish(b)
	}
	w.emit([]byte("\n  ]"))
}

const batchSize = 128

// A batch is the text of some entries, each after a comma.
type batch struct {
	text bytes.Buffer
	err  error
	done sync.WaitGroup
}

// fill reseals the entries whose text is not what was read.
func (b *batch) fill(entries []*Entry) error {
	const indent = "    "
	s := newSealer()
	b.text.Reset()
	for _, e := range entries {
		b.text.WriteString(",\n" + indent)
		start := b.text.Len()
		err := layout(&b.text, e, indent)
		if err == nil && string(b.text.Bytes()[start:]) != e.stored {
			b.text.Truncate(start)
			err = cmp.Or(s.reseal(e), layout(&b.text, e, indent))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
