// Package check has what goes into a check of documents, and what comes
// out. The check is made by [github.com/sayswho-dev/sayswho.Project.Check].
package check

import "github.com/sayswho-dev/sayswho/cite"

// Options says what to check, and how strictly.
type Options struct {
	// Paths are files and folders, absolute or relative to the root. With no
	// Paths and no Drafts, every document that git does not ignore is checked.
	Paths []string
	// Drafts are documents that are given, not read.
	Drafts []Draft
	// Strict makes a quote that is unverified fail the check.
	Strict bool
	// FailOn is the least level that fails: Error or Warning. If empty, the
	// project's settings decide.
	FailOn cite.Level
	// Since is a revision. If set, the report has only the citations that were
	// added, edited or broken after it.
	Since string
	// Fix rewrites the citations that have moved.
	Fix bool
	// Accept records that the references on these lines were reread.
	Accept []Line
	// Requote puts the source's words in the place of the stale copies and misquotes on
	// these lines, where one passage is clearly meant.
	Requote []Line
	// DryRun leaves what Fix, Accept and Requote would write in the report's Rewrites.
	DryRun bool
	// Progress, if set, is told how far a stage has come. total is 0 if it is not
	// known. It may be called from several goroutines.
	Progress func(stage string, done, total int)
}

// A Draft is the content of a document that need not be on disk.
type Draft struct {
	// Name is its path from the root, which places its links.
	Name    string
	Content []byte
}

// A Line is a line of a document, whose path is as in Options.Paths. Line 0 stands
// for the whole document.
type Line struct {
	File string
	Line int
}

// A Report is the result of a check.
type Report struct {
	// Findings has every citation that is not ignored, in file and line order. Of names,
	// it has only the stale ones.
	Findings []cite.Finding `json:"findings"`
	Summary  Summary        `json:"summary"`
	// Problems are inputs that could not be read. The check is incomplete.
	Problems []Problem `json:"problems,omitzero"`
	// Notes are oddities that kept nothing from being checked.
	Notes []Problem `json:"notes,omitzero"`
	// Rewrites are the documents that Fix, Accept or Requote changed, or would change.
	Rewrites []Rewrite `json:"rewrites,omitzero"`
}

// A Summary counts the findings of a report.
type Summary struct {
	Match      int `json:"match"`
	Mismatch   int `json:"mismatch"`
	Unverified int `json:"unverified"`
	Errors     int `json:"errors"`
	Warnings   int `json:"warnings"`
	Documents  int `json:"documents"`
	// Dated counts the documents with citations that describe the past, and so were
	// judged as they were written.
	Dated int `json:"dated,omitzero"`
	// Names counts the names in code spans that the project has, or had when they were
	// written. Only the stale ones have a finding.
	Names int `json:"names,omitzero"`
	// Ignored counts the citations left out by a comment, and Unaffected those
	// left out by Since.
	Ignored    int `json:"ignored,omitzero"`
	Unaffected int `json:"unaffected,omitzero"`
	// Failed is whether the findings fail the check, under its options. A check
	// has passed only if this is false and its report has no Problems.
	Failed bool `json:"failed"`
}

// A Problem is something wrong with an input, not with a citation.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitzero"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitzero"`
}

// A Rewrite is new content for a document.
type Rewrite struct {
	File string `json:"file"`
	// Citations is how many of them it changes.
	Citations int `json:"citations"`
	// Before and After are the file's bytes. They have the same line ends and encoding.
	Before []byte `json:"-"`
	After  []byte `json:"-"`
}

// A Refusal is a request that a rule forbids. Nothing was written.
type Refusal struct{ Message, Hint string }

func (e *Refusal) Error() string { return e.Message }
