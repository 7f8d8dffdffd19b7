package capture

import (
	"bytes"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// A list numbers its items as a browser would: "step 3" must stay step 3.
type list struct {
	ordered    bool
	numbering  string // the type attribute
	next, step int
	depth      int
}

func (r *renderer) listOf(n *html.Node) {
	outer := r.list
	l := &list{ordered: n.Data == "ol", numbering: attr(n, "type"), next: 1, step: 1}
	if outer != nil {
		l.depth = outer.depth + 1
	}
	if _, ok := lookupAttr(n, "reversed"); ok {
		l.next, l.step = len(shownChildren(n)), -1
	}
	if start, err := strconv.Atoi(attr(n, "start")); err == nil {
		l.next = start
	}
	r.list, r.w.indent = l, l.depth
	r.children(n)
	r.list = outer
}

func (r *renderer) item(n *html.Node) {
	marker := "- "
	if l := r.list; l != nil && l.ordered {
		if value, err := strconv.Atoi(attr(n, "value")); err == nil {
			l.next = value
		}
		marker = ordinal(l.next, l.numbering) + ". "
		l.next += l.step
	}
	if r.pre {
		marker = "" // highlighters make each line of code an item
	}
	r.w.line(marker, func() { r.children(n) })
}

func ordinal(n int, numbering string) string {
	s := ""
	switch {
	case n > 0 && strings.EqualFold(numbering, "a"):
		for ; n > 0; n = (n - 1) / 26 {
			s = string(rune('a'+(n-1)%26)) + s
		}
	case n > 0 && n < 4000 && strings.EqualFold(numbering, "i"):
		numerals := strings.Fields("m cm d cd c xc l xl x ix v iv i")
		for i, value := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
			s += strings.Repeat(numerals[i], n/value)
			n %= value
		}
	default:
		return strconv.Itoa(n)
	}
	if numbering == "A" || numbering == "I" {
		return strings.ToUpper(s)
	}
	return s
}

// row writes a table row with a bar between cells. A cell that took several
// lines ends its last one, as the columns of a layout table should.
func (r *renderer) row(n *html.Node) {
	w := r.w
	w.line("", func() {
		rowStart, cellStart := len(w.buf), len(w.buf)
		for i, cell := range shownChildren(n) {
			if len(w.buf) > cellStart {
				w.breaks = 0
				if bytes.ContainsRune(bytes.TrimLeft(w.buf[cellStart:], "\n"), '\n') {
					w.breaks = lineBreak
				}
			}
			if i > 0 {
				w.lead, w.glued = append(w.lead, "| "...), true
				w.space = w.space || len(w.buf) > rowStart
			}
			cellStart = len(w.buf)
			r.element(cell)
		}
	})
}
