package capture

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/net/html"

	"github.com/sayswho-dev/sayswho/internal/charsets"
)

// maxNoticeLen is the most text that a page may hold, all of it in noscript,
// and still count as no more than a request to turn JavaScript on.
const maxNoticeLen = 300

var errEmptyPage = errors.New("is a page with no text; if a script builds it, save it from a browser and capture that file")

// htmlText returns the text that a reader of the page would see, in document
// order, and the page's title.
func htmlText(data []byte, label string) (text []byte, title string, err error) {
	page, err := charsets.HTML(data, label)
	if err != nil {
		return nil, "", err
	}
	// No script runs, so noscript is content: forums serve whole threads in it.
	// The parser refuses nesting over 512 deep, which bounds our recursion too.
	doc, err := html.ParseWithOptions(strings.NewReader(page), html.ParseOptionEnableScripting(false))
	if err != nil {
		return nil, "", fmt.Errorf("cannot be read as HTML: %w", err)
	}
	r := renderer{w: &writer{}}
	r.children(doc)
	r.w.closeStruck()
	text = r.w.buf
	if len(bytes.TrimSpace(text)) == 0 || r.noscriptLen == len(text) && len(text) <= maxNoticeLen {
		return nil, "", errEmptyPage
	}
	return append(text, '\n'), titleOf(doc), nil
}

func titleOf(doc *html.Node) string {
	for n := range doc.Descendants() {
		if n.Type == html.ElementNode && n.Data == "title" && n.Namespace == "" && n.FirstChild != nil {
			return oneLine(n.FirstChild.Data)
		}
	}
	return ""
}

// oneLine folds white space and control characters into single spaces.
func oneLine(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return r <= ' ' || r == 0x7f }), " ")
}

// A renderer walks a document and tells a writer what shows.
type renderer struct {
	w           *writer
	pre         bool
	invisible   bool
	list        *list // the innermost one
	noscriptLen int   // bytes written from noscript elements
}

func (r *renderer) children(n *html.Node) {
	for c := range n.ChildNodes() {
		r.node(c)
	}
}

func (r *renderer) node(n *html.Node) {
	switch {
	case n.Type == html.ElementNode:
		r.element(n)
	case n.Type != html.TextNode:
	case r.invisible:
		r.w.space = true // it still takes up room
	case r.pre:
		r.w.verbatim(n.Data)
	default:
		r.w.flow(n.Data)
	}
}

func (r *renderer) element(n *html.Node) {
	s := styleOf(n)
	if s.hidden {
		return
	}
	w := r.w
	pre, invisible, struck, indent := r.pre, r.invisible, w.struck, w.indent
	r.pre, w.struck = pre || s.pre, struck || s.struck
	if s.visibility != "" {
		r.invisible = s.visibility == "hidden" || s.visibility == "collapse"
	}
	if s.pre {
		w.indent = 0
	}
	w.need(s.breaks)
	if s.script != "" {
		r.script(s.script, func() { r.content(n) })
	} else {
		r.content(n)
	}
	w.need(s.breaks)
	r.pre, r.invisible, w.struck, w.indent = pre, invisible, struck, indent
}

func (r *renderer) content(n *html.Node) {
	if n.Namespace == "math" {
		r.math(n)
		return
	}
	switch n.Data {
	case "br":
		if r.pre || r.w.breaks < paragraphBreak {
			r.w.verbatim("\n")
		}
	case "ul", "ol", "menu", "dir":
		r.listOf(n)
	case "li":
		r.item(n)
	case "tr":
		r.row(n)
	case "q":
		r.enclose("“", "”", n)
	case "rt":
		r.enclose("(", ")", n)
	case "img":
		// Alt text is marked: it stands for the image, and is not the author's sentence.
		if alt := oneLine(attr(n, "alt")); alt != "" {
			r.mark("[image: " + alt + "]")
		}
	case "button", "input":
		r.control(n)
	case "noscript":
		size, counted := len(r.w.buf), r.noscriptLen
		r.children(n)
		r.noscriptLen = counted + len(r.w.buf) - size
	default:
		r.children(n)
	}
}

// mark writes text that stands for something drawn.
func (r *renderer) mark(s string) {
	if !r.invisible {
		r.w.write(s)
	}
}

func (r *renderer) enclose(before, after string, n *html.Node) {
	r.mark(before)
	r.children(n)
	r.mark(after)
}

// control writes a button or field, whose box parts it from its neighbours.
func (r *renderer) control(n *html.Node) {
	label := ""
	if n.Data == "input" {
		switch strings.ToLower(attr(n, "type")) {
		case "hidden":
			return
		case "password", "checkbox", "radio", "file", "image", "range", "color":
		default:
			label = oneLine(attr(n, "value"))
		}
	}
	r.w.space = r.w.space || !r.pre
	r.mark(label)
	r.children(n)
	r.w.space = r.w.space || !r.pre
}
