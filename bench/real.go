package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

func runReal(b *bench, dir string) error {
	switch {
	case b.repos == "":
		return skip("pass -repos, the folders of some clones")
	case !installed("lychee") || !installed("rg"):
		return skip("lychee and rg must be on PATH")
	}
	for i, origin := range strings.Split(b.repos, ",") {
		clone := filepath.Join(dir, fmt.Sprint(i))
		if err := b.checkOutHead(origin, clone); err != nil {
			return err
		}
		if err := measureReal(b, filepath.Base(origin), clone); err != nil {
			return fmt.Errorf("%s: %w", origin, err)
		}
	}
	return nil
}

// checkOutHead makes a working tree of a repository's HEAD, so that nothing is written in the user's.
func (b *bench) checkOutHead(origin, clone string) error {
	head, err := b.output(git(origin, "rev-parse", "HEAD"))
	if err != nil {
		return err
	}
	if err := b.checkOut(origin, strings.TrimSpace(string(head)), clone); err != nil {
		return err
	}
	time.Sleep(3 * time.Second) // neither git nor the cache trusts the times of files as new as these
	return b.runAll(git(clone, "status", "--porcelain"))
}

func measureReal(b *bench, name, dir string) error {
	settings := filepath.Join(dir, "sayswho.toml")
	prepare := func() error {
		if !b.living {
			return b.emptyCache()
		}
		return errors.Join(b.emptyCache(), os.WriteFile(settings, []byte(`living = ["**"]`), 0o644))
	}
	if err := prepare(); err != nil {
		return err
	}
	citing, err := verifyReal(b, name, dir)
	if err != nil {
		return err
	}

	check := b.sayswho(dir, "check").exits(anyStatus)
	lychee := command{Dir: dir, Args: []string{"lychee", "--offline", "--no-progress", "."}, Status: anyStatus}
	repeat, links := jobOf(check), jobOf(lychee)
	rg := jobOf(command{Dir: dir, Args: []string{"rg", `\.\w+(:|#L)[0-9]+`, "."}})
	if err := b.measure(repeat, links, rg); err != nil {
		return err
	}
	b.ratio("repeat run / lychee --offline", repeat, links, 1.5)
	b.info("repeat run / rg, which only finds the references", compare(repeat, rg))

	base := jobOf(lychee)
	for _, path := range citing {
		base.commands = append(base.commands, git(dir, "blame", "--", path))
	}
	first := &job{commands: []command{check}, prepare: prepare}
	since := &job{commands: []command{b.sayswho(dir, "check", "--since", "HEAD~1").exits(anyStatus)}, prepare: prepare}
	jobs := []*job{base, first, since}
	released := jobOf(command{Dir: dir, Args: []string{b.released, "check"}, Status: anyStatus})
	if b.released != "" {
		jobs = append(jobs, released)
	}
	if b.living { // a release may not know the setting
		released.prepare = func() error { return errors.Join(b.emptyCache(), os.Remove(settings)) }
	} else {
		released.prepare = b.emptyCache
	}
	if err := b.measure(jobs...); err != nil {
		return err
	}
	b.ratio("first run / the base, in CPU", first.inCPU(), base.inCPU(), 2)
	b.ratio("--since HEAD~1, no cache / the base, in CPU", since.inCPU(), base.inCPU(), 1)
	b.memory("memory for a first run", first, 256*mb)
	if b.released != "" {
		b.info("first run / the release's, in CPU", compare(first.inCPU(), released.inCPU()))
		b.info("memory for the release's", megabytes(released.Peak))
	}
	return nil
}

// verifyReal makes sure that the cache changes no finding, and returns the Markdown documents that have
// references. Source files are left out of the base, though their comments are checked too.
func verifyReal(b *bench, name, dir string) (citing []string, err error) {
	check := b.sayswho(dir, "check", "--json").exits(anyStatus)
	first, err := b.output(check)
	if err != nil {
		return nil, err
	}
	again, err := b.output(check)
	if err != nil {
		return nil, err
	}
	if !bytes.Equal(first, again) {
		return nil, errors.New("the cache changed the findings")
	}
	var report struct {
		Findings []struct{ File, Basis string }
		Summary  struct{ Documents, Names int }
	}
	if err := b.answer(check, &report); err != nil {
		return nil, err
	}
	for _, f := range report.Findings {
		if f.Basis == "range" && slices.Contains([]string{".md", ".mdx"}, filepath.Ext(f.File)) {
			citing = append(citing, f.File)
		}
	}
	citing = slices.Compact(citing)
	if len(citing) == 0 {
		return nil, errors.New("check found no reference in Markdown")
	}
	b.note("%s: %d documents, %d of them Markdown with references; %d findings, %d names",
		name, report.Summary.Documents, len(citing), len(report.Findings), report.Summary.Names)
	return citing, nil
}
