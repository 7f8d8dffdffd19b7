package web

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/recorder"
	"github.com/sayswho-dev/sayswho/internal/render"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/verdict"
)

// maxOutput is the most bytes shown of a whole result.
const maxOutput = 256 << 10

// A binding is one reference of an answer, beside what it cites.
type binding struct {
	*gate.Binding
	// Leads is set on the first reference of a claim.
	Leads bool
	// Own means that the call is recorded, and is the session's.
	Own   bool
	Panes []pane
	// Output is what was recorded around the nearest text, if the panes show only that.
	Output []pane
}

// CallFailed reports whether the call is known to have failed.
func (b binding) CallFailed() bool { return b.Failed != nil && *b.Failed }

// Says is the message, less the sentence that stands above it.
func (b binding) Says() string { return gatekeeper.WithoutSentence(b.Message) }

// bindingsOf puts first what fared worst.
func bindingsOf(r run) []binding {
	all := r.Verifier.Gatekeeper.Bindings
	list := make([]binding, len(all))
	for i := range all {
		list[i].Binding = &all[i]
	}
	rank := func(b binding) int { return slices.Index(verdicts(), verdict.BestFor(b.Severity)) }
	slices.SortStableFunc(list, func(a, b binding) int { return rank(b) - rank(a) })
	for i := range list {
		list[i].Leads = i%pageSize == 0 || list[i].Claim != list[i-1].Claim || list[i].Statement != list[i-1].Statement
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
			b.attach(root, finder, absence(call))
		}
	}
	return nil
}

// absence says why a call's result has no text.
func absence(call gate.Invocation) string {
	if len(call.Refs) == 0 {
		return "No result was captured."
	}
	return "The result is empty."
}

func treeOf(text string) *result.Node {
	if n, err := result.Parse(text); err == nil && n.Kind != result.String {
		return n
	}
	return result.Plain(text)
}

func (b *binding) attach(root *result.Node, finder *result.Finder, absent string) {
	cited := plain("Cited", "", b.Excerpt)
	cited.Absent = "There is no excerpt."
	recorded := pane{Label: "Recorded", Place: b.RawPath, Absent: "No output of this session is recorded under that id."}
	if b.File != nil {
		cited.Place = b.File.String()
	}
	if b.Own {
		recorded = b.recorded(root, finder)
		recorded.Absent = absent
	}
	switch {
	case b.Nearest != "" && b.Excerpt != "" && b.Code != gate.Verified:
		b.Panes = compare(cited, pane{Label: "Nearest recorded text"}, render.CompareBinding(b.Binding))
		if b.Own {
			b.Output = []pane{recorded}
		}
	case b.isOfStatement():
		b.Panes = []pane{recorded}
	case b.Invocation != "":
		b.Panes = []pane{cited, recorded}
	case b.Excerpt != "":
		b.Panes = []pane{cited}
	}
}

// isOfStatement reports whether b sets a run against what the answer says of it, and cites nothing.
func (b *binding) isOfStatement() bool {
	return b.Own && b.Excerpt == "" && (b.Code == gate.Contradicted || verdict.IsUnbacked(b.Code))
}

// recorded shows the element that b cites. The excerpt is highlighted where the gate's own
// finder has it. In a binding that was rejected, the nearest text is underlined instead.
func (b *binding) recorded(root *result.Node, finder *result.Finder) pane {
	nodes, err := root.Select(cmp.Or(b.RawPath, "$"))
	if err != nil || len(nodes) == 0 {
		nodes = []*result.Node{root}
	}
	p := pane{Label: "Recorded"}
	sought := b.Excerpt
	isNear := b.Severity == gate.SeverityReject || b.Nearest != "" && b.Code != gate.Verified
	if isNear {
		sought = b.Nearest
		p.Mark = "near"
	}
	var w writer
	shown := nodes[0]
	for _, n := range nodes {
		if sought == "" {
			break
		}
		if m := finder.Find(n, sought); m != nil && (isNear || m.Negation == "") {
			w.cover = m.Cover()
			shown = m.Node
			break
		}
	}
	shown = cmp.Or(shown.Ref(), root)
	w.node(shown, 0, false)
	p.Place = shown.Path()
	p.Spans = w.done()
	if b.isOfStatement() && len(p.Spans) == 1 {
		p.Spans = tail(p.Spans[0].Text, maxShown) // a run ends with its summary
	}
	p.Spans = clip(p.Spans, maxShown)
	return p
}

// A writer lays out a result as indented JSON. Its strings are shown as they
// read, since that is how they are quoted.
type writer struct {
	cover result.Cover // what to mark

	out     spans
	pending strings.Builder
	marked  bool
}

func (w *writer) write(text string, marked bool) {
	if text == "" {
		return
	}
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

// node writes n, all of it marked if it lies in a value that was matched whole.
func (w *writer) node(n *result.Node, depth int, marked bool) {
	marked = marked || w.cover.Values[n]
	switch {
	case n.Kind == result.String:
		w.string(n, marked, strings.Repeat(`"`, min(depth, 1)))
	case len(n.Children) == 0:
		w.write(n.JSON(), marked)
	default:
		w.members(n, depth, marked)
	}
}

func (w *writer) string(n *result.Node, marked bool, quotes string) {
	w.write(quotes, marked)
	at := 0
	for _, r := range w.cover.Words[n] {
		w.write(n.Value[at:r.From], marked)
		w.write(n.Value[r.From:r.To], true)
		at = r.To
	}
	w.write(n.Value[at:]+quotes, marked)
}

// members writes an object or an array.
func (w *writer) members(n *result.Node, depth int, marked bool) {
	brackets := "[]"
	if n.Kind == result.Object {
		brackets = "{}"
	}
	w.write(brackets[:1], false)
	for i, c := range n.Children {
		// Indentation is capped, or a deep result would grow a hundredfold.
		w.write(strings.Repeat(",", min(i, 1))+"\n"+strings.Repeat("  ", min(depth+1, 8)), false)
		if n.Kind == result.Object {
			w.write(strconv.Quote(c.Key)+": ", marked || w.cover.Keys[c])
		}
		w.node(c, depth+1, marked)
	}
	w.write("\n"+strings.Repeat("  ", min(depth, 8))+brackets[1:], false)
}

type callView struct {
	gate.Invocation
	Arguments, Result []pane
}

func (r request) call() (page, error) {
	v, err := callView{}, recorder.ErrUnknownInvocation
	if g := r.site.Gate; g != nil {
		v.Invocation, err = g.Invocation(r.Context(), r.PathValue("id"))
	}
	if errors.Is(err, recorder.ErrUnknownInvocation) {
		return page{}, notFound("No tool call is recorded under that id.")
	} else if err != nil {
		return page{}, storeDown()
	}
	show := func(label, text, absent string) []pane {
		var w writer
		w.node(treeOf(text), 0, false)
		return []pane{{Label: label, Spans: clip(w.done(), maxOutput), Absent: absent}}
	}
	v.Arguments = show("Arguments", v.Invocation.Arguments, "There are none.")
	v.Result = show("Result", v.Invocation.Result, absence(v.Invocation))
	return page{"call", v.ID, "answers", v}, nil
}
