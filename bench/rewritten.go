package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func runRewritten(b *bench, dir string) error {
	var jobs []*job
	for _, lines := range []int{1500, 15_000} {
		project := filepath.Join(dir, fmt.Sprint(lines))
		if err := writeRewritten(b, project, lines); err != nil {
			return err
		}
		jobs = append(jobs, &job{commands: []command{b.sayswho(project, "check")}, prepare: b.emptyCache})
	}
	if err := b.measure(jobs...); err != nil {
		return err
	}
	b.ratio("15,000 lines / 1,500, every tenth cited", jobs[1], jobs[0], 12)
	return nil
}

// writeRewritten commits a file with a reference to every tenth line, and then another in its
// place that has no line in common with it.
func writeRewritten(b *bench, project string, lines int) error {
	var before, after, doc strings.Builder
	for i := 1; i <= lines; i++ {
		fmt.Fprintf(&before, "const total%d = compute(rows[%d], %d);\n", i, i*7%1000, i%13)
		fmt.Fprintf(&after, "export let sum%d = reduce(items[%d], %d);\n", i*3, i*11%1000, i%17)
		if i%10 == 0 {
			fmt.Fprintf(&doc, "See `totals.js:%d`.\n\n", i)
		}
	}
	var log importLog
	log.commit("Add the totals")
	log.write("totals.js", before.String())
	log.write("guide.md", doc.String())
	log.commit("Rewrite them")
	log.write("totals.js", after.String())
	if err := os.Mkdir(project, 0o755); err != nil {
		return err
	}
	if err := b.importHistory(project, &log); err != nil {
		return err
	}
	findings, err := b.findings(project, lines/10)
	for _, f := range findings {
		if f.Drift.unchanged() {
			return fmt.Errorf("%s is called %s", f.Cited, f.Drift.Status)
		}
	}
	return err
}
