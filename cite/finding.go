package cite

import "github.com/sayswho-dev/sayswho/internal/quote"

// A Finding is the verdict on one citation.
type Finding struct {
	// File, Line and Column say where the citation stands, if in a document.
	// Columns count characters from 1.
	File   string `json:"file,omitzero"`
	Line   int    `json:"line,omitzero"`
	Column int    `json:"column,omitzero"`
	// EndColumn is the first column of that line after the citation, or 0 if it is not known.
	EndColumn int `json:"-"`
	// Claim is the id of the claim or the name of the term that cites, if in a ledger.
	Claim string `json:"claim,omitzero"`

	Basis   Basis    `json:"basis"`
	Cited   Location `json:"cited"`
	Quote   string   `json:"quote,omitzero"`
	Outcome Outcome  `json:"outcome"`
	Reason  Reason   `json:"reason,omitzero"`
	Level   Level    `json:"level,omitzero"`

	// Found is where the citation held.
	Found *Excerpt `json:"found,omitzero"`
	// Folds names the differences that prose had to forgive.
	Folds []string `json:"folds,omitzero"`
	// Omitted has the text that each ellipsis stands for.
	Omitted []string `json:"omitted,omitzero"`
	// Nearest is the passage most like a quote that does not hold.
	Nearest *Excerpt `json:"nearest,omitzero"`
	// Candidates are the places that an unclear citation may mean.
	Candidates []Candidate `json:"candidates,omitzero"`
	Drift      *Drift      `json:"drift,omitzero"`
	Fix        *Fix        `json:"fix,omitzero"`

	Message string `json:"message,omitzero"`
	Hint    string `json:"hint,omitzero"`

	// setting is how a quote that was found stands in its lines of code.
	setting quote.Setting
}

// Settled reports whether f would be the same whenever its citation was written,
// so that there is no need to find that out. A quote of part of a line of code, or
// of a comment, is not settled: it may once have been a whole line that was in force.
func (f *Finding) Settled() bool {
	return f.Reason == Ambiguous || f.Outcome == Match && f.setting == quote.Setting{}
}

// Basis says how much of a citation could be checked.
type Basis string

// The bases.
const (
	ByQuote Basis = "quote" // its words
	ByRange Basis = "range" // only that its lines exist
	ByName  Basis = "name"  // only that the project has a name in a code span
	// ByRecord is for a finding on a ledger's record itself, such as its seal.
	ByRecord Basis = "record"
)

// Outcome answers "was it there?".
type Outcome string

// The outcomes.
const (
	Match      Outcome = "match"
	Mismatch   Outcome = "mismatch"
	Unverified Outcome = "unverified" // the bytes are not here
)

// Reason says what is wrong with a citation, or why it cannot be judged.
type Reason string

// The reasons for Mismatch.
const (
	NotFound       Reason = "not_found"
	Ambiguous      Reason = "ambiguous"
	OutsideRange   Reason = "outside_range"
	BadRange       Reason = "bad_range"
	WrongPin       Reason = "wrong_pin"
	NoSuchFile     Reason = "no_such_file"
	EscapesRoot    Reason = "escapes_root"
	ElidedNegation Reason = "elided_negation"
	EmptyQuote     Reason = "empty_quote"
	Malformed      Reason = "malformed"
	NoBoundary     Reason = "no_boundary"
)

// The reasons for Unverified.
const (
	SourceUnavailable  Reason = "source_unavailable"
	HistoryUnavailable Reason = "history_unavailable"
	UnknownSource      Reason = "unknown_source"
	AmbiguousPath      Reason = "ambiguous_path"
	// Unconfirmed is for what was only guessed to be a citation, and never held.
	Unconfirmed Reason = "unconfirmed"
)

// WrongSymbol goes with Match: the lines exist, but the identifier named beside
// them is defined elsewhere in the file.
const WrongSymbol Reason = "wrong_symbol"

