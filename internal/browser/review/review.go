package review

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/browser/page"
)

// The kinds of Block.
const (
	ambiguousLocator = "ambiguous_locator"
	unboundOutput    = "unbound_output"
)

// A Block is something that cannot become evidence yet.
type Block struct {
	Kind    string `json:"kind"`
	Field   string `json:"field"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
	// Page is the address that was observed, and ActionHint what for.
	Page       string       `json:"page"`
	ActionHint string       `json:"actionHint,omitzero"`
	Element    cite.Element `json:"element"`
	// Candidates are the locators that a decision chooses among.
	Candidates []evidence.CandidateLocator `json:"candidates,omitzero"`
}

// Blocks lists what in records still needs a decision or a binding.
func Blocks(records []evidence.Record, d Decisions) []Block {
	blocks, decided := []Block{}, d.index()
	for i := range records {
		v := newView(&records[i], decided)
		add := func(kind, list string, index int, e cite.Element, err error) {
			if fault, ok := errors.AsType[*cite.Fault](err); ok {
				blocks = append(blocks, Block{kind, fmt.Sprintf("%s.%d", list, index), fault.Message, fault.Hint, v.address, v.ActionHint, e, v.elements[e]})
			}
		}
		seen := map[cite.Element]bool{}
		for at, loc := range v.CandidateLocators {
			if e := identity(loc); !seen[e] {
				seen[e] = true
				_, err := v.decided(e, v.elements[e])
				add(ambiguousLocator, "candidateLocators", at, e, err)
			}
		}
		for at, out := range v.CandidateOutputs {
			if e := (cite.Element{Output: out.Key}); !seen[e] && (out.Source == "" || out.Locator != nil) {
				seen[e] = true
				kind := unboundOutput
				if out.Source != "" {
					kind = ambiguousLocator
				}
				_, err := v.output(out.Key, true)
				add(kind, "candidateOutputs", at, e, err)
			}
		}
	}
	return blocks
}

// Decide returns the decision for the one kind of candidate that want fits in
// the latest record that has any. Its Text and Value may be left out.
func Decide(records []evidence.Record, want Locator, rationale string) (Decision, error) {
	if strings.TrimSpace(rationale) == "" {
		return Decision{}, &cite.Fault{Reason: cite.Malformed, Message: "a decision needs a rationale", Hint: "say why this element is the one that is meant"}
	}
	e := cite.Element{Role: want.Role, Name: want.Name}
	for i := range slices.Backward(records) {
		var fits []Locator
		for _, loc := range newView(&records[i], nil).find(e) {
			if loc.AmbiguityNote = ""; cmp.Or(want.Text, loc.Text) == loc.Text && cmp.Or(want.Value, loc.Value) == loc.Value {
				fits = append(fits, Locator(loc))
			}
		}
		if fits = slices.Compact(fits); slices.Contains(fits, want) {
			fits = []Locator{want}
		}
		if len(fits) > 1 {
			return Decision{}, &cite.Fault{Reason: cite.Ambiguous, Message: "the candidates for " + name(e) + " differ in their text or value", Hint: "choose one with --text or --value"}
		}
		if len(fits) == 1 {
			return Decision{records[i].ActionHint, fits[0], rationale}, nil
		}
	}
	return Decision{}, &cite.Fault{Reason: cite.NotFound, Message: "no candidate is " + page.Describe(evidence.CandidateLocator(want)), Hint: "list them: sayswho observe review FILE"}
}

// Bind completes b from the latest record in which its output is unbound, and
// checks that it leads to something there.
func Bind(records []evidence.Record, d Decisions, b Binding) (Binding, error) {
	if err := (Decisions{Bindings: []Binding{b}}).check(); err != nil {
		return b, &cite.Fault{Reason: cite.Malformed, Message: "a binding needs one of an element, a property and a selector"}
	}
	for i, rec := range slices.Backward(records) {
		if slices.ContainsFunc(rec.CandidateOutputs, func(o evidence.CandidateOutput) bool { return o.Key == b.Key && o.Source == "" }) {
			b.ActionHint = rec.ActionHint
			d.Bindings = []Binding{b}
			_, err := newView(&records[i], d.index()).output(b.Key, true)
			return b, err
		}
	}
	return b, &cite.Fault{Reason: cite.NotFound, Message: fmt.Sprintf("there is no unbound output %q", b.Key), Hint: "list them: sayswho observe review FILE"}
}
