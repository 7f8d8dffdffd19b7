package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// A Plan is the open work, most urgent first. Each entry is in one tier.
//
// Claims count when they are active leaves, since a parent is settled through
// its children. But a dispute or drift counts wherever it is, in terms too.
type Plan struct {
	// Integrity is set only if the catalog is not verified.
	Integrity *Integrity `json:"integrity"`
	Summary   struct {
		ActiveClaims int `json:"active_claims"`
		RollupClaims int `json:"rollup_claims"`
		OpenLeaves   int `json:"open_leaves"`
		DoneLeaves   int `json:"done_leaves"`
	} `json:"summary"`
	// Wrong is refuted or disputed.
	Wrong Tier `json:"wrong"`
	// Drifted cites something that has changed or gone.
	Drifted Tier `json:"drifted"`
	// Unproven is open at integrity level 3 or 4.
	Unproven Tier `json:"unproven"`
	// Rest is open too, and Other counts it by area.
	Rest  Tier   `json:"rest"`
	Other []Area `json:"other"`
}

// A Tier is steps of like urgency, the highest integrity level first.
type Tier struct {
	Total   int    `json:"total"`
	Items   []Step `json:"items"`
	Omitted int    `json:"omitted"`
}

// A Step is what to do about one entry.
type Step struct {
	ID             string    `json:"id"`
	IntegrityLevel *int      `json:"integrity_level"`
	Verdict        Judgement `json:"verdict"`
	Stale          bool      `json:"stale"`
	Drifted        bool      `json:"drifted"`
	// Area is from the first tag like "area:auth", and Issues are the tags like "issue:12".
	Area      string `json:"area"`
	Statement string `json:"statement"`
	// Source is where the claim is made.
	Source   string   `json:"source,omitzero"`
	NextStep string   `json:"next_step"`
	Issues   []string `json:"issues"`
}

// An Area is how many claims are open under one tag.
type Area struct {
	Area  string `json:"area"`
	Count int    `json:"count"`
}

// DefaultLimit is how many steps of a tier are shown unless more are asked for.
const DefaultLimit = 10

// Next ranks the open work, with at most limit steps in a tier, or all for 0.
func (c *Catalog) Next(ctx context.Context, limit int) (*Plan, error) {
	if limit < 0 {
		return nil, refuse("limit cannot be %d", limit)
	}
	entries, children := c.active(), c.children()
	r, err := c.survey(ctx, entries, live)
	if err != nil {
		return nil, err
	}
	p, drifts := &Plan{}, r.drifts()
	if in := c.Verify(nil); !in.Verified {
		p.Integrity = &in
	}
	slices.SortStableFunc(entries, func(a, b *Entry) int { return b.IntegrityLevel - a.IntegrityLevel })
	areas := map[string]int{}
	for _, e := range entries {
		s, drift := e.standing(), drifts[e]
		leaf := len(activeIDs(children[e.ID])) == 0
		done := drift == nil && (s.Waived || s.Verdict == Supported && !s.Stale && len(e.Evidence) > 0)
		p.count(e, leaf, done)
		tier := &p.Rest
		switch {
		case s.Disputed, leaf && s.Verdict == Refuted:
			tier = &p.Wrong
		case drift != nil:
			tier = &p.Drifted
		case done || !leaf || e.isTerm():
			continue
		case e.IntegrityLevel >= critical:
			tier = &p.Unproven
		default:
			areas[e.area()]++
		}
		if tier.Total++; limit > 0 && tier.Total > limit {
			tier.Omitted++
		} else {
			tier.Items = append(tier.Items, newStep(e, s, drift))
		}
	}
	for area, count := range areas {
		p.Other = append(p.Other, Area{area, count})
	}
	slices.SortFunc(p.Other, func(a, b Area) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Area, b.Area)) })
	return p, nil
}

func (p *Plan) count(e *Entry, leaf, done bool) {
	if e.isTerm() {
		return
	}
	switch p.Summary.ActiveClaims++; {
	case !leaf:
		p.Summary.RollupClaims++
	case done:
		p.Summary.DoneLeaves++
	default:
		p.Summary.OpenLeaves++
	}
}

func newStep(e *Entry, s Standing, drift *Item) Step {
	step := Step{ID: e.Ref(), Verdict: s.Verdict, Stale: s.Stale, Drifted: drift != nil, Area: e.area(), Statement: e.Text(), NextStep: nextStep(e, drift)}
	step.Source = e.place()
	if e.IntegrityLevel != 0 {
		step.IntegrityLevel = &e.IntegrityLevel
	}
	for _, tag := range e.Tags {
		if strings.HasPrefix(tag, "issue:") {
			step.Issues = append(step.Issues, tag)
		}
	}
	return step
}

func (e *Entry) area() string { return cmp.Or(e.tagged("area:"), "(none)") }

// nextStep says what e needs, or is "" if it needs nothing.
func nextStep(e *Entry, drift *Item) string {
	s := e.standing()
	switch {
	case e.retired():
		return "Nothing to do: it is retired."
	case s.Disputed:
		return "Verdicts from two branches disagree: weigh both, and record a new verdict."
	case drift != nil:
		return drift.Finding.Message + "; " + drift.Finding.Hint + "."
	case s.Waived:
		return ""
	case len(e.Evidence) == 0 && s.Verdict == Unverified:
		return "Add evidence, then record a verdict."
	case s.Verdict == Unverified:
		return "Weigh the evidence, and record a verdict."
	}
	var steps []string
	if s.Stale && e.reworded() {
		steps = append(steps, "Re-verify: it was reworded after its verdict.")
	} else if s.Stale {
		steps = append(steps, "Re-verify: evidence was added after its verdict.")
	}
	if s.Verdict != Supported {
		steps = append(steps, gist(e.Verdicts[len(e.Verdicts)-1].Rationale))
	}
	return strings.Join(steps, " ")
}

// gist returns what follows a rationale's last "Fix:", or else its first sentence.
func gist(rationale string) string {
	if i := strings.LastIndex(rationale, "Fix:"); i >= 0 {
		if fix := strings.TrimSpace(rationale[i+len("Fix:"):]); fix != "" {
			return fix
		}
	}
	rationale = strings.Join(strings.Fields(rationale), " ")
	for i := 1; i < len(rationale); i++ {
		if rationale[i] == ' ' && strings.IndexByte(".!?", rationale[i-1]) >= 0 {
			return rationale[:i]
		}
	}
	return rationale
}
