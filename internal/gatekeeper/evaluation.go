package gatekeeper

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/answer"
	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/recorder"
	"github.com/sayswho-dev/sayswho/internal/session"
	"github.com/sayswho-dev/sayswho/internal/verdict"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// A rule looks at one side of an answer, and adds what it finds to the evaluation.
type rule func(*evaluation, context.Context)

// rules run in this order, which is that of a claim's bindings.
var rules = []rule{
	(*evaluation).forbidInClaims,
	(*evaluation).checkEvidence,
	(*evaluation).checkPlacesInJSON,
	(*evaluation).checkProse,
	(*evaluation).checkProvidersCitations,
	(*evaluation).checkMarkers,
	(*evaluation).requireCitation,
	(*evaluation).forbidInProse,
	(*evaluation).checkStatements,
	(*evaluation).checkIDs,
	(*evaluation).checkShownOutput,
	(*evaluation).checkHearsay,
	(*evaluation).checkRepeats,
	(*evaluation).warnOfQuotations,
	(*evaluation).warnOfFigures,
}

// An evaluation is one answer on its way to a severity.
type evaluation struct {
	*Gate
	answer    *answer.Answer
	sentences []answer.Sentence
	session   *session.Session
	forbidden []string
	// files judges the citations of files, and results those of the session's calls.
	files   *judge.Hearing
	results *cite.Resolver
	given   given
	sources *session.Sources
	// sourced has the offsets of the quotations that were held to a retrieved source.
	sourced map[int]bool

	claims []claim
	// paragraphs has the claim of each paragraph of the prose that cites, by its line.
	paragraphs map[int]int
	bindings   []gate.Binding
	warnings   []gate.Warning
	// faulted has the statements that fail, and backed those that hold.
	faulted []gate.Binding
	backed  []gate.Backing
	// err is a failure to read the audit.
	err error
}

// A claim is a statement of a JSON answer, or a paragraph that cites or leads into quotes.
type claim struct {
	statement string
	// bare is the statement without its citations.
	bare string
}

// evaluate runs the rules over an answer. files is nil if the gate may read none.
func (g *Gate) evaluate(ctx context.Context, req gate.Request, text string, with given, files *judge.Judge) (*evaluation, error) {
	s := g.Session(req.Session)
	e := &evaluation{
		Gate: g, session: s, forbidden: slices.Concat(g.config.Gate.Forbid, req.Forbid),
		files: judge.NewHearing(files, s, g.Redact), paragraphs: map[int]int{},
		given: with, sources: s.Sources(ctx, with.calls), sourced: map[int]bool{},
	}
	e.results = cite.NewResolver(e.openResult)
	var err error
	e.answer, err = answer.Read(text, func(name string) bool { return s.HasTool(ctx, name) })
	if err != nil {
		const form = `{"claims": [{"statement": …, "evidence": [{"source_invocation_id": …, "tool_name": …, "raw_path": …, "evidence_excerpt": …}]}]}`
		e.bind(as(wholeAnswer, gate.MalformedAnswer, err.Error(), "send "+form+" as valid JSON"))
		return e, nil //nolint:nilerr // a malformed answer is a verdict
	}
	for _, c := range inTime(ctx, e.answer.Claims) {
		e.addClaim(c.Statement, c.Page.WithoutPlaces(reading.Passage{Text: c.Page.Text}))
	}
	e.sentences = e.answer.Sentences()
	for _, apply := range inTime(ctx, rules) {
		apply(e, ctx)
	}
	// Bindings are in the order of their claims, then those of the whole, then those of statements.
	slices.SortStableFunc(e.bindings, func(a, b gate.Binding) int { return cmp.Compare(uint(a.Claim), uint(b.Claim)) })
	e.bindings = append(e.bindings, e.faulted...)
	return e, cmp.Or(e.err, s.Err(), ctx.Err())
}

// inTime yields the elements of a list until ctx ends. The evaluation is then void.
func inTime[T any](ctx context.Context, list []T) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for i, v := range list {
			if ctx.Err() != nil || !yield(i, v) {
				return
			}
		}
	}
}

// openResult opens a call for the resolver. Only the session's own are put to it.
func (e *evaluation) openResult(ctx context.Context, pin cite.Pin) (cite.Source, error) {
	if c := e.session.Call(ctx, pin.Invocation); c != nil {
		return e.Source(c)
	}
	return nil, recorder.Unrecorded(pin.Invocation)
}

// wholeAnswer is the start of a binding that is about no one claim.
var wholeAnswer = gate.Binding{Claim: gate.WholeAnswer}

func (e *evaluation) addClaim(statement, bare string) int {
	e.claims = append(e.claims, claim{e.Redact(statement), e.Redact(bare)})
	return len(e.claims) - 1
}

// ofClaim returns the start of a binding of the nth claim.
func (e *evaluation) ofClaim(n int) gate.Binding {
	return gate.Binding{Claim: n, Statement: wording.Clip(e.claims[n].statement, 1000)}
}

// inProse returns the start of a binding at an offset of the prose. Its claim is the
// paragraph that it stands in or under.
func (e *evaluation) inProse(offset int) gate.Binding {
	page := e.answer.Prose
	paragraph := page.ParagraphAt(offset)
	n, known := e.paragraphs[paragraph.Line]
	if !known {
		n = e.addClaim(paragraph.Text, page.WithoutPlaces(paragraph))
		e.paragraphs[paragraph.Line] = n
	}
	b := e.ofClaim(n)
	b.Line = page.LineAt(offset)
	return b
}

// as returns b with what was found of it.
func as(b gate.Binding, code gate.Code, message, hint string) gate.Binding {
	b.Code, b.Severity, b.Message, b.Hint = code, verdict.SeverityOf(code), message, hint
	return b
}

// bind adds a binding. Any of its texts may repeat what the answer said.
func (e *evaluation) bind(b gate.Binding) { e.bindings = append(e.bindings, e.redacted(b)) }

func (e *evaluation) redacted(b gate.Binding) gate.Binding {
	for _, text := range []*string{&b.Invocation, &b.Tool, &b.RawPath, &b.Source, &b.Excerpt, &b.Message, &b.Hint, &b.Nearest} {
		*text = e.Redact(*text)
	}
	return b
}

func (e *evaluation) warn(claim int, code gate.Code, format string, args ...any) {
	const most = 200
	w := gate.Warning{Claim: claim, Code: code, Message: e.Redact(fmt.Sprintf(format, args...))}
	if len(e.warnings) < most && !slices.Contains(e.warnings, w) {
		e.warnings = append(e.warnings, w)
	}
}

func (e *evaluation) result() gate.GatekeeperResult {
	worst := gate.Pass
	for _, b := range e.bindings {
		worst = verdict.Worse(worst, verdict.BestFor(b.Severity))
	}
	severity := gate.Severity(strings.ToLower(string(worst)))
	return gate.GatekeeperResult{Severity: severity, Warnings: e.warnings, Bindings: e.bindings, Backed: e.backed}
}
