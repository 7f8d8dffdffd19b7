package checker

import (
	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
)

// level is the table by which a document's findings are graded. The project's
// settings may override any row by its rule.
func (r *run) level(f *cite.Finding, pin cite.Pin) cite.Level {
	rule, level := f.Code(), cite.Warning
	switch {
	case f.Outcome == cite.Mismatch:
		level = cite.Error
	case f.Outcome == cite.Unverified:
		level = cite.Info
	case f.Reason == cite.WrongSymbol:
	case f.Drift == nil || f.Drift.Status == cite.Current:
		return cite.OK
	case !pin.Floats():
		rule, level = "pinned_drift", cite.Info
	case f.Drift.Status == cite.Unknown:
		level = cite.Info
	case f.Drift.Status != cite.Moved && f.Basis == cite.ByQuote:
		rule, level = "quote_"+rule, cite.Error
	}
	if set, ok := r.config.Levels[rule]; ok {
		return set
	}
	return level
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
	s.Failed = s.Failed || f.Level == cite.Error || f.Level == opts.FailOn ||
		opts.Strict && f.Outcome == cite.Unverified && f.Basis == cite.ByQuote
}
