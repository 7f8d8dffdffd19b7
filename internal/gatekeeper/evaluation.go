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

func severityOf(c gate.Code) gate.Severity {
	switch c {
	case gate.Verified:
		return gate.SeverityPass
	case gate.MissingRawPath, gate.ImprecisePath, gate.MissingEvidenceRefs, gate.AmbiguousInvocation, gate.NoEvidence, gate.MissingExcerpt,
		gate.WeakExcerpt, gate.NearExcerpt, gate.EchoedArgument, gate.FileUnverified, gate.VerifierFailed:
		return gate.SeverityLowConfid
	}
	return gate.SeverityReject
}

// as returns b with what was found of it.
func as(b gate.Binding, code gate.Code, message, hint string) gate.Binding {
	b.Code, b.Severity, b.Message, b.Hint = code, severityOf(code), message, hint
	return b
}
