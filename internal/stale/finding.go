package stale

import (
	"fmt"
	"path"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// Finding words a stale name of a document in dir. It held when it was written, so it is a match that has drifted.
func (n *Name) Finding(dir string) cite.Finding {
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
	if word := n.Respelled(dir); word != "" {
		f.Fix = &cite.Fix{Old: "`" + n.Span + "`", New: "`" + strings.Replace(n.Span, n.Word, word, 1) + "`"}
		f.Hint = "run: sayswho check --fix"
	}
	return f
}

// Respelled returns the path that a name has now, written as its document in dir wrote the
// old one. It is "" if a rewrite is not safe: the label of a link would part from its target,
// and a folder that was emptied into its parent needs another sentence.
func (n *Name) Respelled(dir string) string {
	if n.Kind != spelling.PathTerm || n.Became == "" || n.Linked || strings.HasPrefix(n.Holder, n.Became+"/") {
		return ""
	}
	written, isFolder := strings.CutSuffix(n.Word, "/")
	was, now := n.Holder, n.Became
	// The folders that the author left out stay out, if the file is still under them.
	if omitted, ok := strings.CutSuffix(was, path.Clean(written)); ok && strings.HasPrefix(now, omitted) {
		was, now = was[len(omitted):], now[len(omitted):]
	}
	ref := spelling.Ref{Name: spelling.Name{Path: written, PathAt: spelling.Extent{To: len(written)}}}
	edits, ok := ref.Repath(written, dir, was, now)
	switch {
	case !ok:
		return ""
	case isFolder:
		return edits[0].With + "/"
	}
	return edits[0].With
}
