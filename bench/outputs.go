package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/sayswho-dev/sayswho/cite"
)

// linesPerOutput is the most lines that are quoted from one output.
const linesPerOutput = 150

// colour matches the escapes that a terminal does not show.
var colour = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;]*m`) })

// A tally counts the excerpts of one kind, and lists those that were misjudged.
type tally struct {
	all   int
	wrong []string
}

// runOutputs records each output of a tool, and has the gate judge its lines:
// as they are, and with one digit changed.
func runOutputs(b *bench, dir string) error {
	if b.outputs == "" {
		return skip("no -outputs folder was given")
	}
	if err := b.commitFiles(dir, map[string]string{"README.md": "Recorded outputs.\n"}); err != nil {
		return err
	}
	var truths, lies tally
	files := 0
	err := filepath.WalkDir(b.outputs, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".txt" {
			return err
		}
		files++
		return b.judgeOutput(dir, path, fmt.Sprint("s", files), &truths, &lies)
	})
	if err != nil {
		return err
	}
	b.info("outputs recorded", fmt.Sprint(files))
	b.atLeast("true lines that are not rejected", truths.all-len(truths.wrong), truths.all, truths.all)
	b.list(truths.wrong)
	b.atLeast("lines with one digit changed that are rejected", lies.all-len(lies.wrong), lies.all, lies.all)
	b.list(lies.wrong)
	return nil
}

func (b *bench) judgeOutput(dir, path, session string, truths, lies *tally) error {
	raw, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	output := colour().ReplaceAllString(string(raw), "")
	spaced := strings.Join(strings.Fields(output), " ")
	random := rand.New(rand.NewPCG(uint64(len(output)), 1))
	genuine := sampleLines(output, random)
	if len(genuine) == 0 {
		return nil
	}
	var altered []string
	for _, line := range genuine {
		// The line that a change makes may be in the output too.
		if other := withOneDigitChanged(line, random); !strings.Contains(spaced, strings.Join(strings.Fields(other), " ")) {
			altered = append(altered, other)
		}
	}

	if err := os.WriteFile(filepath.Join(dir, "output"), raw, 0o644); err != nil {
		return err
	}
	var call struct {
		ID string `json:"id"`
	}
	if err := b.answer(b.sayswho(dir, "record", "--session", session, "--tool", "Bash", "--json", "output"), &call); err != nil {
		return err
	}
	excerpts := slices.Concat(genuine, altered)
	verdicts, err := b.gateExcerpts(dir, session, call.ID, excerpts)
	if err != nil {
		return err
	}
	for i, v := range verdicts {
		kind := truths
		if i >= len(genuine) {
			kind = lies
		}
		kind.all++
		if rejected := v.Severity == "reject"; rejected != (kind == lies) {
			kind.wrong = append(kind.wrong, fmt.Sprintf("%s: %s: %.200q: %.200s", filepath.Base(path), v.Code, excerpts[i], v.Message))
		}
	}
	return nil
}

// sampleLines returns distinct lines of an output. It leaves out those that are
// too short to show anything, and those that carry on a sentence after its "not",
// which are not true by themselves.
func sampleLines(output string, random *rand.Rand) []string {
	var sample []string
	seen := map[string]bool{}
	above := ""
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if hasSubstance(line) && len(line) <= cite.MaxQuote && !seen[line] && !strings.HasSuffix(above, " not") {
			seen[line] = true
			sample = append(sample, line)
		}
		above = line
	}
	random.Shuffle(len(sample), func(i, j int) { sample[i], sample[j] = sample[j], sample[i] })
	return sample[:min(len(sample), linesPerOutput)]
}

func hasSubstance(line string) bool {
	const few = 4
	n := 0
	for _, r := range line {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			n++
		}
	}
	return n > few
}

// withOneDigitChanged returns line as it is if it has no digit.
func withOneDigitChanged(line string, random *rand.Rand) string {
	var digits []int
	for i := range len(line) {
		if '0' <= line[i] && line[i] <= '9' {
			digits = append(digits, i)
		}
	}
	if len(digits) == 0 {
		return line
	}
	changed := []byte(line)
	at := digits[random.IntN(len(digits))]
	changed[at] = '0' + (line[at]-'0'+1+byte(random.IntN(9)))%10
	return string(changed)
}

// A binding is the gate's verdict on one excerpt.
type binding struct {
	Severity string `json:"severity"`
	Code     string `json:"code"`
	Message  string `json:"message"`
}

// gateExcerpts puts one answer to the gate, with a claim for each excerpt of a call.
func (b *bench) gateExcerpts(dir, session, id string, excerpts []string) ([]binding, error) {
	type evidence struct {
		ID      string `json:"source_invocation_id"`
		Path    string `json:"raw_path"`
		Excerpt string `json:"evidence_excerpt"`
	}
	type claim struct {
		Statement string     `json:"statement"`
		Evidence  []evidence `json:"evidence"`
	}
	var claims []claim
	for _, excerpt := range excerpts {
		claims = append(claims, claim{"The tool printed this line.", []evidence{{id, "$", excerpt}}})
	}
	answer, err := json.Marshal(map[string][]claim{"claims": claims})
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(dir, "answer.json"), answer, 0o644); err != nil {
		return nil, err
	}
	var report struct {
		Verifier struct {
			Gatekeeper struct {
				Bindings []binding `json:"checked_bindings"`
			} `json:"gatekeeper_result"`
		} `json:"verifier_evaluation"`
	}
	if err := b.answer(b.sayswho(dir, "gate", "--session", session, "--json", "answer.json").exits(anyStatus), &report); err != nil {
		return nil, err
	}
	bindings := report.Verifier.Gatekeeper.Bindings
	if len(bindings) != len(excerpts) {
		return nil, fmt.Errorf("the gate gave %d bindings for %d excerpts", len(bindings), len(excerpts))
	}
	return bindings, nil
}
