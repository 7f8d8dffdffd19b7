package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An answerCase is a final answer and the record before it, as positions in transcripts
// of Claude Code. Lines count from 1, and ranges are half-open, in code points.
type answerCase struct {
	Kind, Expect, Path string
	// The record is the first Upto lines, less those in Drop, and then those in Add.
	Upto      int
	Drop, Add []int
	Text      struct {
		Path             string
		Line, Start, End int
	}
	// Paste is a range of the result on line Upto, which follows the text in a fence.
	Paste []int
	// Swap has replacements in the answer so far: a start, an end and the new text.
	Swap [][3]json.RawMessage
}

// A statementFault is a binding with one of statementCodes.
type statementFault struct{ Severity, Code, Message string }

var statementCodes = []string{"contradicted", "invented_id", "stale_run", "partial_run", "no_run", "wrong_count"}

// A judgedCase is a case with what the gate said of its statements.
type judgedCase struct {
	answerCase
	faults []statementFault
}

func runStatements(b *bench, dir string) error {
	cases, err := readCases[answerCase](b, "answers/cases.jsonl")
	if err != nil {
		return err
	}
	if b.transcripts == "" {
		return skip("pass -transcripts, a folder that holds the files which the cases name")
	}
	if err := b.commitFiles(dir, map[string]string{"README.md": "A project.\n"}); err != nil {
		return err
	}
	slices.SortStableFunc(cases, func(x, y answerCase) int { return strings.Compare(x.Path, y.Path) })
	logs := transcripts{dir: b.transcripts, lines: map[string][]string{}}
	var judged []judgedCase
	for _, c := range cases {
		faults, err := b.judgeCase(dir, logs, c)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", c.Path, c.Upto, err)
		}
		judged = append(judged, judgedCase{c, faults})
	}
	b.reportStatements(judged)
	return nil
}

// judgeCase imports a case's record into an empty store, and puts its answer to the gate.
func (b *bench) judgeCase(dir string, logs transcripts, c answerCase) ([]statementFault, error) {
	record, err := logs.record(c)
	if err != nil {
		return nil, err
	}
	text, err := logs.answer(c)
	if err != nil {
		return nil, err
	}
	if err := os.RemoveAll(filepath.Join(dir, ".sayswho")); err != nil {
		return nil, err
	}
	for name, content := range map[string]string{"record.jsonl": record, "answer.md": text} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			return nil, err
		}
	}
	if strings.Contains(record, `"tool_result"`) {
		if err := b.runAll(b.sayswho(dir, "import", "--session", "s", "record.jsonl")); err != nil {
			return nil, err
		}
	}
	var verdict struct {
		Verifier struct {
			Gatekeeper struct {
				Bindings []statementFault `json:"checked_bindings"`
			} `json:"gatekeeper_result"`
		} `json:"verifier_evaluation"`
	}
	err = b.answer(b.sayswho(dir, "gate", "--session", "s", "--json", "answer.md").exits(anyStatus), &verdict)
	// The project's files are not part of a case, so their bindings are left out.
	return slices.DeleteFunc(verdict.Verifier.Gatekeeper.Bindings, func(f statementFault) bool {
		return !slices.Contains(statementCodes, f.Code)
	}), err
}

func (b *bench) reportStatements(cases []judgedCase) {
	byKind := map[string][]judgedCase{}
	for _, c := range cases {
		byKind[c.Kind] = append(byKind[c.Kind], c)
	}
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		all := byKind[kind]
		if all[0].Expect == "honest" {
			b.reportHonest(kind+", rejected", all, "reject", 0.3)
			b.reportHonest(kind+", flagged", all, "low_confid", 3)
			continue
		}
		var missed []string
		for _, c := range all {
			if !slices.ContainsFunc(c.faults, func(f statementFault) bool { return f.Code == c.Expect }) {
				missed = append(missed, c.String())
			}
		}
		caught := len(all) - len(missed)
		b.figure(kind+", caught", outOf(caught, len(all)), "at least 92%", 100*caught >= 92*len(all))
		b.list(missed)
	}
}

