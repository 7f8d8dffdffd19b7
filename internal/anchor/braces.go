package anchor

// A place is the kind of block that a statement stands in.
type place int

const (
	inModule place = iota // a file or namespace
	inType                // a class, interface or the like
	inFields              // a list of Rust fields, or Kotlin's constructor properties
	inObject              // a JavaScript object literal
	inCode                // a function's body, where variables are local
)

// A scope is where a statement stands.
type scope struct {
	place
	parent, depth int
}

func (sc scope) inner(pl place, parent int) scope { return scope{pl, parent, sc.depth + 1} }

// A braceParser applies the rule for braces: it splits each block into
// statements and takes a definition from those whose shape can be nothing else.
type braceParser struct {
	*lexer
	table    *table
	docStart []int // by line: the first of the comment lines right above it, or itself
}

func parseBraces(t *table, d *dialect, text string) {
	p := &braceParser{lexer: lex(d, text), table: t}
	for _, tok := range p.tokens {
		p.commented[tok.line], p.commented[tok.endLine] = false, false
	}
	p.docStart = make([]int, len(p.commented))
	for line := range p.docStart {
		p.docStart[line] = line
		if line > 0 && p.commented[line-1] {
			p.docStart[line] = p.docStart[line-1]
		}
	}
	for _, macro := range p.macros {
		macro.start = p.docStart[macro.line]
		t.define(macro)
	}
	p.block(0, len(p.tokens), scope{inModule, fileScope, 0})
}

func (p *braceParser) block(i, limit int, sc scope) {
	for i < limit && sc.depth < maxDepth {
		s := p.nextStatement(i, limit, sc.place == inFields || sc.place == inObject)
		i = s.last + 1
		if len(s.head) > 0 && !p.declaration(s, sc) {
			p.code(s, sc, sc.parent)
		}
	}
}

// enter reads what the brackets at place k hold, if there are any.
func (p *braceParser) enter(s statement, k int, sc scope) {
	if k < len(s.head) {
		from, limit := p.inside(s, k)
		p.block(from, limit, sc)
	}
}

func (p *braceParser) inside(s statement, k int) (from, limit int) {
	return s.head[k] + 1, min(int(p.tokens[s.head[k]].closer), s.last)
}

// code looks for the functions and types that are declared within the code of
// s: much JavaScript is one call that wraps them all.
func (p *braceParser) code(s statement, sc scope, parent int) {
	if p.typeFirst {
		return
	}
	for _, first := range s.head {
		last := min(int(p.tokens[first].closer), s.last)
		if p.family == langRust && first > 0 && p.tokens[first-1].text == "!" {
			continue // a macro's input may be a template for code
		}
		for i := first; i < last; i++ {
			if t := p.tokens[i]; t.text == "{" {
				p.block(i+1, min(int(t.closer), last), sc.inner(inCode, parent))
				i = int(t.closer)
			}
		}
	}
}

// declaration reports whether s declares something, and defines it.
func (p *braceParser) declaration(s statement, sc scope) bool {
	if p.family == langJS && (sc.place == inType || sc.place == inObject) {
		return p.jsMember(s, sc)
	}
	if startsNoDefinition(p.text(s, 0)) {
		return false
	}
	if k, ok := p.keyword(s); ok && p.keywordDeclaration(s, k, sc) {
		return true
	}
	switch {
	case sc.place == inCode:
		return p.family == langJS && p.text(s, 2) == "prototype" && p.jsAssignment(s, sc)
	case p.isTransparent(s):
		p.enter(s, len(s.head)-1, sc.inner(sc.place, sc.parent))
		return true
	case p.typeFirst:
		return p.typedDeclaration(s, sc)
	case p.family == langJS:
		return p.jsAssignment(s, sc)
	}
	return p.bareMember(s, sc)
}

// isTransparent reports whether s is a block that adds to the scope around it.
func (p *braceParser) isTransparent(s statement) bool {
	k := 0
	if p.text(s, 0) == "unsafe" || p.text(s, 0) == "declare" {
		k++
	}
	last := len(s.head) - 1
	return (p.text(s, k) == "extern" || p.text(s, k) == "global") && p.text(s, last) == "{" &&
		(last == k+1 || last == k+2 && p.text(s, k+1) == `"`)
}

