// Package verdict names the gate's verdicts and codes, and says what each code makes of an answer.
package verdict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// Parse reads the name of a verdict, in any case.
func Parse(name string) (gate.Verdict, error) {
	v := gate.Verdict(strings.ToUpper(name))
	if v != gate.Pass && v != gate.LowConfid && v != gate.Reject {
		return "", fmt.Errorf("%q is not a verdict: the verdicts are PASS, LOW_CONFID and REJECT", wording.Clip(name, 60))
	}
	return v, nil
}

// Worse returns the worse of two verdicts.
func Worse(a, b gate.Verdict) gate.Verdict {
	order := []gate.Verdict{gate.Pass, gate.LowConfid, gate.Reject}
	return order[max(slices.Index(order, a), slices.Index(order, b))]
}

// BestFor returns the best verdict that a severity allows.
func BestFor(s gate.Severity) gate.Verdict { return gate.Verdict(strings.ToUpper(string(s))) }

// The codes, by what they make of an answer.
var (
	doubts = []gate.Code{
		gate.MissingRawPath, gate.ImprecisePath, gate.MissingEvidenceRefs, gate.AmbiguousInvocation, gate.NoEvidence, gate.MissingExcerpt,
		gate.WeakExcerpt, gate.MaskedExcerpt, gate.NearExcerpt, gate.EchoedArgument, gate.FileUnverified, gate.VerifierFailed, gate.UncheckedAnswer,
		gate.StaleRun, gate.PartialRun, gate.NoRun, gate.WrongCount,
	}
	rejections = []gate.Code{
		gate.UnknownInvocation, gate.WrongSession, gate.ToolMismatch, gate.UnknownRawPath, gate.ExcerptMismatch, gate.FileMismatch,
		gate.ForbiddenClaim, gate.MalformedAnswer, gate.Contradicted, gate.InventedID, gate.UnknownSource,
	}
	warnings = []gate.Code{gate.Backfilled, gate.UnsupportedFigure, gate.UnrecordedQuote, gate.FailedCall, gate.SupersededCall, gate.RedactedExcerpt}
)

// IsUnbacked reports whether a code is that of a statement which the record neither backs nor contradicts.
func IsUnbacked(c gate.Code) bool {
	return slices.Contains([]gate.Code{gate.StaleRun, gate.PartialRun, gate.NoRun, gate.WrongCount}, c)
}

// Faults lists the codes that keep an answer from passing.
func Faults() []gate.Code { return slices.Concat(doubts, rejections) }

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

// SeverityOf returns the severity of a binding with a code.
func SeverityOf(c gate.Code) gate.Severity {
	switch {
	case c == gate.Verified:
		return gate.SeverityPass
	case slices.Contains(doubts, c):
		return gate.SeverityLowConfid
	}
	return gate.SeverityReject
}
