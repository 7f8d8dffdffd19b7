package catalog

import "fmt"

// An Error is a request that was refused, or a catalog that cannot be read.
// Either way nothing was stored. Evidence that the resolver refuses is a
// [*cite.Fault] instead.
type Error struct {
	// Code is refused, unknown_id, broken_seal, read_only or merge_conflict for
	// a refusal. Otherwise it is no_catalog, not_a_catalog, bad_catalog,
	// inconsistent_catalog or unsupported_version.
	Code    string
	Message string
	Hint    string
}

// The codes. Callers act on those that are exported.
const (
	CodeRefused    = "refused"
	codeUnknownID  = "unknown_id"
	codeBrokenSeal = "broken_seal"
	codeReadOnly   = "read_only"
	codeConflict   = "merge_conflict"

	CodeNoCatalog    = "no_catalog"
	CodeNotCatalog   = "not_a_catalog"
	codeBadCatalog   = "bad_catalog"
	CodeInconsistent = "inconsistent_catalog"
	codeVersion      = "unsupported_version"
)

func (e *Error) Error() string { return e.Message }

// Refused reports whether a rule turned the request down, as opposed to the
// catalog being unreadable.
func (e *Error) Refused() bool {
	switch e.Code {
	case CodeRefused, codeUnknownID, codeBrokenSeal, codeReadOnly, codeConflict:
		return true
	}
	return false
}

func refuse(format string, args ...any) *Error {
	return &Error{Code: CodeRefused, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) hint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

const (
	hintRestore = `restore the file from version control; if a merge left it so, run "sayswho rebase"`
	hintRebase  = `two branches changed the catalog: "sayswho rebase" merges them, and "sayswho init" makes git do so from now on`
)
