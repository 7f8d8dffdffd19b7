package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/browser/chromium"
	"github.com/sayswho-dev/sayswho/internal/need"
)

func TestObserve(t *testing.T) { runScripts(t, "testdata/observe") }

const observedAt = "2026-01-02T15:04:05Z"

// observeIn runs sayswho observe in dir, and returns all that it printed. It
// fails if a browser's profile or process is left.
func observeIn(t *testing.T, dir string, status int, args ...string) string {
	t.Helper()
	temp := t.TempDir() // too long a path for the socket that the browser makes
	cmd := exec.Command("sayswho", append([]string{"observe", "--at", observedAt}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "TMPDIR="+temp, "GORACE=atexit_sleep_ms=0")
	out, _ := cmd.CombinedOutput()
	if got := cmd.ProcessState.ExitCode(); got != status {
		t.Fatalf("exit status %d, want %d:\n%s", got, status, out)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("%s was left behind", left[0].Name())
	}
	processes, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range processes {
		if line, _ := os.ReadFile(path); bytes.Contains(line, []byte(temp)) {
			t.Errorf("a process was left behind: %.100q", line)
		}
	}
	checkClean(t, string(out))
	return string(out)
}

func checkHas(t *testing.T, output string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(output, want) {
			t.Errorf("the output lacks %s:\n%s", want, output)
		}
	}
}

// checkoutLines are what every way of reading the test site must show.
var checkoutLines = []string{
	`button "Pay"` + "\n", `heading "Checkout"`, `status "Total": $19.90`, `textbox "Password" [[REDACTED]]`, `textbox "Email"` + "\n",
	`button "Remove" (one of 2 with this role and name, in region "Cart")`, `checkbox "Remember password" [checked]`,
	`link "Orders" [/orders?page=2&t=[REDACTED]]`, `output "offers.price": 19.90 (jsonld)`, `output "sku": K-1 (microdata)`,
}

func TestObserveSavedSite(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "page.html"), []byte(checkoutPage()), 0o666); err != nil {
		t.Fatal(err)
	}
	checkHas(t, observeIn(t, dir, 0, "page.html", "--origin", "https://shop.example"), checkoutLines...)
	observeIn(t, dir, 0, "page.html", "--origin", "https://shop.example", "--json", "--css", "a=input", "--css", "b=textarea", "--css", "c=script", "--css", "d=[contenteditable]")
}

func needChromium(t *testing.T) {
	t.Helper()
	_, err := chromium.Find(os.Getenv("SAYSWHO_BROWSER"))
	need.Found(t, "chromium", err)
}

func TestObserveInChromium(t *testing.T) {
	needChromium(t)
	s := newSite(t)
	story := func(name string, tell func(t *testing.T, dir string)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if tell(t, t.TempDir()); s.strayed.Load() > 0 {
				t.Error("a request reached an origin that is not allowed")
			}
		})
	}
	const patient = "--timeout=3m"

	story("no secret gets out, and two looks agree", func(t *testing.T, dir string) {
		args := []string{s.url + checkoutPath, patient, "--css", "eta=.eta"}
		first := observeIn(t, dir, 0, append(args, "--json")...)
		checkHas(t, first, `"redactionStatus": "redacted"`, `"tool": "chromium"`, `"page: /checkout?step=2&session=[REDACTED]"`)
		observeIn(t, dir, 0, append(args, "-o", "second.json")...)
		if second, _ := os.ReadFile(filepath.Join(dir, "second.json")); first != string(second) {
			t.Errorf("two observations differ:\n%s\n%s", first, second)
		}
		checkHas(t, observeIn(t, dir, 0, args...), append(checkoutLines, `output "eta": Tuesday (css)`)...)
	})
	story("a redirect cannot leave", func(t *testing.T, dir string) {
		for _, path := range []string{"/away?to=/landing", "/script"} {
			checkHas(t, observeIn(t, dir, 1, s.url+path, patient, "--json", "-o", "out.json"), "origin_mismatch", s.other)
		}
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("%s was written", left[0].Name())
		}
	})
	story("a redirect to an allowed origin is followed", func(t *testing.T, dir string) {
		out := observeIn(t, dir, 0, s.url+"/away?to=/allowed", patient, "--origin", s.url, "--origin", s.other)
		checkHas(t, out, s.other+"/allowed?code=[REDACTED]", `heading "Elsewhere"`)
	})
	story("frames, dialogs and late content", func(t *testing.T, dir string) {
		checkHas(t, observeIn(t, dir, 0, s.url+"/moving", patient), `button "Framed"`, `button "Late"`, "requests to "+s.other+" were blocked")
	})
	story("a page that never loads", func(t *testing.T, dir string) {
		checkHas(t, observeIn(t, dir, 2, s.url+"/never", "--timeout=3s", "-o", "out.json"), "did not load within the time limit of 3s")
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("%s was written", left[0].Name())
		}
	})
}
