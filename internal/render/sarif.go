package render

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
)

// The parts of SARIF 2.1.0 that are written.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
	}
	sarifDriver struct {
		Name           string      `json:"name"`
		Version        string      `json:"version"`
		InformationURI string      `json:"informationUri"`
		Rules          []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
		FullDescription  sarifText `json:"fullDescription"`
		Help             sarifText `json:"help"`
		HelpURI          string    `json:"helpUri"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifInvocation struct {
		Successful    bool          `json:"executionSuccessful"`
		Notifications []sarifResult `json:"toolExecutionNotifications,omitzero"`
	}
	sarifResult struct {
		RuleID       string            `json:"ruleId,omitzero"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Fingerprints sarifFingerprints `json:"partialFingerprints,omitzero"`
	}
	sarifFingerprints struct {
		// LineHash is the only one that GitHub reads.
		LineHash string `json:"primaryLocationLineHash,omitzero"`
		Citation string `json:"citation/v1"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
	}
	// A region with no EndColumn runs to the end of its line.
	sarifRegion struct {
		Line      int `json:"startLine"`
		Column    int `json:"startColumn,omitzero"`
		EndLine   int `json:"endLine"`
		EndColumn int `json:"endColumn,omitzero"`
	}
)

const homePage = "https://github.com/sayswho-dev/sayswho"

func sarifPlace(file string, line, column, endColumn int) []sarifLocation {
	var l sarifLocation
	l.Physical.Artifact.URI = (&url.URL{Path: file}).String()
	l.Physical.Region = sarifRegion{max(line, 1), column, max(line, 1), endColumn}
	return []sarifLocation{l}
}

// sarifMessage keeps quoted Markdown from being read as a link, which even a
// plain message may have.
func sarifMessage(text string) sarifText {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer("[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{text}
}

// SARIFOptions are what a SARIF log needs beside the report.
type SARIFOptions struct {
	Strict bool
	// Prefix is the root's path in its repository.
	Prefix  string
	Version string
	// Read returns the bytes of a file that has findings, or false if it has none to give.
	Read func(file string) ([]byte, bool)
}

// SARIF writes findings for code scanning.
func SARIF(w io.Writer, report *check.Report, opts SARIFOptions) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Invocations: []sarifInvocation{{Successful: len(report.Problems) == 0}}}
	driver := sarifDriver{Name: "sayswho", Version: opts.Version, InformationURI: homePage}
	var file sarifFile
	for _, a := range annotations(report, opts.Strict) {
		if file.name != a.File || file.seen == nil {
			file = readSARIFFile(a.File, opts.Read)
		}
		run.Results = append(run.Results, file.result(a, opts.Prefix))
		if !slices.ContainsFunc(driver.Rules, func(r sarifRule) bool { return r.ID == a.Code() }) {
			driver.Rules = append(driver.Rules, sarifRuleOf(a.Finding))
		}
	}
	for _, p := range report.Problems {
		problem := sarifResult{Level: "error", Message: sarifMessage(p.Message), Locations: sarifPlace(opts.Prefix+p.File, p.Line, 0, 0)}
		run.Invocations[0].Notifications = append(run.Invocations[0].Notifications, problem)
	}
	run.Tool.Driver = driver
	return JSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// A sarifFile is the file whose findings are being written.
type sarifFile struct {
	name          string
	lines, hashes []string
	// seen counts the findings so far that are alike but for their place.
	seen map[string]int
}

func readSARIFFile(name string, read func(string) ([]byte, bool)) sarifFile {
	file := sarifFile{name: name, seen: map[string]int{}}
	if raw, ok := read(name); ok {
		file.lines = strings.Split(string(raw), "\n")
		file.hashes = lineHashes(string(raw))
	}
	return file
}

func (file sarifFile) result(a annotation, prefix string) sarifResult {
	levels := map[cite.Level]string{cite.Info: "note", cite.Warning: "warning", cite.Error: "error"}
	line := max(a.Line, 1) - 1
	endColumn := a.EndColumn
	if endColumn <= a.Column && line < len(file.lines) {
		endColumn = max(a.Column, 1+utf8.RuneCountInString(strings.TrimSuffix(file.lines[line], "\r")))
	}
	digest := sha256.Sum256([]byte(strings.Join([]string{a.Code(), a.Cited.String(), a.Quote}, "\x00")))
	citation := hex.EncodeToString(digest[:8])
	file.seen[citation]++
	prints := sarifFingerprints{Citation: fmt.Sprintf("%s:%d", citation, file.seen[citation])}
	if line < len(file.hashes) {
		prints.LineHash = file.hashes[line]
	}
	return sarifResult{a.Code(), levels[a.level], sarifMessage(a.text), sarifPlace(prefix+a.File, a.Line, a.Column, endColumn), prints}
}

func sarifRuleOf(f *cite.Finding) sarifRule {
	r := ruleOf(f)
	return sarifRule{
		ID:               f.Code(),
		ShortDescription: sarifText{"A citation is " + describeCode(f)},
		FullDescription:  sarifText{r.meaning},
		Help:             sarifText{r.meaning + " " + r.remedy},
		HelpURI:          homePage + "/blob/main/docs/findings.md",
	}
}

func describeCode(f *cite.Finding) string {
	switch {
	case f.Outcome == cite.Unverified:
		return "unverified: " + f.Code()
	case f.Reason != "":
		return "wrong: " + f.Code()
	}
	return "stale: " + f.Code()
}
