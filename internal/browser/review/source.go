package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/browser/page"
	"github.com/sayswho-dev/sayswho/internal/redact"
)

// A Source is the latest observation of each of some pages, as a source for the resolver.
type Source struct {
	name  string
	views []*view
	rules *redact.Redactor
}

// NewSource returns the records of the page at address, or of every page if it
// is empty. name is what messages call them.
func NewSource(name string, records []evidence.Record, address string, d Decisions, rules *redact.Redactor) (*Source, error) {
	s, decided := &Source{name: name, rules: rules}, d.index()
	records = slices.Clone(records)
	evidence.Sort(records)
	for i := range slices.Backward(records) {
		rec := &records[i]
		at := page.Address(rec)
		// A snapshot that knows only its origin may be of any page there.
		fits := address == "" || address == at || address == rec.Origin || at == rec.Origin && strings.HasPrefix(address, at+"/")
		if fits && !slices.ContainsFunc(s.views, func(v *view) bool { return v.address == at && (v.ObservedAt != rec.ObservedAt) }) {
			s.views = append(s.views, newView(rec, decided))
		}
	}
	if slices.ContainsFunc(s.views, func(v *view) bool { return v.address == address }) {
		s.views = slices.DeleteFunc(s.views, func(v *view) bool { return v.address != address })
	}
	if len(s.views) == 0 {
		return nil, &cite.Fault{Reason: cite.SourceUnavailable, Message: name + " has no observation of " + address, Hint: "observe that page"}
	}
	return s, nil
}

// Select returns the one passage of where.Element.
func (s *Source) Select(_ context.Context, where cite.Selector) ([]cite.Passage, error) {
	e := where.Element
	if e == (cite.Element{}) || e.Output != "" && e.Role+e.Name != "" {
		return nil, &cite.Fault{Reason: cite.Malformed, Message: "a citation of " + s.name + " needs a role and a name, or else an output"}
	}
	passages, err := s.passages(e, true)
	switch {
	case err != nil:
		return nil, err
	case len(passages) == 0:
		return nil, &cite.Fault{Reason: cite.NotFound, Message: s.name + " has no " + name(e), Hint: s.rules.Text(s.others(e))}
	}
	if e.Output != "" && onlyMasks(passages[0].Text) || strings.TrimSpace(e.Name) == redact.Marker {
		return nil, &cite.Fault{Reason: cite.EmptyQuote, Message: name(e) + " is masked, so nothing shows what it is, or when it changes", Hint: "cite what the page shows around it"}
	}
	for _, other := range passages[1:] {
		if first := passages[0].At.Origin; other.At.Origin != first {
			return nil, &cite.Fault{Reason: cite.Ambiguous, Message: fmt.Sprintf("%s is on %s and on %s", name(e), first, other.At.Origin), Hint: "cite an observation of one page"}
		}
	}
	return passages[:1], nil
}

// onlyMasks reports whether each value in the text of an output is a marker. One
// that is bound to a field has it in brackets.
func onlyMasks(text string) bool {
	for line := range strings.SplitSeq(text, "\n") {
		line, _, _ = strings.Cut(line, " (one of ")
		if !strings.HasSuffix(line, ": "+redact.Marker) && !strings.HasSuffix(line, " ["+redact.Marker+"]") {
			return false
		}
	}
	return true
}

// Candidates returns a passage for everything that e may mean, reviewed or not.
func (s *Source) Candidates(e cite.Element) []cite.Passage {
	passages, _ := s.passages(e, false)
	return passages
}

func (s *Source) passages(e cite.Element, reviewed bool) ([]cite.Passage, error) {
	var passages []cite.Passage
	for _, v := range s.views {
		texts, err := v.texts(e, reviewed)
		if err != nil {
			return nil, err
		}
		for _, text := range texts {
			passages = append(passages, cite.Passage{At: cite.Location{Origin: v.address, Element: &e}, Text: s.rules.Text(text), Kind: cite.Prose})
		}
	}
	return passages, nil
}

// others names what the page has that is most like e.
func (s *Source) others(e cite.Element) string {
	const shown = 6
	var alike, sameRole []string
	for _, v := range s.views {
		for _, out := range v.CandidateOutputs {
			if e.Output != "" {
				sameRole = append(sameRole, name(cite.Element{Output: out.Key}))
			}
		}
		for _, loc := range v.CandidateLocators {
			switch other := identity(loc); {
			case e.Output != "" || len(other.Name) > 80:
			case e.Name != "" && strings.Contains(strings.ToLower(other.Name), strings.ToLower(e.Name)):
				alike = append(alike, name(other))
			case other.Role == e.Role:
				sameRole = append(sameRole, name(other))
			}
		}
	}
	list := slices.Compact(append(alike, sameRole...))
	if len(list) > shown {
		list = append(list[:shown], "…")
	}
	return "it has " + cmp.Or(strings.Join(list, ", "), "nothing like it")
}
