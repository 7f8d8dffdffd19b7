package reading

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// A scanner finds the references in the text of one block.
type scanner struct {
	*extractor
	text  string // the document, as far as the end of the block
	start int    // of the block
	floor int    // no path starts before this: the end of the last thing read
}

// inline finds the references in a block.
func (x *extractor) inline(block extent) {
	if !mayCite(block.In(x.text)) {
		return
	}
	s := scanner{extractor: x, text: x.text[:block.To], start: block.From, floor: block.From}
	for i := block.From; i < block.To; {
		if end := s.read(i); end > i {
			i, s.floor = end, end
		} else {
			i++
		}
	}
}

// read takes whatever starts at text[i] and returns its end, or 0.
func (s *scanner) read(i int) int {
	switch c := s.text[i]; c {
	case '`':
		if i == 0 || s.text[i-1] != '\\' {
			return s.code(i)
		}
	case '[':
		return s.link(i)
	case '<':
		return s.tag(i)
	case '{':
		return s.comment(i)
	case 'h':
		if url, ok := bareURL(s.text, i); ok {
			s.target(url)
			return url.To
		}
	case 'l', 'L':
		if ref, ok := spelling.LinesOf(s.text, i); ok && !isAlnum(at(s.text, i-1)) {
			return s.reference(ref)
		}
		return s.wordedLines(i)
	case 's':
		return s.bareDirective(i)
	case "【"[0]:
		return s.markup(i)
	case ':', '#', ' ', ',':
		if end := s.markup(i); end > 0 {
			return end
		}
		if i == s.floor || s.text[i-1] <= ' ' {
			return 0
		}
		if ref, ok := spelling.Around(s.text, s.floor, i, true); ok {
			return s.reference(ref)
		}
	}
	return 0
}

func (s *scanner) markup(i int) int {
	if c := at(s.text, i+1); c == 'c' || c == 'r' || c == "【"[1] {
		if ref, ok := spelling.Markup(s.text, i); ok {
			return s.reference(ref)
		}
	}
	return 0
}

// target takes a URL or path that stands by itself, if it names lines.
func (s *scanner) target(where extent) {
	if ref, ok := spelling.Target(s.text, where); ok && ref.Lines != nil {
		s.reference(ref)
	}
}

func (s *scanner) link(i int) int {
	l, ok := parseLink(s.text, i)
	if !ok {
		return s.definition(i)
	}
	ref, ok := l.ref(s.text)
	switch {
	case ok && ref.Lines != nil:
		return s.reference(ref)
	case ok && ref.Remote != nil, at(s.text, i-1) == '!':
		return l.whole.To // a label about another site's page, or an image's
	}
	inner := *s
	inner.text, inner.floor = s.text[:l.label.To], l.label.From
	from := len(s.found)
	for j := l.label.From; j < l.label.To; j++ {
		if s.text[j] == '[' {
			continue
		}
		if end := inner.read(j); end > j {
			j, inner.floor = end-1, end
		}
	}
	for k := from; k < len(s.found); k++ { // a comment cannot go inside the link
		s.found[k].AcceptedAt = extent{From: l.whole.To, To: l.whole.To}
	}
	return l.whole.To
}

// definition reads "[name]: target" at the start of a line. A footnote is text.
func (s *scanner) definition(i int) int {
	if i > s.start && s.text[i-1] != '\n' || at(s.text, i+1) == '^' {
		return 0
	}
	line := s.text[i:lineEnd(s.text, i)]
	name, rest, ok := strings.Cut(line, "]: ")
	target, title, _ := strings.Cut(strings.TrimSpace(rest), " ")
	if !ok || strings.Contains(name, "]") || target == "" || target[0] == '`' || title != "" && !strings.ContainsAny(title[:1], `"'(`) {
		return 0
	}
	target = strings.Trim(target, "<>")
	from, count := i+len(name)+strings.Index(line[len(name):], target), len(s.found)
	s.target(extent{From: from, To: from + len(target)})
	if len(s.found) > count {
		s.found[count].AcceptedAt = extent{} // anything after it would spoil the definition
	}
	return i + len(line)
}

func (s *scanner) comment(i int) int { return s.skipComment(extent{From: s.start, To: len(s.text)}, i) }

func (s *scanner) tag(i int) int {
	rest := s.text[i:]
	switch {
	case strings.HasPrefix(rest, htmlComment.Open):
		return s.comment(i)
	case strings.HasPrefix(rest, "<pre>"), strings.HasPrefix(rest, "<pre "):
		if n := strings.Index(rest, "</pre>"); n >= 0 {
			return i + n
		}
		return len(s.text)
	case strings.HasPrefix(rest, "<a "):
		n := strings.IndexByte(rest[:min(len(rest), maxTarget)], '>')
		label := strings.Index(rest[:min(len(rest), maxTarget)], "</a>")
		if n < 0 || label < n {
			return 0
		}
		l := link{extent{From: i, To: i + label + len("</a>")}, extent{From: i + n + 1, To: i + label}, spelling.Attribute(s.text, extent{From: i + 1, To: i + n}, "href")}
		if ref, ok := l.ref(s.text); ok && ref.Lines != nil {
			return s.reference(ref)
		}
		return l.whole.To
	}
	if url, ok := bareURL(s.text, i); ok && at(s.text, url.To) == '>' {
		if ref, ok := spelling.Target(s.text, url); ok && ref.Lines != nil {
			ref.At = extent{From: i, To: url.To + 1}
			s.reference(ref)
		}
		return url.To + 1
	}
	return s.markup(i)
}

