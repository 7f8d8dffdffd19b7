package gate

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/markdown"
)

var ignoreComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(<!-- *sayswho[:\s-]*)ignore(-file)?`) })

// markdown judges the citations in prose, and returns what the answer says in
// its own words. Each paragraph that cites, or leads into quotes, is a claim.
func (k *keeper) markdown(ctx context.Context, prose string) (said []string) {
	if strings.TrimSpace(prose) == "" {
		return nil
	}
	// An answer may not excuse itself as a document can, by a comment or by
	// declaring a source.
	prose = ignoreComment().ReplaceAllString(prose, "${1}ok")
	if _, body := markdown.FrontMatter(prose); body > 0 {
		prose = "***" + prose[3:]
	}
	citations := markdown.Extract(prose)
	page := readPage(prose, citations)
	findings := k.fileFindings(ctx, prose, citations)
	claims := map[int]Binding{}
	start := func(line int) Binding {
		at := page.statementAt(line)
		b, ok := claims[at.line]
		if !ok {
			b = k.claim(at.text)
			claims[at.line] = b
		}
		b.Line = line
		return b
	}
	for i := range citations {
		c := &citations[i]
		if c.Remote != nil && c.Remote.Invocation != "" {
			ref := reference{id: c.Remote.Invocation, path: c.Remote.JSONPath, excerpt: strings.TrimSpace(c.Quote), quoted: true}
			k.bind(k.reference(ctx, start(c.Line), ref))
			continue
		}
		for _, f := range findings[place{c.Line, c.Column}] {
			k.bind(k.file(ctx, start(c.Line), c, f))
		}
	}
	for _, m := range page.mentions() {
		if b, ok := k.owned(ctx, Binding{}, m.text); !ok && !k.wasShown(ctx, m.text) {
			at := start(m.line)
			b.Claim, b.Statement, b.Line = at.Claim, at.Statement, at.Line
			k.bind(b)
		}
	}
	k.warnOfQuotations(ctx, page.quotations())
	return page.ownWords()
}

type place struct{ line, column int }

// fileFindings has the project judge the citations that are not of tool calls.
func (k *keeper) fileFindings(ctx context.Context, prose string, citations []markdown.Citation) map[place][]cite.Finding {
	findings := map[place][]cite.Finding{}
	for _, c := range citations {
		if c.Remote != nil && c.Remote.Invocation != "" {
			continue
		}
		if k.project != nil {
			list, err := k.project.CheckMarkdown(ctx, prose)
			k.fail(err)
			for _, f := range list {
				findings[place{f.Line, f.Column}] = append(findings[place{f.Line, f.Column}], f)
			}
			break
		}
		if !c.Doubtful {
			fault := cite.Fault{Reason: cite.SourceUnavailable, Message: "there are no files here to check " + c.Path + " against"}
			findings[place{c.Line, c.Column}] = []cite.Finding{fault.Finding(cite.Citation{Pin: cite.Pin{Path: c.Path}, Where: whereOf(&c), Quote: c.Quote})}
		}
	}
	return findings
}

func whereOf(c *markdown.Citation) (where cite.Selector) {
	for _, l := range c.Lines {
		where.Lines = append(where.Lines, cite.Span(l.Span))
	}
	return where
}
