package spelling

import (
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/filekind"
)

// Target reads a link's destination. It reports false for one that names no
// document, such as a fragment or a mail address.
func Target(text string, at Extent) (Ref, bool) {
	text = text[:at.To]
	written := at.In(text)
	lower := strings.ToLower(written[:min(len(written), len("https://"))])
	if strings.HasPrefix(lower, "https://") || strings.HasPrefix(lower, "http://") {
		return webTarget(text, at), true
	}
	r := reader{text, at.From}
	if !r.take("file://", "vscode://file", "cci:1://file://", "cci:7://file://") {
		scheme, _, found := strings.Cut(written, ":")
		if written == "" || written[0] == '#' || strings.HasPrefix(written, "//") ||
			found && len(scheme) > 1 && !strings.ContainsAny(scheme, "./#") && !filekind.IsUsual(scheme) {
			return Ref{}, false
		}
	}
	ref := Ref{At: at, Link: true}
	start := r.at
	for r.at < at.To && text[r.at] != '#' && text[r.at] != '?' {
		end := reader{text, r.at}
		if end.locator(&ref, false) && end.at == at.To {
			break
		}
		ref.Lines, ref.Symbol = nil, ""
		r.at++
	}
	ref.Name = Name{clean(unescape(text[start:r.at]), true), Extent{start, r.at}}
	if _, fragment, ok := strings.Cut(r.rest(), "#"); ok {
		r.at = at.To - len(fragment) - 1
		if !r.locator(&ref, false) || r.at < at.To {
			ref.Lines, ref.Anchor = nil, unescape(fragment)
		}
	}
	ref.Doubtful = !filekind.IsUsual(ref.Path)
	return ref, ref.Path != ""
}

func unescape(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}

// WithLabel adds what a link's label says to its target. The label supplies
// lines that the target lacks, and must agree with those that it has.
func (r *Ref) WithLabel(text string, at Extent) {
	trimmed := strings.TrimLeft(at.In(text), "`*~ ")
	at = Extent{at.To - len(trimmed), at.To - len(trimmed) + len(strings.TrimRight(trimmed, "`*~ "))}
	if at.From == at.To {
		return
	}
	label := labelRef(text[:at.To], at)
	if number := (reader{text[:at.To], at.From}); len(r.Lines) == 1 && at.In(text) == r.Lines[0].String() {
		label = Ref{At: at, Lines: number.spans(words, false)} // [12](a.go#L12)
	}
	// A label may shorten the path, but not name another folder.
	folder, target := path.Base(path.Dir(label.Path)), "/"+strings.TrimLeft(path.Dir(r.Path), "./")+"/"
	sameFile := label.Path == "" || path.Base(label.Path) == path.Base(r.Path) &&
		(strings.Trim(folder, ".…") == "" || target == "//" || strings.Contains(target, "/"+folder+"/"))
	switch {
	case !sameFile && label.Lines != nil && len(r.Lines) > 0 && filekind.IsUsual(label.Path) && !strings.ContainsAny(label.Path, " …"):
		r.Malformed = fmt.Sprintf("the link's label names %s, but its target is %s", label.Path, r.Path)
	case !sameFile && label.Lines == nil && IsIdentifier(at.In(text)) && text[at.From-1] == '`':
		r.Symbol = at.In(text)
	case !sameFile:
	case label.Lines == nil:
		r.Label = &label
	case len(r.Lines) == 0:
		// The label holds the numbers now, and keeps only its path to be rewritten.
		r.Lines, r.Anchor, label.Lines, r.Label = label.Lines, "", nil, &label
	default:
		r.Label = &label
		r.reconcile(text)
	}
}

// labelRef reads a label as path:lines, a path, or lines alone.
func labelRef(text string, at Extent) Ref {
	for _, skip := range []int{0, 1} {
		r := reader{text, at.From + skip}
		if skip == 1 && text[at.From] != '#' && text[at.From] != ':' {
			break
		}
		worded := r.take("lines ", "Lines ", "line ", "Line ")
		if worded || skip == 1 || r.peek(0) == 'L' {
			if list := r.spans(words, false); list != nil && r.at == at.To {
				return Ref{At: at, Lines: list}
			}
		}
	}
	if tick := strings.IndexByte(at.In(text), '`'); tick > 0 { // [`a.go` L215-235](…)
		ref := Whole(text, Extent{at.From, at.From + tick})
		if list, _ := WordLines(text, at.From+tick+1); list != nil {
			ref.Lines = list
		}
		return ref
	}
	ref := Whole(text, at)
	ref.Path = clean(ref.PathAt.In(text), text[at.From-1] != '`')
	return ref
}

// reconcile compares the lines of a label and its target. One may give only
// the first line of the other, as links for editors do.
func (r *Ref) reconcile(text string) {
	label, target := r.Label.Lines, r.Lines
	agree := len(label) >= len(target)
	for i := 0; agree && i < len(target); i++ {
		l, t := label[i], target[i]
		agree = l.Start == t.Start && (l.End == t.End || l.endAt.To == 0 || t.endAt.To == 0)
	}
	switch {
	case !agree:
		r.Malformed = fmt.Sprintf("the link's label says %s, but its target says %s",
			r.Label.At.In(text), target[0].Span)
	case len(label) > len(target) || label[0].End > target[0].End:
		r.Lines, r.Label.Lines = label, target
	}
}

func endsWithPath(whole, end string) bool {
	return whole == end || strings.HasSuffix(whole, "/"+end)
}
