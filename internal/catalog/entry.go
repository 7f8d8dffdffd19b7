package catalog

import (
	"cmp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/internal/wording"
)

// The types in this file are the catalog's format, with fields in the order in
// which they are written. Each Unknown holds the members that a later version,
// or another program, put there. Times are RFC 3339, kept as they were spelled.

// An Entry is a claim or a term, with all that was recorded about it. A claim
// has an ID and a Statement. A term has a Name and a Definition, and none of
// the fields from Kind to Terms.
type Entry struct {
	ID   ID     `json:"id,omitzero"`
	Name string `json:"name,omitzero"`
	// UID is permanent, while a merge may change ID.
	UID        string `json:"uid,omitzero"`
	Statement  string `json:"statement,omitzero"`
	Definition string `json:"definition,omitzero"`

	Kind  Kind  `json:"kind,omitzero"`
	Level Level `json:"level,omitzero"`
	// IntegrityLevel is from 1 to 4, the most critical, or 0 if unassigned.
	IntegrityLevel int    `json:"integrity_level,omitzero"`
	Method         Method `json:"verification_method,omitzero"`
	// Source says where the claim was made, and SourceCitation cites that place.
	Source         string      `json:"source,omitzero"`
	SourceAnchor   *FileAnchor `json:"source_anchor,omitzero"`
	SourceCitation *Citation   `json:"source_citation,omitzero"`
	DerivedFrom    []ID        `json:"derived_from,omitzero"`
	Artifacts      []string    `json:"artifacts,omitzero"`
	Tags           []string    `json:"tags,omitzero"`
	Terms          []string    `json:"terms,omitzero"`

	Status    Status     `json:"status"`
	Evidence  []Evidence `json:"evidence"`
	Verdicts  []Verdict  `json:"verdicts"`
	Revisions []Revision `json:"revisions,omitempty"`
	// Misdirected has the lines that cite it, or its evidence, by an id that was lost.
	Misdirected []Mention      `json:"misdirected,omitempty"`
	CreatedAt   string         `json:"created_at"`
	UpdatedAt   string         `json:"updated_at"`
	Unknown     jsontext.Value `json:",embed"`
	Seal        *Seal          `json:"seal,omitzero"`

	// stored is the entry's text in the file, which starts at line.
	stored string
	line   int
	// tampered means that a seal in it is wrong.
	tampered bool
}

// Ref returns what e is known by: a claim's id, or a term's name.
func (e *Entry) Ref() string { return cmp.Or(string(e.ID), e.Name) }

// typed returns e.Ref as it is given to a command in a shell.
func (e *Entry) typed() string { return wording.ShellWord(e.Ref()) }

// Text returns a claim's statement, or a term's definition.
func (e *Entry) Text() string { return *e.text() }

func (e *Entry) text() *string {
	if e.isTerm() {
		return &e.Definition
	}
	return &e.Statement
}

func (e *Entry) isTerm() bool  { return e.ID == "" }
func (e *Entry) retired() bool { return e.Status.State == retired }

// noun is "claim" or "term".
func (e *Entry) noun() string {
	if e.isTerm() {
		return "term"
	}
	return "claim"
}

// textField is the name of the field that holds e.Text.
func (e *Entry) textField() string {
	if e.isTerm() {
		return "definition"
	}
	return "statement"
}

func (e *Entry) evidence(id ID) *Evidence {
	for i := range e.Evidence {
		if e.Evidence[i].ID == id {
			return &e.Evidence[i]
		}
	}
	return nil
}

// A Status says whether an entry is "active" or "retired".
type Status struct {
	State     string         `json:"state"`
	Reason    string         `json:"reason,omitzero"`
	RetiredAt string         `json:"retired_at,omitzero"`
	Unknown   jsontext.Value `json:",embed"`
}

// Evidence is something observed that bears on an entry. It never changes.
type Evidence struct {
	ID      ID           `json:"id"`
	UID     string       `json:"uid,omitzero"`
	Kind    EvidenceKind `json:"kind"`
	Locator string       `json:"locator"`
	Summary string       `json:"summary"`
	Stance  Stance       `json:"stance"`
	// Anchor repeats Citation for programs that know only version 2.
	Anchor   *Anchor   `json:"anchor,omitzero"`
	Citation *Citation `json:"citation,omitzero"`
	// Replaces is the drifted evidence that this was re-grounded from.
	Replaces   ID             `json:"replaces,omitzero"`
	RecordedAt string         `json:"recorded_at"`
	Unknown    jsontext.Value `json:",embed"`
	Seal       *Seal          `json:"seal,omitzero"`
}

