package cite

// A Record is a citation together with what it pointed at when it was made, so
// that it can be checked again on a machine that has neither its commit nor its
// old file.
//
// Its Citation has one range of Lines, or a Search with its Hits, or neither
// for a whole file. Quote is the excerpt, and Written is the commit that was
// checked out, if any.
type Record struct {
	Citation
	// Dirty means that the commit did not have the text.
	Dirty bool
	// Fingerprint is "sha256:" and the hash of the cited lines, joined by LF.
	Fingerprint string
}

// A Search selects the lines of the project that match a pattern. That none
// does is evidence too.
type Search struct {
	// Pattern is a POSIX extended regular expression.
	Pattern    string
	IgnoreCase bool
	// Scope lists files and folders. If it is empty, the whole project is searched.
	Scope []string
	// Hits is how many lines matched when the search was recorded.
	Hits int
}
