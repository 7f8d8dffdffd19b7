// Package drift follows a span of lines from one version of a tree to another.
// It does no I/O of its own and does not care which version is the older.
//
// Two questions are kept apart. Where the span went is decided by similarity:
//
//  1. Lines that occur once in each version seed runs of equal lines, in any
//     order. A span well inside such a run is found at once.
//  2. Otherwise the span and its neighbouring lines are aligned with the new
//     file, rare lines counting for more. A place is accepted only if aligning
//     it back leads to the span again, so a twin that already existed is not
//     taken for the successor.
//  3. If the file is gone, or holds no sure successor, the changed files are
//     ranked by name and the likeliest are searched in the same way.
//
// Whether it is unchanged is never decided by similarity. Both texts are split
// into tokens by the rules of their language and must be equal, but for
// indentation and wrapping that carry no meaning there.
//
// Two versions are split and linked once. Each span then costs a bounded number of bounded alignments.
package drift

// A Status says what became of a span.
type Status string

// The statuses. Only Current and Moved vouch for the text.
const (
	Current Status = "current" // same text, same path and lines
	Moved   Status = "moved"   // same text at other lines or in another file
	Changed Status = "changed" // the successor is known and differs
	Missing Status = "missing" // no successor was found
	Unknown Status = "unknown" // a read failed, or several places fit equally
)

// A Span is a range of lines, counted from 1, both ends included.
type Span struct{ Start, End int }

// A File is one version of a file. Text is UTF-8 with no BOM and LF line ends.
type File struct{ Path, Text string }

// A Result says where a span is now. Path and Span are zero for Missing and Unknown.
type Result struct {
	Status Status
	Path   string
	Span   Span
}

// A Tree is the version being tracked into.
type Tree interface {
	// Read returns the text of a file. The error wraps fs.ErrNotExist if the
	// path is not there or is binary; any other means we could not find out.
	Read(path string) (string, error)
	// Changes lists the paths that were added or modified since the old
	// version, each once. It is called at most once for a span, and only when the
	// span's own file gives no sure answer.
	Changes() ([]Change, error)
}

// A Past is a Tree that can also read the old version. Implementing it lets
// Track tell text that moved into a modified file from a copy that was there
// all along; without it, only long spans are followed into modified files.
type Past interface {
	// ReadOld is like Read, for the version that the span comes from.
	ReadOld(path string) (string, error)
}

// A Change is a path whose content differs from the old version.
type Change struct {
	*Name
	Added bool
}
