package render

import (
	"bufio"
	"fmt"
	"html"
	"io"
	"strings"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/level"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// An annotation is a finding as a code host shows it, beside a line.
type annotation struct {
	*cite.Finding
	level cite.Level
	text  string
}

// annotations returns the findings that need attention, with those that are
// only unverified counted once for each document.
func annotations(report *check.Report, strict bool) []annotation {
	const shown = 500
	var list []annotation
	unverified := map[string][]*cite.Finding{}
	for i := range report.Findings {
		f := &report.Findings[i]
		a := annotation{f, f.Level, f.Message}
		if strict && level.FailsStrictly(f) {
			a.level = cite.Error
		}
		if a.level == cite.Info && f.Outcome == cite.Unverified {
			if unverified[f.File] = append(unverified[f.File], f); len(unverified[f.File]) > 1 {
				continue
			}
		}
		if a.level != cite.OK {
			list = append(list, a)
		}
	}
	for i := range list {
		a := &list[i]
		if a.level == cite.Info && a.Outcome == cite.Unverified {
			a.text = unverifiedMessage(unverified[a.File])
		}
		if a.Nearest != nil {
			a.text += fmt.Sprintf("\n%s: %s", a.Nearest, wording.Clip(a.Nearest.Text, shown))
		} else if a.Drift != nil && a.Drift.Text != "" {
			a.text += "\nnow: " + wording.Clip(a.Drift.Text, shown)
		}
		for _, c := range a.Candidates {
			if c.Attribution != "" {
				a.text += "\ntry: > " + c.Attribution
			}
		}
		if a.Hint != "" {
			a.text += "\nhint: " + a.Hint
		}
	}
	return list
}

// GitHub writes findings as the workflow commands of GitHub Actions. prefix is
// the root's path in its repository. Each message starts with its place, since
// GitHub keeps only ten annotations of a level, and its log shows no properties.
func GitHub(w io.Writer, report *check.Report, strict bool, prefix string) error {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	commands := map[cite.Level]string{cite.Info: "notice", cite.Warning: "warning", cite.Error: "error"}
	p := printer{Writer: bufio.NewWriter(w)}
	for _, a := range annotations(report, strict) {
		message := placeIn(prefix+a.File, a.Line) + ": " + a.text
		fmt.Fprintf(p, "::%s file=%s,line=%d,col=%d,title=sayswho %s::%s\n",
			commands[a.level], property.Replace(prefix+a.File), a.Line, a.Column, a.Code(), data.Replace(message))
	}
	for _, problem := range report.Problems {
		message := placeIn(prefix+problem.File, problem.Line) + ": " + problem.Message
		fmt.Fprintf(p, "::error file=%s,line=%d,title=sayswho::%s\n",
			property.Replace(prefix+problem.File), max(problem.Line, 1), data.Replace(message))
	}
	p.summary(report)
	return p.Flush()
}

func placeIn(file string, line int) string { return fmt.Sprintf("%s:%d", file, max(line, 1)) }

// StepSummary writes the totals and the findings, gravest first, as the Markdown
// that GitHub shows on the page of a run. prefix is as for GitHub.
func StepSummary(w io.Writer, report *check.Report, strict bool, prefix string) error {
	const room = 900 << 10 // GitHub drops a summary that is over 1 MiB

	var rows []string
	row := func(level cite.Level, place, code, text string) {
		rows = append(rows, fmt.Sprintf("<tr><td>%s</td><td><code>%s</code></td><td><code>%s</code></td><td><pre>%s</pre></td></tr>\n",
			level, inHTML(place), code, inHTML(text)))
	}
	for _, problem := range report.Problems {
		row(cite.Error, placeIn(prefix+problem.File, problem.Line), "unreadable_input", problem.Message)
	}
	list := annotations(report, strict)
	for _, level := range []cite.Level{cite.Error, cite.Warning, cite.Info} {
		for _, a := range list {
			if a.level == level {
				row(level, placeIn(prefix+a.File, a.Line), a.Code(), a.text)
			}
		}
	}

	var totals strings.Builder
	p := printer{Writer: bufio.NewWriter(&totals)}
	p.summary(report)
	if err := p.Flush(); err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "## sayswho\n\n<pre>%s</pre>\n\n", inHTML(strings.TrimSpace(totals.String())))
	if len(rows) == 0 {
		return out.Flush()
	}
	out.WriteString("<table>\n<tr><th>Level</th><th>Place</th><th>Code</th><th>Finding</th></tr>\n")
	for size := 0; len(rows) > 0 && size+len(rows[0]) <= room; rows = rows[1:] {
		out.WriteString(rows[0])
		size += len(rows[0])
	}
	out.WriteString("</table>\n\n")
	if len(rows) > 0 {
		fmt.Fprintf(out, "The log has %s more.\n\n", wording.Count(len(rows), "finding"))
	}
	return out.Flush()
}

// inHTML keeps a text from being read as markup. It stays on one line, since a
// blank one would end the HTML and let Markdown in.
func inHTML(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = html.EscapeString(Safe(line))
	}
	return strings.Join(lines, "<br>")
}
