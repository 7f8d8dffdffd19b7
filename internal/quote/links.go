package quote

import (
	"html"
	"net/url"
	"path"
	"sort"
	"strings"
)

// A link is a label in the raw text, and where it leads.
type link struct {
	label  region
	target string
}

// link drops the syntax around a label that ends at i. Brackets that touch a
// word, as in rows[2](x), are an index.
func (m *markup) link(i int) int {
	if len(m.brackets) == 0 {
		return i + 1
	}
	open := m.brackets[len(m.brackets)-1]
	m.brackets = m.brackets[:len(m.brackets)-1]
	m.bracketNote(open, i)
	if strings.HasPrefix(m.text[open:], deleted) {
		m.struck = append(m.struck, strike{region{open, open + len(deleted) - 1}, region{i, i + 1}})
	}
	if before := lastRune(m.text[:open]); isWord(before) && before != '_' || before == ']' {
		return i + 1
	}
	end, target := 0, ""
	switch rest := m.text[i+1:]; {
	case strings.HasPrefix(rest, "("):
		if n := destination(m.ahead(i + 1)); n > 0 {
			end, target = i+1+n, rest[1:n-1]
		}
	case m.syntax != Markdown || strings.HasPrefix(rest, ":") || i-open >= maxInline:
	case strings.HasPrefix(rest, "[]"):
		end = i + 3
		target, _ = m.definition(m.text[open+1 : i])
	case strings.HasPrefix(rest, "["):
		if n := strings.IndexByte(m.ahead(i+1), ']'); n > 1 {
			if defined, ok := m.definition(rest[1:n]); ok {
				end, target = i+2+n, defined
			}
		}
	default:
		if defined, ok := m.definition(m.text[open+1 : i]); ok {
			end, target = i+1, defined
		}
	}
	if end == 0 {
		return i + 1
	}
	m.drop(len(strings.TrimSuffix(m.text[:open], "!")), open+1)
	m.drop(i, end)
	if target = withoutTitle(target); target != "" {
		m.links = append(m.links, link{region{open + 1, i}, target})
	}
	return end
}

// destination returns the length of the (url "title") that text starts with,
// or 0. Words in brackets, as in [1](not always), are not a destination.
func destination(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth > 0 {
				continue
			}
			inner := strings.TrimSpace(text[1:i])
			if at := strings.IndexAny(inner, " \n"); at >= 0 && inner[0] != '<' && !strings.ContainsRune(`"'`, lastRune(inner)) {
				return 0
			}
			return i + 1
		}
	}
	return 0
}

func withoutTitle(destination string) string {
	destination = strings.TrimSpace(destination)
	if inner, ok := strings.CutPrefix(destination, "<"); ok {
		inner, _, _ = strings.Cut(inner, ">")
		return inner
	}
	if at := strings.IndexAny(destination, " \t\n"); at >= 0 {
		return destination[:at]
	}
	return destination
}

// definition returns the destination that the text defines for label.
func (m *markup) definition(label string) (string, bool) {
	if m.targets == nil {
		m.targets = map[string]string{}
		for line := range strings.Lines(m.text) {
			if rest, ok := strings.CutPrefix(strings.TrimLeft(line, " "), "["); ok {
				name, target, ok := strings.Cut(rest, "]:")
				name = strings.ToLower(name)
				if _, again := m.targets[name]; ok && !again && !strings.HasPrefix(name, "^") {
					m.targets[name] = target
				}
			}
		}
	}
	if len(m.targets) == 0 {
		return "", false
	}
	target, ok := m.targets[strings.ToLower(label)]
	return target, ok
}

// anchorTag notes a link of HTML, whose opening or closing tag is at r.
func (m *markup) anchorTag(r region) {
	tag := m.text[r.from:r.to]
	if tag[1] == '/' && m.anchor.target != "" {
		m.links = append(m.links, link{region{m.anchor.label.from, r.from}, m.anchor.target})
	}
	m.anchor = link{region{r.to, r.to}, href(tag)}
}

func href(tag string) string {
	for field := range strings.FieldsSeq(tag) {
		if name, value, _ := strings.Cut(field, "="); strings.EqualFold(name, "href") && value != "" {
			end := ">"
			if value[0] == '"' || value[0] == '\'' {
				end, value = value[:1], tag[strings.Index(tag, field)+len(`href="`):]
			}
			value, _, _ = strings.Cut(value, end)
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// linksAgree reports whether the links of n, whose key occurs in v at offset at,
// lead where the source's do. A link on words that have none is only markup.
func (s *Source) linksAgree(n, v *view, at int) bool {
	for _, mine := range n.links {
		text := n.textRegion(mine.label)
		key := region{at + n.keyAt(text.from), at + n.keyAt(text.to)}
		if key.from >= key.to {
			continue
		}
		label := v.rawRegion(v.keyToText(key))
		// An image in a link has two targets for one label.
		theirs := s.links[:sort.Search(len(s.links), func(i int) bool { return s.links[i].label.from > label.from })]
		linked, agree := false, false
		for i := len(theirs) - 1; i >= 0 && theirs[i].label.to >= label.to && !agree; i-- {
			linked, agree = true, sameTarget(mine.target, theirs[i].target)
		}
		if linked && !agree || !linked && s.syntax == Output && s.linksElsewhere(label, mine.target) {
			return false
		}
	}
	return true
}

// linksElsewhere reports whether the words at label are a link in other places,
// and never to target. An excerpt may occur many times, so one with a wrong link
// would else hold wherever its words stand bare.
func (s *Source) linksElsewhere(label region, target string) (wrong bool) {
	words := s.raw[label.from:label.to]
	for _, other := range s.links {
		if s.raw[other.label.from:other.label.to] != words {
			continue
		}
		if sameTarget(target, other.target) {
			return false
		}
		wrong = true
	}
	return wrong
}

// sameTarget reports whether two targets may be one. A relative link has to be
// respelled to work in the document that quotes it, so only its end counts.
func sameTarget(a, b string) bool {
	x, errX := url.Parse(html.UnescapeString(a))
	y, errY := url.Parse(html.UnescapeString(b))
	if errX != nil || errY != nil {
		return a == b
	}
	if x.Fragment != y.Fragment || x.RawQuery != y.RawQuery || x.Opaque != y.Opaque {
		return false
	}
	p, q := pageOf(x), pageOf(y)
	if x.Host != "" && y.Host != "" {
		return strings.EqualFold(x.Host, y.Host) && p == q
	}
	return x.Host == "" && strings.HasSuffix(q, p) || y.Host == "" && strings.HasSuffix(p, q)
}

// pageOf returns the path of u from a slash on, without what a site generator
// would change.
func pageOf(u *url.URL) string {
	page := path.Clean("/" + u.Path)
	for _, ending := range [...]string{".md", ".html", "/"} {
		page = strings.TrimSuffix(page, ending)
	}
	return page
}
