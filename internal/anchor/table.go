package anchor

import (
	"path"
	"slices"
	"strings"
)

const (
	// fileScope is the parent of top-level symbols.
	fileScope = -1
	// maxDepth bounds recursion on hostile input; nothing deeper is outlined.
	maxDepth = 64
)

// A symbol points to its parent rather than holding its qualified name, which
// would take quadratic space for a long name with many members.
type symbol struct {
	name             string
	parent           int
	line, start, end int
	minor            bool // gives way to other definitions of the name
}

// A table holds the symbols of a code file.
type table struct {
	symbols []symbol
	defined map[string][]int // by unqualified name
	modules [][]string       // what may qualify the file's top-level names
}

func newTable(modules ...[]string) *table {
	return &table{defined: map[string][]int{}, modules: modules}
}

// modulesOf returns a file's path as a qualifier, with and without its own name.
func modulesOf(filePath string) [][]string {
	parts := splitName(strings.TrimSuffix(filePath, path.Ext(filePath)))
	return [][]string{parts, parts[:max(0, len(parts)-1)]}
}

// scope adds qualifiers that define nothing, and returns the innermost.
func (t *table) scope(parent int, names ...string) int {
	for _, name := range names {
		t.symbols = append(t.symbols, symbol{name: name, parent: parent})
		parent = len(t.symbols) - 1
	}
	return parent
}

// define adds a definition, whose name may be qualified, and returns its index.
func (t *table) define(s symbol) int {
	parts := splitName(s.name)
	if len(parts) == 0 || s.name == "_" {
		return t.scope(s.parent, s.name)
	}
	s.name = parts[len(parts)-1]
	s.parent = t.scope(s.parent, parts[:len(parts)-1]...)
	t.symbols = append(t.symbols, s)
	id := len(t.symbols) - 1
	t.defined[s.name] = append(t.defined[s.name], id)
	return id
}

// splitName splits at every spelling of a qualifier. What does not tell one
// symbol from another is dropped: PHP's $, and JavaScript's prototype.
func splitName(name string) []string {
	parts := strings.FieldsFunc(strings.ReplaceAll(name, "->", "."), func(r rune) bool {
		return r == '.' || r == ':' || r == '#' || r == '\\' || r == '/'
	})
	if len(parts) > 2 && parts[len(parts)-2] == "prototype" {
		parts = slices.Delete(parts, len(parts)-2, len(parts)-1)
	}
	for i, part := range parts {
		if len(part) > 1 {
			parts[i] = strings.TrimPrefix(part, "$")
		}
	}
	return parts
}

const (
	wholeName = iota
	endOfName
	behindModule
	minorPenalty
)

func (t *table) fits(name string) []fit {
	parts := splitName(strings.TrimSuffix(name, "()"))
	if len(parts) == 0 {
		return nil
	}
	last := len(parts) - 1
	for i, part := range parts[:last] {
		// (*List[T]) is List.
		part = strings.Trim(part, "(*)")
		if at := strings.IndexAny(part, "[<"); at > 0 {
			part = part[:at]
		}
		parts[i] = part
	}
	var fits []fit
	for _, id := range t.defined[parts[last]] {
		looseness, ok := t.match(id, parts)
		if !ok {
			continue
		}
		s := t.symbols[id]
		if s.minor {
			looseness += minorPenalty
		}
		fits = append(fits, fit{Def{t.qualified(id), s.line, s.start, s.end}, looseness})
	}
	return fits
}

func (t *table) anchors() []Def {
	var defs []Def
	for _, ids := range t.defined {
		for _, id := range ids {
			s := t.symbols[id]
			defs = append(defs, Def{t.qualified(id), s.line, s.start, s.end})
		}
	}
	return defs
}

func (t *table) match(id int, parts []string) (looseness int, ok bool) {
	for ; id != fileScope && len(parts) > 0; id = t.symbols[id].parent {
		if t.symbols[id].name != parts[len(parts)-1] {
			return 0, false
		}
		parts = parts[:len(parts)-1]
	}
	switch {
	case id != fileScope:
		return endOfName, true
	case len(parts) == 0:
		return wholeName, true
	}
	return behindModule, slices.ContainsFunc(t.modules, func(module []string) bool {
		return len(parts) <= len(module) && slices.Equal(parts, module[len(module)-len(parts):])
	})
}

func (t *table) qualified(id int) string {
	var parts []string
	for ; id != fileScope; id = t.symbols[id].parent {
		parts = append(parts, t.symbols[id].name)
	}
	slices.Reverse(parts)
	return strings.Join(parts, ".")
}
