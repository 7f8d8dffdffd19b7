package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

func runHistory(b *bench, dir string) error {
	p := newCorpus(newAuthor(2))
	if err := b.importHistory(dir, &p.log); err != nil {
		return err
	}
	var blames []command
	size := 0
	for _, d := range p.documents {
		size += len(d.text())
		if d.cites {
			blames = append(blames, git(dir, "blame", "--", d.path))
		}
	}
	b.note("%d documents (%s), %d references in %d of them, %d source files, %d commits",
		len(p.documents), megabytes(int64(size)), len(p.references), len(blames), len(p.sources), p.log.commits)
	if err := verifyHistory(b, dir, p.references); err != nil {
		return err
	}

	check := b.sayswho(dir, "check")
	first, blame := jobOf(check), jobOf(blames...)
	first.prepare = b.emptyCache
	if err := b.measure(first, blame); err != nil {
		return err
	}
	b.ratio("first run / git blame of each citing document in turn", first, blame, 2)
	b.memory("memory for a first run", first, 512*mb)
	return measureRepeat(b, check)
}

// measureRepeat times check, whose cache is full, beside the peers that are installed.
func measureRepeat(b *bench, check command) error {
	repeat := jobOf(check)
	lychee := jobOf(lycheeCommand(check.Dir))
	rg := jobOf(command{Dir: check.Dir, Args: []string{"rg", `\.go(:|#L)[0-9]+`, "docs"}})
	jobs := []*job{repeat}
	for _, peer := range []*job{lychee, rg} {
		if program := peer.commands[0].Args[0]; installed(program) {
			jobs = append(jobs, peer)
		} else {
			b.note("skipped the comparison with %s: it is not on PATH", program)
		}
	}
	if slices.Contains(jobs, lychee) {
		if err := verifyLychee(b, check.Dir); err != nil {
			return err
		}
	}
	if err := b.measure(jobs...); err != nil {
		return err
	}
	if lychee.Wall > 0 {
		b.ratio("repeat run / lychee --offline", repeat, lychee, 1)
	} else {
		b.info("repeat run", duration(repeat.Wall))
	}
	if rg.Wall > 0 {
		b.info("repeat run / rg, which only finds the references", compare(repeat, rg))
	}
	b.memory("memory for a repeat run", repeat, 512*mb)
	return nil
}

// lycheeCommand exits with 2, because some links lead to files since renamed.
func lycheeCommand(dir string, flags ...string) command {
	return command{Dir: dir, Args: append([]string{"lychee", "--offline", "--no-progress", "docs"}, flags...), Status: 2}
}

// verifyLychee makes sure that lychee does its work: bad usage exits with 2 too.
func verifyLychee(b *bench, dir string) error {
	var links struct {
		Total      int `json:"total"`
		Successful int `json:"successful"`
	}
	if err := b.answer(lycheeCommand(dir, "--format", "json"), &links); err != nil {
		return err
	}
	if links.Successful == 0 {
		return fmt.Errorf("lychee followed none of %d links", links.Total)
	}
	return nil
}

// verifyHistory holds the answers, with an empty cache and a full one, to the truth.
func verifyHistory(b *bench, dir string, references []*reference) error {
	findings, err := b.findings(dir, len(references))
	if err != nil {
		return err
	}
	again, err := b.findings(dir, len(references))
	if err != nil {
		return err
	}
	if !slices.Equal(findings, again) {
		return errors.New("the cache changed the findings")
	}

	unanswered := map[citation]*reference{}
	statuses := map[string]int{}
	for _, r := range references {
		unanswered[r.citation] = r
		statuses[r.truth().Status]++
	}
	b.note("in truth %d are current, %d moved, %d changed and %d missing",
		statuses["current"], statuses["moved"], statuses["changed"], statuses["missing"])

	var wrong, inexact []string
	for _, f := range findings {
		c := citation{f.File, f.Cited}
		r, ok := unanswered[c]
		if !ok {
			return fmt.Errorf("%s:%d: a finding too many, for %s", f.File, f.Line, f.Cited)
		}
		delete(unanswered, c)
		answer := fmt.Sprintf("%s:%d: got %s, %s; want match, %s",
			f.File, f.Line, strings.TrimSpace(f.Outcome+" "+f.Reason), f.Drift, r.truth())
		if f.Outcome != "match" || !r.accepts(f.Drift) {
			wrong = append(wrong, answer)
		} else if f.Drift != r.truth() {
			inexact = append(inexact, answer)
		}
	}
	if len(wrong) > 0 {
		b.list(wrong[:min(len(wrong), 20)])
		return fmt.Errorf("%s answers are wrong", outOf(len(wrong), len(references)))
	}
	b.info("exact status, path and lines", outOf(len(references)-len(inexact), len(references)))
	b.list(inexact)
	return nil
}
