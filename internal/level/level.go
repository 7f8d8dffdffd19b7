// Package level says how grave a finding is, and applies the [levels] of a project's
// settings to the findings of documents and of the ledger alike.
package level

import (
	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// Rules are the keys of [levels].
var Rules = []string{
	"not_found", "ambiguous", "outside_range", "bad_range", "wrong_pin", "no_such_file", "escapes_root",
	"elided_negation", "empty_quote", "malformed", "no_boundary",
	"source_unavailable", "history_unavailable", "unknown_source", "ambiguous_path", "unconfirmed",
	"moved", "changed", "missing", "unknown", "wrong_symbol", "quote_changed", "quote_missing", "pinned_drift", "local_pin",
	Refuted, "refuted_claim", "disputed_claim", "retired_claim", "renumbered_claim",
	pointerChanged, inOldNotes, string(BesideWords), string(CopiedCode), string(Include), string(NearbyLines), string(InComment),
	"stale_path", "stale_identifier", "stale_variable", "stale_flag", "stale_script", string(Annotation),
}

// Refuted is the rule for a refuted claim itself, where refuted_claim is for a document that cites one.
const Refuted = "refuted"

// pointerChanged is the rule for a change that leaves its citation right.
const pointerChanged = "pointer_changed"

// inOldNotes is the rule for what would be a warning, in working notes that nobody keeps true.
const inOldNotes = "in_old_notes"

// A Kind is a way of citing that has a rule of its own. That rule outranks the finding's.
type Kind string

// The kinds.
const (
	BesideWords Kind = "beside_words"
	CopiedCode  Kind = "copied_code"
	Include     Kind = "include"
	NearbyLines Kind = "nearby_lines"
	InComment   Kind = "in_comment"
	Annotation  Kind = "annotation"
)

// Settings give the findings of some rules another level.
type Settings map[string]cite.Level

// Facts are what the level of a document's finding depends on besides the finding.
type Facts struct {
	// Pinned is set if the citation names a version.
	Pinned bool
	// Unsure is set if the reader was not sure that this is a citation. It is then
	// never an error, unless the settings make it one.
	Unsure bool
	// StillPoints is set if a change to the text leaves the citation right.
	StillPoints bool
	// InOldNotes is set if the document is working notes that have been left alone.
	InOldNotes bool
	Kind       Kind
}

// InDocument is the table by which a document's findings are graded.
func (s Settings) InDocument(f *cite.Finding, facts Facts) cite.Level {
	rule, level := f.Code(), cite.Warning
	switch {
	case f.Outcome == cite.Mismatch:
		level = cite.Error
	case f.Outcome == cite.Unverified:
		level = cite.Info
	case f.Reason == cite.WrongSymbol:
	case f.Reason == cite.LocalPin:
		if f.Basis != cite.ByQuote {
			level = cite.Info // elsewhere it is unverified, which fails no check
		}
	case f.Drift == nil || f.Drift.Status == cite.Current:
		return cite.OK
	case facts.Pinned:
		rule, level = "pinned_drift", cite.Info
	case f.Drift.Status == cite.Unknown:
		level = cite.Info
	case f.Drift.Status == cite.Changed && facts.StillPoints:
		rule, level = pointerChanged, cite.Info
	case f.Drift.Status != cite.Moved && f.Basis == cite.ByQuote && !facts.Unsure:
		rule, level = "quote_"+rule, cite.Error
	}
	if facts.Unsure && level == cite.Error {
		level = cite.Warning
	}
	if facts.InOldNotes && level == cite.Warning {
		return s.or(cite.Info, inOldNotes, string(facts.Kind), rule)
	}
	if level == cite.Info {
		return s.or(level, rule)
	}
	return s.or(level, string(facts.Kind), rule)
}

// OfStale returns the level of a stale name. The rules for drift do not apply to it, so
// that making those errors does not make an error of a guess.
func (s Settings) OfStale(kind spelling.TermKind) cite.Level {
	return s.or(cite.Warning, "stale_"+string(kind))
}

// InLedger returns the level of a finding that the ledger has graded. Evidence is
// both lines and a quote, so either rule for a change applies to it.
func (s Settings) InLedger(f *cite.Finding) cite.Level {
	return s.or(f.Level, "quote_"+f.Code(), f.Code())
}

// or returns the level that is set for the first of some rules, or else the usual one.
func (s Settings) or(usual cite.Level, rules ...string) cite.Level {
	for _, rule := range rules {
		if level, isSet := s[rule]; isSet {
			return level
		}
	}
	return usual
}

// Count adds a graded finding to a summary. opts.FailOn must be set.
func Count(s *check.Summary, f *cite.Finding, opts check.Options) {
	switch f.Outcome {
	case cite.Match:
		s.Match++
	case cite.Mismatch:
		s.Mismatch++
	case cite.Unverified:
		s.Unverified++
	}
	switch f.Level {
	case cite.Error:
		s.Errors++
	case cite.Warning:
		s.Warnings++
	}
	s.Failed = s.Failed || f.Level == cite.Error || f.Level == opts.FailOn || opts.Strict && FailsStrictly(f)
}

// FailsStrictly reports whether a finding is on a quote that could not be compared.
func FailsStrictly(f *cite.Finding) bool {
	return f.Outcome == cite.Unverified && f.Basis == cite.ByQuote && f.Reason != cite.Unconfirmed
}
