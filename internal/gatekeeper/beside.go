package gatekeeper

import (
	"context"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/markdown"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// A shown text is what an answer presents beside a reference as that file's words,
// with no attribution. The reference alone would pass, whatever they are.
type shown struct {
	text string
	form markdown.Form
	// sure is false if it may be the agent's own, such as code that it proposes.
	sure bool
}

// shownBeside finds the words that go with the reference c, which is spelled so.
func (r mentionReader) shownBeside(p page, c *markdown.Citation, spelled string) (shown, bool) {
	i := p.indexAt(c.Line)
	b := &p[i]
	at := strings.LastIndex(b.text, spelled)
	if at < 0 || b.attributed || b.kind == fence {
		return shown{}, false
	}
	before, after := b.text[:at], b.text[at+len(spelled):]
	if b.kind == blockQuote {
		row := strings.LastIndexByte(before, '\n')
		if row < 0 || !hasWord(before[row:], " source from ") || !r.links(before[row:]) || !r.links(after) {
			return shown{}, false
		}
		return shown{before[:row], markdown.Block, true}, true
	}
	if strings.Count(before, "`")%2 == 1 {
		_, after, _ = strings.Cut(after, "`")
	}
	if phrases := r.phrases(after); len(phrases) > 0 {
		if gap := after[:phrases[0][0]]; r.introduces(gap) && hasWord(gap, reportingVerbs) {
			text := unmarked(after[phrases[0][0]:phrases[0][1]])
			return shown{text, markdown.Inline, after[phrases[0][0]] != '`'}, len(strings.Fields(text)) >= 3
		}
	}
	if i+1 == len(p) || !r.links(after) || !strings.HasSuffix(strings.TrimRight(after, "*_"), ":") || hasWord(before, proposing) {
		return shown{}, false
	}
	switch next := &p[i+1]; {
	case next.attributed || next.text == "" || len(next.cites) > 0 || strings.Contains(next.text, "inv_"):
	case next.kind == blockQuote && next.isQuotation():
		return shown{next.text, markdown.Block, r.links(before) || hasWord(after, reportingVerbs)}, true
	case next.kind == fence && !slices.Contains([]string{"diff", "patch"}, next.language):
		return shown{next.text, markdown.Fence, false}, true
	}
	return shown{}, false
}

const (
	reportingVerbs = " says said reads shows showed reports reported returned printed logged contains "
	proposing      = " add added change changed replace replaced insert put use try update fix suggest propose should could would instead "
)

// hasWord reports whether text has a word that is among some words.
func hasWord(text, words string) bool {
	return slices.ContainsFunc(wordsOf(text), func(w string) bool { return among(w, words) })
}

// judgeShown returns a binding against words that are neither in the file nor in
// anything that the agent saw. Where in the file they stand is left open.
func (k *keeper) judgeShown(ctx context.Context, b gate.Binding, c markdown.Citation, cited cite.Location, s shown) (gate.Binding, bool) {
	c.Quote, c.Form, c.Lines = k.redact(s.text), s.form, nil
	citation := cite.Citation{Pin: cite.Pin{Path: cited.Path, Origin: cited.Origin, Commit: cited.Commit, Digest: cited.Digest}, Quote: c.Quote}
	if k.project == nil || len(c.Quote) > cite.MaxQuote {
		return b, false
	}
	findings, err := k.project.Resolve(ctx, readings(&c, citation)...)
	if k.fail(err); err != nil || slices.ContainsFunc(findings, func(f cite.Finding) bool { return f.Outcome != cite.Mismatch || f.Reason == cite.Ambiguous }) {
		return b, false
	}
	if seen := k.asSeen(ctx, &c, citation); seen.holds != nil || seen.quoted != nil || k.wasShown(ctx, c.Quote) {
		return b, false
	}
	f := findings[0]
	if b.File, b.Excerpt = &f.Cited, c.Quote; f.Nearest != nil {
		b.Nearest = wording.Clip(f.Nearest.Text, 2000)
	}
	if s.sure {
		return as(b, gate.FileMismatch, f.Message, "copy the words from the file"), true
	}
	return as(b, gate.FileUnverified, f.Message, "copy the words from the file, or say that they are your own"), true
}
