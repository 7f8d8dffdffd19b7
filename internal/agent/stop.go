package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/verdict"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// maxRetries is how often an answer is sent back in one turn. Of the hosts, only
// Claude Code has a cap of its own.
const maxRetries = 3

const sentBack = "sayswho sent this answer back"

// An attempt is what the hook remembers of an answer. It is the note on the
// answer's evaluation, so an answer is never sent back without being counted.
type attempt struct {
	retries int // how often the turn's answer had been sent back
	size    int // of the answer as the host gave it
	digest  string
	agent   string
}

const attemptForm = "hook: retry %d, %d bytes, digest %s agent %q"

func (a attempt) note() string { return fmt.Sprintf(attemptForm, a.retries, a.size, a.digest, a.agent) }

func attemptOf(e *gate.Evaluation) (a attempt, ok bool) {
	_, err := fmt.Sscanf(e.Note, attemptForm, &a.retries, &a.size, &a.digest, &a.agent)
	return a, err == nil
}

// Cleared reports whether the last answer of each session in a list may stand. A
// good draft, or a subagent that ends late, does not clear the answer before it.
func Cleared(g *gatekeeper.Gate, list []*gate.Evaluation) bool {
	judged, settled := map[string]bool{}, map[string]bool{}
	for _, e := range slices.Backward(list) {
		a, _ := attemptOf(e)
		final := !settled[e.Session] && e.Note != gatekeeper.DraftNote && a.agent == ""
		if (final || !judged[e.Session]) && !g.Clears(e) {
			return false
		}
		judged[e.Session], settled[e.Session] = true, settled[e.Session] || final
	}
	return true
}

// lastAttempt returns an agent's latest attempt, and whether it was refused.
func lastAttempt(ctx context.Context, g *gatekeeper.Gate, session, agent string) (last attempt, refused bool, err error) {
	const most = 200
	past, err := g.Audit(ctx, gatekeeper.Filter{Session: session, Limit: most, Brief: true})
	for _, e := range slices.Backward(past) {
		if a, ok := attemptOf(e); ok && a.agent == agent {
			return a, g.SendsBack(e), nil
		}
	}
	if len(past) == most {
		last.retries = maxRetries // the count is lost, so a retry must not begin it again
	}
	return last, false, err
}

func atStop(ctx context.Context, g *gatekeeper.Gate, e host.Event) (host.Reply, error) {
	structured, given := structuredAnswer(ctx, g, e.Session)
	given = given && e.Agent == "" && !e.ByTool
	if given {
		e.Answer = strings.TrimSpace(structured + "\n\n" + e.Answer)
		e.NoAnswer = false
	}
	if e.NoAnswer {
		// The transcript may lag, and end with the answer before this one.
		return host.Reply{}, errors.New("the payload does not have its text")
	}
	short := func(text string) string { return digest(text)[:12] }
	now := attempt{size: len(e.Answer), digest: short(e.Answer)}
	if e.Agent != "" {
		now.agent = short(e.Agent)
	}
	last, refused, err := lastAttempt(ctx, g, e.Session, now.agent)
	if err != nil {
		return host.Reply{}, err
	}
	if given && last.digest == now.digest {
		return host.Reply{}, nil // it was judged before the call
	}
	// The same answer again is a retry, even if the host does not say so.
	if e.Retry || refused && (e.ByTool || last.digest == now.digest) && last.retries < maxRetries {
		if now.retries = last.retries; refused {
			now.retries++
		}
	}
	answer := e.Answer
	if e.Retry && e.Cumulative && 0 <= last.size && last.size < len(answer) && short(answer[:last.size]) == last.digest {
		answer = strings.TrimPrefix(answer[last.size:], "\n")
	}
	if strings.TrimSpace(answer) == "" {
		return host.Reply{}, nil
	}
	if err := recordPrompts(ctx, g, e.Session, loggedPrompts(e.Transcript)...); err != nil {
		return host.Reply{}, err
	}
	judged, err := g.Check(ctx, gate.Request{Session: e.Session, Answer: []byte(result.Printable(answer)), Note: now.note()})
	switch {
	case err != nil:
		return host.Reply{}, err
	case !g.SendsBack(judged):
		return host.Reply{Warning: doubtIn(judged)}, nil
	case now.retries >= maxRetries:
		return host.Reply{Warning: fmt.Sprintf("sayswho: this answer is still %s after %d retries, and was let through. Do not rely on it; see: sayswho audit --session %s",
			judged.Verdict, maxRetries, brief(e.Session))}, nil
	}
	return host.Reply{SendBack: fmt.Sprintf("%s (%s, retry %d of %d):\n%s\nWrite the whole answer again with these repaired. Drop a claim that no result supports.",
		sentBack, judged.Verdict, now.retries+1, maxRetries, fitted(judged.Repairs()))}, nil
}

// doubtIn words for the user, in one line, the statements that the record does not back, or
// else that the verifier doubts the answer.
func doubtIn(e *gate.Evaluation) string {
	doubts := slices.DeleteFunc(slices.Clone(e.Verifier.Gatekeeper.Bindings), func(b gate.Binding) bool {
		return !verdict.IsUnbacked(b.Code) && b.Code != gate.VerifierFailed
	})
	// A verifier that only agrees with the gatekeeper has no news.
	if len(doubts) == 0 && e.Verdict != verdict.BestFor(e.Verifier.Gatekeeper.Severity) {
		return fmt.Sprintf("sayswho: the verifier says %s: %s", e.Verdict, wording.Gist(cmp.Or(e.Verifier.Reason, "it gave no reason"), 400))
	}
	if len(doubts) == 0 {
		return ""
	}
	line := fmt.Sprintf("sayswho: %s [%s]", wording.Gist(doubts[0].Message, 400), doubts[0].Code)
	if len(doubts) > 1 {
		line += fmt.Sprintf(", and %d more; see: sayswho audit --session %s", len(doubts)-1, brief(e.Session))
	}
	return line
}

// fitted keeps repairs under the size at which hosts put a reply in a file instead.
func fitted(repairs string) string {
	const most = 8000
	if len(repairs) <= most {
		return repairs
	}
	cut := strings.LastIndexByte(repairs[:most], '\n')
	if cut < 0 {
		cut = most
	}
	return repairs[:cut] + "\n- and more"
}
