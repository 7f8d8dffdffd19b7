package spelling

import (
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// Renumber returns the edits that make the ith range of r, and of its label,
// name other lines. It reports false if the spelling cannot say them.
func (r *Ref) Renumber(i int, to lines.Span) ([]textfile.Edit, bool) {
	main := r.Lines[i]
	edits, ok := main.renumber(to)
	if r.Label != nil && i < len(r.Label.Lines) {
		if echo := r.Label.Lines[i]; echo.Span != main.Span {
			to.End = to.Start // it gave only the first line, and still does
		}
		more, fits := r.Label.Lines[i].renumber(to)
		edits, ok = append(edits, more...), ok && fits
	}
	return edits, ok
}

func (l Range) renumber(to lines.Span) ([]textfile.Edit, bool) {
	start, end := strconv.Itoa(to.Start), strconv.Itoa(to.End)
	switch {
	case l.fromTop:
		return nil, false
	case l.endAt.To > 0:
		return []textfile.Edit{{From: l.startAt.From, To: l.startAt.To, With: start}, {From: l.endAt.From, To: l.endAt.To, With: end}}, true
	case to.End > to.Start:
		start += l.joiner + end
	}
	return []textfile.Edit{{From: l.startAt.From, To: l.startAt.To, With: start}}, l.startAt.To > 0 && (to.End == to.Start || l.joiner != "")
}

// Repath returns the edits that make r name another file. was and now are
// relative to the root, and dir is the directory of r's document. It reports
// false if the spelling cannot hold the new name.
func (r *Ref) Repath(text, dir, was, now string) ([]textfile.Edit, bool) {
	if r.PathAt.To == 0 {
		return nil, false // the path is not written out here
	}
	written := respell(r.Path, dir, was, now, r.Link)
	inURL := r.Link || r.Remote != nil
	switch raw := r.PathAt.In(text); {
	case inURL:
		written = strings.NewReplacer("(", "%28", ")", "%29").Replace(EscapePath(written))
	case strings.Contains(raw, `\`) && !strings.Contains(raw, "/") && strings.Contains(r.Path, "/"):
		written = strings.ReplaceAll(written, "/", `\`)
	}
	edits := []textfile.Edit{{From: r.PathAt.From, To: r.PathAt.To, With: written}}
	if l := r.Label; l != nil && l.Path != "" {
		label := respell(l.Path, dir, was, now, l.Path == r.Path && r.Link)
		if l.Path == path.Base(was) && l.Path != r.Path {
			label = path.Base(now)
		}
		edits = append(edits, textfile.Edit{From: l.PathAt.From, To: l.PathAt.To, With: label})
	}
	inCode := r.PathAt.From > 0 && text[r.PathAt.From-1] == '`'
	unreadable := func(c rune) bool {
		return !isPathRune(c) && !strings.ContainsRune("[]()", c) && (c != ' ' || !inCode && !inURL)
	}
	// In src/{a.go:1,b.go:2} the path is only the end of one.
	line := text[strings.LastIndexByte(text[:r.PathAt.From], '\n')+1 : r.PathAt.From]
	braced := strings.LastIndex(line, "/{") > strings.LastIndexByte(line, '}')
	return edits, r.PathAt.To > 0 && !braced && !strings.ContainsFunc(now, unreadable)
}

// respell writes now in the way in which written names was.
func respell(written, dir, was, now string, link bool) string {
	// A link that moved along with its file no longer leads to where that was.
	relative := !path.IsAbs(written) && (path.Join(dir, written) == was || link && written != "" && !endsWithPath(written, was))
	switch {
	case relative && (link || strings.HasPrefix(written, "../")):
		to := relativePath(dir, now)
		if strings.HasPrefix(written, "./") && !strings.HasPrefix(to, "../") {
			return "./" + to
		}
		return to
	case endsWithPath(written, was):
		return strings.TrimSuffix(written, was) + now
	}
	return now
}

func relativePath(dir, to string) string {
	from, parts := strings.Split(path.Clean(dir), "/"), strings.Split(to, "/")
	if from[0] == "." {
		return to
	}
	for len(from) > 0 && len(parts) > 1 && from[0] == parts[0] {
		from, parts = from[1:], parts[1:]
	}
	return strings.Join(append(slices.Repeat([]string{".."}, len(from)), parts...), "/")
}

// EscapePath escapes what would end a link's path, and leaves letters readable.
func EscapePath(name string) string {
	var b strings.Builder
	for _, r := range name {
		if strings.ContainsRune(" %#?<>", r) {
			b.WriteString(url.PathEscape(string(r)))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Freeze makes r one that cannot be rewritten in place.
func (r *Ref) Freeze() {
	r.PathAt, r.Label = Extent{}, nil
	for i := range r.Lines {
		r.Lines[i] = Range{Span: r.Lines[i].Span}
	}
}
