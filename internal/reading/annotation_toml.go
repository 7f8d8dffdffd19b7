package reading

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/sayswho-dev/sayswho/internal/spec"
)

// entryType returns the type of the annotations in one of duvet's arrays of tables.
func entryType(table string) (spec.Type, bool) {
	t, err := spec.ParseType(strings.TrimSuffix(table, "s"))
	return t, err == nil && (t == spec.Declaration || t == spec.Exception || t == spec.Todo)
}

// hasEntries reports whether a TOML file looks like one of duvet's, whether or not it can be parsed.
func hasEntries(text string) bool {
	if !strings.Contains(text, "quote") {
		return false
	}
	var hasTable, hasTarget bool
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		key, value, _ := strings.Cut(line, "=")
		_, isEntry := entryType(strings.Trim(line, "[] "))
		hasTable = hasTable || isEntry && strings.HasPrefix(line, "[[")
		hasTarget = hasTarget || strings.TrimSpace(key) == "target" && strings.ContainsAny(value, "#/")
	}
	return hasTable && hasTarget
}

// An entry is one table of a TOML file, as far as it has been read.
type entry struct {
	Annotation
	at           extent
	quote, fault string
	keys         []string
}

// An entryReader reads the exceptions, todos and requirements in one of duvet's TOML files.
type entryReader struct {
	text string
	// top has what stands above the first table: the target of those that give none.
	top     entry
	entries []*entry
}

// entries returns the annotations of a TOML file. After a syntax error it reads on from the next table.
func entries(text string) []Citation {
	r := entryReader{text: text}
	for from := 0; from < len(text); {
		from = r.readFrom(from)
	}
	var found []Citation
	if r.top.fault != "" {
		found = append(found, r.top.citation(r.top.at, "", r.top.fault))
	}
	for _, e := range r.entries {
		if e.Source == "" {
			e.Source, e.Section = r.top.Source, r.top.Section
		}
		switch {
		case e.fault != "":
		case e.Source == "" && r.top.fault != "":
			e.fault = "the entry has no target, since the top of its file cannot be read"
		case !slices.Contains(e.keys, "quote"):
			e.fault = "the entry has no quote"
		case e.Type == spec.Exception && e.Reason == "":
			e.fault = "the exception gives no reason"
		}
		found = append(found, e.citation(e.at, e.quote, e.fault))
	}
	return found
}

func (r *entryReader) current() *entry {
	if len(r.entries) == 0 {
		return &r.top
	}
	return r.entries[len(r.entries)-1]
}

// rowAt returns the line that has an offset.
func (r *entryReader) rowAt(offset int) extent {
	return extent{From: lineStart(r.text, offset), To: lineEnd(r.text, offset)}
}

// refuse notes the first fault of the current entry, which is then reported at the line of that fault.
func (r *entryReader) refuse(offset int, fault string) {
	if e := r.current(); e.fault == "" && fault != "" {
		e.at, e.fault = r.rowAt(offset), fault
	}
}

// readFrom reads up to the next syntax error, and returns where to go on.
func (r *entryReader) readFrom(base int) int {
	end := len(r.text)
	if base > 0 {
		end = r.nextTable(base) // once there is an error, each table stands alone
	}
	var p unstable.Parser
	p.Reset([]byte(r.text[base:end]))
	read := base
	for p.NextExpression() {
		read = r.take(p.Expression(), base)
	}
	bad, isBad := errors.AsType[*unstable.ParserError](p.Error())
	if !isBad {
		return end
	}
	offset := min(base+cap(p.Data())-cap(bad.Highlight), end-1)
	if bad.Highlight == nil || offset < read || offset >= end-1 {
		// A string that is never closed is at fault where it opens.
		offset = min(end-1, r.nextExpression(read, read > base))
	}
	if strings.HasPrefix(strings.TrimSpace(r.rowAt(offset).In(r.text)), "[") {
		r.entries = append(r.entries, &entry{})
	}
	r.refuse(offset, "this is not TOML: "+bad.Message)
	// A string that was left open has swallowed the tables up to the error.
	return r.nextTable(min(offset, r.nextExpression(read, read > base)))
}

// nextTable returns the start of the first line after an offset that opens a table.
func (r *entryReader) nextTable(from int) int {
	if n := strings.Index(r.text[from:], "\n[["); n >= 0 {
		return from + n + 1
	}
	return len(r.text)
}

// nextExpression returns the start of the first line from an offset that is not blank or a comment.
func (r *entryReader) nextExpression(from int, skipLine bool) int {
	if skipLine {
		from = min(len(r.text), lineEnd(r.text, from)+1)
	}
	for line := range strings.Lines(r.text[from:]) {
		if trimmed := strings.TrimSpace(line); trimmed != "" && trimmed[0] != '#' {
			break
		}
		from += len(line)
	}
	return from
}

// take reads a table's header or a key, and returns the offset at which it ends.
func (r *entryReader) take(node *unstable.Node, base int) int {
	var parts []string
	offset := base
	for it := node.Key(); it.Next(); {
		parts = append(parts, string(it.Node().Data))
		offset = base + int(it.Node().Raw.Offset)
	}
	key := strings.Join(parts, ".")
	if node.Kind != unstable.KeyValue {
		t, ok := entryType(key)
		r.entries = append(r.entries, &entry{Annotation: Annotation{Type: t}, at: r.rowAt(offset)})
		if !ok || node.Kind != unstable.ArrayTable {
			r.refuse(offset, fmt.Sprintf("%q is not a kind of entry: use [[spec]], [[exception]] or [[todo]]", key))
		}
		return offset
	}
	value, e := node.Value(), r.current()
	raw := extent{From: base + int(value.Raw.Offset), To: base + int(value.Raw.Offset+value.Raw.Length)}
	key = strings.ReplaceAll(key, "_", "-")
	switch {
	case slices.Contains(e.keys, key):
		r.refuse(offset, fmt.Sprintf("the entry gives its %s twice", key))
	case key == "tags":
	case value.Kind != unstable.String:
		r.refuse(offset, key+" must be a string")
	case key == "target":
		e.set("source", string(value.Data))
	case e == &r.top || !slices.Contains([]string{"quote", "level", "format", "reason", "feature", "tracking-issue"}, key):
		r.refuse(offset, fmt.Sprintf("%q is not a key here: an entry has target, quote, level, reason, feature, tracking-issue and tags", key))
	case key == "quote":
		e.quote, e.Body = strings.TrimSpace(string(value.Data)), raw
	default:
		r.refuse(offset, e.set(key, string(value.Data)))
	}
	e.keys = append(e.keys, key)
	return max(offset, raw.To)
}
