package mcp

import (
	"cmp"
	"context"
	"errors"

	"github.com/sayswho-dev/sayswho/internal/catalog"
)

func (s *server) addWriters() {
	add(s, "ground", writes, "Record a claim, its evidence and your verdict that it is supported, in one step. Cite a file (with lines, an anchor or an excerpt), a search, a capture, a tool call, an observation or a uri. Evidence that is not there is refused, and nothing is stored.",
		func(c *call, a struct {
			Statement string `json:"statement" jsonschema:"One thing that can be found true or false."`
			grounds
			classification
			optionalFields
			common
		}) (*catalog.Detail, error) {
			g := a.request(c)
			if g == nil {
				return nil, errors.New("say what the claim is grounded in: file, search, capture, invocation, observation or uri")
			}
			return c.ledger.Ground(c.ctx, a.fields(c, &a.Statement, a.classification), *g)
		})
	add(s, "add_claim", writes, "Add a claim that is yet to be verified.",
		func(c *call, a struct {
			newClaim
			common
		}) (*catalog.Detail, error) {
			added, err := c.ledger.AddClaims(c.ctx, a.request(c))
			if err != nil {
				return nil, err
			}
			return added[0], nil
		})
	add(s, "add_claims", writes, `Add several claims, all or none. In derived_from, "@0" is the first claim of this call.`,
		func(c *call, a struct {
			Claims []newClaim `json:"claims"`
			common
		}) ([]*catalog.Detail, error) {
			var claims []catalog.Fields
			for _, claim := range a.Claims {
				claims = append(claims, claim.request(c))
			}
			return c.ledger.AddClaims(c.ctx, claims...)
		})
	add(s, "update_claim", writes, `Change the given fields of a claim. A list replaces the old one, and a source of "" clears it. Rewording makes its verdict stale.`,
		func(c *call, a struct {
			entity
			Statement *string `json:"statement,omitzero"`
			classification
			optionalFields
			common
		}) (*catalog.Detail, error) {
			return c.ledger.Update(c.ctx, a.ID, a.fields(c, a.Statement, a.classification))
		})
	add(s, "retire_claim", writes, "Withdraw a claim or a term for good. It stays in the ledger, frozen.",
		func(c *call, a struct {
			entity
			Reason string `json:"reason"`
			common
		}) (*catalog.Detail, error) {
			return c.ledger.Retire(c.ctx, a.ID, a.Reason)
		})
	add(s, "define", writes, "Define a term that claims can use, or reword the one of that name. With a citation, it is grounded as by ground.",
		func(c *call, a struct {
			Name       string `json:"name" jsonschema:"Such as retry-budget."`
			Definition string `json:"definition"`
			grounds
			common
		}) (*catalog.Detail, error) {
			return c.ledger.Define(c.ctx, a.Name, a.Definition, a.request(c))
		})
	add(s, "add_evidence", writes, "Add evidence to a claim or a term. Give an anchor wherever you can: it is checked now, and watched for drift.",
		func(c *call, a struct {
			ClaimID string               `json:"claim_id" jsonschema:"A claim's id or a term's name."`
			Kind    catalog.EvidenceKind `json:"kind"`
			Locator string               `json:"locator" jsonschema:"Where the evidence is, as free text."`
			Summary string               `json:"summary" jsonschema:"What it shows."`
			Stance  catalog.Stance       `json:"stance"`
			Anchor  *evidenceAnchor      `json:"anchor,omitzero" jsonschema:"One of file, search, capture, uri, invocation and observation."`
			common
		}) (*catalog.Evidence, error) {
			citation, err := a.Anchor.citation(c)
			if err != nil {
				return nil, err
			}
			return c.ledger.AddEvidence(c.ctx, a.ClaimID, catalog.Evidence{Kind: a.Kind, Locator: a.Locator, Summary: a.Summary, Stance: a.Stance, Citation: citation})
		})
	add(s, "record_verdict", writes, "Judge a claim or a term. supported must cite evidence that supports, and refuted evidence that refutes.",
		func(c *call, a struct {
			ClaimID     string            `json:"claim_id" jsonschema:"A claim's id or a term's name."`
			Verdict     catalog.Judgement `json:"verdict"`
			Rationale   string            `json:"rationale" jsonschema:"Why. What follows 'Fix:' becomes the next step."`
			Auditor     string            `json:"auditor" jsonschema:"Who judges, such as your model's name."`
			EvidenceIDs []catalog.ID      `json:"evidence_ids,omitzero"`
			common
		}) (*catalog.Detail, error) {
			return c.ledger.Judge(c.ctx, a.ClaimID, catalog.Verdict{Verdict: a.Verdict, Rationale: a.Rationale, Auditor: a.Auditor, EvidenceIDs: a.EvidenceIDs})
		})
}

