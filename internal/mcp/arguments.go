package mcp

import (
	"cmp"
	"errors"

	"github.com/go-json-experiment/json"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/catalog"
)

// lines are given as an object, or as the command line spells them.
type lines struct {
	Start int `json:"start" jsonschema:"First line, counted from 1."`
	End   int `json:"end,omitzero" jsonschema:"Last line, included. By default, the first."`
}

var errLines = errors.New(`is given as {"start": 40, "end": 44}, or as {"start": 40} for one line`)

func (l *lines) UnmarshalJSON(raw []byte) error {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		parsed, err := catalog.ParseLines(text)
		if err != nil {
			return errLines
		}
		*l = lines{parsed.Start, parsed.End}
		return nil
	}
	var given struct {
		Start *int `json:"start"`
		End   *int `json:"end"`
	}
	if json.Unmarshal(raw, &given, json.RejectUnknownMembers(true), wholeNumbers()) != nil || given.Start == nil {
		return errLines
	}
	*l = lines{*given.Start, *cmp.Or(given.End, given.Start)}
	return nil
}

// span is the part of a file that is meant.
type span struct {
	Lines  *lines `json:"lines,omitzero"`
	Anchor string `json:"anchor,omitzero" jsonschema:"A heading or a symbol, instead of lines."`
}

func (s span) selector() cite.Selector {
	where := cite.Selector{Anchor: s.Anchor}
	if s.Lines != nil {
		where.Lines = []cite.Span{cite.Span(*s.Lines)}
	}
	return where
}

// passage is a span, and what is said of it.
type passage struct {
	span
	Excerpt string `json:"excerpt,omitzero" jsonschema:"The words relied on. They must be there. By default, all of the lines."`
	Note    string `json:"note,omitzero"`
}

func (p passage) citation() *catalog.Citation {
	c := &catalog.Citation{Anchor: p.Anchor, Excerpt: p.Excerpt, Note: p.Note}
	if p.Lines != nil {
		c.Lines = &catalog.Lines{Start: p.Lines.Start, End: p.Lines.End}
	}
	return c
}

type fileAnchor struct {
	Path string `json:"path" jsonschema:"Relative to the project's root."`
	passage
}

func (f *fileAnchor) citation(c *call) *catalog.Citation {
	if f == nil {
		return nil
	}
	citation := f.passage.citation()
	citation.Path = c.within(f.Path)
	return citation
}

type search struct {
	Pattern    string   `json:"pattern" jsonschema:"A regular expression in RE2 syntax, matched against each line."`
	IgnoreCase bool     `json:"case_insensitive,omitzero"`
	Scope      []string `json:"scope,omitzero" jsonschema:"Files and folders to search. By default, the whole project."`
	Hits       *int     `json:"hits,omitzero" jsonschema:"How many lines you expect to match. 0 is evidence of absence."`
}

func (s *search) request() *catalog.Search {
	if s == nil {
		return nil
	}
	return &catalog.Search{Pattern: s.Pattern, IgnoreCase: s.IgnoreCase, Scope: s.Scope, Hits: s.Hits}
}

// elsewhere names evidence that is neither a file of the project nor a search.
type elsewhere struct {
	Capture     string       `json:"capture,omitzero" jsonschema:"A captured file, by its path or its sha256: digest."`
	URI         string       `json:"uri,omitzero" jsonschema:"A URI, which is kept but not checked."`
	Invocation  string       `json:"invocation,omitzero" jsonschema:"The id of a recorded tool call."`
	RawPath     string       `json:"raw_path,omitzero" jsonschema:"A JSONPath into that call's result."`
	Observation *observation `json:"observation,omitzero" jsonschema:"Part of a page that a browser showed: an element by role and name, or else an output."`
}

type observation struct {
	Path   string `json:"path" jsonschema:"The file that sayswho observe wrote, relative to the project's root."`
	Role   string `json:"role,omitzero"`
	Name   string `json:"name,omitzero" jsonschema:"The accessible name, or with the role text, the words."`
	Output string `json:"output,omitzero" jsonschema:"The key of an output."`
}

// cited is anything that can be evidence.
type cited struct {
	File string `json:"file,omitzero" jsonschema:"A file, relative to the project's root."`
	passage
	Search *search `json:"search,omitzero"`
	elsewhere
}

