package gatekeeper

import (
	"context"
	"fmt"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
)

// forbidInClaims rejects each claim that has a forbidden phrase.
func (e *evaluation) forbidInClaims(ctx context.Context) {
	for i, c := range inTime(ctx, e.answer.Claims) {
		e.forbid(e.ofClaim(i), c.Statement)
	}
}

// forbidInProse rejects an answer whose other words have one. What is quoted is not claimed.
func (e *evaluation) forbidInProse(context.Context) {
	e.forbid(wholeAnswer, strings.ReplaceAll(strings.Join(e.answer.OwnWords(), "\n\n"), "\n\n", " . "))
}

func (e *evaluation) forbid(b gate.Binding, text string) {
	if len(e.forbidden) == 0 {
		return
	}
	marks := strings.NewReplacer("*", "", "`", "", "’", "'")
	plain := func(s string) string { return strings.Join(strings.Fields(marks.Replace(strings.ToLower(s))), " ") }
	text = plain(text)
	for _, phrase := range e.forbidden {
		if p := plain(phrase); p != "" && strings.Contains(text, p) {
			message := fmt.Sprintf("it speaks of %q, which is outside the question", phrase)
			e.bind(as(b, gate.ForbiddenClaim, message, "take that out, and answer only what was asked"))
		}
	}
}
