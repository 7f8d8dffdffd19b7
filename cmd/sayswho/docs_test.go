package main

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sayswho-dev/sayswho/internal/browser/chromium"
	"github.com/sayswho-dev/sayswho/internal/need"
	"github.com/sayswho-dev/sayswho/internal/store/postgres/pgtest"
)

// An example is a line of a shell block, and what the page says that it prints.
type example struct{ command, output string }

var (
	shellBlock = regexp.MustCompile("(?ms)^```(?:sh|console)\n(.*?)^```$")
	// Other programs' commands are not run. The release's tests cover installing.
	runnable = regexp.MustCompile(`^(sayswho|export|curl|git add|sed|echo|printf|cat) `)
	// These find a command of ours however its block is fenced, marked or indented.
	anyBlock   = regexp.MustCompile("(?s)```.*?```|~~~.*?~~~")
	ourCommand = regexp.MustCompile(`(?m)^[ \t>]*(\$ )?(\w+=\S+ )*sayswho [a-z-].*`)
	anID       = regexp.MustCompile(`\b(inv|eval)_[0-9a-z]{8}\b`)
)

func examplesOf(page string) (list []example) {
	for _, block := range shellBlock.FindAllStringSubmatch(page, -1) {
		transcript := strings.HasPrefix(block[1], "$ ")
		for line := range strings.Lines(strings.ReplaceAll(block[1], "\\\n", " ")) {
			if command, typed := strings.CutPrefix(line, "$ "); typed || !transcript {
				list = append(list, example{command: strings.TrimSpace(command)})
			} else {
				list[len(list)-1].output += line
			}
		}
	}
	return slices.DeleteFunc(list, func(e example) bool { return !runnable.MatchString(e.command) })
}

// TestManualExamplesRun runs the commands of each page in order, in the project of
// testdata/manual.txtar. One must succeed, unless its comment says "exits 1": then
// it may fail, and with a colon after that it must.
func TestManualExamplesRun(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the examples are for a POSIX shell")
	}
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, "../../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			l := newLoop(t)
			text := l.load(page)
			examples := examplesOf(text)
			if len(examples) == 0 {
				shown := ourCommand.FindString(strings.Join(anyBlock.FindAllString(text, -1), "\n"))
				if shown != "" {
					t.Errorf("the page shows %q, but none of its examples runs: put them in a block marked sh or console", shown)
				}
				return
			}
			r := newReader(l, strings.TrimSuffix(filepath.Base(page), ".md"))
			for _, e := range examples {
				r.try(e)
			}
		})
	}
}

func TestReadmeShowsWhatItsFirstCommandsPrint(t *testing.T) {
	l := newLoop(t)
	examples, err := filepath.Abs("../../examples")
	l.must(err)
	readme := l.load("../../README.md")

	out, _, status := l.run("", "-C", examples, "check")
	if !strings.Contains(readme, "```text\n"+out+"```") || status != 1 {
		t.Errorf("the README does not show this, with status %d:\n%s", status, out)
	}

	out, _, status = l.run("", "-C", examples, "replay", "run.jsonl")
	session, _, _ := strings.Cut(out, "\n\n") // the README leaves out the totals
	if !strings.Contains(readme, "```text\n"+session+"\n```") || status != 1 {
		t.Errorf("the README does not show this, with status %d:\n%s", status, session)
	}
}

// A reader follows one page.
type reader struct {
	loop
	exports []string
	// standIns has, for each id, host or secret that a page makes up, a real one.
	standIns map[string]func() string
	made     map[string]string
}

