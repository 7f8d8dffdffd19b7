package gatekeeper

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/markdown"
)

var ignoreComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(<!-- *sayswho[:\s-]*)ignore(-file)?`) })

// unexcused keeps an answer from excusing itself as a document can, by a comment
// or by declaring a source.
func unexcused(prose string) string {
	// The project's check would drop a byte order mark, and so place citations elsewhere.
	prose = strings.TrimLeft(prose, "\uFEFF")
	if strings.Contains(prose, "<!--") {
		prose = ignoreComment().ReplaceAllString(prose, "${1}ok")
	}
	if _, body := markdown.FrontMatter(prose); body > 0 {
		prose = "***" + prose[3:]
	}
	return prose
}

func isOfCall(c *markdown.Citation) bool { return c.Remote != nil && c.Remote.Invocation != "" }

// markdown judges the citations in prose, and returns what the answer says in
// its own words. Each paragraph that cites, or leads into quotes, is a claim.
func (k *keeper) markdown(ctx context.Context, prose string) (said []string) {
	if strings.TrimSpace(prose) == "" {
		return nil
	}
	prose = unexcused(prose)
	citations := markdown.Extract(prose)
	page := readPage(prose, citations)
	findings := k.fileFindings(ctx, prose, citations)
	claims := map[int]gate.Binding{}
	start := func(line int) gate.Binding {
		at := page.statementAt(line)
		b, ok := claims[at.line]
		if !ok {
			b = k.claim(at.text)
			claims[at.line] = b
		}
		b.Line = line
		return b
	}
	reader, rows := k.mentionReader(ctx), strings.Split(prose, "\n")
	for i := range citations {
		c := &citations[i]
		if isOfCall(c) {
			ref := reference{id: c.Remote.Invocation, path: c.Remote.JSONPath, excerpt: strings.TrimSpace(c.Quote), quoted: true}
			if c.Form == markdown.Block {
				row := rows[c.Line-1]
				if named := reader.in(row, c.Line); ref.path == "" && len(named) > 0 && named[0].id == ref.id {
					ref.path = named[0].path
				}
				ref.tool = reader.toolIn(row)
				ref.path = cmp.Or(ref.path, k.barePath(ctx, row, ref.id))
			}
			k.bind(k.reference(ctx, start(c.Line), ref))
			continue
		}
		list := findings[place{c.Line, c.Column}]
		for _, f := range list {
			k.bind(k.file(ctx, start(c.Line), c, f))
		}
		if c.Form != markdown.Reference || len(list) == 0 || k.bindings[len(k.bindings)-1].Code != gate.Verified {
			continue
		}
		if s, ok := reader.shownBeside(page, c, c.At.In(prose)); ok {
			if b, wrong := k.judgeShown(ctx, start(c.Line), *c, list[0].Cited, s); wrong {
				k.bind(b)
			}
		}
	}
	k.mentions(ctx, reader.read(page), start)
	k.warnOfQuotations(ctx, page.quotations())
	return page.ownWords()
}

// barePath returns the code span after an id if it is a path without its "$".
// One that the result does not have may be anything.
func (k *keeper) barePath(ctx context.Context, row, id string) string {
	_, rest, _ := strings.Cut(row, id+"` `")
	path, _, _ := strings.Cut(rest, "`")
	if c := k.call(ctx, id); c != nil && c.root != nil && c.Session == k.name && path != "" && path[0] != '$' {
		if nodes, _ := c.root.Select(path); nodes != nil {
			return path
		}
	}
	return ""
}

func (k *keeper) mentionReader(ctx context.Context) mentionReader {
	tools := sync.OnceValue(func() (names []string) {
		for _, row := range k.rows(ctx) {
			if row.Tool != "" && !slices.Contains(names, row.Tool) {
				names = append(names, row.Tool)
			}
		}
		return names
	})
	return mentionReader{func(name string) bool {
		return slices.ContainsFunc(tools(), func(tool string) bool { return host.SameTool(name, tool) })
	}}
}

// mentions judges the calls that are named in passing. One with a path or a quote
// is a reference like any other; any id must be the session's.
func (k *keeper) mentions(ctx context.Context, list []mention, start func(line int) gate.Binding) {
	for _, m := range list {
		if b, ok := k.owned(ctx, gate.Binding{}, m.id); !ok {
			if m.path != "" || !k.wasShown(ctx, m.id) { // it may be a tool's own, as of an invoice
				at := start(m.line)
				b.Claim, b.Statement, b.Line = at.Claim, at.Statement, at.Line
				k.bind(b)
			}
		} else if ref, ok := k.quotedBy(ctx, m); ok {
			k.bind(k.reference(ctx, start(m.line), ref))
		} else if m.path != "" {
			// It may quote in a way that was not read, so it cannot pass.
			b := k.reference(ctx, start(m.line), reference{id: m.id, path: m.path})
			if b.Code == gate.MissingExcerpt {
				b.Hint = "put the words that the claim rests on in a block quote that ends with: > --- `" + m.id + "` `" + m.path + "`"
			}
			k.bind(b)
		}
	}
}

// quotedBy returns the reference that a mention makes, if it quotes its call.
// Marks in running text may also set off a name, a command or a query.
func (k *keeper) quotedBy(ctx context.Context, m mention) (reference, bool) {
	c := k.call(ctx, m.id)
	if m.marks == 0 || c.root == nil || len(m.excerpt) > cite.MaxQuote {
		return m.reference, m.quoted
	}
	text := k.redact(m.excerpt)
	short := len(strings.Fields(text)) < 3
	if m.path == "" && (short || m.marks == '`' && !m.reported || k.wrote(&c.Invocation, longestWord(text), text)) {
		return m.reference, false
	}
	if k.finder.Find(c.root, text) != nil {
		return m.reference, true
	}
	if m.marks != '`' && k.finder.Find(c.root, `"`+text+`"`) != nil { // the marks drew in a full stop
		m.excerpt = `"` + m.excerpt + `"`
		return m.reference, true
	}
	return m.reference, !short || strings.ContainsAny(text, "0123456789=:")
}
