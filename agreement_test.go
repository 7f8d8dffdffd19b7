package sayswho_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho"
	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/ledger"
)

// A trial is a project with one file.
type trial struct {
	*testing.T
	*sayswho.Project
	name, text string
}

func newTrial(t *testing.T, name, text string) trial {
	dir := t.TempDir()
	p, err := sayswho.Open(dir, sayswho.WithRoot(dir))
	tr := trial{t, p, name, text}
	tr.must(err)
	tr.save(text)
	return tr
}

func (tr trial) must(err error) {
	tr.Helper()
	if err != nil {
		tr.Fatal(err)
	}
}

func (tr trial) save(text string) {
	tr.must(os.WriteFile(filepath.Join(tr.Root(), tr.name), []byte(text), 0o666))
}

// checkHolds reports whether a document's words were all compared and found.
func (tr trial) checkHolds(markdown string) bool {
	report, err := tr.Check(tr.Context(), check.Options{Drafts: []check.Draft{{Name: "doc.md", Content: []byte(markdown)}}})
	tr.must(err)
	compared := 0
	for _, f := range report.Findings {
		if f.Basis == cite.ByQuote && f.Outcome != cite.Match {
			return false
		}
		if f.Basis == cite.ByQuote {
			compared++
		}
	}
	return compared > 0
}

func (tr trial) gateHolds(session, markdown string, calls ...gate.Call) bool {
	g, err := tr.Gate(tr.Context())
	tr.must(err)
	defer g.Close()
	for _, c := range calls {
		c.Session = session
		_, err := g.Record(tr.Context(), c)
		tr.must(err)
	}
	e, err := g.Check(tr.Context(), gate.Request{Session: session, Answer: []byte(markdown)})
	tr.must(err)
	return e.Verdict == gate.Pass
}

// reads returns the ways in which an agent may have read the file.
func (tr trial) reads() map[string]gate.Call {
	numbered := func(form string) []byte {
		var out []byte
		for i, line := range strings.Split(strings.TrimSuffix(tr.text, "\n"), "\n") {
			out = fmt.Appendf(out, form, i+1, line)
		}
		return out
	}
	command := func(line string) []byte { return []byte(`{"command":` + strconv.Quote(line+tr.name) + `}`) }
	return map[string]gate.Call{
		"tool":   {Tool: "Read", Arguments: []byte(`{"file_path":` + strconv.Quote(filepath.Join(tr.Root(), tr.name)) + `}`), Result: numbered("%6d\t%s\n")},
		"cat":    {Tool: "Bash", Arguments: command("cat "), Result: []byte(tr.text)},
		"grep-n": {Tool: "Bash", Arguments: command("grep -Hn '' "), Result: numbered(tr.name + ":%d:%s\n")},
	}
}

// agree requires one outcome of a check, of the gate from the tree, and of the gate from
// each recorded read of a file that has since been emptied.
func (tr trial) agree(markdown string, want bool) {
	got := map[string]bool{"check": tr.checkHolds(markdown), "gate": tr.gateHolds("tree", markdown)}
	tr.save("\n")
	for way, read := range tr.reads() {
		got["gate after "+way] = tr.gateHolds(way, markdown, read)
	}
	tr.save(tr.text)
	for who, holds := range got {
		if holds != want {
			tr.Errorf("%s: %q holds: %t, want %t", who, markdown, holds, want)
		}
	}
}

const (
	pumpCode  = "package pump\n\n// It is not safe to run dry, so the\n// valve opens first.\nconst limit = 30\n\nvar a, b = wait(1), wait(1)\n"
	pumpGuide = "# Pump\n\nThe pump **must** rest for 250 ms,\nand “never” runs at night.\n"
)