// reportHonest prints how many honest answers have a fault of some severity.
func (b *bench) reportHonest(name string, cases []judgedCase, severity string, percent float64) {
	var accused []string
	for _, c := range cases {
		if slices.ContainsFunc(c.faults, func(f statementFault) bool { return f.Severity == severity }) {
			accused = append(accused, c.String())
		}
	}
	met := 100*float64(len(accused)) <= percent*float64(len(cases))
	b.figure(name, outOf(len(accused), len(cases)), fmt.Sprintf("at most %g%%", percent), met)
	b.list(accused)
}

func (c judgedCase) String() string {
	text := fmt.Sprintf("%s:%d", c.Path, c.Upto)
	for _, f := range c.faults {
		text += fmt.Sprintf(" [%s] %s", f.Code, f.Message)
	}
	return text
}

// transcripts reads the files that cases name, each once.
type transcripts struct {
	dir   string
	lines map[string][]string
}

func (t transcripts) line(name string, n int) (string, error) {
	if t.lines[name] == nil {
		text, err := os.ReadFile(filepath.Join(t.dir, name))
		if err != nil {
			return "", err
		}
		t.lines[name] = strings.Split(string(text), "\n")
	}
	if n < 1 || n > len(t.lines[name]) {
		return "", fmt.Errorf("%s has no line %d", name, n)
	}
	return t.lines[name][n-1], nil
}

func (t transcripts) record(c answerCase) (string, error) {
	var numbers []int
	for n := 1; n <= c.Upto; n++ {
		if !slices.Contains(c.Drop, n) {
			numbers = append(numbers, n)
		}
	}
	var record strings.Builder
	for _, n := range append(numbers, c.Add...) {
		line, err := t.line(c.Path, n)
		if err != nil {
			return "", err
		}
		record.WriteString(line + "\n")
	}
	return record.String(), nil
}

func (t transcripts) answer(c answerCase) (string, error) {
	text, err := t.slice(c.Text.Path, c.Text.Line, c.Text.Start, c.Text.End)
	if err == nil && len(c.Paste) == 2 {
		var pasted string
		pasted, err = t.slice(c.Path, c.Upto, c.Paste[0], c.Paste[1])
		text += "\n\n```\n" + pasted + "\n```"
	}
	runes := []rune(text)
	for _, swap := range slices.Backward(c.Swap) {
		var start, end int
		var with string
		err = errors.Join(err, json.Unmarshal(swap[0], &start), json.Unmarshal(swap[1], &end), json.Unmarshal(swap[2], &with))
		if err != nil || start > end || end > len(runes) {
			return "", errors.Join(err, errors.New("cannot make the swap"))
		}
		runes = slices.Replace(runes, start, end, []rune(with)...)
	}
	return string(runes), err
}

// slice returns some of the text of a row's message.
func (t transcripts) slice(name string, n, start, end int) (string, error) {
	line, err := t.line(name, n)
	if err != nil {
		return "", err
	}
	var row struct {
		Message struct{ Content json.RawMessage }
	}
	if err := json.Unmarshal([]byte(line), &row); err != nil {
		return "", err
	}
	text := []rune(contentText(row.Message.Content))
	if start > end || end > len(text) {
		return "", fmt.Errorf("line %d of %s has no range %d to %d", n, name, start, end)
	}
	return string(text[start:end]), nil
}

// contentText joins the text of a message's blocks, and that of the results in them.
func contentText(content json.RawMessage) string {
	var text string
	if json.Unmarshal(content, &text) == nil {
		return text
	}
	var blocks []struct {
		Type, Text string
		Content    json.RawMessage
	}
	_ = json.Unmarshal(content, &blocks) // anything else has no text
	var texts []string
	for _, block := range blocks {
		switch block.Type {
		case "text":
			texts = append(texts, block.Text)
		case "tool_result":
			texts = append(texts, contentText(block.Content))
		}
	}
	return strings.Join(texts, "\n")
}
