package drift

import (
	"errors"
	"io/fs"
	"slices"
)

// Find looks for a span whose old file is gone, as after a squash merge.
// excerpt is the span's own text, in whole lines with their indentation, and
// was and path say where it stood.
//
// With no context to go by, text that has left its lines is Moved only if it is
// distinctive and occurs once; otherwise it is Unknown.
func Find(excerpt string, was Span, path string, tree Tree) Result {
	old := newExcerpt(path, excerpt)
	text, err := tree.Read(path)
	if len(old.rows) == 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Result{Status: Unknown}
	}
	f := finder{search{tree: tree, old: old, span: was}, stretch{0, len(old.rows)}}
	if err == nil {
		if r, ok := f.inOwnFile(newDoc(path, text)); ok {
			return r
		}
	}
	return f.inOtherFiles()
}

// A finder is a search whose old doc is only the excerpt.
type finder struct {
	search
	rows stretch // all of the excerpt
}

func (f *finder) inOwnFile(d *doc) (Result, bool) {
	var there stretch
	if f.span.Start >= 1 && f.span.Start <= f.span.End && f.span.End <= len(d.lines) {
		there = d.rowsOf(f.span)
	}
	if there.len() > 0 && sameText(f.excerptFor(d, there), f.rows, d, there) {
		r := f.at(d, there)
		if r.Span = f.span; r.Status == Moved {
			r.Status = Current
		}
		return r, true
	}

	places, all := occurrences(f.old, f.rows, d)
	if len(places) > 1 || !all || f.old.substance(f.rows) < distinctive && len(places) > 0 {
		return Result{Status: Unknown}, true
	}
	f.own = newPair(f.old, d)
	if len(d.rows) == 0 {
		return Result{}, false
	}
	// What stands at or next to the old lines is the likeliest edit of them.
	var edit alignment
	if there.len() > 0 {
		near := d.around(there, margin)
		edit = f.own.align(f.rows, 1, []stretch{{0, near.lo}, {near.hi, len(d.rows)}})
	}
	if len(places) == 1 {
		if edit.at == there && edit.body >= 0.75 && !edit.at.overlaps(places[0]) {
			return Result{Status: Unknown}, true // shifted, or edited with a twin left over
		}
		return f.at(d, places[0]), true
	}
	if far := f.own.align(f.rows, 1, nil); far.body >= alikeAfar && far.body > edit.body+0.1 && f.old.substance(f.rows) >= distinctive {
		edit = far
	}
	if edit.body < minLikeness {
		return Result{}, false
	}
	f.home = place{grade: weak, path: d.path, span: d.spanOf(f.own.reshape(f.rows, edit.at))}
	return f.home.result(d.path, f.span), edit.body >= alikeAfar
}

// excerptFor returns the excerpt, read as starting in the state in which t does.
func (f *finder) excerptFor(d *doc, t stretch) *doc {
	e := *f.old
	e.states = []state{d.stateAt(d.rows[t.lo].line)}
	return &e
}

func (f *finder) inOtherFiles() Result {
	var found []Result
	if f.old.substance(f.rows) >= distinctive {
		f.read(func(c candidate) bool {
			namesake := f.own == nil && stem(c.Path) == stem(f.old.path)
			if !namesake && f.old.substance(f.rows) < portable {
				return true
			}
			places, _ := occurrences(f.old, f.rows, c.doc)
			for _, t := range places {
				found = append(found, f.at(c.doc, t))
			}
			return len(found) < 2
		})
	}
	switch {
	case len(found) == 1:
		return found[0]
	case len(found) > 1, f.home.grade == absent && (f.failed || f.own == nil && f.old.substance(f.rows) < portable):
		return Result{Status: Unknown}
	}
	return f.home.result(f.old.path, f.span)
}

// at returns the result for rows t of d, which have the excerpt's text.
func (f *finder) at(d *doc, t stretch) Result {
	r := Result{Moved, d.path, d.spanOf(t)}
	if f.old.syntax.scoped() && !f.sameLevel(d, t) {
		r.Status = Changed
	}
	return r
}

// sameLevel guesses whether t is nested as deep as the excerpt was. Other
// indentation passes only if the whole file seems to have been reindented:
// nothing in it is indented in the old way, or the levels are all scaled alike.
func (f *finder) sameLevel(d *doc, t stretch) bool {
	was, now := f.old.indent(0), d.indent(t.lo)
	if _, ok := d.parents(t); was == now || !ok {
		return true
	}
	if was == 0 || now == 0 {
		return false
	}
	for k := 1; k < min(f.rows.len(), t.len()); k++ {
		if inner := f.old.indent(k); inner != was {
			return inner*now == d.indent(t.lo+k)*was
		}
	}
	return !slices.ContainsFunc(d.lines, func(line string) bool { return indentOf(line) == was && trim(line) != "" })
}
