package anchor

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"golang.org/x/net/html"

	"github.com/sayswho-dev/sayswho/internal/lines"
)

// A document holds the sections of a Markdown or reStructuredText file, by each kind of name.
type document struct {
	sections []Def
	headings []Section
	// asides are the comments and the blocks of code, in order.
	asides   []aside
	byID     map[string][]int
	byText   map[string][]int
	byFolded map[string][]int
	// byLetters is made only once a name fits in no other way.
	byLetters func() map[string][]int
}

func (d *document) anchors() []Def {
	defs := make([]Def, len(d.headings))
	for i, heading := range d.headings {
		defs[i] = heading.Def
		defs[i].Name = heading.ID
	}
	return defs
}

func (d *document) fits(name string) []fit {
	names := []string{name}
	if decoded, err := url.PathUnescape(name); err == nil && decoded != name {
		names = append(names, decoded)
	}
	var fits []fit
	for _, name := range names {
		for looseness, ids := range [][]int{d.byID[name], d.byText[name], d.byFolded[fold(name)]} {
			for _, id := range ids {
				fits = append(fits, fit{d.sections[id], looseness})
			}
		}
	}
	if fits == nil {
		return d.fitsSlug(names[len(names)-1])
	}
	return fits
}

func fold(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), " ")) }

func (d *document) name(by map[string][]int, name string, section int) {
	if name != "" {
		by[name] = append(by[name], section)
		d.byFolded[fold(name)] = append(d.byFolded[fold(name)], section)
	}
}

// A sectioner builds a document from the nodes of its syntax tree, in order.
type sectioner struct {
	*document
	source []byte
	lines  lines.Table
	open   []openSection
	slugs  map[string]int // how often each has been repeated
	// ids of <a> tags that stand alone; a heading that comes next takes them.
	waiting []Def
}

type openSection struct{ id, level int }

const (
	// quotedLevel is added to the level of a heading in a quotation or list,
	// which must not end the section around it.
	quotedLevel = 6
	// tagLevel is that of an <a> tag in running text: any heading ends it.
	tagLevel = 2*quotedLevel + 1
)

func newSectioner(text string) *sectioner {
	return &sectioner{
		document: &document{byID: map[string][]int{}, byText: map[string][]int{}, byFolded: map[string][]int{}},
		source:   []byte(text),
		lines:    lines.NewTable(text),
		slugs:    map[string]int{},
	}
}

func parseMarkdown(text string) *document {
	s := newSectioner(text)
	for i, c := range s.source[:frontMatterLen(text)] {
		if c != '\n' {
			s.source[i] = ' '
		}
	}
	_ = ast.Walk(parser.New().Parse(s.source), s.visit) // visit returns no error
	return s.finish()
}

func (s *sectioner) finish() *document {
	s.openWaiting()
	s.closeSections(0, s.lines.Count()+1)
	s.byLetters = sync.OnceValue(s.indexLetters)
	for i := range s.headings {
		s.headings[i].Def = s.sections[s.headings[i].at]
	}
	return s.document
}

// frontMatterLen returns the length of the YAML or TOML block that opens text.
func frontMatterLen(text string) int {
	if strings.HasPrefix(text, "---\n\n") {
		return 0 // a thematic break
	}
	fence, size := "", 0
	for line := range strings.Lines(text) {
		size += len(line)
		line = strings.TrimRight(line, " \t\n")
		switch {
		case fence == "" && line != "---" && line != "+++":
			return 0
		case fence == "":
			fence = line
		case line == fence || fence == "---" && line == "...":
			return size
		}
	}
	return 0
}

func (s *sectioner) visit(n ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	switch n := n.(type) {
	case *ast.Heading:
		s.heading(n)
		return ast.WalkSkipChildren, nil
	case *ast.HTMLBlock:
		s.noteComments(n.Value.Str(s.source), n.Pos())
		s.tags(n.Value.Str(s.source), n.Pos())
	case *ast.RawHTML:
		s.noteComments(n.Value.Str(s.source), n.Pos())
		s.tags(n.Value.Str(s.source), n.Pos())
	case *ast.Text:
		if strings.TrimSpace(n.Value.Str(s.source)) != "" {
			s.openWaiting()
		}
	case *ast.CodeBlock:
		s.noteCode(n)
		s.openWaiting()
	case *ast.CodeSpan:
		s.openWaiting()
	}
	return ast.WalkContinue, nil
}

// tags notes the <a> tags in a piece of HTML.
func (s *sectioner) tags(markup string, offset int) {
	line := s.lines.At(offset)
	for z := html.NewTokenizer(strings.NewReader(markup)); z.Next() != html.ErrorToken; {
		breaks := strings.Count(string(z.Raw()), "\n")
		tok := z.Token()
		if tok.Type == html.TextToken && strings.TrimSpace(tok.Data) != "" {
			s.openWaiting()
		}
		for _, id := range anchorIDs(tok) {
			s.waiting = append(s.waiting, Def{Name: id, Line: line, Start: line})
		}
		line += breaks
	}
}

