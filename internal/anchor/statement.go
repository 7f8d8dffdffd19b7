package anchor

import "strings"

// A statement is a run of tokens that may declare something.
type statement struct {
	first, last int
	// head holds its tokens without annotations or type parameters, and with
	// each pair of brackets reduced to the opening one.
	head []int
}

// nextStatement reads the statement that starts at i and ends before limit.
// In a list, commas end statements too.
func (p *braceParser) nextStatement(i, limit int, list bool) statement {
	s := statement{first: i, last: i}
	angles, assigned, called, aggregate := 0, false, false, false
	for ; i < limit; i = s.last + 1 {
		t := p.tokens[i]
		if end := p.annotationEnd(i, limit, len(s.head) == 0); end >= i {
			s.last = end
			continue
		}
		s.last = min(int(t.closer), limit-1)
		switch {
		case t.text == ";", t.text == "," && list && angles == 0:
			return s
		case t.text == "<" && p.opensTypeParameters(i, limit, assigned):
			angles++
		case t.text == ">" && angles > 0:
			angles--
		case angles > 0:
		case t.text == ":" && p.family == langC && len(s.head) <= 2 && isAccessLabel(p.text(s, 0)):
			return statement{first: s.first, last: i}
		default:
			s.head = append(s.head, i)
			if t.text == "operator" && p.typeFirst {
				// Its symbols are a name, not syntax.
				for s.last+1 < limit && s.last < i+3 && p.tokens[s.last+1].text != "(" && p.tokens[s.last+1].text != ";" {
					s.last++
				}
			}
			assigned = assigned || t.text == "=" || t.text == "=>" && p.typeFirst
			called = t.text == "(" || called && p.keywords[t.text] == noRole
			aggregate = aggregate || p.family == langC && (p.keywords[t.text] == roleType || t.text == "enum")
		}
		if s.last+1 < limit && !list && p.endsAfter(s, i, assigned || angles > 0 || aggregate && !called) {
			return s
		}
	}
	return s
}

// endsAfter reports whether s, whose latest token or group starts at i, ends
// there with no semicolon. An unfinished statement does not end at a brace.
func (p *braceParser) endsAfter(s statement, i int, unfinished bool) bool {
	last, next := p.tokens[s.last], p.tokens[s.last+1]
	newline := next.line > last.endLine
	if p.tokens[i].text == "{" && !unfinished {
		switch next.text {
		case ",", ";", "=", "|", "&", "=>", ".", "?", ":":
			return false
		case "{", "[":
			return newline && (p.family != langC || next.text == "[")
		}
		return newline || next.text != "from" && next.text != "as"
	}
	switch {
	case !newline:
		return false
	case p.newlineEnds:
		return !continuesAfter(last.text) && !p.continuesBefore(s.last+1)
	case p.family == langC:
		// A macro that stands for a whole declaration.
		alone := len(s.head) == 1 && next.line > last.endLine+1 || len(s.head) == 2 && p.text(s, 1) == "("
		returnType := s.last+2 < len(p.tokens) && p.tokens[s.last+2].text == "(" && !isMacroName(next.text)
		return alone && !returnType && isMacroName(p.text(s, 0)) && next.text != "{" && next.text != ":"
	}
	return false
}

func continuesAfter(text string) bool {
	switch text {
	case "=", "=>", "->", ",", ".", ":", "<", "+", "-", "/", "|", "&", "==", "!=", "extends", "implements", "where":
		return true
	}
	return false
}

func (p *braceParser) continuesBefore(i int) bool {
	switch p.tokens[i].text {
	case "{", "=", "=>", "->", ",", ".", ":", "?", ">", "+", "-", "|", "&", "==", "!=", "extends", "implements", "where":
		return true
	case "private", "internal", "protected":
		return p.family == langKotlin && i+1 < len(p.tokens) && p.tokens[i+1].text == "set"
	case "get", "set", "by":
		return p.family == langKotlin
	}
	return false
}

// opensTypeParameters tells List<T> from a comparison.
func (p *braceParser) opensTypeParameters(i, limit int, assigned bool) bool {
	if i == 0 || i+1 >= limit || p.tokens[i+1].text == "<" || p.tokens[i-1].text == "<" {
		return false
	}
	return !assigned || !p.tokens[i].spaced || !p.tokens[i+1].spaced
}

// annotationEnd returns the last token of the annotation at i, or less than i.
func (p *braceParser) annotationEnd(i, limit int, leading bool) int {
	is := func(j int, text string) bool { return j < limit && p.tokens[j].text == text }
	end := -1
	switch t := p.tokens[i]; {
	case t.text == "@" && is(i+1, "interface"):
		end = i
	case t.text == "@":
		for end = i + 1; (is(end+1, ".") || is(end+1, ":")) && !p.tokens[end+1].spaced; {
			end += 2
		}
		if is(end+1, "(") && (!p.tokens[end+1].spaced || p.family == langJava) {
			end = int(p.tokens[end+1].closer)
		}
	case t.text == "#" && is(i+1, "["):
		end = int(p.tokens[i+1].closer)
	case t.text == "[" && (p.family == langCSharp && leading || p.family == langC && is(i+1, "[")):
		end = int(t.closer)
	case p.family == langC && is(i+1, "(") && (t.text == "__attribute__" || t.text == "__declspec" || t.text == "alignas"):
		end = int(p.tokens[i+1].closer)
	}
	return min(end, limit-1)
}

func isAccessLabel(word string) bool {
	switch word {
	case "public", "protected", "private", "signals":
		return true
	}
	return false
}

func isMacroName(word string) bool {
	return len(word) > 1 && word == strings.ToUpper(word) && word != strings.ToLower(word)
}

// text returns the text at place k of a statement's head, or "" outside it.
func (p *braceParser) text(s statement, k int) string {
	if k < 0 || k >= len(s.head) {
		return ""
	}
	return p.tokens[s.head[k]].text
}

func (p *braceParser) isName(s statement, k int) bool {
	return k >= 0 && k < len(s.head) && p.tokens[s.head[k]].kind == identifier
}

// find returns the first place from k that holds one of texts, or the head's length.
func (p *braceParser) find(s statement, k int, texts ...string) int {
	for ; k < len(s.head); k++ {
		for _, text := range texts {
			if p.text(s, k) == text {
				return k
			}
		}
	}
	return len(s.head)
}

// nameEnd returns the last place of the qualified name that starts at k.
func (p *braceParser) nameEnd(s statement, k int) int {
	for {
		next := k + 1
		if p.text(s, next) == "?" { // a nullable receiver
			next++
		}
		if sep := p.text(s, next); sep != "." && sep != "::" && sep != `\` || !p.isName(s, next+1) {
			return k
		}
		k = next + 1
	}
}

// nameStart returns the first place of the qualified name that ends at k.
func (p *braceParser) nameStart(s statement, k int) int {
	for (p.text(s, k-1) == "::" || p.text(s, k-1) == ".") && p.isName(s, k-2) {
		k -= 2
	}
	return k
}

// name spells the names from place k to place last as one qualified name.
func (p *braceParser) name(s statement, k, last int) string {
	var parts []string
	for ; k <= last; k++ {
		if p.isName(s, k) {
			parts = append(parts, strings.Trim(p.text(s, k), "`"))
		}
	}
	return strings.Join(parts, ".")
}
