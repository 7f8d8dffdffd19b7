package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/project"
)

func (s *server) addCheckers() {
	add(s, "check", reads, "Check the quotes and file:line references in Markdown: in a draft given as text, in some paths, or in the whole project and its ledger. summary.failed is the verdict.",
		func(c *call, a struct {
			Paths  []string `json:"paths,omitzero" jsonschema:"Files and folders, relative to the root."`
			Text   *string  `json:"text,omitzero" jsonschema:"A Markdown draft."`
			Name   string   `json:"name,omitzero" jsonschema:"The path that the draft will have, which places its links."`
			Strict bool     `json:"strict,omitzero" jsonschema:"Fail if a quote cannot be verified."`
			Since  string   `json:"since,omitzero" jsonschema:"Report only what was added, edited or broken after this revision."`
			common
		}) (*check.Report, error) {
			opts := check.Options{Strict: a.Strict, Since: a.Since}
			for _, path := range a.Paths {
				if !filepath.IsLocal(c.within(path)) {
					return nil, fmt.Errorf("%s is outside the project", path)
				}
				opts.Paths = append(opts.Paths, c.within(path))
			}
			if a.Text != nil {
				opts.Drafts = []check.Draft{{Name: cmp.Or(c.within(a.Name), "<draft>"), Content: []byte(*a.Text)}}
			}
			report, err := c.project.Check(c.ctx, opts)
			if err == nil && len(report.Problems) > 0 {
				// There is no exit status here to say that it was incomplete.
				report.Summary.Failed, c.warning = true, "the check is incomplete: "+report.Problems[0].Message
			}
			return report, err
		})
	add(s, "quote", reads, "Get a Markdown block quote, with its attribution, that is sure to pass check.",
		func(c *call, a struct {
			Path string `json:"path" jsonschema:"Relative to the project's root."`
			span
			Text string `json:"text,omitzero" jsonschema:"The words to quote, which must occur once. By default, all of the lines."`
			Pin  string `json:"pin,omitzero" jsonschema:"auto (the default), commit, digest or none."`
			common
		}) (cite.Quotation, error) {
			if a.Text == "" && a.span == (span{}) {
				return cite.Quotation{}, errors.New("say what to quote: lines, anchor or text")
			}
			q, err := c.project.Quote(c.ctx, c.within(a.Path), a.selector(), a.Text, cmp.Or(cite.Pinning(a.Pin), cite.PinAuto))
			if q.Finding.Level = cite.OK; err == nil && q.Markdown == "" {
				err = &cite.Fault{Reason: q.Finding.Reason, Message: q.Finding.Message, Hint: q.Finding.Hint}
			}
			return q, err
		})
	add(s, "locate", reads, "Follow some lines of one revision to another, or to the working tree.",
		func(c *call, a struct {
			Path string `json:"path" jsonschema:"Relative to the project's root."`
			span
			From string `json:"from" jsonschema:"The revision that has the lines."`
			To   string `json:"to,omitzero" jsonschema:"By default, the working tree."`
			common
		}) (project.Located, error) {
			if a.span == (span{}) {
				return project.Located{}, errors.New("say what to follow: lines or anchor")
			}
			f, err := c.project.Locate(c.ctx, c.within(a.Path), a.selector(), a.From, a.To)
			return project.Located{Drift: f.Drift, Message: f.Message, Hint: f.Hint}, err
		})
}
