package anchor

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/sayswho-dev/sayswho/internal/lines"
)

// parseJSON makes each member of an object a definition. As in YAML, an array adds nothing
// to a name.
func parseJSON(t *table, text string) {
	p := jsonOutliner{t, jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true)), lines.NewTable(text)}
	p.value(fileScope)
}

type jsonOutliner struct {
	*table
	*jsontext.Decoder
	lines lines.Table
}

// line returns that of the last token read.
func (p jsonOutliner) line() int { return p.lines.At(int(p.InputOffset()) - 1) }

// value reads the next value, and reports false where the text stops being JSON.
func (p jsonOutliner) value(parent int) bool {
	opens := p.PeekKind()
	if opens != '{' && opens != '[' || p.StackDepth() == maxDepth {
		return p.SkipValue() == nil
	}
	_, _ = p.ReadToken() // it was just peeked at
	for p.PeekKind() != '}' && p.PeekKind() != ']' {
		member := parent
		if opens == '{' {
			key, err := p.ReadToken()
			if err != nil {
				return false
			}
			member = p.define(symbol{name: key.String(), parent: parent, line: p.line(), start: p.line(), end: p.line()})
		}
		if !p.value(member) {
			return false
		}
		if member != parent {
			p.symbols[member].end = p.line()
		}
	}
	_, err := p.ReadToken()
	return err == nil
}

// parseTOML makes each table and each key a definition. One ends where the next of its
// kind begins, less the blank lines and comments between.
func parseTOML(t *table, text string) {
	rows := lines.NewTable(text)
	section, key := fileScope, fileScope
	end := func(id, next int) {
		if id == fileScope {
			return
		}
		last := next - 1
		for last > t.symbols[id].line && isBlankOrComment(rows.Text(lines.Span{Start: last, End: last})) {
			last--
		}
		t.symbols[id].end = max(last, t.symbols[id].line)
		for inner := id + 1; id == key && inner < len(t.symbols); inner++ {
			t.symbols[inner].end = t.symbols[id].end // the keys of its inline tables
		}
	}
	var p unstable.Parser
	p.Reset([]byte(text))
	for p.NextExpression() {
		expression := p.Expression()
		defined := tomlKey(expression, section, rows)
		end(key, defined.line)
		if expression.Kind == unstable.KeyValue {
			key = t.define(defined)
			defineInline(t, expression.Value(), key, rows, 0)
			continue
		}
		end(section, defined.line)
		defined.parent = fileScope
		section, key = t.define(defined), fileScope
	}
	end(key, rows.Count()+1)
	end(section, rows.Count()+1)
}

func tomlKey(expression *unstable.Node, parent int, rows lines.Table) symbol {
	var parts []string
	line := 0
	for it := expression.Key(); it.Next(); {
		parts = append(parts, string(it.Node().Data))
		line = rows.At(int(it.Node().Raw.Offset))
	}
	return symbol{name: strings.Join(parts, "."), parent: parent, line: line, start: line}
}

// defineInline defines the keys of a value that is an inline table.
func defineInline(t *table, value *unstable.Node, parent int, rows lines.Table, depth int) {
	if value.Kind != unstable.InlineTable || depth == maxDepth {
		return
	}
	for it := value.Children(); it.Next(); {
		if member := it.Node(); member.Kind == unstable.KeyValue {
			defineInline(t, member.Value(), t.define(tomlKey(member, parent, rows)), rows, depth+1)
		}
	}
}

func isBlankOrComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}
