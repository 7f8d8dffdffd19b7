package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// A leakReport is what gitleaks found. It is zero if gitleaks is not installed.
type leakReport struct {
	lines map[leakLine]bool
	rate  float64 // MB/s of one whole process
}

type leakLine struct {
	file string
	line int // from 0
}

func leakFile(i int) string { return fmt.Sprintf("%d.txt", i) }

// gitleaks writes texts into the new folder dir and scans it.
func (b *bench) gitleaks(dir string, texts []string) (leakReport, error) {
	if !installed("gitleaks") {
		return leakReport{}, nil
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return leakReport{}, err
	}
	size := 0
	for i, text := range texts {
		size += len(text)
		if err := os.WriteFile(filepath.Join(dir, leakFile(i)), []byte(text), 0o644); err != nil {
			return leakReport{}, err
		}
	}
	start := time.Now()
	out, err := b.output(command{Dir: dir, Args: []string{
		"gitleaks", "dir", "--no-banner", "--exit-code=0", "--report-format=json", "--report-path=-", ".",
	}})
	if err != nil {
		return leakReport{}, err
	}
	r := leakReport{map[leakLine]bool{}, float64(size) / mb / time.Since(start).Seconds()}
	var findings []struct {
		File      string
		StartLine int
	}
	if err := json.Unmarshal(out, &findings); err != nil {
		return leakReport{}, fmt.Errorf("reading the report of gitleaks: %w", err)
	}
	for _, f := range findings {
		r.lines[leakLine{filepath.Base(f.File), f.StartLine - 1}] = true
	}
	return r, nil
}

// has reports whether a finding starts on a line of the first text.
func (r leakReport) has(line int) bool { return r.lines[leakLine{leakFile(0), line}] }

func (r leakReport) beside(figure any) string {
	if r.lines == nil {
		return ""
	}
	return fmt.Sprintf(" (gitleaks: %v)", figure)
}

func (r leakReport) speed() string { return r.beside(fmt.Sprintf("%.1f", r.rate)) }
