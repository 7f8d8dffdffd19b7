package render

import (
	"bufio"
	"fmt"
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
// the root's path in its repository.
func GitHub(w io.Writer, report *check.Report, strict bool, prefix string) error {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	commands := map[cite.Level]string{cite.Info: "notice", cite.Warning: "warning", cite.Error: "error"}
	p := printer{Writer: bufio.NewWriter(w)}
	for _, a := range annotations(report, strict) {
		fmt.Fprintf(p, "::%s file=%s,line=%d,col=%d,title=sayswho %s::%s\n",
			commands[a.level], property.Replace(prefix+a.File), a.Line, a.Column, a.Code(), data.Replace(a.text))
	}
	for _, problem := range report.Problems {
		fmt.Fprintf(p, "::error file=%s,line=%d,title=sayswho::%s\n", property.Replace(prefix+problem.File), max(problem.Line, 1), data.Replace(problem.Message))
	}
	p.summary(report)
	return p.Flush()
}
