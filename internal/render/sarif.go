package render

import (
	"io"
	"net/url"
	"slices"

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
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifInvocation struct {
		Successful    bool          `json:"executionSuccessful"`
		Notifications []sarifResult `json:"toolExecutionNotifications,omitzero"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId,omitzero"`
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line   int `json:"startLine"`
				Column int `json:"startColumn,omitzero"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
)

func sarifPlace(file string, line, column int) []sarifLocation {
	var l sarifLocation
	l.Physical.Artifact.URI = (&url.URL{Path: file}).String()
	l.Physical.Region.Line, l.Physical.Region.Column = max(line, 1), column
	return []sarifLocation{l}
}

// SARIF writes findings for code scanning. prefix is as for GitHub.
func SARIF(w io.Writer, report *check.Report, strict bool, prefix, version string) error {
	levels := map[cite.Level]string{cite.Info: "note", cite.Warning: "warning", cite.Error: "error"}
	run := sarifRun{ColumnKind: "unicodeCodePoints", Invocations: []sarifInvocation{{Successful: len(report.Problems) == 0}}}
	driver := sarifDriver{Name: "sayswho", Version: version, InformationURI: "https://github.com/sayswho-dev/sayswho"}
	for _, a := range annotations(report, strict) {
		run.Results = append(run.Results, sarifResult{a.Code(), levels[a.level], sarifText{a.text}, sarifPlace(prefix+a.File, a.Line, a.Column)})
		if rule := (sarifRule{a.Code(), sarifText{"A citation is " + describeCode(a.Finding)}}); !slices.ContainsFunc(driver.Rules, func(r sarifRule) bool { return r.ID == rule.ID }) {
			driver.Rules = append(driver.Rules, rule)
		}
	}
	for _, p := range report.Problems {
		run.Invocations[0].Notifications = append(run.Invocations[0].Notifications, sarifResult{"", "error", sarifText{p.Message}, sarifPlace(prefix+p.File, p.Line, 0)})
	}
	run.Tool.Driver = driver
	return JSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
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
