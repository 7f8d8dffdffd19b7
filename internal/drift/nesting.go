package drift

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/filekind"
)

// A parent is a line that opens a block by indentation.
type parent struct {
	row  int
	name string // a YAML key, a make target, or the keyword of a statement
}

// parents returns what encloses the first statement of s, innermost first, and
// whether s has a statement at all. A function is as far out as it looks.
func (d *doc) parents(s stretch) (chain []parent, ok bool) {
	indent := 0
	for i := s.lo; i < s.hi && !ok; i++ {
		if heads := d.heads(i); len(heads) > 0 {
			indent, ok = heads[0].indent, true
		}
	}
	for i := s.lo - 1; i >= 0 && indent > 0; i-- {
		if 2*d.indent(i) >= indent {
			continue
		}
		heads := d.heads(i)
		for k := len(heads) - 1; k >= 0; k-- {
			if heads[k].indent >= indent {
				continue
			}
			indent = heads[k].indent
			name := heads[k].text
			if d.syntax.Layout != filekind.Blocks && name != "-" {
				name = keyOf(d.rows[i].text)
			}
			if name == "def" || name == "async" && strings.HasPrefix(d.rows[i].text, "async def") {
				return append(chain, parent{i, "def"}), ok
			}
			if name == "elif" {
				name = "if" // a branch added before it does not move its body
			}
			chain = append(chain, parent{i, name})
		}
	}
	return chain, ok
}

// keyOf returns the key or target that a row defines, or "" if it defines none.
func keyOf(text string) string {
	text = strings.TrimLeft(text, "- ")
	if key, _, ok := strings.Cut(text, ": "); ok {
		return key
	}
	if key, ok := strings.CutSuffix(text, ":"); ok {
		return key
	}
	return ""
}

// heads returns the tokens of a row that begin a statement: none for a comment
// or a continuation, several for a YAML list item.
func (d *doc) heads(row int) []token {
	one := stretch{row, row + 1}
	if d.size(one) > maxCompare {
		return nil
	}
	var heads []token
	for _, t := range d.tokens(d.spanOf(one)) {
		if t.gap == broken {
			heads = append(heads, t)
		}
	}
	return heads
}

// scoped reports whether the meaning of a line depends on the lines it is indented under.
func (s *syntax) scoped() bool { return s.IndentationMatters() && s.Layout != filekind.Flowing }

// sameParents reports whether the old rows s and the new rows t sit in the same blocks.
func (p *pair) sameParents(s, t stretch) bool {
	if !p.old.syntax.scoped() {
		return true
	}
	was, ok := p.old.parents(s)
	if !ok {
		return true
	}
	now, _ := p.new.parents(t)
	if len(was) != len(now) {
		return false
	}
	for i, a := range was {
		b := now[i]
		switch layout := p.old.syntax.Layout; {
		case a.name != b.name && layout != filekind.ByLine:
			return false
		case a.name == "def", a.name == "class", p.old.ids[a.row] == p.new.ids[b.row]:
		case p.new.count[p.old.ids[a.row]] > 0 && p.old.link[a.row] >= 0:
			return false // the old parent is still there, and has lost this child
		}
	}
	return true
}