// citation returns nil if nothing is cited.
func (a cited) citation(c *call) *catalog.Citation {
	if a == (cited{}) {
		return nil
	}
	out := a.passage.citation()
	out.Path, out.Search = c.within(a.File), a.Search.request()
	out.Capture, out.URI, out.Invocation, out.RawPath = c.within(a.Capture), a.URI, a.Invocation, a.RawPath
	if o := a.Observation; o != nil {
		out.Observation = &catalog.Observation{Path: c.within(o.Path), Role: o.Role, Name: o.Name, Output: o.Output}
	}
	return out
}

// evidenceAnchor is the citation of add_evidence.
type evidenceAnchor struct {
	File   *fileAnchor `json:"file,omitzero"`
	Search *search     `json:"search,omitzero"`
	elsewhere
	Excerpt string `json:"excerpt,omitzero" jsonschema:"The words relied on. They must be there."`
	Note    string `json:"note,omitzero"`
}

func (a *evidenceAnchor) citation(c *call) (*catalog.Citation, error) {
	if a == nil {
		return nil, nil
	}
	flat := cited{Search: a.Search, elsewhere: a.elsewhere}
	if a.File != nil {
		flat.File, flat.passage = a.File.Path, a.File.passage
	}
	if a.Excerpt != "" && flat.Excerpt != "" {
		return nil, errors.New("give the excerpt once")
	}
	flat.Excerpt, flat.Note = cmp.Or(flat.Excerpt, a.Excerpt), cmp.Or(flat.Note, a.Note)
	return cmp.Or(flat.citation(c), &catalog.Citation{}), nil
}

// grounds are a citation, and the caller's word that it supports something.
type grounds struct {
	cited
	EvidenceKind catalog.EvidenceKind `json:"evidence_kind,omitzero"`
	Summary      string               `json:"summary,omitzero" jsonschema:"What the evidence shows."`
	Rationale    string               `json:"rationale,omitzero"`
	Auditor      string               `json:"auditor,omitzero" jsonschema:"Who judges, such as your model's name. By default, the client's name."`
}

func (g grounds) request(c *call) *catalog.Grounds {
	citation := g.citation(c)
	if citation == nil {
		return nil
	}
	return &catalog.Grounds{Citation: *citation, Kind: g.EvidenceKind, Summary: g.Summary, Rationale: g.Rationale, Auditor: c.auditor(g.Auditor)}
}

func (c *call) auditor(given string) string {
	if name := cmp.Or(given, c.client); name != "" {
		return name
	}
	return c.project.Auditor(c.ctx)
}

// optionalFields are those that no claim needs.
type optionalFields struct {
	IntegrityLevel *int        `json:"integrity_level,omitzero" jsonschema:"From 1 to 4, the most critical."`
	Source         *string     `json:"source,omitzero" jsonschema:"Where the claim was made, as free text."`
	SourceAnchor   *fileAnchor `json:"source_anchor,omitzero" jsonschema:"The place in a file that makes the claim. It is watched for drift."`
	DerivedFrom    []string    `json:"derived_from,omitzero" jsonschema:"Ids of parent claims."`
	Artifacts      []string    `json:"artifacts,omitzero"`
	Tags           []string    `json:"tags,omitzero"`
	Terms          []string    `json:"terms,omitzero" jsonschema:"Names of the defined terms that it uses."`
}

// classification is a claim's, where it may be left out.
type classification struct {
	Kind   catalog.Kind   `json:"kind,omitzero"`
	Level  catalog.Level  `json:"level,omitzero"`
	Method catalog.Method `json:"verification_method,omitzero"`
}

func (f optionalFields) fields(c *call, statement *string, k classification) catalog.Fields {
	return catalog.Fields{
		Statement: statement, Kind: k.Kind, Level: k.Level, Method: k.Method,
		IntegrityLevel: f.IntegrityLevel, Source: f.Source, SourceCitation: f.SourceAnchor.citation(c),
		DerivedFrom: f.DerivedFrom, Artifacts: f.Artifacts, Tags: f.Tags, Terms: f.Terms,
	}
}

type newClaim struct {
	Statement string         `json:"statement" jsonschema:"One thing that can be found true or false."`
	Kind      catalog.Kind   `json:"kind"`
	Level     catalog.Level  `json:"level"`
	Method    catalog.Method `json:"verification_method"`
	optionalFields
}

func (n newClaim) request(c *call) catalog.Fields {
	return n.fields(c, &n.Statement, classification{n.Kind, n.Level, n.Method})
}

// entity names what a tool is about.
type entity struct {
	ID string `json:"id" jsonschema:"A claim's id, such as CLM-0007, or a term's name."`
}
