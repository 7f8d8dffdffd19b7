package reading

import (
	"path"
	"sort"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A directive is a comment that speaks to sayswho, as in <!-- sayswho:verb argument -->.
type directive struct {
	extent
	verb, argument string
}

const ourName = "sayswho"

// Acceptance returns the edit that records a review of a citation, which is to name some
// places, in a comment that the document with a name allows. It reports false if there is no
// room for one.
func Acceptance(name, text string, c *Citation, file string, spans []lines.Span, fingerprint string) (textfile.Edit, bool) {
	d := dialectOf(name)
	words := ourName + ":ok " + fingerprint
	edit := textfile.Edit{From: c.AcceptedAt.From, To: c.AcceptedAt.To}
	switch {
	case d.accepting == aside:
		edit.With = aside.Open + words + aside.Close
	case d.lineComment == "":
		edit.With = d.accepting.Open + " " + words + " " + d.accepting.Close
	case c.Accepted != "":
		edit.With = words + " " + acceptedName(file, spans, c.Anchor)
	default:
		edit.From, edit.To = len(text), len(text)
		edit.With = "\n" + d.lineComment + words + " " + acceptedName(file, spans, c.Anchor) + "\n"
		if !strings.HasSuffix(text, "\n") {
			edit.With = "\n" + strings.TrimSuffix(edit.With, "\n") + "\n"
		}
	}
	isNewMarkup := c.Accepted == "" && (d.accepting == htmlComment || d.accepting == mdxComment)
	return edit, edit.To > 0 && (!isNewMarkup || d.hasRoom(text, edit.To))
}

// acceptedName is how a comment on a line of its own says which citations it is about.
func acceptedName(file string, spans []lines.Span, anchor string) string {
	name := path.Base(file)
	for _, span := range spans {
		name += ":" + span.String()
	}
	if anchor != "" {
		name += "#" + anchor
	}
	return name
}

// applyAcceptance gives a sayswho:ok comment to the citations that it names, or else to the
// one that it follows. next is the first citation after it.
func (x *extractor) applyAcceptance(comment directive, next int) {
	if fingerprint, name, named := strings.Cut(comment.argument, " "); named && x.lineComment != "" {
		for i := range x.found {
			c := &x.found[i]
			if c.Form == Reference && acceptedName(c.Path, c.Spans(), c.Anchor) == name {
				c.Accepted, c.AcceptedAt = fingerprint, comment.extent
			}
		}
		return
	}
	if next == 0 {
		return
	}
	c := &x.found[next-1]
	if 0 < c.AcceptedAt.From && c.AcceptedAt.From <= comment.From && strings.Trim(x.text[c.AcceptedAt.From:comment.From], " ") == "" {
		c.Accepted, c.AcceptedAt = comment.argument, comment.extent
	}
}

// commentAt returns the marks of the comment that opens at text[i]. That of MDX is
// taken anywhere, since sites read .md files as MDX too.
func commentAt(text string, i int) (filekind.Pair, bool) {
	for _, marks := range []filekind.Pair{htmlComment, mdxComment} {
		if strings.HasPrefix(text[i:], marks.Open) {
			return marks, true
		}
	}
	return filekind.Pair{}, false
}

// directiveAt reads the comment that opens at text[i], if it speaks to sayswho.
func directiveAt(text string, i int) (directive, bool) {
	marks, ok := commentAt(text, i)
	if !ok {
		return directive{}, false
	}
	rest := text[i+len(marks.Open):]
	if !strings.HasPrefix(strings.TrimLeft(rest, " "), ourName) {
		return directive{}, false
	}
	body, _, closed := strings.Cut(rest, marks.Close)
	d, ok := parseDirective(strings.TrimLeft(body, " "))
	d.extent = extent{From: i, To: i + len(marks.Open) + len(body) + len(marks.Close)}
	return d, ok && closed
}

// parseDirective reads text that starts with our name.
func parseDirective(text string) (directive, bool) {
	verb, argument, _ := strings.Cut(strings.TrimLeft(text[len(ourName):], ":- "), " ")
	d := directive{verb: strings.TrimSuffix(verb, ":"), argument: strings.TrimSpace(argument)}
	return d, d.verb == "ok" || d.verb == "ignore" || d.verb == "ignore-file"
}

// bareDirective reads what speaks to sayswho in a dialect that needs no marks around it,
// and returns its end, or 0.
func (s *scanner) bareDirective(i int) int {
	if !s.bareDirectives || !strings.HasPrefix(s.text[i:], ourName+":") {
		return 0
	}
	whole := extent{From: i, To: lineEnd(s.text, i)}
	words, _, closed := strings.Cut(whole.In(s.text), aside.Close)
	if closed && strings.HasSuffix(s.text[:i], aside.Open) {
		whole = extent{From: i - len(aside.Open), To: i + len(words) + len(aside.Close)}
	}
	d, ok := parseDirective(words)
	if !ok {
		return 0
	}
	d.extent = whole
	s.comments = append(s.comments, d)
	return whole.To
}

// isDirective reports whether a line is nothing but a comment to sayswho.
func isDirective(line string) bool {
	d, ok := directiveAt(line, 0)
	return ok && d.To == len(line)
}

// noteComments remembers the comments to sayswho that stand in part of the text.
func (x *extractor) noteComments(in extent) {
	if !strings.Contains(in.In(x.text), ourName) {
		return
	}
	for i := in.From; i < in.To; i++ {
		if d, ok := directiveAt(x.text[:in.To], i); ok {
			x.comments = append(x.comments, d)
			i = d.To - 1
		}
	}
}

// skipComment notes the comment that opens at text[i], and returns its end, or 0 if there
// is none. One that is never closed hides the rest of a block that it opens.
func (x *extractor) skipComment(block extent, i int) int {
	marks, ok := commentAt(x.text[:block.To], i)
	if !ok {
		return 0
	}
	size := strings.Index(x.text[i:block.To], marks.Close)
	switch {
	case size >= 0:
		end := i + size + len(marks.Close)
		x.noteComments(extent{From: i, To: end})
		return end
	case i == block.From:
		return block.To
	}
	return 0
}

func (x *extractor) applyComments() {
	for _, comment := range x.comments {
		next := sort.Search(len(x.found), func(i int) bool { return x.found[i].At.From >= comment.From })
		switch comment.verb {
		case "ok":
			x.applyAcceptance(comment, next)
		case "ignore":
			if i := x.ignoredBy(comment.extent, next); i >= 0 {
				x.found[i].Ignored = true
			}
		case "ignore-file":
			for i := range x.found {
				x.found[i].Ignored = true
			}
			return
		}
	}
}

// ignoredBy returns the citation that an ignore comment speaks of: the one
// before it on its line, else the first in the block that it stands in or
// above. next is the first citation after the comment.
func (x *extractor) ignoredBy(comment extent, next int) int {
	if next > 0 && x.found[next-1].At.To >= lineStart(x.text, comment.From) {
		return next - 1
	}
	if next == len(x.found) {
		return -1
	}
	for line := range strings.Lines(strings.TrimLeft(x.text[comment.To:x.found[next].At.From], " \t\n")) {
		if strings.TrimLeft(line, " \t") == "\n" {
			return -1
		}
	}
	return next
}
