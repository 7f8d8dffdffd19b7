package cite

// A Pinning says which version a new quotation names.
type Pinning string

const (
	// PinAuto pins a committed file to a commit, and a capture or any file
	// outside git to its digest. It leaves an uncommitted edit unpinned.
	PinAuto Pinning = "auto"
	// PinCommit pins to a commit, and fails if none has the text.
	PinCommit Pinning = "commit"
	// PinDigest pins to the file's bytes.
	PinDigest Pinning = "digest"
	// PinNone cites the working tree, so that a check fails once the text changes.
	PinNone Pinning = "none"
)

// A Quotation is a citation that is ready to paste.
type Quotation struct {
	// Markdown is the block quote with its attribution. It is empty unless the
	// Finding is a match.
	Markdown string  `json:"markdown,omitzero"`
	Finding  Finding `json:"finding"`
}