func TestCheckLedgerAndGateAgree(t *testing.T) {
	for _, c := range []struct {
		name, text string
		at         cite.Span
		quote      string
		holds      bool
	}{
		{"p.go", pumpCode, cite.Span{Start: 5, End: 5}, "const limit = 30", true},
		{"p.go", pumpCode, cite.Span{Start: 1, End: 7}, "package pump\n...\nconst limit = 30", true},
		{"p.go", pumpCode, cite.Span{Start: 5, End: 5}, "const limit = 3", false},
		{"p.go", pumpCode, cite.Span{Start: 1, End: 1}, "const limit = 30", false},
		{"p.go", pumpCode, cite.Span{Start: 9, End: 9}, "const limit = 30", false},
		{"p.go", pumpCode, cite.Span{Start: 3, End: 3}, "safe to run dry", false},
		{"p.go", pumpCode, cite.Span{Start: 7, End: 7}, "wait(1)", false},
		{"g.md", pumpGuide, cite.Span{Start: 3, End: 4}, `must rest for 250 ms, and "never" runs`, true},
		{"g.mdc", pumpGuide, cite.Span{Start: 3, End: 4}, `must rest for 250 ms, and "never" runs`, true},
		{"g.md", pumpGuide, cite.Span{Start: 3, End: 3}, "must rest for 25", false},
		{"g.py", pumpGuide, cite.Span{Start: 3, End: 3}, "The pump must rest", false},
	} {
		tr := newTrial(t, c.name, c.text)
		tr.agree(fmt.Sprintf("> %s\n> --- `%s:%s`\n", strings.ReplaceAll(c.quote, "\n", "\n> "), c.name, c.at), c.holds)
		_, err := tr.Ledger("").Ground(t.Context(), "It is so", ledger.Grounds{Path: c.name, Lines: c.at, Excerpt: c.quote, Auditor: "test"})
		if (err == nil) != c.holds {
			t.Errorf("the ledger: %q at %s:%s gives %v", c.quote, c.name, c.at, err)
		}
	}
}

func TestWordsBesideAReferenceAreComparedAlike(t *testing.T) {
	for _, form := range []string{
		`It is "WORDS" (PLACE).`,
		"`PLACE` says \"WORDS\".",
		"PLACE, which states that “WORDS”, is old.",
		"- `PLACE`: \"WORDS\"",
		`It says "WORDS" and "not safe to run dry" (PLACE).`,
		`PLACE says "not safe to run dry", and then "WORDS".`,
		"| Place | Quote |\n|---|---|\n| PLACE | \"WORDS\" |",
		"| Quote | Note | Place |\n|---|---|---|\n| “WORDS” | old | `PLACE` |",
		"It is \"WORDS\".[^a]\n\nMore.\n\n[^a]: `PLACE`",
		`The comment reads "WORDS", and nobody has touched PLACE since.`,
	} {
		tr := newTrial(t, "p.go", pumpCode)
		for words, holds := range map[string]bool{"so the valve opens first": true, "so the valve opens last": false} {
			tr.agree(strings.NewReplacer("WORDS", words, "PLACE", "p.go:3-4").Replace(form), holds)
		}
	}
	for _, form := range []string{
		"> WORDS\n> Source: `PLACE`", "> WORDS\n> \\--- `PLACE`", "> WORDS\n\n— `PLACE`", "> WORDS\n\n*Source: PLACE*", "> WORDS (PLACE)",
		"From `PLACE`:\n\n> WORDS", "`PLACE`\n\n```go\nWORDS\n```", "```go\nWORDS\n```\n\nSource: `PLACE`", "`PLACE` sets the limit:\n```\nWORDS\n```",
	} {
		tr := newTrial(t, "p.go", pumpCode)
		for words, holds := range map[string]bool{"const limit = 30": true, "const limit = 50": false} {
			tr.agree(strings.NewReplacer("WORDS", words, "PLACE", "p.go:5").Replace(form), holds)
		}
	}
	newTrial(t, "p.go", pumpCode).agree(`The pump is not "safe to run dry" (p.go:3).`, true)
}
