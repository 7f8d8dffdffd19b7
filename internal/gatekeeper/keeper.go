package gatekeeper

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// A keeper is one evaluation on its way to a severity.
type keeper struct {
	session
	resolver *cite.Resolver
	// finder is for what is no citation: arguments, and unattributed quotations.
	finder result.Finder
	// arguments has one tree for each call, since the finder knows a text by its node.
	arguments map[string]*result.Node

	statements []string
	said       string // the answer's prose, without its attributed quotes
	bindings   []gate.Binding
	warnings   []gate.Warning
}

func newKeeper(g *Gate, name string) *keeper {
	k := &keeper{session: session{Gate: g, name: name, calls: map[string]*call{}}, arguments: map[string]*result.Node{}}
	// Only calls that are known to be the session's are put to the resolver.
	k.resolver = cite.NewResolver(func(ctx context.Context, pin cite.Pin) (cite.Source, error) {
		if c := k.call(ctx, pin.Invocation); c != nil {
			return g.source(c)
		}
		return nil, Unrecorded(pin.Invocation)
	})
	return k
}

// judge makes the bindings and warnings of an answer.
func (k *keeper) judge(ctx context.Context, text string, forbidden []string) error {
	whole := gate.Binding{Claim: gate.WholeAnswer}
	a, err := readAnswer(text)
	if err != nil {
		k.bind(as(whole, gate.MalformedAnswer, err.Error(),
			`send {"claims": [{"statement": …, "evidence": [{"source_invocation_id": …, "tool_name": …, "raw_path": …, "evidence_excerpt": …}]}]} as valid JSON`))
		return nil
	}
	var own []statement
	for _, c := range a.claims {
		b := k.claim(c.statement)
		if k.forbid(b, c.statement, forbidden); len(c.evidence) == 0 {
			k.bind(as(b, gate.NoEvidence, "the claim cites nothing", "add the evidence that it rests on, or drop it"))
		}
		for _, ref := range c.evidence {
			k.bind(k.reference(ctx, b, ref))
		}
		own = append(own, statement{c.withoutExcerpts(), b})
	}
	for _, aside := range a.asides {
		own = append(own, statement{aside, whole})
	}
	k.inStatements(ctx, own)
	// Bindings are in the order of their claims, and those of the whole come last.
	slices.SortStableFunc(k.bindings, func(a, b gate.Binding) int { return cmp.Compare(uint(a.Claim), uint(b.Claim)) })
	said := strings.Join(append(a.asides, k.markdown(ctx, a.prose)...), "\n\n")
	k.said = k.redact(said)
	if len(k.bindings) == 0 {
		k.bind(as(whole, gate.NoEvidence, "the answer cites nothing", "quote the tool results or files that it rests on"))
	}
	k.forbid(whole, strings.ReplaceAll(said, "\n\n", " . "), forbidden)
	k.warnOfFigures()
	return cmp.Or(k.err, ctx.Err())
}

// claim starts the next claim, and returns the start of its bindings.
func (k *keeper) claim(statement string) gate.Binding {
	statement = k.redact(statement)
	k.statements = append(k.statements, statement)
	return gate.Binding{Claim: len(k.statements) - 1, Statement: wording.Clip(statement, 1000)}
}

// bind adds a binding. Any of its texts may repeat what the answer said.
func (k *keeper) bind(b gate.Binding) {
	for _, text := range []*string{&b.Invocation, &b.Tool, &b.RawPath, &b.Excerpt, &b.Message, &b.Hint, &b.Nearest} {
		*text = k.redact(*text)
	}
	k.bindings = append(k.bindings, b)
}

func (k *keeper) warn(claim int, code gate.Code, format string, args ...any) {
	const most = 200
	if w := (gate.Warning{Claim: claim, Code: code, Message: k.redact(fmt.Sprintf(format, args...))}); len(k.warnings) < most && !slices.Contains(k.warnings, w) {
		k.warnings = append(k.warnings, w)
	}
}

func (k *keeper) forbid(b gate.Binding, text string, phrases []string) {
	if len(phrases) == 0 {
		return
	}
	marks := strings.NewReplacer("*", "", "`", "", "’", "'")
	plain := func(s string) string { return strings.Join(strings.Fields(marks.Replace(strings.ToLower(s))), " ") }
	text = plain(text)
	for _, phrase := range phrases {
		if p := plain(phrase); p != "" && strings.Contains(text, p) {
			k.bind(as(b, gate.ForbiddenClaim, fmt.Sprintf("it speaks of %q, which is outside the question", phrase), "take that out, and answer only what was asked"))
		}
	}
}

func (k *keeper) result() gate.GatekeeperResult {
	verdict := gate.Pass
	for _, b := range k.bindings {
		verdict = worse(verdict, bestFor(b.Severity))
	}
	return gate.GatekeeperResult{Severity: gate.Severity(strings.ToLower(string(verdict))), Warnings: k.warnings, Bindings: k.bindings}
}
