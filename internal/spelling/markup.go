package spelling

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/lines"
)

// Markup reads the citation that an agent's own markup makes at text[at]:
// 【F:a.md†L5-L14】, :codex-file-citation{…} or <ref_snippet … />.
func Markup(text string, at int) (Ref, bool) {
	text = text[:min(len(text), at+2*maxPath)]
	r := reader{text, at}
	ref := Ref{At: Extent{From: at}}
	until := func(mark string) (Extent, bool) {
		n := strings.Index(r.rest(), mark)
		e := Extent{r.at, r.at + max(n, 0)}
		r.at += max(n, 0) + len(mark)
		return e, n >= 0
	}
	switch {
	case r.take("【F:"):
		name, ok := until("†")
		if !ok {
			return ref, false
		}
		ref.PathAt, ref.Lines = name, r.spans(hashes, false)
		if !r.take("】") {
			return ref, false
		}
	case r.take("<ref_snippet"):
		tag, ok := until(">")
		if !ok {
			return ref, false
		}
		ref.PathAt = Attribute(text, tag, "file")
		if numbers := Attribute(text, tag, "lines"); numbers.To > 0 {
			ref.Lines = (&reader{text[:numbers.To], numbers.From}).spans(words, false)
		}
	case r.take(":codex-file-citation"):
		body, ok := until("}")
		if !ok {
			return ref, false
		}
		ref.PathAt = Attribute(text, body, "path")
		first, last := Attribute(text, body, "line_range_start"), Attribute(text, body, "line_range_end")
		if start, startAt, ok := (&reader{text[:first.To], first.From}).number(""); ok {
			ref.Lines = []Range{{Span: lines.Span{Start: start, End: start}, startAt: startAt}}
			if end, endAt, ok := (&reader{text[:last.To], last.From}).number(""); ok {
				ref.Lines[0].End, ref.Lines[0].endAt = end, endAt
			}
		}
	}
	ref.Path, ref.At.To = clean(ref.PathAt.In(text), false), r.at
	return ref, ref.Path != "" && ref.Lines != nil
}

// Attribute returns the value of name="value" or name=value within a tag. What
// stands in the value of another is no attribute.
func Attribute(text string, tag Extent, name string) Extent {
	for r := (reader{text[:tag.To], tag.From}); ; {
		key := r.while(func(c byte) bool { return c != '=' })
		if !r.take("=") {
			return Extent{}
		}
		var value Extent
		if quote := r.peek(0); r.take(`"`, "'") {
			value = r.while(func(c byte) bool { return c != quote })
		} else {
			value = r.while(func(c byte) bool { return c > ' ' })
		}
		if strings.HasSuffix(key.In(text), name) && !isIdent(text[key.To-len(name)-1]) {
			return value
		}
	}
}

// Fence reads the info string of one of Cursor's fences: 12:15:app/a.tsx.
func Fence(text string, info Extent) (Ref, bool) {
	r := reader{text[:info.To], info.From}
	start, startAt, ok := r.number("")
	end, endAt, ranged := r.number(":")
	if !ok || !ranged || !r.take(":") {
		return Ref{}, false
	}
	ref := Ref{At: info, Name: Name{clean(r.rest(), false), Extent{r.at, info.To}}}
	ref.Lines = []Range{{Span: lines.Span{Start: start, End: end}, startAt: startAt, endAt: endAt}}
	ref.Doubtful = !filekind.IsUsual(ref.Path)
	return ref, plausible(ref.Path)
}