// A Verdict is somebody's judgement of an entry. It never changes.
type Verdict struct {
	UID         string    `json:"uid,omitzero"`
	Verdict     Judgement `json:"verdict"`
	Rationale   string    `json:"rationale"`
	Auditor     string    `json:"auditor"`
	EvidenceIDs []ID      `json:"evidence_ids"`
	// StatementDigest and EvidenceDigest sum up what the auditor had to go on,
	// and Follows has the uids of the verdicts that were current. Clocks could
	// not tell that: two branches do not see each other.
	StatementDigest string         `json:"statement_digest,omitzero"`
	EvidenceDigest  string         `json:"evidence_digest,omitzero"`
	Follows         []string       `json:"follows,omitempty"`
	RecordedAt      string         `json:"recorded_at"`
	Unknown         jsontext.Value `json:",embed"`
	Seal            *Seal          `json:"seal,omitzero"`
}

// A Revision notes that some fields of an entry were changed.
type Revision struct {
	UID    string   `json:"uid"`
	Fields []string `json:"fields"`
	// Was is the text that was replaced: a statement, a definition, or the
	// second reason given for a retirement.
	Was        string         `json:"was,omitzero"`
	RecordedAt string         `json:"recorded_at"`
	Unknown    jsontext.Value `json:",embed"`
}

// A Citation is a place and what stood there. It has one of Path, Search, URI,
// Capture (perhaps with its Path), Invocation and Observation. In a request, Commit,
// Dirty and Fingerprint are ignored: the resolver fills them in.
type Citation struct {
	// Path is relative to the project's root.
	Path  string `json:"path,omitzero"`
	Lines *Lines `json:"lines,omitzero"`
	// Anchor is a heading or a symbol.
	Anchor string  `json:"anchor,omitzero"`
	Search *Search `json:"search,omitzero"`
	Commit string  `json:"commit,omitzero"`
	// Dirty means that Commit did not have the text.
	Dirty bool   `json:"dirty,omitzero"`
	URI   string `json:"uri,omitzero"`
	// Capture is the digest of a captured file. In a request it may be its path.
	Capture     string       `json:"capture,omitzero"`
	Invocation  string       `json:"invocation,omitzero"`
	RawPath     string       `json:"raw_path,omitzero"`
	Observation *Observation `json:"observation,omitzero"`
	Excerpt     string       `json:"excerpt,omitzero"`
	Fingerprint string       `json:"fingerprint,omitzero"`
	// Context tells a few lines from others with the same text.
	Context string         `json:"context,omitzero"`
	Note    string         `json:"note,omitzero"`
	Unknown jsontext.Value `json:",embed"`
}

// Lines count from 1, and End is included.
type Lines struct {
	Start   int            `json:"start"`
	End     int            `json:"end"`
	Unknown jsontext.Value `json:",embed"`
}

// A Search cites the lines that match a regular expression in RE2 syntax.
type Search struct {
	Pattern    string   `json:"pattern"`
	IgnoreCase bool     `json:"case_insensitive,omitzero"`
	Scope      []string `json:"scope"`
	// Hits is how many lines matched. A request that gives it must be right.
	Hits *int `json:"hits,omitzero"`
	// Commit and Dirty are set only in an Anchor.
	Commit  string         `json:"commit,omitzero"`
	Dirty   bool           `json:"dirty,omitzero"`
	Unknown jsontext.Value `json:",embed"`
}

// An Anchor is a citation in the words of version 2. It has File or Search.
type Anchor struct {
	File    *FileAnchor    `json:"file,omitzero"`
	Search  *Search        `json:"search,omitzero"`
	Unknown jsontext.Value `json:",embed"`
}

// A FileAnchor is a file, or some of its lines, at a commit.
type FileAnchor struct {
	Path    string         `json:"path"`
	Lines   *Lines         `json:"lines,omitzero"`
	Commit  string         `json:"commit"`
	Dirty   bool           `json:"dirty,omitzero"`
	Unknown jsontext.Value `json:",embed"`
}

// A Seal shows that a record is as the ledger wrote it.
type Seal struct {
	// By is "server", or "adopt" for a record that was found already written.
	By      string         `json:"by"`
	MAC     string         `json:"mac"`
	Unknown jsontext.Value `json:",embed"`
}
