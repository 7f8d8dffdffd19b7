package catalog

import (
	"cmp"
	"slices"
	"strings"
)

// A Filter picks entries. Its zero value picks the active claims.
type Filter struct {
	Verdict Judgement
	Kind    Kind
	Level   Level
	// Tag must be one of the tags, Artifact part of an artifact, and Text part of
	// the statement in any case.
	Tag, Artifact, Text string
	IncludeRetired      bool
	// Terms picks terms instead of claims.
	Terms bool
}

// A Row is an entry in a list. A term has its name as its ID, and its
// definition as its Statement.
type Row struct {
	ID             string `json:"id"`
	Statement      string `json:"statement"`
	Kind           Kind   `json:"kind,omitzero"`
	Level          Level  `json:"level,omitzero"`
	IntegrityLevel int    `json:"integrity_level,omitzero"`
	Standing
	EvidenceCount int  `json:"evidence_count"`
	Retired       bool `json:"retired"`
}

func newRow(e *Entry, s Standing) Row {
	return Row{e.Ref(), e.Text(), e.Kind, e.Level, e.IntegrityLevel, s, len(e.Evidence), e.retired()}
}

// List returns the entries that pass a filter. It looks at no files.
func (c *Catalog) List(f Filter) ([]Row, error) {
	if err := cmp.Or(oneOf("verdict", cmp.Or(f.Verdict, Supported), standings), oneOf("kind", cmp.Or(f.Kind, kinds[0]), kinds), oneOf("level", cmp.Or(f.Level, levels[0]), levels)); err != nil {
		return nil, err
	}
	entries, rows := c.claims, []Row{}
	if f.Terms {
		entries = c.terms
	}
	f.Text = strings.ToLower(f.Text)
	for _, e := range entries {
		if s := e.standing(); f.passes(e, s) {
			rows = append(rows, newRow(e, s))
		}
	}
	return rows, nil
}

func (f Filter) passes(e *Entry, s Standing) bool {
	return (f.IncludeRetired || !e.retired()) &&
		cmp.Or(f.Verdict, s.Verdict) == s.Verdict && cmp.Or(f.Kind, e.Kind) == e.Kind && cmp.Or(f.Level, e.Level) == e.Level &&
		(f.Tag == "" || slices.Contains(e.Tags, f.Tag)) &&
		(f.Artifact == "" || slices.ContainsFunc(e.Artifacts, func(a string) bool { return strings.Contains(a, f.Artifact) })) &&
		(f.Text == "" || strings.Contains(strings.ToLower(e.Text()), f.Text))
}

// A Node is an entry at some distance from another. A term is shown as in a Row.
type Node struct {
	ID        string `json:"id"`
	Statement string `json:"statement"`
	Standing
	Depth   int  `json:"depth"`
	Retired bool `json:"retired"`
	Term    bool `json:"term,omitzero"`
	// Drifted is set only in an Explanation.
	Drifted bool `json:"drifted,omitzero"`

	entry *Entry
}

func newNode(e *Entry, depth int) Node {
	return Node{ID: e.Ref(), Statement: e.Text(), Standing: e.standing(), Depth: depth, Retired: e.retired(), Term: e.isTerm(), entry: e}
}

// weakness says why nothing should rest on n, or is "". Having no verdict is no
// weakness: a parent is often judged after its children.
func (n *Node) weakness() string {
	switch {
	case n.Retired:
		return "is retired"
	case n.Verdict == Refuted || n.Disputed:
		return "is " + string(n.Verdict)
	case n.Drifted:
		return "has drifted"
	case n.Stale:
		return "is stale"
	}
	return ""
}

// A Trace is a claim among those it derives from and those derived from it.
type Trace struct {
	Root        Node   `json:"root"`
	Ancestors   []Node `json:"ancestors"`
	Descendants []Node `json:"descendants"`
}

// Trace follows links breadth first. direction is "up", "down", or "both" or "".
// maxDepth may be nil. The descendants of a term are the claims that use it.
func (c *Catalog) Trace(ref, direction string, maxDepth *int) (*Trace, error) {
	e, err := c.find(ref)
	if err = cmp.Or(err, oneOf("direction", cmp.Or(direction, "both"), []string{"up", "down", "both"})); err != nil {
		return nil, err
	}
	if maxDepth != nil && *maxDepth < 0 {
		return nil, refuse("max_depth cannot be %d", *maxDepth)
	}
	t, children := &Trace{newNode(e, 0), []Node{}, []Node{}}, c.children()
	if direction != "down" {
		t.Ancestors = walk(e, maxDepth, c.parents)
	}
	if direction != "up" {
		t.Descendants = walk(e, maxDepth, func(e *Entry) []*Entry {
			if e.isTerm() {
				return slices.DeleteFunc(slices.Clone(c.claims), func(claim *Entry) bool { return !slices.Contains(claim.Terms, e.Name) })
			}
			return children[e.ID]
		})
	}
	return t, nil
}

func walk(from *Entry, maxDepth *int, next func(*Entry) []*Entry) []Node {
	nodes, seen := []Node{{entry: from}}, map[*Entry]bool{from: true}
	for i := 0; i < len(nodes) && (maxDepth == nil || nodes[i].Depth < *maxDepth); i++ {
		for _, e := range next(nodes[i].entry) {
			if !seen[e] {
				nodes, seen[e] = append(nodes, newNode(e, nodes[i].Depth+1)), true
			}
		}
	}
	return nodes[1:]
}
