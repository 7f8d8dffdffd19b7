package render

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/fatih/color"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

var gateColors = map[gate.Verdict]color.Attribute{gate.Pass: color.FgGreen, gate.LowConfid: color.FgYellow, gate.Reject: color.FgRed}

// Evaluation writes what kept an answer from passing, its warnings, and the verdict.
func Evaluation(w io.Writer, e *gate.Evaluation, style Style) error {
	p := printer{Writer: bufio.NewWriter(w), Style: style}
	result, verified := e.Verifier.Gatekeeper, 0
	for _, b := range result.Bindings {
		if b.Code == gate.Verified {
			verified++
			continue
		}
		p.headline(b.Place(), p.paint(string(b.Severity)+":", color.Bold, gateColors[gate.Verdict(strings.ToUpper(string(b.Severity)))]), b.Message, b.Code)
		if b.Nearest != "" && b.Excerpt != "" {
			p.compare("quoted", "source", CompareBinding(&b))
		} else if b.Excerpt != "" {
			p.plain("quoted", b.Excerpt)
		}
		p.field("hint", Safe(b.Hint))
		fmt.Fprintln(p)
	}
	for _, warning := range result.Warnings {
		at := gate.Binding{Claim: warning.Claim}
		if i := slices.IndexFunc(result.Bindings, func(b gate.Binding) bool { return b.Claim == warning.Claim }); i >= 0 {
			at = result.Bindings[i]
		}
		p.headline(at.Place(), p.paint("warning:", color.Bold, color.FgYellow), warning.Message, warning.Code)
	}
	for _, b := range result.Backed {
		shows := cmp.Or(b.Excerpt, "exit status 0")
		fmt.Fprintln(p, p.paint("backed:", color.Bold, color.FgGreen), Safe(fmt.Sprintf("%q by %s (%s): %s",
			wording.Gist(b.Statement, 80), b.Invocation, wording.Gist(b.Command, 60), shows)))
	}
	if v := e.Verifier; v.Verdict != "" {
		fmt.Fprintln(p, strings.TrimSuffix(fmt.Sprintf("verifier: %s: %s", v.Verdict, Safe(v.Reason)), ": "))
	}
	fmt.Fprintf(p, "%s: %d of %s verified\n", p.verdict(e.Verdict), verified, wording.Count(len(result.Bindings), "binding"))
	return p.Flush()
}

// Answered writes the text of an answer, and then its evaluation.
func Answered(w io.Writer, e *gate.Evaluation, style Style) error {
	p := printer{Writer: bufio.NewWriter(w), Style: style}
	n := 0
	for line := range strings.Lines(e.Answer) {
		n++
		fmt.Fprintf(p, "%s %s\n", p.paint(fmt.Sprintf("%4d │", n), color.Faint), Safe(strings.TrimSuffix(line, "\n")))
	}
	if n > 0 {
		p.WriteByte('\n')
	}
	return cmp.Or(p.Flush(), Evaluation(w, e, style))
}

func (p printer) headline(place, level, message string, code gate.Code) {
	fmt.Fprintf(p, "%s %s %s %s\n", p.paint(place+":", color.Bold), level, Safe(message), p.paint("["+string(code)+"]", color.Faint))
}

func (p printer) verdict(v gate.Verdict) string {
	return p.paint(Safe(string(v)), color.Bold, gateColors[v])
}

// Faults lists the codes that kept an answer from passing, each once.
func Faults(e *gate.Evaluation) (codes []string) {
	for _, b := range e.Verifier.Gatekeeper.Bindings {
		if b.Code != gate.Verified && !slices.Contains(codes, string(b.Code)) {
			codes = append(codes, string(b.Code))
		}
	}
	return codes
}

// Audit writes a line for each evaluation, with the codes of its faults and the start of
// its answer.
func Audit(w io.Writer, list []*gate.Evaluation, style Style) error {
	p, table := printer{Style: style}, tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, e := range list {
		codes := Faults(e)
		if n := len(e.Verifier.Gatekeeper.Warnings); n > 0 {
			codes = append(codes, wording.Count(n, "warning"))
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", e.Time.Format(time.RFC3339), e.ID, Safe(e.Session), p.verdict(e.Verdict),
			cmp.Or(strings.Join(codes, ", "), "-"), Safe(wording.Gist(e.Answer, 60)))
	}
	fmt.Fprintln(table, wording.Count(len(list), "evaluation"))
	return table.Flush()
}

// Invocation writes the id of a call, and the start of its first refs.
func Invocation(w io.Writer, v *gate.Invocation, style Style) error {
	const shown = 20
	p := printer{Writer: bufio.NewWriter(w), Style: style}
	fmt.Fprintln(p, p.paint(v.ID, color.Bold))
	for _, ref := range v.Refs[:min(len(v.Refs), shown)] {
		fmt.Fprintf(p, "  %s  %s\n", Safe(ref.RawPath), Safe(wording.Gist(ref.Text, max(20, style.Width-len(ref.RawPath)-5))))
	}
	if len(v.Refs) > shown {
		fmt.Fprintf(p, "  and %d more, to %s\n", len(v.Refs)-shown, Safe(v.Refs[len(v.Refs)-1].RawPath))
	}
	return p.Flush()
}

// WholeInvocation writes a call with its arguments and all of its result.
func WholeInvocation(w io.Writer, v *gate.Invocation, style Style) error {
	p := printer{Writer: bufio.NewWriter(w), Style: style}
	fmt.Fprintf(p, "%s  %s  %s  %s  %s\n", v.Time.Format(time.RFC3339), p.paint(v.ID, color.Bold), cmp.Or(Safe(v.Session), "-"), Safe(v.Tool), howRecorded(v))
	if v.Arguments != "" {
		fmt.Fprintln(p, "arguments:", Safe(v.Arguments))
	}
	if len(v.Refs) == 0 {
		fmt.Fprintln(p, "no result was captured")
		return p.Flush()
	}
	fmt.Fprintln(p, "result:")
	for line := range strings.Lines(v.Result) {
		fmt.Fprintln(p, " ", Safe(strings.TrimSuffix(line, "\n")))
	}
	return p.Flush()
}

func howRecorded(v *gate.Invocation) string {
	if v.Failed {
		return string(v.Origin) + ", failed"
	}
	return string(v.Origin)
}

// Invocations writes a line for each call.
func Invocations(w io.Writer, list []gate.Invocation) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, v := range list {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", v.Time.Format(time.RFC3339), v.ID, cmp.Or(Safe(v.Session), "-"), Safe(v.Tool), howRecorded(&v), cmp.Or(Safe(wording.Gist(v.Arguments, 60)), "-"))
	}
	fmt.Fprintln(table, wording.Count(len(list), "invocation"))
	return table.Flush()
}
