package drift

import (
	"cmp"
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
	f := finder{search{Tracker: new(Tracker), tree: tree, old: old, span: was}, stretch{0, len(old.rows)}}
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
	if len(places) > 1 || !all || len(places) == 1 && f.old.substance(f.rows) < distinctive {
		return Result{Status: Unknown}, true
	}
	f.own = newPair(f.old, d)
	edit := f.edited(f.own, there)
	if len(places) == 1 {
		if edit.at == there && edit.body >= 0.75 && !there.overlaps(places[0]) {
			return Result{Status: Unknown}, true // shifted, or edited with a twin left over
		}
		return f.at(d, places[0]), true
	}
	f.home = edit
	return edit.result(d.path, f.span), edit.body >= alikeAfar
}

// edited returns the rows most like the excerpt, preferring those at or next to there.
func (f *finder) edited(p *pair, there stretch) place {
	if len(p.new.rows) == 0 {
		return place{}
	}
	var best alignment
	if there.len() > 0 {
		near := p.new.around(there, margin)
		best = p.align(f.rows, 1, []stretch{{0, near.lo}, {near.hi, len(p.new.rows)}})
	}
	if f.old.substance(f.rows) >= distinctive {
		if far := p.align(f.rows, 1, nil); far.body >= alikeAfar && far.body > best.body+0.1 {
			best = far
		}
	}
	if best.body < minLikeness {
		return place{}
	}
	return place{alignment: best, grade: weak, path: p.new.path, span: p.new.spanOf(p.reshape(f.rows, best.at))}
}

// excerptFor returns the excerpt, read as starting in the state in which t does.
func (f *finder) excerptFor(d *doc, t stretch) *doc {
	e := *f.old
	e.states = []state{d.stateAt(d.rows[t.lo].line)}
	return &e
}

func (f *finder) inOtherFiles() Result {
	substance := f.old.ownSubstance(f.rows)
	var found []Result
	var namesake *doc // the likeliest new name of a file that is gone
	if f.own == nil || substance >= portable {
		look := func(c candidate) bool {
			d := f.docOf(c)
			if f.own == nil && stem(c.Path) == stem(f.old.path) {
				namesake = cmp.Or(namesake, d)
			} else if substance < portable {
				return true
			}
			places, _ := occurrences(f.old, f.rows, d)
			for _, t := range places {
				found = append(found, f.at(d, t))
			}
			return len(found) < 2
		}
		f.nearest()(look)
		if len(found) == 0 {
			f.further(f.rows)(look)
		}
	}
	// While the own file exists, short text in another may be a twin that was always there.
	need := distinctive
	if f.home.grade != absent {
		need = portableEdit
	} else if f.own != nil {
		need = portableFind
	}
	if len(found) == 1 && substance >= need {
		return found[0]
	}
	if len(found) == 0 && namesake != nil {
		f.home = f.edited(newPair(f.old, namesake), stretch{})
	}
	if f.home.grade == absent && (len(found) > 0 || f.failed || f.own == nil && substance < portable) {
		return Result{Status: Unknown}
	}
	return f.home.result(f.old.path, f.span)
}

// at returns the result for rows t of d, which have the excerpt's text.
func (f *finder) at(d *doc, t stretch) Result {
	r := Result{Moved, d.path, d.padded(t, f.old, Span{1, len(f.old.lines)})}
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
