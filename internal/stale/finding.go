package stale

import (
	"fmt"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// Finding words a stale name. It held when it was written, so it is a match that has drifted.
func (n *Name) Finding() cite.Finding {
	f := cite.Finding{
		Line: n.Line, Column: n.Column, EndColumn: n.EndColumn,
		Basis: cite.ByName, Cited: cite.Location{Path: n.Holder}, Quote: n.Span, Outcome: cite.Match,
		Drift: &cite.Drift{Status: cite.Missing, Since: string(n.Written), RemovedBy: string(n.Removed)},
		Hint:  "name what the project has now, or say that this is gone",
	}
	cause := "an uncommitted change"
	if n.Removed != "" {
		cause = "commit " + n.Removed.Short()
	}
	switch isPath := n.Kind == spelling.PathTerm; {
	case isPath && n.Became != "":
		f.Drift.Status, f.Drift.Path = cite.Moved, n.Became
		f.Message = fmt.Sprintf("the path %s is gone: %s moved it, and it is now %s", n.Holder, cause, n.Became)
		f.Hint = "give the new path"
	case isPath:
		f.Message = fmt.Sprintf("the path %s is gone: %s removed it", n.Holder, cause)
	case n.Became != "":
		f.Drift.Status, f.Drift.Text = cite.Changed, n.Became
		f.Message = fmt.Sprintf("the %s %s is gone: %s renamed it to %s", n.Kind, n.Word, cause, n.Became)
		f.Hint = "reread the passage, and give the new name"
	default:
		f.Message = fmt.Sprintf("the %s %s, which was in %s, is gone: %s removed it", n.Kind, n.Word, n.Holder, cause)
	}
	return f
}