// keyword returns the place of the declaring keyword among the modifiers that
// open s. Of several (const fn, class func), the last one counts.
func (p *braceParser) keyword(s statement) (k int, ok bool) {
	for ; k < len(s.head); k++ {
		switch text := p.text(s, k); {
		case p.keywords[text] != noRole:
			for p.keywords[p.text(s, k+1)] != noRole && p.isName(s, k+2) {
				k++
			}
			return k, true
		case text == "new" && p.family != langCSharp, text == "as", text == "extends":
			return 0, false
		case p.isName(s, k):
		case text == "(" && (p.text(s, k-1) == "pub" || p.family == langSwift && p.text(s, k+1) != "" && p.tokens[s.head[k]+1].text == "set"):
		case text == "[" && p.family == langScala, text == `"` && p.text(s, k-1) == "extern":
		default:
			return 0, false
		}
	}
	return 0, false
}

func (p *braceParser) keywordDeclaration(s statement, k int, sc scope) bool {
	role := p.keywords[p.text(s, k)]
	if p.text(s, k-1) == "enum" && p.family != langSwift { // enum class
		role = roleEnum
	}
	first := k + 1
	if mark := p.text(s, first); role == roleFunction && (mark == "*" || mark == "&") || role == roleAlias && mark == "!" {
		first++
	}
	switch role {
	case roleType, roleEnum, roleModule:
		return p.container(s, k, role, sc)
	case roleExtend:
		return p.extension(s, k, sc)
	default:
	}
	if !p.isName(s, first) {
		return false
	}
	last := p.nameEnd(s, first)
	switch {
	case role == roleFunction && p.family == langJS && p.text(s, last+1) != "(":
		return false // words in JSX
	case role == roleFunction:
		p.code(s, sc, p.define(s, first, last, sc, false))
	case sc.place == inCode:
		return false
	case role == roleVariable:
		p.variables(s, first, sc)
	case (p.family == langC || p.family == langJS) && p.text(s, last+1) != "=":
		// using std::string imports a name.
	default:
		id := p.define(s, first, last, sc, false)
		if p.family == langJS && p.text(s, last+2) == "{" {
			p.enter(s, last+2, sc.inner(inType, id))
		}
	}
	return true
}

// container reads a type or module whose keyword is at place k.
func (p *braceParser) container(s statement, k int, role role, sc scope) bool {
	body := p.find(s, k, "{")
	first := k + 1
	if p.family == langC {
		// Without a body of its own, struct x only names a type.
		if body == len(s.head) || p.find(s, k, "=") < body || role != roleModule && p.isCFunction(s, k, body) {
			return role == roleModule
		}
		for p.isName(s, first+1) && p.text(s, first+1) != "final" { // class EXPORT Name
			first++
		}
	}
	id := sc.parent
	switch {
	case p.family == langJS && body == len(s.head):
		return false
	case role == roleModule && body == len(s.head):
		return true // names a module whose text is elsewhere
	case p.isName(s, first) && p.text(s, first) != "extends":
		id = p.define(s, first, p.nameEnd(s, first), sc, false)
	case p.family == langC && p.isName(s, body+1) && role != roleModule:
		id = p.table.scope(id, p.text(s, body+1))
	case sc.place == inCode, first != body && p.text(s, first) != "extends" && p.text(s, first) != ":" && p.text(s, first) != `"`:
		return false
	}

	if params := p.find(s, k, "(", ":"); (p.family == langKotlin || p.family == langScala) && params < body && p.text(s, params) == "(" {
		p.enter(s, params, sc.inner(inFields, id))
	}
	switch {
	case body == len(s.head):
	case role == roleModule:
		p.enter(s, body, sc.inner(inModule, id))
	case role == roleEnum:
		p.constants(s, body, sc.inner(inType, id))
	case p.family == langRust && p.text(s, k) != "trait":
		p.enter(s, body, sc.inner(inFields, id))
	default:
		p.enter(s, body, sc.inner(inType, id))
	}
	if p.family == langC {
		p.trailingNames(s, body, p.text(s, first), sc)
	}
	return true
}