// LocalPin goes with Match: the citation holds at a commit that other clones may not have.
const LocalPin Reason = "local_pin"

// The reasons for a finding on a ledger's record. The last four go with Match: the
// claim exists, but a document should not rest on it.
const (
	BrokenSeal      Reason = "broken_seal"
	ReadOnly        Reason = "read_only" // sealed by another program, or not at all
	RefutedClaim    Reason = "refuted_claim"
	DisputedClaim   Reason = "disputed_claim"
	RetiredClaim    Reason = "retired_claim"
	RenumberedClaim Reason = "renumbered_claim"
)

// Outcome returns the outcome that r is a reason for.
func (r Reason) Outcome() Outcome {
	switch r {
	case WrongSymbol, LocalPin, RefutedClaim, DisputedClaim, RetiredClaim, RenumberedClaim:
		return Match
	case SourceUnavailable, HistoryUnavailable, UnknownSource, AmbiguousPath, Unconfirmed, ReadOnly:
		return Unverified
	}
	return Mismatch
}

// Level says how grave a finding is.
type Level string

// The levels.
const (
	OK      Level = "ok"
	Info    Level = "info"
	Warning Level = "warning"
	Error   Level = "error"
)

// An Excerpt is a run of lines, and perhaps their text.
type Excerpt struct {
	Path  string `json:"path,omitzero"`
	Start int    `json:"start,omitzero"`
	End   int    `json:"end,omitzero"`
	Text  string `json:"text,omitzero"`
	// Piece is the part of an elided quote that Text is to be compared with.
	Piece string `json:"piece,omitzero"`
}

// Span returns the lines of e.
func (e Excerpt) Span() Span { return Span{e.Start, e.End} }

// String gives the place of e, as in "client.go:40-44".
func (e Excerpt) String() string { return Location{Path: e.Path, Start: e.Start, End: e.End}.String() }

// A Candidate is a place that a citation may mean.
type Candidate struct {
	Excerpt
	// Attribution, if set, can be pasted to cite this place and no other.
	Attribution string `json:"attribution,omitzero"`
}

// Drift answers "is it still there?". Its Excerpt is the successor of the cited
// lines, with its text if that differs.
type Drift struct {
	Status Status `json:"status"`
	Excerpt
	// Since is the commit that the comparison starts from.
	Since string `json:"since,omitzero"`
	// Was is the text at Since, if it has changed or gone.
	Was string `json:"was,omitzero"`
	// RemovedBy is the commit that took a name away, unless that is not committed yet.
	RemovedBy string `json:"removed_by,omitzero"`
	// Hits is how many lines a search matches now.
	Hits *int `json:"hits,omitzero"`
}

// Status is the kind of a drift.
type Status string

// The statuses.
const (
	Current Status = "current" // same text, same place
	Moved   Status = "moved"   // same text, other lines or another file
	Changed Status = "changed" // its successor differs
	Missing Status = "missing" // it has no successor
	Unknown Status = "unknown" // there is no telling
	// Overturned is for a search that had hits and has none, or the reverse.
	Overturned Status = "overturned"
)

// A Fix rewrites a citation in its own spelling.
type Fix struct {
	Old string `json:"old"`
	New string `json:"new"`
}

// Finding returns the finding that f makes of c.
func (f *Fault) Finding(c Citation) Finding {
	finding := Finding{
		Basis: ByQuote, Cited: c.Location(), Quote: c.Quote,
		Outcome: f.Reason.Outcome(), Reason: f.Reason, Message: f.Message, Hint: f.Hint,
	}
	if c.Quote == "" && f.Reason != EmptyQuote {
		finding.Basis = ByRange
	}
	return finding
}

// Code names what is wrong, in one word: the reason, else the status of the
// drift, else "match".
func (f *Finding) Code() string {
	switch {
	case f.Reason != "":
		return string(f.Reason)
	case f.Drift != nil && f.Drift.Status != Current:
		return string(f.Drift.Status)
	}
	return string(Match)
}
