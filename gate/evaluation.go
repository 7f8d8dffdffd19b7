package gate

import (
	"fmt"
	"strings"
	"time"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// Verdict is the judgement of an answer.
type Verdict string

// The verdicts, from best to worst.
const (
	Pass      Verdict = "PASS"
	LowConfid Verdict = "LOW_CONFID"
	Reject    Verdict = "REJECT"
)

// Severity is the gatekeeper's own judgement, of one binding or of all.
type Severity string

// The severities, from best to worst.
const (
	SeverityPass      Severity = "pass"
	SeverityLowConfid Severity = "low_confid"
	SeverityReject    Severity = "reject"
)

// Code says what was found of a binding, or what a warning is about.
type Code string

// Verified is the only code that passes.
const Verified Code = "verified"

// The codes for a reference that is imprecise, or cannot be checked.
const (
	MissingRawPath      Code = "missing_raw_path"
	ImprecisePath       Code = "imprecise_path"
	MissingEvidenceRefs Code = "missing_evidence_refs"
	AmbiguousInvocation Code = "ambiguous_invocation"
	NoEvidence          Code = "no_evidence"
	MissingExcerpt      Code = "missing_excerpt"
	WeakExcerpt         Code = "weak_excerpt"
	MaskedExcerpt       Code = "masked_excerpt"
	NearExcerpt         Code = "near_excerpt"
	EchoedArgument      Code = "echoed_argument"
	FileUnverified      Code = "file_unverified"
	VerifierFailed      Code = "verifier_failed"
	UncheckedAnswer     Code = "unchecked_answer" // a hook could not check it
)

// The codes for a reference that is false.
const (
	UnknownInvocation Code = "unknown_invocation"
	WrongSession      Code = "wrong_session"
	ToolMismatch      Code = "tool_mismatch"
	UnknownRawPath    Code = "unknown_raw_path"
	UnknownSource     Code = "unknown_source"
	ExcerptMismatch   Code = "excerpt_mismatch"
	FileMismatch      Code = "file_mismatch"
	ForbiddenClaim    Code = "forbidden_claim"
	MalformedAnswer   Code = "malformed_answer"
)

// The codes for a statement, such as "all tests pass", that the record shows to be false.
const (
	Contradicted Code = "contradicted"
	InventedID   Code = "invented_id"
)

// The codes for a statement that the record does not back.
const (
	StaleRun   Code = "stale_run"
	PartialRun Code = "partial_run"
	NoRun      Code = "no_run"
	WrongCount Code = "wrong_count"
)

// The codes of warnings.
const (
	Backfilled        Code = "backfilled_invocation"
	UnsupportedFigure Code = "unsupported_figure"
	UnrecordedQuote   Code = "unrecorded_quote"
	FailedCall        Code = "failed_call"
	SupersededCall    Code = "superseded_call"
	RedactedExcerpt   Code = "redacted_excerpt"
)

// An Evaluation is one run of the gate, as the audit keeps it.
type Evaluation struct {
	ID      string    `json:"id"`
	Session string    `json:"session"`
	Time    time.Time `json:"time"`
	// Verdict is the worse of the gatekeeper's severity and the verifier's verdict.
	Verdict  Verdict            `json:"verdict"`
	Verifier VerifierEvaluation `json:"verifier_evaluation"`
	// Note is the request's.
	Note string `json:"note,omitzero"`
	// Answer is the text that was judged, without its secrets.
	Answer string `json:"-"`
}

// A VerifierEvaluation is the verifier's verdict, if there was one, and what the
// gatekeeper found.
type VerifierEvaluation struct {
	Verdict    Verdict          `json:"verdict,omitzero"`
	Reason     string           `json:"reason,omitzero"`
	Gatekeeper GatekeeperResult `json:"gatekeeper_result"`
}

// A GatekeeperResult is what can be said of an answer with no model.
type GatekeeperResult struct {
	// Severity is that of the worst binding.
	Severity Severity `json:"severity"`
	// Warnings change no verdict.
	Warnings []Warning `json:"warnings"`
	Bindings []Binding `json:"checked_bindings"`
	// Backed has the statements that the record bears out. They lift no verdict.
	Backed []Backing `json:"backed,omitzero"`
}

// A Backing is a statement of an answer, such as "all tests pass", and the run that bears it out.
type Backing struct {
	Statement string `json:"statement"`
	// Line is where the statement stands, in a Markdown answer.
	Line int `json:"line,omitzero"`
	// Kind is "test", "build", "lint", "typecheck", "commit" or "push".
	Kind       string `json:"kind"`
	Invocation string `json:"source_invocation_id"`
	Command    string `json:"command"`
	// Excerpt is the line of output that shows it. It is empty if the exit status does.
	Excerpt string `json:"evidence_excerpt,omitzero"`
}

// WholeAnswer is the Claim of a binding or warning that is about no one claim.
const WholeAnswer = -1

// A Binding is one reference of an answer, or one statement that fails, and what was found of it.
type Binding struct {
	// Claim counts the answer's claims from 0.
	Claim     int    `json:"claim"`
	Statement string `json:"statement,omitzero"`
	// Line is where the reference stands, in a Markdown answer.
	Line int `json:"line,omitzero"`

	Invocation string `json:"source_invocation_id,omitzero"`
	Tool       string `json:"tool_name,omitzero"`
	RawPath    string `json:"raw_path,omitzero"`
	// Source is what the answer calls the retrieved source that it cites.
	Source string `json:"source,omitzero"`
	// File is the place cited, if that is not a tool result.
	File    *cite.Location `json:"file,omitzero"`
	Excerpt string         `json:"evidence_excerpt,omitzero"`
	// Origin and Failed are those of the invocation, if it is the session's.
	Origin Origin `json:"origin,omitzero"`
	Failed *bool  `json:"failed,omitzero"`

	Severity Severity `json:"severity"`
	Code     Code     `json:"code"`
	// Message says what was found, and Hint how to repair it.
	Message string `json:"message"`
	Hint    string `json:"hint,omitzero"`
	// Nearest is the recorded text most like an excerpt that does not hold.
	Nearest string `json:"nearest,omitzero"`
}

// A Warning is something about an answer that a reader should know.
type Warning struct {
	Claim   int    `json:"claim"`
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

// Repairs words what kept an answer from passing, for the model that wrote it:
// an item for each of the first few faults, the worst first.
func (e *Evaluation) Repairs() string {
	const shown = 20
	var items []string
	for _, severity := range []Severity{SeverityReject, SeverityLowConfid} {
		for _, b := range e.Verifier.Gatekeeper.Bindings {
			if b.Severity != severity {
				continue
			}
			item := fmt.Sprintf("- %s [%s]: %s.", b.Place(), b.Code, b.Message)
			if b.Nearest != "" {
				item += fmt.Sprintf(" The source has: %q.", wording.Clip(b.Nearest, 300))
			}
			items = append(items, item+" To repair: "+b.Hint+".")
		}
	}
	if len(items) > shown {
		items = append(items[:shown], fmt.Sprintf("- and %d more", len(items)-shown))
	}
	if v := e.Verifier; v.Verdict != "" && v.Verdict != Pass {
		items = append(items, strings.TrimSuffix(fmt.Sprintf("- the verifier says %s: %s", v.Verdict, v.Reason), ": "))
	}
	return strings.Join(items, "\n")
}

// Place says where in the answer b stands: "line 3", "claims[0]" or "answer".
func (b *Binding) Place() string {
	switch {
	case b.Line > 0:
		return fmt.Sprint("line ", b.Line)
	case b.Claim == WholeAnswer:
		return "answer"
	}
	return fmt.Sprintf("claims[%d]", b.Claim)
}
