package anchor

import "strings"

// jsMember reads a member of a class, interface or object literal, where any
// word can be a name. Of an object only the functions count: its other keys
// are mostly data, or names defined elsewhere.
func (p *braceParser) jsMember(s statement, sc scope) bool {
	k := 0
	for p.text(s, k) == "*" || p.isName(s, k) && (p.isName(s, k+1) || p.text(s, k+1) == "*") {
		k++
	}
	if !p.isName(s, k) || p.text(s, k) == "new" && sc.place == inType {
		return false
	}
	next := p.text(s, k+1)
	if sc.place == inObject {
		if next != "(" && (next != ":" || !p.isFunction(s, k+2)) {
			return false
		}
	} else if next == "{" || next == "[" { // a static block, or a computed name
		return false
	}
	p.code(s, sc, p.define(s, k, k, sc, false))
	if sc.place == inType && next != "(" && p.find(s, k, "=") == len(s.head) {
		p.moreNames(s, k, sc)
	}
	return true
}

// jsAssignment reads what a module defines by assigning: its exports, and
// functions put on an object or prototype.
func (p *braceParser) jsAssignment(s statement, sc scope) bool {
	if p.text(s, 0) == "export" && p.text(s, 1) == "default" {
		p.jsValue(s, 2, sc, sc.parent)
		return true
	}
	last := p.nameEnd(s, 0)
	if !p.isName(s, 0) || p.text(s, last+1) != "=" {
		return false
	}
	name, value, id := p.name(s, 0, last), last+2, sc.parent
	switch {
	case name == "module.exports" || name == "exports":
		if k := p.find(s, value, "function", "("); k <= value+1 && p.text(s, k) == "function" && p.isName(s, k+1) {
			id = p.define(s, k+1, k+1, sc, false)
		} else if p.text(s, value) == "class" {
			return p.container(s, value, roleType, sc)
		}
	case strings.HasPrefix(name, "exports.") || strings.HasPrefix(name, "module.exports."):
		// exports.f = f only repeats a name, and compilers start with exports.f = void 0.
		if p.isImport(s, value) || p.text(s, len(s.head)-2) == "void" || p.isName(s, value) && p.nameEnd(s, value) == len(s.head)-1 {
			return false
		}
		id = p.define(s, last, last, sc, false)
	case strings.HasSuffix(name, ".prototype"):
		id = p.table.scope(id, splitName(strings.TrimSuffix(name, ".prototype"))...)
	case last > 0 && p.isFunction(s, value):
		id = p.define(s, 0, last, sc, false)
	default:
		return false
	}
	p.jsValue(s, value, sc, id)
	return true
}

// jsValue reads the members of the value at place k.
func (p *braceParser) jsValue(s statement, k int, sc scope, parent int) {
	switch p.text(s, k) {
	case "{":
		p.enter(s, k, sc.inner(inObject, parent))
	case "class":
		p.enter(s, p.find(s, k, "{"), sc.inner(inType, parent))
	default:
		p.code(s, sc, parent)
	}
}

func (p *braceParser) isFunction(s statement, k int) bool {
	if p.text(s, k) == "async" {
		k++
	}
	return p.text(s, k) == "function" || p.text(s, k+1) == "=>" || p.text(s, k) == "(" && p.text(s, k+1) == ":"
}

// isImport reports whether the value at place k comes from another module.
func (p *braceParser) isImport(s statement, k int) bool {
	if p.text(s, k) == "await" {
		k++
	}
	if last := p.nameEnd(s, k); last > k && last == len(s.head)-1 && p.text(s, last) == p.text(s, k-2) {
		return true // const join = path.join
	}
	callee := p.text(s, k)
	return p.text(s, k+1) == "(" && (callee == "require" || callee == "import" ||
		strings.HasPrefix(callee, "__import") || strings.HasPrefix(callee, "_interopRequire"))
}
