package gatekeeper

import (
	"context"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// mostQuotations bounds both the quotations that are looked for, and the rows of each.
const mostQuotations = 50

// warnOfQuotations finds the unattributed quotations that the agent never saw.
func (e *evaluation) warnOfQuotations(ctx context.Context) {
	unsourced := e.answer.Prose.Unsourced
	for _, q := range unsourced[:min(len(unsourced), mostQuotations)] {
		if !e.sourced[q.Start] {
			e.warnOfQuotation(ctx, q.Line, e.Redact(q.Text))
		}
	}
}

func (e *evaluation) warnOfQuotation(ctx context.Context, line int, text string) {
	if len(text) <= cite.MaxQuote && e.session.Shown(ctx, text) != nil {
		return
	}
	// Output is often cut down to some of its lines, under the command that made it.
	rows := strings.Split(text, "\n")
	for _, row := range rows[:min(len(rows), mostQuotations)] {
		row = strings.TrimSpace(row)
		if substance(row) == 0 || strings.HasPrefix(row, "$ ") {
			continue
		}
		isShown := row != text && e.session.Shown(ctx, row) != nil
		if !isShown && !e.session.Ran(ctx, row) {
			e.warn(gate.WholeAnswer, gate.UnrecordedQuote, "line %d quotes %q, which is in no recorded result", line, wording.Clip(row, 200))
			return
		}
	}
}
