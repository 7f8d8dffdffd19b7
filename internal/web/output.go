package web

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/quote"
	"github.com/sayswho-dev/sayswho/internal/recorder"
	"github.com/sayswho-dev/sayswho/internal/result"
)

// maxOutput is the most bytes shown of a whole result or answer.
const maxOutput = 256 << 10

// A binding is one reference of an answer, beside what it cites.
type binding struct {
	*gate.Binding
	// Leads is set on the first reference of a claim.
	Leads bool
	// Own means that the call is recorded, and is the session's.
	Own   bool
	Panes []pane
	// Output is set if the panes show only the nearest text.
	Output []pane
}

// CallFailed reports whether the call is known to have failed.
func (b binding) CallFailed() bool { return b.Failed != nil && *b.Failed }

func bindingsOf(r run) []binding {
	all := r.Verifier.Gatekeeper.Bindings
	list := make([]binding, len(all))
	for i := range all {
		list[i] = binding{Binding: &all[i], Leads: i%pageSize == 0 || all[i].Claim != all[i-1].Claim}
	}
	return list
}

// attachOutputs gives bindings their panes. Like the gate, it shows nothing of a
// call that is another session's.
func attachOutputs(ctx context.Context, g *gatekeeper.Gate, session string, list []binding) error {
	byCall := map[string][]*binding{}
	for i := range list {
		byCall[list[i].Invocation] = append(byCall[list[i].Invocation], &list[i])
	}
	for id, bindings := range byCall { // one result in memory at a time
		var call gate.Invocation
		if id != "" {
			var err error
			if call, err = g.Invocation(ctx, id); err != nil && !errors.Is(err, recorder.ErrUnknownInvocation) {
				return err
			}
		}
		root, finder := treeOf(call.Result), new(result.Finder)
		for _, b := range bindings {
			b.Own = call.ID != "" && call.Session == session && b.Code != gate.WrongSession
			b.attach(root, finder)
		}
	}
	return nil
}

func treeOf(text string) *result.Node {
	if n, err := result.Parse(text); err == nil && n.Kind != result.String {
		return n
	}
	return result.Plain(text)
}

func (b *binding) attach(root *result.Node, finder *result.Finder) {
	cited := plain("Cited", "", b.Excerpt)
	cited.Absent = "There is no excerpt."
	recorded := pane{Label: "Recorded", Place: b.RawPath, Absent: "No output of this session is recorded under that id."}
	if b.File != nil {
		cited.Place = b.File.String()
	}
	if b.Own {
		recorded = b.recorded(root, finder)
	}
	switch {
	case b.Nearest != "" && b.Code != gate.Verified:
		b.Panes = compare(cited, pane{Label: "Nearest recorded text"}, b.Excerpt, b.Nearest)
		if b.Own {
			b.Output = []pane{recorded}
		}
	case b.Invocation != "":
		b.Panes = []pane{cited, recorded}
	case b.Excerpt != "":
		b.Panes = []pane{cited}
	}
}

// recorded shows the element that b cites. The excerpt is highlighted where the
// gate's own finder has it, and never in a binding that was rejected.
func (b *binding) recorded(root *result.Node, finder *result.Finder) pane {
	nodes, err := root.Select(cmp.Or(b.RawPath, "$"))
	if err != nil || len(nodes) == 0 {
		nodes = []*result.Node{root}
	}
	w, shown := writer{excerpt: b.Excerpt}, nodes[0]
	if b.Severity != gate.SeverityReject && b.Excerpt != "" {
		for _, n := range nodes {
			if w.match = finder.Find(n, b.Excerpt); w.match != nil {
				shown = w.match.Node
				break
			}
		}
	}
	shown = cmp.Or(shown.Ref(), root)
	w.node(shown, 0)
	return pane{Label: "Recorded", Place: shown.Path(), Spans: clip(w.done(), maxShown), Absent: "The result is empty."}
}

// A writer lays out a result as indented JSON. Its strings are shown as they
// read, since that is how they are quoted.
type writer struct {
	excerpt string
	match   *result.Match

	out     spans
	pending strings.Builder
	marked  bool
}

