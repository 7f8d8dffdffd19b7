package main

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// A nameCase is a code span in a repository's documents, labelled "stale" or "fine".
type nameCase struct {
	Repo   string `json:"repo"`
	Commit string `json:"commit"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Name   string `json:"name"`
	Label  string `json:"label"`
}

// A mention is where a code span stands, and its text.
type mention struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Quote string `json:"quote"`
}

func runNames(b *bench, dir string) error {
	cases, err := readCases[nameCase](b, "names/cases.jsonl")
	if err != nil {
		return err
	}
	commits := map[string]string{}
	for _, c := range cases {
		commits[c.Repo] = c.Commit
	}
	repos := slices.Sorted(maps.Keys(commits))
	clones, err := findClones(b.clones, repos)
	if err != nil {
		return err
	}
	reported, reports := map[string]map[mention]bool{}, 0
	for _, repo := range repos {
		work := filepath.Join(dir, path.Base(repo))
		if err := b.checkOut(clones[repo], commits[repo], work); err != nil {
			return err
		}
		if reported[repo], err = b.staleNames(work); err != nil {
			return err
		}
		reports += len(reported[repo])
	}

	var missed, wrong []string
	found := 0
	for _, c := range cases {
		place := fmt.Sprintf("%s %s:%d %s", c.Repo, c.File, c.Line, c.Name)
		switch isReported := reported[c.Repo][mention{c.File, c.Line, c.Name}]; {
		case c.Label == "stale" && isReported:
			found++
		case c.Label == "stale":
			missed = append(missed, place)
		case isReported:
			wrong = append(wrong, place)
		}
	}
	stale, labelled := found+len(missed), found+len(wrong)
	b.atLeast("stale names that are reported", found, stale, stale*3/4)
	b.list(missed)
	b.atLeast("reports on labelled names that are right", found, labelled, (labelled*9+9)/10)
	b.list(wrong)
	b.info("reports on names that have no label", fmt.Sprint(reports-labelled))
	return nil
}

// checkOut makes a working tree of a commit. The clone may lack large files, which are then left out.
func (b *bench) checkOut(clone, commit, dir string) error {
	clone, err := filepath.Abs(clone)
	if err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	local := append(slices.Clip(b.env), "GIT_ALLOW_PROTOCOL=file")
	if _, err := git(dir, "clone", "--quiet", "--shared", "--no-checkout", clone, ".").run(local, nil, nil); err != nil {
		return err
	}
	return b.runAll(
		git(dir, "update-ref", "--no-deref", "HEAD", commit),
		git(dir, "read-tree", "HEAD"),
		git(dir, "checkout-index", "--all", "-u").exits(anyStatus),
	)
}

func (b *bench) staleNames(dir string) (map[mention]bool, error) {
	var report struct {
		Findings []struct {
			mention
			Basis string `json:"basis"`
		} `json:"findings"`
	}
	if err := b.answer(b.sayswho(dir, "check", "--json").exits(anyStatus), &report); err != nil {
		return nil, err
	}
	stale := map[mention]bool{}
	for _, f := range report.Findings {
		if f.Basis == "name" {
			stale[f.mention] = true
		}
	}
	return stale, nil
}