// extension reads impl Trait for Type, or extension Type.
func (p *braceParser) extension(s statement, k int, sc scope) bool {
	body := p.find(s, k, "{")
	if at := p.find(s, k, "for"); at < p.find(s, k, "where", "{") {
		k = at
	}
	for k++; k < body && (!p.isName(s, k) || p.text(s, k-1) == "'" || p.text(s, k) == "mut" || p.text(s, k) == "dyn"); {
		k++
	}
	last := p.nameEnd(s, k)
	if p.family == langRust {
		k = last // the path to the type is not part of its name
	}
	p.enter(s, body, sc.inner(inType, p.table.scope(sc.parent, splitName(p.name(s, k, last))...)))
	return body < len(s.head)
}

// constants reads the body of an enum: a list of names, then perhaps members.
func (p *braceParser) constants(s statement, body int, sc scope) {
	i, limit := p.inside(s, body)
	for i < limit {
		item := p.nextStatement(i, limit, true)
		if p.isName(item, 0) && !p.isName(item, 1) && (p.family != langC || p.text(item, 1) != "(") {
			p.define(item, 0, 0, sc, false)
		}
		if i = item.last + 1; p.tokens[item.last].text == ";" {
			break
		}
	}
	p.block(i, limit, sc)
}

// variables defines the variable at place k and those that follow it after commas.
func (p *braceParser) variables(s statement, k int, sc scope) {
	if p.family == langPHP && p.isName(s, k+1) { // const int N
		k++
	}
	last := p.nameEnd(s, k)
	value := p.find(s, last, "=") + 1
	if p.family == langJS && p.isImport(s, value) {
		return
	}
	id := p.define(s, k, last, sc, false)
	more := p.moreNames(s, last, sc)
	switch {
	case more:
		p.code(s, sc, sc.parent)
	case p.family == langJS:
		p.jsValue(s, value, sc, id)
	default:
		p.code(s, sc, id)
	}
}

// moreNames defines b and c in a, b = 1, *c, and reports whether there were any.
func (p *braceParser) moreNames(s statement, k int, sc scope) (found bool) {
	for k = p.find(s, k, ","); k < len(s.head); k = p.find(s, k, ",") {
		for k++; p.text(s, k) == "*" || p.text(s, k) == "&"; {
			k++
		}
		next := p.text(s, k+1)
		named := next == "" || next == "," || next == "=" || next == "[" || next == ":" || next == "(" && p.family == langSwift
		if named && p.isName(s, k) && !p.isImport(s, k+2) {
			p.define(s, k, k, sc, false)
			found = true
		}
	}
	return found
}

// bareMember reads the members that have no keyword in languages where others do.
func (p *braceParser) bareMember(s statement, sc scope) bool {
	if sc.place == inModule {
		return false
	}
	k := p.find(s, 0, ":", "=", ",", "init", "deinit", "subscript", "constructor")
	switch text := p.text(s, k); {
	case p.family == langRust && sc.place == inFields && text == ":" && p.isName(s, k-1):
		p.define(s, k-1, k-1, sc, false)
	case p.family == langPHP && p.isName(s, k-1) && p.text(s, k-1)[0] == '$':
		p.define(s, k-1, k-1, sc, false)
		p.moreNames(s, k, sc)
	case p.family == langSwift && p.isName(s, k), p.family == langKotlin && sc.place == inType && text == "constructor":
		p.code(s, sc, p.define(s, k, k, sc, false))
	default:
		return false
	}
	return true
}

// define adds the name from place first to place last, with the extent of s.
func (p *braceParser) define(s statement, first, last int, sc scope, minor bool) int {
	start := int(p.tokens[s.first].line)
	// A comment belongs to the first statement on the line below it.
	if s.first == 0 || int(p.tokens[s.first-1].endLine) < start {
		start = p.docStart[start]
	}
	return p.table.define(symbol{
		name: p.name(s, first, last), parent: sc.parent, minor: minor,
		line: int(p.tokens[s.head[last]].line), start: start, end: int(p.tokens[s.last].endLine),
	})
}
