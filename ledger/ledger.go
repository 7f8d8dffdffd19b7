// Package ledger has the claims of a claims.json as a program sees them. They are
// read and written by a [github.com/sayswho-dev/sayswho.Ledger].
//
// Evidence is checked when it is recorded, and again whenever it is read. Drift is
// never stored, and never changes a verdict. The file has more than is here: its
// format is in docs/catalog.md.
package ledger

import "github.com/sayswho-dev/sayswho/cite"

// A Claim is a statement, and how it stands.
type Claim struct {
	// ID is like CLM-0007. A merge may change it.
	ID        string
	Statement string
	Verdict   Verdict
	// Stale means that the statement was reworded, or evidence was added, after
	// the verdict.
	Stale   bool
	Retired bool
}

// A Verdict is what the judgements of a claim come to.
type Verdict string

// The verdicts.
const (
	Supported     Verdict = "supported"
	Refuted       Verdict = "refuted"
	NotEnoughInfo Verdict = "not_enough_info"
	Unverified    Verdict = "unverified" // nobody has judged it
	Disputed      Verdict = "disputed"   // judgements made on different branches disagree
)

// Grounds are part of a file that somebody finds to support a claim.
type Grounds struct {
	// Path is from the project's root.
	Path string
	// Lines, Anchor and Excerpt each narrow the file, and must agree. Anchor is a
	// heading or a symbol.
	Lines   cite.Span
	Anchor  string
	Excerpt string
	// Auditor is by default $SAYSWHO_AUDITOR, else git's user.name, else the login.
	Auditor   string
	Rationale string
}

// An Error is a request that was refused, or a catalog that cannot be read or
// trusted. Nothing was stored.
type Error struct {
	Code    Code
	Message string
	Hint    string
}

func (e *Error) Error() string { return e.Message }

// A Code is the cause of an Error, as in docs/ledger.md.
type Code string

// The codes that a caller can act on. Any other means a catalog that cannot be read.
const (
	Refused    Code = "refused" // by a rule
	UnknownID  Code = "unknown_id"
	NoCatalog  Code = "no_catalog"
	BrokenSeal Code = "broken_seal"
	ReadOnly   Code = "read_only" // sealed by another program, or not at all
)
