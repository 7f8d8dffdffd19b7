// Package page turns what a browser showed into a record that holds no secret.
//
// Every adapter reads its format into a [Page], so one set of rules decides what
// is kept and what is masked. A record has no member for a page's address or an
// output's value, and a claim needs both, so diagnostics carry them: see
// [Address] and [Values].
package page

import (
	"fmt"
	"strings"

	"github.com/sayswho-dev/sayswho/evidence"
)

// The limits on a page.
const (
	MaxDepth = 256
	MaxNodes = 500_000
)

// A Page is a browser tool's output, parsed and not yet redacted.
type Page struct {
	// URL, At and Action are empty if the format does not give them.
	URL, At, Action string
	Title           string
	Kind            evidence.ObservationKind
	Provenance      evidence.Provenance
	Root            *Node
	Outputs         []Output
	Warnings        []string
}

// A Node is an element, or with the role TextRole a run of text, whose white
// space is as on the page.
type Node struct {
	Role, Name, Text string
	// Value is what a field holds, and URL where a link leads.
	Value, URL string
	// States has words such as "checked" and "disabled".
	States []string
	// Secret marks a field that its markup shows to be for a secret.
	Secret bool
	// Document marks the root of a page or a frame, whose address is URL.
	Document bool
	Children []*Node
}

// The roles of a run of text, of a box with no meaning, and of a part of a line
// with none.
const (
	TextRole    = "text"
	GenericRole = "generic"
	InlineRole  = "inline"
)

// Add appends a child and returns it.
func (n *Node) Add(child *Node) *Node {
	n.Children = append(n.Children, child)
	return child
}

// AddText appends a run of text.
func (n *Node) AddText(text string) { n.Add(&Node{Role: TextRole, Text: text}) }

// SetState keeps a state if it is one that a claim may turn on. Focus and the
// like differ between two looks at one page, and are dropped.
func (n *Node) SetState(name, value string) {
	switch {
	case !among(name, " checked disabled expanded pressed selected "):
	case value == "" || value == "true":
		n.States = append(n.States, name)
	case value == "mixed":
		n.States = append(n.States, value)
	}
}

// DropUnknownFrames leaves out what is in frames that do not say where they are
// from, as in a Playwright snapshot: it may be another origin's.
func (p *Page) DropUnknownFrames() {
	if p.Root.emptyUnknownFrames() {
		p.Warnings = append(p.Warnings, "frames were left out, since the snapshot does not say where they are from: observe the page's URL to have its own")
	}
}

func (n *Node) emptyUnknownFrames() (found bool) {
	if n.Role == "iframe" && len(n.Children) > 0 && !n.Children[0].Document {
		n.Children = nil
		return true
	}
	for _, child := range n.Children {
		found = child.emptyUnknownFrames() || found
	}
	return found
}

// An Output is a candidate output with its values, of which a page may have several.
type Output struct {
	evidence.CandidateOutput
	Values []string
}

// A Budget holds a parser to the limits. Its zero value is ready.
type Budget struct{ nodes int }

// Spend counts a node at some depth.
func (b *Budget) Spend(depth int) error {
	if b.nodes++; b.nodes > MaxNodes {
		return fmt.Errorf("it is over the limit of %d nodes", MaxNodes)
	}
	if depth > MaxDepth {
		return fmt.Errorf("it is nested deeper than the limit of %d levels", MaxDepth)
	}
	return nil
}

const (
	addressPrefix = "page: "
	valuePrefix   = "value: "
	valueField    = "candidateOutputs."
)

// Address returns the origin of rec with the page's path and query, if known.
func Address(rec *evidence.Record) string {
	for _, d := range rec.Diagnostics {
		if path, ok := strings.CutPrefix(d.Message, addressPrefix); ok && d.Field == "origin" {
			return rec.Origin + path
		}
	}
	return rec.Origin
}

// Values returns what the page had for each output, by key.
func Values(rec *evidence.Record) map[string][]string {
	values := map[string][]string{}
	for _, d := range rec.Diagnostics {
		key, isOutput := strings.CutPrefix(d.Field, valueField)
		if value, ok := strings.CutPrefix(d.Message, valuePrefix); ok && isOutput {
			values[key] = append(values[key], value)
		}
	}
	return values
}

// IsText reports whether loc is only words on a page, such as a paragraph.
func IsText(loc evidence.CandidateLocator) bool {
	return loc.Name == "" && (loc.Role == TextRole || among(loc.Role, staticRoles))
}

// Describe gives an element on one line, as in `status "Total": $10`.
func Describe(loc evidence.CandidateLocator) string {
	line := loc.Role
	if loc.Name != "" {
		line += ` "` + loc.Name + `"`
	}
	if loc.Text != "" {
		line += ": " + loc.Text
	}
	if loc.Value != "" {
		line += " [" + loc.Value + "]"
	}
	return line
}

// among reports whether a list of words, with a space at each end, has word.
func among(word, list string) bool {
	return word != "" && len(word) < 24 && strings.Contains(list, " "+word+" ")
}

// fold makes each run of white space one space.
func fold(text string) string { return strings.Join(strings.Fields(text), " ") }