type oneEntity struct {
	entity
	common
}

func (s *server) addReaders() {
	ask(s, "get_claim", "Get a claim or a term, its current verdict, its children, and the drift of its evidence.",
		func(ctx context.Context, c *catalog.Catalog, a oneEntity) (*catalog.Detail, error) {
			return c.Show(ctx, a.ID)
		})
	ask(s, "why", "Explain a claim or a term: its verdict, evidence and drift, the claims and terms it rests on, and the next step.",
		func(ctx context.Context, c *catalog.Catalog, a oneEntity) (*catalog.Explanation, error) {
			return c.Why(ctx, a.ID)
		})
	ask(s, "list_claims", "List the claims that pass every given filter.",
		func(_ context.Context, c *catalog.Catalog, a struct {
			Verdict        string        `json:"verdict,omitzero" jsonschema:"supported, refuted, not_enough_info, unverified or disputed."`
			Kind           catalog.Kind  `json:"kind,omitzero"`
			Level          catalog.Level `json:"level,omitzero"`
			Tag            string        `json:"tag,omitzero"`
			Artifact       string        `json:"artifact,omitzero" jsonschema:"Part of an artifact."`
			Text           string        `json:"text,omitzero" jsonschema:"Part of the statement, in any case."`
			IncludeRetired bool          `json:"include_retired,omitzero"`
			Terms          bool          `json:"terms,omitzero" jsonschema:"List terms instead of claims."`
			common
		}) ([]catalog.Row, error) {
			return c.List(catalog.Filter{
				Verdict: catalog.Judgement(a.Verdict), Kind: a.Kind, Level: a.Level,
				Tag: a.Tag, Artifact: a.Artifact, Text: a.Text, IncludeRetired: a.IncludeRetired, Terms: a.Terms,
			})
		})
	ask(s, "trace", "List a claim's ancestors and descendants, breadth first.",
		func(_ context.Context, c *catalog.Catalog, a struct {
			entity
			Direction string `json:"direction,omitzero" jsonschema:"up, down or both (the default)."`
			MaxDepth  *int   `json:"max_depth,omitzero"`
			common
		}) (*catalog.Trace, error) {
			return c.Trace(a.ID, a.Direction, a.MaxDepth)
		})
	ask(s, "audit_report", "Get totals, gaps, the state of the seals, and the traceability matrix.",
		func(ctx context.Context, c *catalog.Catalog, a struct {
			IncludeMatrix *bool `json:"include_matrix,omitzero" jsonschema:"True by default."`
			common
		}) (*catalog.Report, error) {
			return c.Report(ctx, *cmp.Or(a.IncludeMatrix, new(true)))
		})
	ask(s, "next_steps", "Rank the open work: what is wrong, what has drifted, what is critical and unproven, and the rest.",
		func(ctx context.Context, c *catalog.Catalog, a struct {
			Limit *int `json:"limit,omitzero" jsonschema:"Items in each tier: 10 by default, and 0 for all."`
			common
		}) (*catalog.Plan, error) {
			return c.Next(ctx, *cmp.Or(a.Limit, new(catalog.DefaultLimit)))
		})
	ask(s, "recheck", "Compare what the ledger cites with the working tree: current, moved, changed, missing or overturned.",
		func(ctx context.Context, c *catalog.Catalog, a struct {
			ID string `json:"id,omitzero" jsonschema:"Only this claim, term or evidence."`
			common
		}) (*catalog.Recheck, error) {
			return c.Recheck(ctx, a.ID)
		})
}
