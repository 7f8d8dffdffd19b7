package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/browser/page"
)

// A view is a record indexed by element, together with what was decided.
type view struct {
	*evidence.Record
	decisions *index
	address   string
	elements  map[cite.Element][]evidence.CandidateLocator
}

func newView(rec *evidence.Record, d *index) *view {
	v := &view{rec, d, page.Address(rec), map[cite.Element][]evidence.CandidateLocator{}}
	for _, loc := range rec.CandidateLocators {
		v.elements[identity(loc)] = append(v.elements[identity(loc)], loc)
	}
	return v
}

// identity is what a locator is cited by. Plain text goes by its words.
func identity(loc evidence.CandidateLocator) cite.Element {
	if page.IsText(loc) {
		return cite.Element{Role: loc.Role, Name: loc.Text}
	}
	return cite.Element{Role: loc.Role, Name: loc.Name}
}

func name(e cite.Element) string {
	if e.Output != "" {
		return `output "` + e.Output + `"`
	}
	return page.Describe(evidence.CandidateLocator{Role: e.Role, Name: e.Name})
}

// find returns the locators that e may mean. One with no name can also be cited
// by its text, and a name needs no role.
func (v *view) find(e cite.Element) []evidence.CandidateLocator {
	e.Role, e.Name = strings.ToLower(strings.TrimSpace(e.Role)), strings.Join(strings.Fields(e.Name), " ")
	if found := v.elements[e]; found != nil {
		return found
	}
	var found []evidence.CandidateLocator
	for _, loc := range v.CandidateLocators {
		role := e.Role == "" || e.Role == loc.Role || page.IsText(loc) && (e.Role == page.TextRole || e.Role == "statictext" || e.Role == page.GenericRole)
		if role && (e.Name == "" && e.Role != "" && loc.Name == "" || e.Name != "" && e.Name == cmp.Or(loc.Name, loc.Text)) {
			found = append(found, loc)
		}
	}
	return found
}

// decided returns the one of candidates that e stands for.
func (v *view) decided(e cite.Element, candidates []evidence.CandidateLocator) (evidence.CandidateLocator, error) {
	if len(candidates) == 1 && (candidates[0].AmbiguityNote == "" || len(v.elements[identity(candidates[0])]) > 1) {
		return candidates[0], nil // alone, or singled out by its text
	}
	rank := func(loc evidence.CandidateLocator) int { return v.decisions.rank(v.ActionHint, loc) }
	if best := slices.MaxFunc(candidates, func(a, b evidence.CandidateLocator) int { return rank(a) - rank(b) }); rank(best) > 0 {
		return best, nil
	}
	why := fmt.Sprintf("%d elements fit it", len(candidates))
	if len(candidates) == 1 {
		why = candidates[0].AmbiguityNote
	}
	return evidence.CandidateLocator{}, &cite.Fault{
		Reason: cite.Ambiguous, Message: name(e) + " is ambiguous: " + why,
		Hint: "cite an element that is unique, or record a decision with a rationale: sayswho observe decide",
	}
}

// texts returns the text of what e names. With reviewed, there is one, and what
// review blocks is a fault. Without, there is one for each candidate.
func (v *view) texts(e cite.Element, reviewed bool) ([]string, error) {
	if e.Output != "" {
		return v.output(e.Output, reviewed)
	}
	candidates := v.find(e)
	suffix := ""
	if len(candidates) > 1 {
		suffix = fmt.Sprintf(" (one of %d)", len(candidates))
	}
	if reviewed && len(candidates) > 0 {
		chosen, err := v.decided(e, candidates)
		if err != nil {
			return nil, err
		}
		candidates = []evidence.CandidateLocator{chosen}
	}
	texts := make([]string, len(candidates))
	for i, loc := range candidates {
		texts[i] = page.Describe(loc) + suffix
	}
	return texts, nil
}

func (v *view) output(key string, reviewed bool) ([]string, error) {
	outputs := v.CandidateOutputs
	i := slices.IndexFunc(outputs, func(o evidence.CandidateOutput) bool { return o.Key == key && o.Source != "" })
	if i >= 0 {
		return v.bound(outputs[i], reviewed)
	}
	if b, ok := v.decisions.bindings[[2]string{v.ActionHint, key}]; ok {
		return v.follow(b, reviewed)
	}
	if !reviewed || !slices.ContainsFunc(outputs, func(o evidence.CandidateOutput) bool { return o.Key == key }) {
		return nil, nil
	}
	return nil, unbound(key, "nothing says where the page shows it")
}

func unbound(key, why string) error {
	return &cite.Fault{
		Reason: cite.Ambiguous, Message: name(cite.Element{Output: key}) + " is unbound: " + why,
		Hint: "bind it to an element, a property or a selector: sayswho observe bind",
	}
}

func (v *view) follow(b Binding, reviewed bool) ([]string, error) {
	if b.Locator != nil {
		return v.bound(evidence.CandidateOutput{Key: b.Key, Locator: (*evidence.CandidateLocator)(b.Locator)}, reviewed)
	}
	for _, out := range v.CandidateOutputs {
		if out.Source != "" && out.Source == cmp.Or(b.Source, out.Source) && out.Property == b.Property && out.Selector == b.Selector {
			return v.bound(out, reviewed)
		}
	}
	if reviewed {
		return nil, unbound(b.Key, "the page has nothing at "+b.Property+b.Selector)
	}
	return nil, nil
}

func (v *view) bound(out evidence.CandidateOutput, reviewed bool) ([]string, error) {
	if out.Locator == nil {
		values := page.Values(v.Record)[out.Key]
		if values == nil {
			return []string{fmt.Sprintf("%s: a %s in %s at %s", out.Key, out.Type, out.Source, out.Property+out.Selector)}, nil
		}
		return []string{out.Key + ": " + strings.Join(values, "\n"+out.Key+": ")}, nil
	}
	e := identity(*out.Locator)
	texts, err := v.texts(e, reviewed)
	switch {
	case err != nil || len(texts) > 0:
		return texts, err
	case out.Source != "": // the record has the element only as this output
		if _, err := v.decided(e, []evidence.CandidateLocator{*out.Locator}); err != nil && reviewed {
			return nil, err
		}
		return []string{page.Describe(*out.Locator)}, nil
	case reviewed:
		return nil, unbound(out.Key, "the page has no "+name(e))
	}
	return nil, nil
}
