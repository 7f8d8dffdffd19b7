package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/sayswho-dev/sayswho/internal/redact"
)

// secretsPerGroup is the number of secrets planted in each way.
const secretsPerGroup = 300

// runRedact calls the redactor in this process, since no command only redacts.
func runRedact(b *bench, dir string) error {
	b.note("The corpus is our own, written with the rules in mind, so it favours us; gitleaks")
	b.note("is made to find leaks in repositories, and runs here with its default rules.")
	if !installed("gitleaks") {
		b.note("gitleaks is not on PATH: its figures are skipped")
	}
	c := newSecretCorpus(secretsPerGroup)
	text := strings.Join(c.lines, "\n")
	out := strings.Split(new(redact.Redactor).Text(text), "\n")
	if len(out) != len(c.lines) {
		return fmt.Errorf("%d lines became %d", len(c.lines), len(out))
	}
	leaks, err := b.gitleaks(filepath.Join(dir, "corpus"), []string{text})
	if err != nil {
		return err
	}

	ours, theirs, holdsSecret := map[string]int{}, map[string]int{}, map[int]bool{}
	for _, p := range c.planted {
		masked, reported := true, false
		for i, part := range strings.Split(p.value, "\n") {
			line := p.first + i
			holdsSecret[line] = true
			// We must mask exactly the secret; gitleaks need only report one of its lines.
			if !strings.HasPrefix(part, "-----") && out[line] != strings.Replace(c.lines[line], part, redact.Marker, 1) {
				masked = false
			}
			reported = reported || leaks.has(line)
		}
		if masked {
			ours[p.group]++
		}
		if reported {
			theirs[p.group]++
		}
	}
	for _, g := range secretGroups {
		b.info("recall: "+g.name, outOf(ours[g.name], secretsPerGroup)+leaks.beside(theirs[g.name]))
	}
	alarms, theirAlarms := 0, 0
	for i, line := range c.lines {
		if !holdsSecret[i] && out[i] != line {
			alarms++
		}
		if !holdsSecret[i] && leaks.has(i) {
			theirAlarms++
		}
	}
	b.info("false alarms, in lines", outOf(alarms, len(c.lines)-len(holdsSecret))+leaks.beside(theirAlarms))
	b.info("speed on the corpus, "+megabytes(int64(len(text))), fmt.Sprintf("%.0f MB/s", b.redactSpeed(text))+leaks.speed())

	var log, leaky strings.Builder
	for n := 0; log.Len() < 16*mb; n++ {
		line := c.logLine() + "\n"
		log.WriteString(line)
		if n%100 == 0 {
			line = c.lines[c.planted[n/100%len(c.planted)].first] + "\n"
		}
		leaky.WriteString(line)
	}
	b.holdToSpeed("speed on ordinary logs", log.String())
	b.holdToSpeed("speed on logs with a secret in every 100th line", leaky.String())
	return b.redactRealCode(filepath.Join(dir, "code"))
}

// redactRealCode counts alarms in the Go source tree. Its tests are left out,
// since they are full of made-up credentials that ought to be masked.
func (b *bench) redactRealCode(dir string) error {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return fmt.Errorf("finding the Go source tree: %w", err)
	}
	src := os.DirFS(filepath.Join(strings.TrimSpace(string(goroot)), "src"))
	var texts, alarms []string
	lines := 0
	err = fs.WalkDir(src, ".", func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.Name() == "testdata":
			return fs.SkipDir
		case d.IsDir(), !strings.HasSuffix(path, ".go"), strings.HasSuffix(path, "_test.go"):
			return nil
		}
		data, err := fs.ReadFile(src, path)
		text := string(data)
		texts = append(texts, text)
		lines += strings.Count(text, "\n")
		if out := new(redact.Redactor).Text(text); out != text {
			before := strings.Split(text, "\n")
			for i, line := range strings.Split(out, "\n") {
				if line != before[i] {
					alarms = append(alarms, fmt.Sprintf("%s:%d: %.80s", path, i+1, strings.TrimSpace(line)))
				}
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	leaks, err := b.gitleaks(dir, texts)
	if err != nil {
		return err
	}
	b.info("alarms in the Go source tree without tests, in lines", outOf(len(alarms), lines)+leaks.beside(len(leaks.lines)))
	b.list(alarms)
	b.holdToSpeed("speed on the Go source tree", texts...)
	return nil
}

func (b *bench) holdToSpeed(name string, texts ...string) {
	speed := b.redactSpeed(texts...)
	b.figure(name, fmt.Sprintf("%.0f MB/s", speed), "at least 100", speed >= 100)
}

// redactSpeed returns the median speed on some texts, in MB for each second of processor time.
func (b *bench) redactSpeed(texts ...string) float64 {
	times := make([]time.Duration, b.runs)
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	for i := range times {
		start := spent()
		for _, text := range texts {
			new(redact.Redactor).Text(text)
		}
		times[i] = spent() - start
	}
	return float64(size) / mb / median(times).Seconds()
}