func anchorIDs(tok html.Token) []string {
	var ids []string
	for _, a := range tok.Attr {
		if tok.Data == "a" && (a.Key == "id" || a.Key == "name") {
			ids = append(ids, a.Val)
		}
	}
	return ids
}

// openWaiting starts a section at each tag that no heading followed.
func (s *sectioner) openWaiting() {
	for _, def := range s.waiting {
		s.name(s.byID, def.Name, s.openSection(def, tagLevel))
	}
	s.waiting = nil
}

func (s *sectioner) openSection(def Def, level int) int {
	s.sections = append(s.sections, def)
	s.open = append(s.open, openSection{len(s.sections) - 1, level})
	return len(s.sections) - 1
}

// closeSections ends the sections of that level and deeper before line next.
func (s *sectioner) closeSections(level, next int) {
	end := next - 1
	for end > 1 && s.isBlank(end) {
		end--
	}
	for len(s.open) > 0 && s.open[len(s.open)-1].level >= level {
		def := &s.sections[s.open[len(s.open)-1].id]
		def.End = max(def.Line, end)
		s.open = s.open[:len(s.open)-1]
	}
}

func (s *sectioner) isBlank(line int) bool {
	start, _ := s.lines.Bounds(lines.Span{Start: line, End: line})
	for _, c := range s.source[start:] {
		if c != ' ' && c != '\t' && c != '\f' {
			return c == '\n'
		}
	}
	return true
}

func (s *sectioner) heading(h *ast.Heading) {
	line := s.lines.At(h.Pos())
	rendered, ids := s.render(h)
	rendered, id := cutID(rendered)
	level := h.Level
	if _, top := h.Parent().(*ast.Document); !top {
		level += quotedLevel
	}
	def := Def{Name: strings.TrimSpace(rendered), Line: line, Start: line}
	section := s.titled(def, level, append([]string{id, s.uniqueSlug(rendered)}, ids...)...)
	if source := h.Source(); len(source) == 1 {
		written, _ := cutID(string(source[0].Bytes(s.source)))
		s.name(s.byText, strings.TrimSpace(written), section)
	}
}

// titled opens the section of a heading, which takes the labels that wait above it too.
// The first id that is not empty is the one to cite it by.
func (s *sectioner) titled(def Def, level int, ids ...string) int {
	for _, tag := range s.waiting {
		ids = append(ids, tag.Name)
		def.Start = min(def.Start, tag.Line)
	}
	s.waiting = nil
	s.closeSections(level, def.Start)
	section := s.openSection(def, level)
	s.headings = append(s.headings, Section{ID: cmp.Or(ids...), Level: level, at: section})
	for _, id := range ids {
		s.name(s.byID, id, section)
	}
	s.name(s.byText, def.Name, section)
	if number, title, more := strings.Cut(def.Name, " "); more && strings.Trim(number, "0123456789.") == "" {
		s.name(s.byText, strings.TrimSuffix(number, "."), section) // guide.md#4.1
		s.byFolded[fold(title)] = append(s.byFolded[fold(title)], section)
	}
	return section
}

// render returns a heading's text without markup, and the ids of its <a> tags.
func (s *sectioner) render(h *ast.Heading) (text string, ids []string) {
	var b strings.Builder
	_ = ast.Walk(h, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.Image:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			b.WriteString(n.Value.Value(s.source))
			if n.SoftLineBreak() || n.HardLineBreak() {
				b.WriteByte(' ')
			}
		case *ast.CodeSpan:
			b.WriteString(n.Value.Value(s.source))
		case *ast.AutoLink:
			b.WriteString(n.Label.Value(s.source))
		case *ast.RawHTML:
			z := html.NewTokenizer(strings.NewReader(n.Value.Str(s.source)))
			z.Next()
			ids = append(ids, anchorIDs(z.Token())...)
		}
		return ast.WalkContinue, nil
	})
	return b.String(), ids
}

// cutID removes a trailing {#id}, { #id .class } or {: #id} from a heading.
func cutID(heading string) (rest, id string) {
	at := strings.LastIndexByte(heading, '{')
	if at < 0 || !strings.HasSuffix(heading, "}") {
		return heading, ""
	}
	id, ok := strings.CutPrefix(strings.TrimLeft(heading[at+1:len(heading)-1], ": "), "#")
	if !ok {
		return heading, ""
	}
	id, _, _ = strings.Cut(id, " ")
	return strings.TrimRight(heading[:at], " "), id
}

// uniqueSlug returns the id that GitHub gives the next heading with this text.
func (s *sectioner) uniqueSlug(text string) string {
	base := strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc):
			return unicode.ToLower(r)
		}
		return -1
	}, text)
	for slug := base; ; slug = base + "-" + strconv.Itoa(s.slugs[base]) {
		if _, taken := s.slugs[slug]; !taken {
			s.slugs[slug] = 0
			return slug
		}
		s.slugs[base]++
	}
}
