package cite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// Recorded is part of a tool's result. Its strings are matched as Prose, and it
// also holds its own JSON and pairs. A quote may occur in it more than once.
const Recorded Kind = "record"

// The folds that only a Recorded passage names.
const (
	// FoldElision is on a match in which an ellipsis stands for text.
	FoldElision = "elision"
	// FoldCase is on a mismatch that is off only in case or punctuation.
	FoldCase = "case_or_punctuation"
)

// A recording is a Source that is the result of one tool call. It is matched by
// its structure, and not by passages of text.
type recording interface {
	Source
	// Nodes returns what where picks, as Select does.
	Nodes(where Selector) ([]*result.Node, error)
	// Page returns the result as a page if where names an element, or else nil.
	Page(where Selector) Source
	Result() (id string, root *result.Node, finder *result.Finder)
}

// A recorded judges citations of a recording.
type recorded struct {
	recording
	id     string
	root   *result.Node
	finder *result.Finder
}

func (r *recorded) place(n *result.Node) Location {
	return Location{Invocation: r.id, JSONPath: n.Path()}
}

func joinNodes(nodes []*result.Node) string {
	passages := make([]Passage, len(nodes))
	for i, n := range nodes {
		passages[i].Text = n.Text()
	}
	return textOf(passages)
}

func (r *recorded) judge(c Citation) (Finding, error) {
	nodes, err := r.Nodes(c.Where)
	if err != nil {
		f, err := failed(c, err)
		r.suggest(&f, c)
		return f, err
	}
	f := Finding{Basis: ByQuote, Cited: c.Location(), Quote: c.Quote, Outcome: Match, Found: &Excerpt{Path: r.place(nodes[0]).String()}}
	if c.Quote == "" {
		f.Basis = ByRange
	}
	if c.Quote == "" || len(nodes) > 1 && c.Quote == joinNodes(nodes) {
		return f, nil
	}
	var negated *result.Match
	for _, n := range nodes {
		m := r.finder.Find(n, c.Quote)
		if m == nil || m.Negation != "" {
			negated = cmp.Or(negated, m)
			continue
		}
		f.Found.Path, f.Folds, f.Omitted = r.place(cmp.Or(m.Node.Ref(), m.Node)).String(), m.Folds.Names(), m.Omitted
		if m.Elided {
			f.Folds = append(f.Folds, FoldElision)
		}
		return f, nil
	}
	if negated == nil {
		return r.absent(c, nodes), nil
	}
	at := r.around(negated.Node, c.Quote)
	f.Omitted = negated.Omitted
	f.cutsNegation(at, negated.Negation)
	return f, nil
}

// around returns the text in n that is most like a quote.
func (r *recorded) around(n *result.Node, quoted string) Excerpt {
	const shown = 2000
	at := Excerpt{Path: r.place(n).String(), Text: n.Text()}
	if len(at.Text) > shown/4 {
		if _, actual, ok := r.finder.Nearest(n, quoted); ok {
			at.Text = actual
		}
	}
	at.Text = wording.Clip(at.Text, shown)
	return at
}

func (r *recorded) absent(c Citation, nodes []*result.Node) Finding {
	f := notFound(c)
	f.Hint = "copy the words from the result exactly, or drop the claim"
	for _, n := range nodes {
		if near := r.finder.Near(n, c.Quote); near != nil {
			at := r.around(near, c.Quote)
			f.Nearest, f.Folds = &at, []string{FoldCase}
			f.Message += ": it differs in case or punctuation"
			return f
		}
	}
	if slices.ContainsFunc(nodes, func(n *result.Node) bool { return r.finder.HasWithoutNumbers(n, c.Quote) }) {
		f.Folds, f.Hint = []string{FoldCase}, "quote the lines as the result has them"
		f.Message += ": it has line numbers that the result has not"
		return f
	}
	if slices.ContainsFunc(nodes, func(n *result.Node) bool { return r.finder.HasWithoutPrefixes(n, c.Quote) }) {
		f.Folds, f.Hint = []string{FoldCase}, "quote the lines with their signs or numbers"
		f.Message += ": it leaves out prefixes which show that its lines were removed, or lie apart"
		return f
	}
	if r.suggest(&f, c) {
		f.Reason = OutsideRange
		return f
	}
	for _, n := range nodes[:min(len(nodes), 20)] {
		if quoted, actual, ok := r.finder.Nearest(n, c.Quote); ok {
			f.Nearest = &Excerpt{Path: r.place(n).String(), Text: wording.Clip(actual, MaxQuote)}
			if quoted != strings.TrimSpace(c.Quote) {
				f.Nearest.Piece = quoted
			}
			f.Message += difference(quoted, actual, true)
			return f
		}
	}
	f.Nearest = &Excerpt{Path: r.place(nodes[0]).String(), Text: wording.Clip(nodes[0].Text(), 500)}
	return f
}

// suggest looks for a quote in the rest of the result, and reports whether it is there.
func (r *recorded) suggest(f *Finding, c Citation) bool {
	if c.Quote == "" || cmp.Or(c.Where.JSONPath, "$") == "$" {
		return false
	}
	m := r.finder.Find(r.root, c.Quote)
	if m == nil || m.Negation != "" {
		return false
	}
	at := r.place(cmp.Or(m.Node.Ref(), m.Node))
	f.Candidates = []Candidate{{Excerpt{Path: at.String()}, "--- " + codeSpan(r.id) + " " + codeSpan(at.JSONPath)}}
	f.Message += "; it is at " + at.JSONPath
	f.Hint = "cite the path " + at.JSONPath + ", if that part supports the claim"
	return true
}
