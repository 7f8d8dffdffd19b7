package render

import (
	"bufio"
	"fmt"
	"io"

	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/internal/spelling"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// Fetch writes a line for each source that was brought, or would be.
func Fetch(w io.Writer, f *project.Fetch) error {
	out := bufio.NewWriter(w)
	for _, s := range f.Sources {
		what := s.URL
		if spelling.IsCommit(s.Revision) {
			what += " at " + git.ID(s.Revision).Short()
		} else if s.Revision != "" {
			what += " at " + s.Revision
		}
		verb := string(s.Status)
		if s.Status == project.FetchPlanned {
			verb = "would fetch"
		}
		switch {
		case s.Error != "":
			what += ": " + s.Error
		case s.Revision != "":
			what += ", " + wording.Count(len(s.Files), "file")
		default:
			what += " into " + s.Path
		}
		fmt.Fprintln(out, verb, Safe(what))
	}
	if len(f.Sources) == 0 {
		out.WriteString("Nothing to fetch: no specification or commit that is cited is missing.\n")
	}
	return out.Flush()
}
