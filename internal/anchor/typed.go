package anchor

import "strings"

// typedDeclaration reads the declarations of C, C++, Java, C# and Dart, where a
// name follows its type. The type is what tells them from a call.
func (p *braceParser) typedDeclaration(s statement, sc scope) bool {
	switch first := p.text(s, 0); {
	case first == "using", first == "export" && p.family == langDart, first == "part":
		return false
	case sc.place == inModule && (p.family == langJava || p.family == langCSharp) && p.find(s, 0, "delegate") == len(s.head):
		return false // a top-level statement, whose variables are local
	}
	stop := p.find(s, 0, "=", "=>", "{", ":", ",")
	for k := p.find(s, 0, "("); k < stop; k = p.find(s, k+1, "(") {
		if p.pointerName(s, k, sc) || p.function(s, k-1, sc) {
			return true
		}
	}
	k := stop - 1
	for p.text(s, k) == "[" || p.family == langC && k > 1 && strings.HasPrefix(p.text(s, k), "__") && p.isName(s, k-1) && p.isName(s, k-2) {
		k-- // past array bounds and attributes
	}
	if !p.isName(s, k) || isReserved(p.text(s, k)) || p.family == langC && p.keywords[p.text(s, k)] != noRole {
		return false
	}
	first := p.nameStart(s, k)
	if !p.followsType(s, first) || p.keywords[p.text(s, first-1)] != noRole {
		return false
	}
	p.define(s, first, k, sc, p.text(s, 0) == "extern")
	p.moreNames(s, k, sc)
	return true
}

// function defines the name at place k, if it is that of a function.
func (p *braceParser) function(s statement, k int, sc scope) bool {
	name := p.text(s, k)
	if !p.isName(s, k) || name == "operator" {
		return name == "operator"
	}
	first := p.nameStart(s, k)
	owner := p.text(s, first)
	if first == k && sc.parent != fileScope {
		owner = p.table.symbols[sc.parent].name
	}
	constructor := (first < k || sc.place == inType) && (owner == strings.TrimPrefix(name, "~") || p.text(s, k-2) == strings.TrimPrefix(name, "~"))
	hasBody := p.text(s, len(s.head)-1) == "{"
	switch {
	case constructor:
	case isReserved(name):
		return false
	case p.family == langC && p.isMacroCall(s, k):
		return false
	case p.family == langC && isMacroName(name) && p.endsDeclarator(s, k-1): // int n GUARDED_BY(mu)
		p.define(s, k-1, k-1, sc, false)
		return true
	case !p.followsType(s, first) && (!hasBody || isMacroName(name) || p.family == langC && sc.place == inType):
		return false
	}
	prototype := p.family == langC && !hasBody && p.text(s, 0) != "typedef"
	p.define(s, first, k, sc, constructor || prototype)
	return true
}

// isMacroCall reports whether the call at place k is an attribute, or spells a
// type or name, rather than being the function that is declared.
func (p *braceParser) isMacroCall(s statement, k int) bool {
	name := p.text(s, k)
	if !isMacroName(name) {
		return strings.HasPrefix(name, "__") && p.tokens[min(s.head[k+1]+1, s.last)].text == "("
	}
	return strings.HasPrefix(name, "__") || p.text(s, k-1) == "(" ||
		p.text(s, k+2) == "(" || p.text(s, k+2) == "*" || p.isName(s, k+2) && !isReserved(p.text(s, k+2))
}

// endsDeclarator reports whether the word at place k is a name after its type,
// rather than a type after its modifiers.
func (p *braceParser) endsDeclarator(s statement, k int) bool {
	switch before := p.text(s, k-1); before {
	case "static", "inline", "extern", "const", "constexpr", "virtual", "struct", "enum":
		return false
	default:
		return p.isName(s, k) && !isReserved(p.text(s, k)) && p.followsType(s, k) && !isMacroName(before)
	}
}

func (p *braceParser) followsType(s statement, k int) bool {
	switch p.text(s, k-1) {
	case "*", "&", "?", "[":
		return k > 1
	case "(":
		return k > 1 || p.family != langC // a tuple, or a macro that spells a type
	}
	return p.isName(s, k-1)
}

// pointerName defines f in int (*f)(void), where place k holds (*f).
func (p *braceParser) pointerName(s statement, k int, sc scope) bool {
	from, limit := p.inside(s, k)
	if p.family != langC || k == 0 || p.text(s, k+1) != "(" || limit-from < 2 ||
		p.tokens[limit-2].text != "*" || p.tokens[limit-1].kind != identifier {
		return false
	}
	p.define(statement{s.first, s.last, []int{limit - 1}}, 0, 0, sc, false)
	return true
}

// isCFunction tells struct x *f(void) {…} from struct x {…}.
func (p *braceParser) isCFunction(s statement, keyword, body int) bool {
	k := p.find(s, keyword, "(", ":")
	return k < body && p.text(s, k) == "(" && k > keyword+2
}

// trailingNames defines the names after a C body: typedef struct tag {…} name.
func (p *braceParser) trailingNames(s statement, body int, tag string, sc scope) {
	k := body + 1
	for p.text(s, k) == "*" || p.isName(s, k) && p.isName(s, k+1) {
		k++
	}
	if p.isName(s, k) && p.text(s, k) != tag {
		p.define(s, k, k, sc, false)
	}
	p.moreNames(s, k, sc)
}
