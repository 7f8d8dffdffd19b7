package result

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	spaces     = " \t\n"
	separators = ",;" + spaces
)

// A wrongPair is where a reading of an excerpt as pairs broke down.
type wrongPair struct {
	// text is the pair as written, and name its start, up to the value.
	text, name string
	member     *Node
	// right is how many pairs came before it.
	right int
}

// pairs finds the object in n of which an excerpt is nothing but pairs, as in
// `"active": 50` or `active=50 idle=0`. Failing that, it gives the wrong pair of
// the object that came closest. n may be named by its own key.
func (n *Node) pairs(excerpt string) (m *Match, closest wrongPair) {
	if inner, ok := strings.CutPrefix(excerpt, "{"); ok {
		excerpt = strings.TrimSuffix(inner, "}")
	}
	excerpt = strings.Trim(excerpt, separators)
	if _, _, ok := cutKey(excerpt); !ok {
		return nil, closest
	}
	var members []*Node
	try := func(o *Node) bool {
		var wrong wrongPair
		members, wrong = o.namedBy(excerpt)
		if wrong.member != nil && (closest.member == nil || wrong.right > closest.right) {
			closest = wrong
		}
		return members != nil
	}
	if n.Key != "" && try(&Node{Kind: Object, Children: []*Node{n}}) {
		return &Match{Node: n, members: members}, wrongPair{}
	}
	for v := range n.All() {
		if v.Kind == Object && try(v) {
			return &Match{Node: v, members: members}, wrongPair{}
		}
	}
	return nil, closest
}

// namedBy returns the members of n that text names, if it is nothing but right pairs.
func (n *Node) namedBy(text string) (members []*Node, _ wrongPair) {
	for right := 0; text != ""; right++ {
		key, value, ok := cutKey(text)
		member := n.dotted(key)
		if !ok || member == nil {
			return nil, wrongPair{}
		}
		rest, ok := member.cutValue(value)
		if !ok {
			name := text[:len(text)-len(value)]
			return nil, wrongPair{name + firstValue(value), name, member, right}
		}
		members = append(members, member)
		text = strings.TrimLeft(rest, separators)
	}
	return members, wrongPair{}
}

// dotted returns a member, which may be named as in metrics.active.
func (n *Node) dotted(key string) *Node {
	if member := n.Member(key); member != nil {
		return member
	}
	for name := range strings.SplitSeq(key, ".") {
		n = n.Member(name)
	}
	return n
}

// cutKey reads a key and its ":" or "=".
func cutKey(text string) (key, rest string, ok bool) {
	if key, rest, ok = cutQuoted(text); !ok {
		rest = strings.TrimLeftFunc(text, func(r rune) bool {
			return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-.@$/", r)
		})
		key = text[:len(text)-len(rest)]
	}
	if rest = strings.TrimLeft(rest, spaces); key == "" || rest == "" || rest[0] != ':' && rest[0] != '=' {
		return "", "", false
	}
	return key, strings.TrimLeft(rest[1:], spaces), true
}

func cutQuoted(text string) (inner, rest string, ok bool) {
	if strings.HasPrefix(text, `"`) {
		if n, end, err := ParsePrefix(text); err == nil {
			return n.Value, text[end:], true
		}
	}
	if opened, ok := strings.CutPrefix(text, "'"); ok {
		return strings.Cut(opened, "'")
	}
	return "", text, false
}

// cutValue reads the value of n, and no other, from the start of text.
func (n *Node) cutValue(text string) (rest string, ok bool) {
	ends := func(rest string) bool { return rest == "" || strings.ContainsRune(separators, rune(rest[0])) }
	if !n.Scalar() {
		given, end, err := ParsePrefix(text)
		return text[end:], err == nil && given.agrees(n) && ends(text[end:])
	}
	if inner, rest, ok := cutQuoted(text); ok && inner == n.Value && ends(rest) {
		return rest, true
	}
	if rest, ok = strings.CutPrefix(text, n.Value); !ok && n.Kind == Literal {
		rest, ok = strings.CutPrefix(text, inPython(n.Value))
	}
	return rest, ok && ends(rest)
}

// inPython spells a literal as a model sees it when a harness prints a dict.
func inPython(literal string) string {
	switch literal {
	case "true":
		return "True"
	case "false":
		return "False"
	case "null":
		return "None"
	}
	return literal
}

func firstValue(text string) string {
	if _, end, err := ParsePrefix(text); err == nil && strings.ContainsRune(`"[{`, rune(text[0])) {
		return text[:end]
	}
	if end := strings.IndexAny(text, separators); end >= 0 {
		return text[:end]
	}
	return text
}

// agrees reports whether all that n says is so in actual. An object may leave
// members out, and 50 is the same as "50".
func (n *Node) agrees(actual *Node) bool {
	switch {
	case actual == nil:
		return false
	case n.Scalar():
		return actual.Scalar() && strings.TrimSpace(n.Value) == strings.TrimSpace(actual.Value)
	case n.Kind != actual.Kind:
		return false
	case n.Kind == Array || len(n.Children) == 0:
		return slices.EqualFunc(n.Children, actual.Children, (*Node).agrees)
	}
	members := make(map[string]*Node, len(actual.Children))
	for _, m := range actual.Children {
		members[m.Key] = m
	}
	return !slices.ContainsFunc(n.Children, func(m *Node) bool { return !m.agrees(members[m.Key]) })
}

// respace writes a stretch of JSON, which may start inside a string, with the
// spacing and escapes of appendJSON. It fails if the text is no such stretch.
func respace(text string, inString bool) (string, bool) {
	var b []byte
	for text != "" {
		size := 1
		switch c := text[0]; {
		case c == '"':
			b, inString = append(b, c), !inString
		case inString && c == '\\':
			size = escapeSize(text)
			decoded, err := Parse(`"` + text[:size] + `"`)
			if err != nil {
				return "", false
			}
			canonical := appendQuoted(nil, decoded.Value)
			b = append(b, canonical[1:len(canonical)-1]...)
		case inString, strings.IndexByte("[]{}", c) >= 0:
			b = append(b, c)
		case c == ',', c == ':':
			b = append(b, c, ' ')
		case strings.IndexByte(spaces, c) < 0:
			if size = strings.IndexAny(text, `"[]{},:`); size < 0 {
				size = len(text)
			}
			token := strings.TrimSpace(text[:size])
			if _, err := Parse(strings.Trim(token, ".…"+spaces)); err != nil && token != "..." && token != "…" {
				return "", false
			}
			b = append(b, token...)
		}
		text = text[size:]
	}
	return string(b), utf8.Valid(b)
}

// escapeSize measures the escape that text starts with, or a surrogate pair.
func escapeSize(text string) int {
	size := 2
	if strings.HasPrefix(text, `\u`) {
		if size = 6; len(text) >= 12 && strings.EqualFold(text[2:3], "d") && text[3] >= '8' && text[6] == '\\' {
			size = 12
		}
	}
	return min(size, len(text))
}