// code reads a code span: a reference, a path that lines follow, or an anchor.
func (s *scanner) code(i int) int {
	content, end, ok := codeSpan(s.text, i)
	if !ok || content.From == content.To {
		return end
	}
	span, inner := extent{From: i, To: end}, content.In(s.text)
	if s.continuation(content, span) {
		return end
	}
	if isURL(inner) {
		if ref, ok := spelling.Target(s.text, content); ok && ref.Lines != nil {
			ref.At = span
			s.reference(ref)
		}
		return end
	}
	if refs := s.codeRefs(content); len(refs) > 0 {
		for _, ref := range refs[:len(refs)-1] {
			s.found = append(s.found, Citation{Ref: ref})
		}
		ref := refs[len(refs)-1]
		if ref.At.To = end; len(refs) == 1 {
			ref.At.From = i
		}
		return s.reference(ref)
	}
	list, after := spelling.WordLines(s.text, end)
	if list == nil && !strings.Contains(inner, "#") {
		return end
	}
	ref := spelling.Whole(s.text, content)
	ref.At = span
	switch {
	case !ref.LooksLikePath() || ref.Malformed != "":
	case list != nil && ref.Anchor == "" && list[0].Start > 0:
		ref.Lines, ref.At.To = list, after
		return s.reference(ref)
	case isAnchor(ref):
		return s.reference(ref)
	}
	return end
}

// codeRefs reads the references in a code span. They must be all that it holds,
// but for a name beside them; otherwise it is a command or a sample of output.
func (s *scanner) codeRefs(content extent) []spelling.Ref {
	text := s.text[:content.To]
	var refs []spelling.Ref
	for i, floor := content.From+1, content.From; i < content.To; i++ {
		if strings.IndexByte(":# ", text[i]) < 0 {
			continue
		}
		ref, ok := spelling.Around(text, floor, i, false)
		if !ok {
			continue
		}
		start := ref.PathAt.From
		for _, longer := range ref.Longer {
			start = min(start, longer.PathAt.From)
		}
		switch lead := strings.Trim(text[floor:start], " ,;(@"); {
		case lead == "":
		case len(refs) > 0:
			return refs
		default:
			// Either a name and its place, or a path with spaces in it.
			ref.Longer = append(ref.Longer, spelling.Whole(text, extent{From: floor, To: ref.PathAt.To}).Name)
			name := strings.TrimSuffix(strings.TrimSuffix(lead, " at"), " in")
			if spelling.IsIdentifier(name) && (name != lead || text[start-1] == '(') {
				ref.Symbol = name
			} else {
				ref.Path, ref.PathAt, ref.Longer, ref.Doubtful = ref.Longer[len(ref.Longer)-1].Path, extent{From: floor, To: ref.PathAt.To}, nil, true
			}
		}
		if version, end, ok := spelling.Version(text, ref.At.To); ok && spelling.IsCommit(version) {
			ref.Version, ref.At.To = version, end
		}
		if name := strings.Trim(text[ref.At.To:], " ()"); at(text, ref.At.To) == ' ' && spelling.IsIdentifier(name) {
			ref.Symbol = name
		}
		refs, floor, i = append(refs, ref), ref.At.To, ref.At.To
	}
	return refs
}

// isAnchor reports whether ref is a heading in Markdown or a symbol in code.
func isAnchor(ref spelling.Ref) bool {
	if ref.Anchor == "" || ref.Doubtful || strings.Contains(ref.Path, " ") {
		return false
	}
	file := filekind.Of(ref.Path)
	if file.IsProse() && file.Outline != filekind.NoOutline {
		return !strings.ContainsAny(ref.Anchor, "<>{}*…") && strings.Trim(ref.Anchor, "L.-") != "" && !strings.HasSuffix(ref.Anchor, "-")
	}
	if file.Outline == filekind.NoOutline && file.Class != filekind.Code {
		return false
	}
	name := ref.Anchor
	if isKeyed(file) {
		name = strings.NewReplacer("-", "_", "/", ".").Replace(strings.TrimPrefix(name, "/"))
	}
	return spelling.IsIdentifier(name) && strings.Trim(ref.Anchor, "Lnxy") != "" // not the placeholder #Lnn
}

func isKeyed(file filekind.Kind) bool {
	return file.Outline == filekind.JSONOutline || file.Outline == filekind.TOMLOutline
}