func (w *writer) write(text string, marked bool) {
	if marked != w.marked {
		w.done()
	}
	w.marked = marked
	w.pending.WriteString(text)
}

func (w *writer) done() spans {
	w.out.add(w.pending.String(), w.marked)
	w.pending.Reset()
	return w.out
}

func (w *writer) node(n *result.Node, depth int) {
	matched := w.match != nil && w.match.Node == n
	switch {
	case n.Kind == result.String:
		w.string(n, matched, strings.Repeat(`"`, min(depth, 1)))
	case len(n.Children) == 0:
		w.write(n.JSON(), matched)
	default:
		w.members(n, depth, matched)
	}
}

func (w *writer) string(n *result.Node, matched bool, quotes string) {
	w.write(quotes, false)
	if matched {
		for _, s := range highlight(n.Value, w.excerpt, w.match.Match) {
			w.write(s.Text, s.Marked)
		}
	} else {
		w.write(n.Value, false)
	}
	w.write(quotes, false)
}

// members writes an object or an array. If the excerpt is pairs or JSON of n, the
// members that it names are marked, or else all of them.
func (w *writer) members(n *result.Node, depth int, matched bool) {
	named := func(c *result.Node) bool {
		return strings.Contains(w.excerpt, c.Key) && (!c.Scalar() || strings.Contains(w.excerpt, c.Value))
	}
	all := matched
	for _, c := range n.Children {
		all = all && !named(c)
	}
	brackets := "[]"
	if n.Kind == result.Object {
		brackets = "{}"
	}
	w.write(brackets[:1], false)
	for i, c := range n.Children {
		// Indentation is capped, or a deep result would grow a hundredfold.
		w.write(strings.Repeat(",", min(i, 1))+"\n"+strings.Repeat("  ", min(depth+1, 8)), false)
		marked := matched && (all || named(c))
		if n.Kind == result.Object {
			w.write(strconv.Quote(c.Key)+": ", marked)
		}
		if marked {
			w.write(c.JSON(), true)
		} else {
			w.node(c, depth+1)
		}
	}
	w.write("\n"+strings.Repeat("  ", min(depth, 8))+brackets[1:], false)
}

// highlight marks an excerpt within the lines where it was found: its very
// characters if they are there, else the words that it shares, else the lines.
func highlight(text, excerpt string, m quote.Match) spans {
	from, to, line := 0, 0, 0
	for l := range strings.Lines(text) {
		if line++; line < m.Lines.Start {
			from += len(l)
		}
		if line <= m.Lines.End || m.Lines.End == 0 {
			to += len(l)
		}
	}
	var out spans
	out.add(text[:from], false)
	within, excerpt := text[from:to], strings.TrimSpace(excerpt)
	if before, after, ok := strings.Cut(within, excerpt); ok {
		out.add(before, false)
		out.add(excerpt, true)
		out.add(after, false)
	} else {
		_, words := quote.Diff(excerpt, within)
		shared := markWords(within, words, func(w quote.Word) bool { return !w.Differs })
		if len(shared) == 1 {
			shared[0].Marked = true
		}
		out = append(out, shared...)
	}
	out.add(text[to:], false)
	return out
}

type callView struct {
	gate.Invocation
	Arguments, Result []pane
}

func (r request) call() (page, error) {
	g, err := r.gate()
	if err != nil {
		return page{}, err
	}
	v, err := callView{}, recorder.ErrUnknownInvocation
	if g != nil {
		v.Invocation, err = g.Invocation(r.Context(), r.PathValue("id"))
	}
	if errors.Is(err, recorder.ErrUnknownInvocation) {
		return page{}, notFound("No tool call is recorded under that id.")
	} else if err != nil {
		return page{}, storeDown()
	}
	show := func(label, text string) []pane {
		var w writer
		w.node(treeOf(text), 0)
		return []pane{{Label: label, Spans: clip(w.done(), maxOutput), Absent: "There is nothing."}}
	}
	v.Arguments, v.Result = show("Arguments", v.Invocation.Arguments), show("Result", v.Invocation.Result)
	return page{"call", v.ID, "answers", v}, nil
}
