package spelling

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/sayswho-dev/sayswho/internal/filekind"
)

// maxPath bounds the look back for the start of a path.
const maxPath = 1024

// doubtful reports whether name and its first number may be something other
// than a file and a line.
func doubtful(name string, number int) bool {
	if !filekind.IsUsual(name) {
		return true
	}
	if strings.Contains(name, "/") {
		return false
	}
	switch strings.ToLower(name) {
	case "node.js", "vue.js", "next.js", "nuxt.js", "react.js", "three.js", "express.js", "d3.js":
		return true
	}
	switch path.Ext(name) {
	case ".sh", ".rs", ".py", ".md", ".pl", ".cc", ".tf", ".ml", ".mk", ".pm", ".sv", ".cr", ".mm": // countries too
		return IsUsualPort(number)
	}
	return false
}

// IsUsualPort reports whether a number after a colon is likelier a port than a line.
func IsUsualPort(number int) bool {
	return number == 22 || number == 80 || number == 443 || number >= 3000
}

// plausible reports whether name could be a file's at all.
func plausible(name string) bool {
	base := path.Base(name)
	if strings.HasSuffix(name, "/") || strings.HasSuffix(name, ".") || !strings.ContainsFunc(base, unicode.IsLetter) {
		return false
	}
	// A bare lower-case word is an image, a host or a key: redis:7.
	return strings.ContainsAny(name, "./") || base[0] >= 'A' && base[0] <= 'Z' || filekind.IsWellKnown(base)
}

func isPathRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isIdent(byte(r)) || strings.ContainsRune(`./\-@+~%`, r)
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// pathStart returns where the path that ends text starts. Brackets belong to it in
// pairs, as in web/[id]/page.tsx and ${HOME}/a.md. A pair that runs on into a name, as
// in (.)photo, may also be a remark before the path: sure is the start without it.
func pathStart(text string, floor int) (start, sure int) {
	at, depth := len(text), 0
	start, sure = len(text), -1
	for floor = max(floor, len(text)-maxPath); at > floor; {
		r, size := utf8.DecodeLastRuneInString(text[:at])
		endsPart := at < len(text) && strings.IndexByte(`/\.]`, text[at]) >= 0
		switch {
		case (r == ']' || r == ')' || r == '}') && at < len(text):
			if !endsPart && depth == 0 && sure < 0 {
				sure = at
			}
			depth++
		case (r == '[' || r == '(' || r == '{') && depth > 0:
			depth--
		case r == '=' && depth > 0: // [id=integer]
		case r == '>' && endsPart && placeholderSize(text[floor:at]) > 0:
			size = placeholderSize(text[floor:at])
		case r == ':' && at-2 >= floor && isLetter(text[at-2]) && (at-2 == floor || !isAlnum(text[at-3])) && endsPart && text[at] != '.' && text[at] != ']':
			return at - 2, at - 2 // a Windows drive
		case !isPathRune(r):
			floor = at
			continue
		}
		if at -= size; depth == 0 {
			start = at
		}
	}
	// After a folder, or as Next.js writes it, such a pair is no remark.
	if sure < start || strings.ContainsAny(text[start:sure], `/\`) || strings.HasPrefix(text[start:], "(.") {
		sure = start
	}
	return start, sure
}

// placeholderSize returns the length of a <name> that ends text and is no HTML tag, or 0.
func placeholderSize(text string) int {
	name := strings.TrimSuffix(text, ">")
	before := strings.TrimRightFunc(name, func(r rune) bool { return r == '-' || r == '_' || unicode.IsLetter(r) })
	name = name[len(before):]
	if name == "" || !strings.HasSuffix(before, "<") || atom.Lookup([]byte(name)) != 0 && name != "name" && name != "dir" {
		return 0
	}
	return len(name) + len("<>")
}

// clean gives a written path forward slashes and removes Markdown's escapes.
func clean(written string, prose bool) string {
	if !strings.Contains(written, `\`) {
		return written
	}
	if prose {
		written = strings.NewReplacer(`\\`, "/", `\_`, "_", `\[`, "[", `\]`, "]", `\(`, "(", `\)`, ")").Replace(written)
	}
	return strings.ReplaceAll(strings.ReplaceAll(written, `\\`, "/"), `\`, "/")
}

// nameBefore reads the path that ends at text[end] and starts no earlier than
// floor. after is the text that follows the whole reference.
func nameBefore(text string, floor, end int, after string, prose bool) (ref Ref, ok bool) {
	start, short := pathStart(text[:end], floor)
	if prose { // _a.go:3_ is emphasis
		for n := 0; n < len(after) && after[n] == '_' && start < end && text[start] == '_'; n++ {
			start++
		}
	}
	whole := Name{clean(text[start:end], prose), Extent{start, end}}
	short = max(short, start)
	from := short
	for i, r := range text[from:end] {
		// Chinese and Japanese put no space before a path.
		if next := from + i + utf8.RuneLen(r); unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) && next < end && isIdent(text[next]) {
			short = max(short, next)
		} else if r == '/' || r == '.' {
			break
		}
	}
	for short < end && strings.IndexByte("@-+", text[short]) >= 0 {
		short++
	}
	if ref.Name = whole; short > start {
		ref.Name, ref.Longer = Name{clean(text[short:end], prose), Extent{short, end}}, []Name{whole}
	}
	if i := strings.LastIndex(ref.Path, ".../"); i >= 0 {
		ref.Path = ref.Path[i+len(".../"):]
	}
	ref.At = ref.PathAt
	return ref, plausible(ref.Path) && !strings.HasPrefix(ref.Path, "//")
}

// Around reads a reference whose path ends at text[mark], and starts no earlier
// than floor. The lines follow as ":12", "#L12", or in words.
func Around(text string, floor, mark int, prose bool) (Ref, bool) {
	var found Ref
	r := reader{text, mark}
	if !r.locator(&found, prose) {
		if found.Lines, r.at = WordLines(text, mark); found.Lines == nil {
			return Ref{}, false
		}
	}
	ref, ok := nameBefore(text, floor, mark, r.rest(), prose)
	worded := text[mark] != ':' && text[mark] != '#' || text[mark+1] == ' '
	ref.Lines, ref.Symbol, ref.At.To = found.Lines, found.Symbol, r.at
	ref.Doubtful = doubtful(ref.Path, ref.Lines[0].Start)
	// No port follows a symbol, so its number casts no doubt.
	if ref.Symbol != "" && doubtful(ref.Path, 0) || ref.Doubtful && worded && !strings.ContainsAny(ref.Path, "./") && !filekind.IsWellKnown(ref.Path) {
		return Ref{}, false
	}
	// A path with a placeholder is a pattern, unless a file is called so.
	ref.Doubtful = ref.Doubtful || strings.ContainsAny(ref.Path, "<{")
	// Nobody counts from 0, or pads a line number.
	return ref, ok && text[ref.Lines[0].startAt.From] != '0'
}

// LinesOf reads "lines 3-9 of a.go" at text[at:]. The path may be in backticks.
func LinesOf(text string, at int) (Ref, bool) {
	r := reader{text, at}
	if !r.take("lines ", "Lines ", "line ", "Line ") {
		return Ref{}, false
	}
	first, ok := r.span(words)
	if !ok || first.Start == 0 || !r.take(" of ", " in ") {
		return Ref{}, false
	}
	ticked := r.take("`")
	name := r.path()
	if !ticked {
		name.To = name.From + len(strings.TrimRight(name.In(text), "."))
		r.at = name.To
	}
	ref := Ref{Name: Name{clean(name.In(text), !ticked), name}, Lines: []Range{first}}
	ok = (!ticked || r.take("`")) && filekind.IsWellKnown(ref.Path) && (r.peek(0) != ':' || !isDigit(r.peek(1)))
	ref.At, ref.Doubtful = Extent{at, r.at}, doubtful(ref.Path, 0)
	return ref, ok
}

// path consumes a path, with the brackets that pathStart would take as part of it.
func (r *reader) path() Extent {
	from := r.at
	end := r.while(func(c byte) bool { return c >= utf8.RuneSelf || isPathRune(rune(c)) }).To
	for r.at-from < maxPath && r.take("(", ")", "[", "]", "{", "}", "=") {
		part := r.while(func(c byte) bool { return c >= utf8.RuneSelf || isPathRune(rune(c)) })
		if start, _ := pathStart(r.text[:part.To], from); start == from && strings.Trim(part.In(r.text), ".") != "" {
			end = part.To
		}
	}
	r.at = end
	return Extent{from, end}
}

// Whole reads all of text[at.From:at.To] as a path, perhaps with lines or an
// anchor. The path may have spaces.
func Whole(text string, at Extent) Ref {
	text = text[:at.To]
	ref := Ref{At: at}
	end := at.To
	for i := at.From + 1; i < at.To && end == at.To; i++ {
		if text[i] != ':' && text[i] != '#' && text[i] != ' ' {
			continue
		}
		r := reader{text, i}
		if !r.locator(&ref, false) {
			ref.Lines, r.at = WordLines(text, i)
		}
		if version, after, ok := Version(text, r.at); ok && after == at.To && (ref.Lines != nil || IsCommit(version) || IsDigest(version)) {
			ref.Version, r.at = version, after
		}
		named := strings.Contains(path.Base(text[at.From:i]), ".")
		switch {
		case r.at == at.To:
			end = i
		case text[i] == '#' && ref.Lines == nil && i+1 < at.To && text[i+1] != '/' && (named || text[i-1] != 'C' && text[i-1] != 'F'):
			end, ref.Anchor = i, text[i+1:]
		case text[i] != ' ' && named && text[i-1] != 'C':
			end, ref.Lines, ref.Malformed = i, nil, "cannot read "+text[i:]+" as lines"
		default:
			ref.Lines, ref.Symbol = nil, ""
		}
	}
	ref.Name = Name{clean(text[at.From:end], false), Extent{at.From, end}}
	ref.Doubtful = !filekind.IsUsual(ref.Path)
	return ref
}

// LooksLikePath reports whether a Whole reference is more likely a path than a
// phrase, a command or an identifier.
func (r *Ref) LooksLikePath() bool {
	start, _ := pathStart(r.Path, 0)
	isRoute := start == 0 && !strings.Contains(r.Path, "<") && strings.Count(r.Path, "{") == strings.Count(r.Path, "{$")+strings.Count(r.Path, "{-$")
	isCode := strings.ContainsAny(r.Path, "<>*{}|=\"\n") && !isRoute
	return plausible(r.Path) && !isCode && (!r.Doubtful || !strings.ContainsAny(r.Path, " ("))
}

// IsIdentifier reports whether text is a name in code, as in Client.Do or
// parse_line().
func IsIdentifier(text string) bool {
	r := reader{text: strings.TrimSuffix(text, "()")}
	for {
		part := r.while(isIdent)
		if part.From == part.To || isDigit(r.text[part.From]) {
			return false
		}
		if !r.take(".", "::", "#") {
			return r.rest() == ""
		}
	}
}
