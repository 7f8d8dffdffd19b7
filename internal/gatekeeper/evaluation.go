package gatekeeper

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// ParseVerdict reads the name of a verdict, in any case.
func ParseVerdict(name string) (gate.Verdict, error) {
	v := gate.Verdict(strings.ToUpper(name))
	if v != gate.Pass && v != gate.LowConfid && v != gate.Reject {
		return "", fmt.Errorf("%q is not a verdict: the verdicts are PASS, LOW_CONFID and REJECT", wording.Clip(name, 60))
	}
	return v, nil
}

func worse(a, b gate.Verdict) gate.Verdict {
	order := []gate.Verdict{gate.Pass, gate.LowConfid, gate.Reject}
	return order[max(slices.Index(order, a), slices.Index(order, b))]
}

// bestFor returns the best verdict that a severity allows.
func bestFor(s gate.Severity) gate.Verdict { return gate.Verdict(strings.ToUpper(string(s))) }

// The codes, by what they make of an answer.
var (
	doubts = []gate.Code{
		gate.MissingRawPath, gate.ImprecisePath, gate.MissingEvidenceRefs, gate.AmbiguousInvocation, gate.NoEvidence, gate.MissingExcerpt,
		gate.WeakExcerpt, gate.NearExcerpt, gate.EchoedArgument, gate.FileUnverified, gate.VerifierFailed, gate.UncheckedAnswer,
	}
	rejections = []gate.Code{
		gate.UnknownInvocation, gate.WrongSession, gate.ToolMismatch, gate.UnknownRawPath, gate.ExcerptMismatch, gate.FileMismatch,
		gate.ForbiddenClaim, gate.MalformedAnswer,
	}
	warnings = []gate.Code{gate.Backfilled, gate.UnsupportedFigure, gate.UnrecordedQuote, gate.FailedCall, gate.SupersededCall, gate.RedactedExcerpt}
)

// Codes lists the codes of bindings and warnings.
func Codes() (names []string) {
	for _, c := range slices.Concat([]gate.Code{gate.Verified}, doubts, rejections, warnings) {
		names = append(names, string(c))
	}
	return names
}

// ParseCode reads the code of a binding or warning, in any case.
func ParseCode(name string) (gate.Code, error) {
	if c := strings.ToLower(name); slices.Contains(Codes(), c) {
		return gate.Code(c), nil
	}
	return "", fmt.Errorf("%q is not a code: the codes are %s", wording.Clip(name, 60), strings.Join(Codes(), ", "))
}

func severityOf(c gate.Code) gate.Severity {
	switch {
	case c == gate.Verified:
		return gate.SeverityPass
	case slices.Contains(doubts, c):
		return gate.SeverityLowConfid
	}
	return gate.SeverityReject
}

// as returns b with what was found of it.
func as(b gate.Binding, code gate.Code, message, hint string) gate.Binding {
	b.Code, b.Severity, b.Message, b.Hint = code, severityOf(code), message, hint
	return b
}
