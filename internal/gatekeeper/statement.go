package gatekeeper

import (
	"context"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/markdown"
)

// A statement is some of a JSON answer's own words, and the start of their bindings.
type statement struct {
	text string
	of   gate.Binding
}

// withoutExcerpts takes the marks off the phrases that a claim's evidence quotes.
// They are a result's words, so a file beside them only says where they came from.
func (c claim) withoutExcerpts() string {
	if !strings.ContainsAny(c.statement, "\"`“") {
		return c.statement
	}
	return inlineQuoted().ReplaceAllStringFunc(c.statement, func(phrase string) string {
		if slices.ContainsFunc(c.evidence, func(r reference) bool { return strings.Contains(r.excerpt, unmarked(phrase)) }) {
			return unmarked(phrase)
		}
		return phrase
	})
}

// inStatements judges what statements cite in passing: an id must be the
// session's, and a file must hold as it would in Markdown.
func (k *keeper) inStatements(ctx context.Context, list []statement) {
	var together []statement
	reader := k.mentionReader(ctx)
	for _, s := range list {
		for _, m := range reader.in(s.text, 0) {
			if b, ok := k.owned(ctx, s.of, m.id); !ok && !k.wasShown(ctx, m.id) {
				k.bind(b)
			}
		}
		// Indented, it would be a block of code.
		s.text = unexcused(strings.TrimSpace(asLines(s.text)))
		switch {
		case len(markdown.Extract(s.text)) == 0:
		case strings.Contains(s.text, "<"), strings.Contains(s.text, "```"), strings.Contains(s.text, "~~~"):
			k.filesIn(ctx, []statement{s}) // what it leaves open would hide the next
		default:
			together = append(together, s)
		}
	}
	k.filesIn(ctx, together)
}

// filesIn reads statements as the paragraphs of one text, since each check of a
// text starts git.
func (k *keeper) filesIn(ctx context.Context, list []statement) {
	var prose strings.Builder
	ends, line := make([]int, len(list)), 0
	for i, s := range list {
		prose.WriteString(s.text + "\n\n")
		line += strings.Count(s.text, "\n") + 2
		ends[i] = line
	}
	citations := markdown.Extract(prose.String())
	findings := k.fileFindings(ctx, prose.String(), citations)
	for _, c := range citations {
		if isOfCall(&c) {
			continue
		}
		i, _ := slices.BinarySearch(ends, c.Line)
		for _, f := range findings[place{c.Line, c.Column}] {
			// A true reference in an aside supports no claim.
			if b := k.file(ctx, list[i].of, &c, f); b.Code != gate.Verified || b.Claim != gate.WholeAnswer {
				k.bind(b)
			}
		}
	}
}