func newReader(l loop, page string) *reader {
	sample, err := txtar.ParseFile("testdata/manual.txtar")
	l.must(err)
	l.must(txtar.Write(sample, l.home))
	l.dir = filepath.Join(l.home, "project")
	r := &reader{loop: l, made: map[string]string{}}
	for _, script := range []string{"all", page} {
		if path := filepath.Join(l.home, "setup", script); exists(path) {
			if out, err := r.shell("set -e; . " + path).CombinedOutput(); err != nil {
				l.Fatalf("setup/%s: %v: %s", script, err, out)
			}
		}
	}
	site := func() string {
		s := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(l.home, "site"))))
		l.Cleanup(s.Close)
		return s.URL
	}
	r.standIns = map[string]func() string{
		"http://localhost:3000": func() string {
			_, err := chromium.Find("")
			need.Found(l, "chromium", err)
			return site()
		},
		"https://www.rfc-editor.org":    site,
		"postgres://sayswho@db/sayswho": func() string { return pgtest.Private(l.T).URL },
		"https://gate.example:8443":     func() string { return l.serve("--store", "served.db").url },
		"http://localhost:11434/v1":     func() string { return l.scriptedModel().url },
		"qwen3":                         func() string { return "PASS" }, // a scripted model's name is its verdict
		"/tmp/":                         func() string { return l.TempDir() + "/" },
		"sayswho_…":                     func() string { return l.token("served.db", "shop", "record,gate,read").Secret },
		"inv_k3f9x2m7":                  func() string { return r.latest("invocations", "--invocations") },
		"eval_5d0q7hc2":                 func() string { return r.latest("evaluations") },
	}
	return r
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (r *reader) latest(list string, flags ...string) string {
	var audit map[string][]struct{ ID string }
	out, _, _ := r.run("", append([]string{"audit", "--json", "--limit", "1"}, flags...)...)
	r.must(json.Unmarshal([]byte(out), &audit))
	return audit[list][0].ID
}

func (r *reader) shell(line string) *exec.Cmd {
	cmd := exec.Command("bash", "-c", strings.Join(append(slices.Clone(r.exports), line), "\n"))
	cmd.Dir, cmd.Env = r.dir, r.command().Env
	cmd.Env = append(cmd.Env, "PATH="+filepath.Join(r.home, "bin")+":"+os.Getenv("PATH"))
	return cmd
}

func (r *reader) real(text string) string {
	for fake, real := range r.standIns {
		if strings.Contains(text, fake) {
			if r.made[fake] == "" {
				r.made[fake] = real()
			}
			text = strings.ReplaceAll(text, fake, r.made[fake])
		}
	}
	return text
}

func (r *reader) try(e example) {
	command, comment, _ := strings.Cut(e.command, "  # ")
	command, comment = r.real(command), strings.TrimSpace(comment)
	for word := range strings.FieldsSeq(command) {
		if word == "answer.json" {
			r.write(word, r.real(r.load(filepath.Join(r.dir, word))))
		}
	}
	switch {
	case strings.HasPrefix(command, "export "):
		r.exports = append(r.exports, command)
		return
	case strings.HasPrefix(command, "sayswho serve"):
		r.starts(command)
		return
	case strings.HasPrefix(command, "curl "):
		command += " --silent --fail-with-body"
	}
	for sign, program := range map[string]string{"curl": "curl", ".pdf": "pdftotext"} {
		if strings.Contains(command, sign) {
			need.Program(r, program)
		}
	}
	cmd := r.shell(command)
	out, _ := cmd.CombinedOutput()
	if status := cmd.ProcessState.ExitCode(); status != 0 && (status != 1 || !strings.Contains(comment, "exits 1")) || status == 0 && strings.HasPrefix(comment, "exits 1:") {
		r.Fatalf("%s: exit status %d:\n%s", e.command, status, out)
	}
	same := func(text string) string { return strings.Join(strings.Fields(anID.ReplaceAllString(text, "$1")), " ") }
	if e.output != "" && same(string(out)) != same(e.output) {
		r.Errorf("%s prints:\n%s\nand not:\n%s", e.command, out, e.output)
	}
}

// starts runs a server, on loopback, until it says that it is serving.
func (r *reader) starts(command string) {
	if strings.Contains(command, "cert.pem") {
		r.certify()
	}
	cmd := r.shell("exec " + command + " --listen 127.0.0.1:0")
	var diagnostics strings.Builder
	cmd.Stderr = &diagnostics
	out, err := cmd.StdoutPipe()
	r.must(err)
	r.must(cmd.Start())
	line, _ := bufio.NewReader(out).ReadString('\n')
	_ = cmd.Process.Kill()
	_, _ = io.Copy(io.Discard, out)
	if _ = cmd.Wait(); !strings.HasPrefix(line, "serving on ") {
		r.Fatalf("%s: %s", command, &diagnostics)
	}
}
