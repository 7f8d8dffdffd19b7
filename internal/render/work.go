package render

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/session"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// Work writes where a session's work stands, after a blank line, if the record shows any.
func Work(w io.Writer, s session.Summary, root string, style Style) error {
	p := printer{Writer: bufio.NewWriter(w), Style: style}
	if len(s.LastRuns)+len(s.EditedSince)+len(s.Commits) > 0 {
		p.WriteByte('\n')
	}
	p.work(s, strings.NewReplacer(fromDir(root)...))
	return p.Flush()
}

// fromDir returns the pair for a replacer that shows paths from a folder.
func fromDir(dir string) []string {
	dir = strings.TrimSuffix(strings.ReplaceAll(dir, `\`, "/"), "/")
	if dir == "" {
		return nil
	}
	return []string{dir + "/", ""}
}

// work writes a summary. places says how calls and files are named.
func (p printer) work(s session.Summary, places *strings.Replacer) {
	const most = 8
	if len(s.LastRuns) > 0 {
		fmt.Fprintln(p, "  last runs")
	}
	for _, run := range s.LastRuns {
		label := strings.TrimSuffix(run.Kind, "check") // it must fit the column
		p.plain(label, describeRun(run.Command, run.Result, run.Line, places.Replace(run.Invocation)))
	}
	if n := len(s.EditedSince); n > 0 {
		files := places.Replace(strings.Join(s.EditedSince[:min(n, most)], ", "))
		if n > most {
			files += fmt.Sprintf(" and %d more", n-most)
		}
		if len(s.LastRuns) > 0 {
			files = "since then, " + files
		}
		p.plain("edited", files)
	}
	if earlier := len(s.Commits) - most; earlier > 0 {
		p.field("commit", wording.Count(earlier, "earlier commit"))
	}
	for _, c := range s.Commits[max(0, len(s.Commits)-most):] {
		if c.Line == "" {
			c.Line = wording.Gist(c.Command, 60)
		}
		p.plain("commit", c.Line+" ("+places.Replace(c.Invocation)+")")
	}
}

func describeRun(command, result, line, place string) string {
	if result != "passed" && result != "failed" {
		result = "has no clear result"
	}
	text := fmt.Sprintf("`%s` %s (%s)", wording.Gist(command, 60), result, place)
	if line != "" {
		text += ": " + wording.Gist(line, 160)
	}
	return text
}
