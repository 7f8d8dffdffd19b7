package gatekeeper

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/answer"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/runner"
	"github.com/sayswho-dev/sayswho/internal/session"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// checkIDs rejects the commits and pull requests that nothing gave the agent.
func (e *evaluation) checkIDs(ctx context.Context) {
	judged := 0
	for _, s := range e.sentences {
		for _, id := range s.IDs() {
			judged++
			if judged > mostStatements {
				return
			}
			if found := e.invented(ctx, id); found != "" {
				hint := "give the id that the command printed, or leave it out"
				e.addFault(as(e.ofSentence(s), gate.InventedID, saysBut(e.Redact(s.Text), found), hint))
				e.backed = slices.DeleteFunc(e.backed, func(b gate.Backing) bool {
					return id.Commit != "" && strings.Contains(b.Statement, id.Commit)
				})
			}
		}
	}
}

// invented says what is wrong with an id, or returns "".
func (e *evaluation) invented(ctx context.Context, id answer.ID) string {
	if id.Commit == "" {
		if e.session.HasRequest(ctx, id.Request) {
			return ""
		}
		return "no result or prompt has the pull request " + id.Request
	}
	if e.session.HasHash(ctx, id.Commit, 0) || e.files.MayHaveCommit(id.Commit) {
		return ""
	}
	found := "no result, prompt or commit has " + id.Commit
	if commit, made := e.latest(ctx, func(d session.Deed) bool { return d.Run.Kind == runner.Commit }); made {
		found += fmt.Sprintf("; the latest commit, %s", commit)
	}
	return found
}

// checkShownOutput rejects a block that shows recorded output with other figures.
func (e *evaluation) checkShownOutput(ctx context.Context) {
	judged := 0
	for _, block := range e.answer.Shown() {
		rows := strings.Split(e.Redact(block.Text), "\n")
		for _, row := range rows {
			row = strings.TrimSpace(row)
			if !strings.ContainsAny(row, "0123456789") || len(row) > longestRow {
				continue
			}
			// Output that is no runner's needs the rows around it to tell it from the agent's own text.
			isSign := runner.IsSign(row)
			if !isSign && len(rows) < fewestRows {
				continue
			}
			judged++
			if judged > mostStatements {
				return
			}
			if e.checkRow(ctx, block, rows, row, isSign) {
				break
			}
		}
	}
}

const (
	longestRow = 400
	fewestRows = 3
)

// checkRow reports whether a row of a block is contradicted, and says so.
func (e *evaluation) checkRow(ctx context.Context, block reading.Passage, rows []string, row string, isSign bool) bool {
	for _, v := range e.session.Variants(ctx, row) {
		if !isSign && !e.isCopyOf(ctx, rows, row, v) {
			continue
		}
		b := ofCall(e.inProse(block.Start), &v.Call.Invocation)
		b.Excerpt = row
		b.Nearest = wording.Clip(v.Line, longestRow)
		message := fmt.Sprintf("the answer shows %q as output, but %s has other figures", row, v.Call.ID)
		e.addFault(as(b, gate.Contradicted, message, "copy the output as it was printed"))
		return true
	}
	return false
}

// isCopyOf reports whether a block, but for one row, is copied from what a command printed.
func (e *evaluation) isCopyOf(ctx context.Context, rows []string, changed string, v session.Variant) bool {
	if !e.session.IsOutput(ctx, v.Call) || e.session.HasWritten(ctx, changed) {
		return false
	}
	squeezed := func(text string) string { return strings.TrimSuffix(strings.Join(strings.Fields(text), ""), ",") }
	printed := squeezed(v.Call.AsText())
	same, other := 0, 0
	for _, row := range rows {
		switch {
		case substance(row) <= fewCharacters, strings.TrimSpace(row) == changed:
		case strings.Contains(printed, squeezed(row)):
			same++
		default:
			other++
		}
	}
	return same >= fewestRows-1 && same > 2*other
}

// checkRepeats rejects an excerpt that was rejected in this turn, and is back without its citation.
func (e *evaluation) checkRepeats(ctx context.Context) {
	var own *result.Node
	for _, old := range e.rejectedInTurn(ctx) {
		if own == nil {
			own = result.Plain(e.Redact(e.asserted()))
		}
		isCited := slices.ContainsFunc(e.bindings, func(b gate.Binding) bool { return b.Excerpt == old.Excerpt })
		m := e.session.Finder.Find(own, old.Excerpt)
		if isCited || m == nil || m.Negation != "" || e.session.Shown(ctx, old.Excerpt) != nil {
			continue
		}
		b := wholeAnswer
		b.Invocation = old.Invocation
		b.Excerpt = old.Excerpt
		b.Nearest = old.Nearest
		message := fmt.Sprintf("the answer repeats %q without its citation, and that excerpt was rejected", wording.Gist(old.Excerpt, 160))
		e.addFault(as(b, gate.Contradicted, message, "give the words as the source has them, or drop the claim"))
	}
}

// asserted returns what the answer says in its own voice, less what it may be taking back.
func (e *evaluation) asserted() string {
	var parts []string
	for _, s := range e.sentences {
		if !s.Disowns() {
			parts = append(parts, s.Text)
		}
	}
	for _, block := range e.answer.Shown() {
		parts = append(parts, block.Text)
	}
	return strings.Join(parts, "\n\n")
}

// rejectedInTurn lists the false excerpts of the answers that were rejected since the
// last prompt, and since the last answer that stood.
func (e *evaluation) rejectedInTurn(ctx context.Context) []gate.Binding {
	attempts, err := e.attempts(ctx)
	if err != nil {
		e.err = err
	}
	var rejected []gate.Binding
	for _, old := range attempts {
		for _, b := range old.Verifier.Gatekeeper.Bindings {
			// A file's true words may have been cited at the wrong lines.
			isFalse := b.Code == gate.ExcerptMismatch || b.Code == gate.Contradicted ||
				b.Code == gate.FileMismatch && b.Nearest != "" && !strings.Contains(b.Nearest, b.Excerpt)
			if isFalse && substance(b.Excerpt) > 2*fewCharacters {
				rejected = append(rejected, b)
			}
		}
	}
	return rejected[:min(len(rejected), mostStatements)]
}

// attempts lists the answers of this turn that did not stand, newest first.
func (e *evaluation) attempts(ctx context.Context) ([]*gate.Evaluation, error) {
	// The last answer usually stood, and then one row says all.
	filter := Filter{Session: e.session.Name, Limit: 1}
	for _, row := range e.session.Rows(ctx) {
		if row.Kind == store.Prompt {
			filter.Since = row.Time
		}
	}
	last, err := e.auditRows(ctx, filter)
	if err != nil || len(last) == 0 || stood(last[0]) {
		return nil, err
	}
	filter.Limit = mostAttempts
	rows, err := e.auditRows(ctx, filter)
	if err != nil {
		return nil, err
	}
	var list []*gate.Evaluation
	for _, row := range slices.Backward(rows) {
		if stood(row) {
			break
		}
		old, err := evaluationOf(row)
		if err != nil {
			return nil, err
		}
		list = append(list, old)
	}
	return list, nil
}

// mostAttempts bounds how far back a turn's rejected answers are read.
const mostAttempts = 8

func stood(row store.Evaluation) bool {
	return gate.Verdict(row.Verdict) != gate.Reject && row.Note != DraftNote
}
