package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A driftCase is a span at one commit, and where it is at another.
type driftCase struct {
	ID         string `json:"id"`
	Repo       string `json:"repo"`
	FromCommit string `json:"from_commit"`
	FromPath   string `json:"from_path"`
	FromLines  [2]int `json:"from_lines"`
	ToCommit   string `json:"to_commit"`
	ToPath     string `json:"to_path"`
	ToLines    [2]int `json:"to_lines"`
}

func (c driftCase) from() span { return span{c.FromPath, c.FromLines[0], c.FromLines[1]} }

// to is the zero span if the lines are gone.
func (c driftCase) to() span {
	if c.ToLines[0] == 0 {
		return span{}
	}
	return span{c.ToPath, c.ToLines[0], c.ToLines[1]}
}

func (c driftCase) isExact(d drift) bool {
	if c.to() == (span{}) {
		return d.Status == "missing"
	}
	return d.span == c.to()
}

func runDrift(b *bench, _ string) error {
	cases, err := readCases[driftCase](b, "drift/cases.jsonl")
	if err != nil {
		return err
	}
	var repos []string
	for _, c := range cases {
		repos = append(repos, c.Repo)
	}
	clones, err := findClones(b.clones, repos)
	if err != nil {
		return err
	}

	var inexact, differing, unread []string
	unmoved, unchanged := 0, 0
	for _, c := range cases {
		if c.from() == c.to() {
			unmoved++
		}
		got, err := b.locate(clones[c.Repo], c)
		if err != nil {
			inexact = append(inexact, fmt.Sprintf("%s: %v", c.ID, err))
			continue
		}
		if !c.isExact(got) {
			inexact = append(inexact, fmt.Sprintf("%s: got %s, want %s", c.ID, got, c.to()))
		}
		if !got.unchanged() {
			continue
		}
		unchanged++
		switch same, err := b.holdsSameText(clones[c.Repo], c, got.span); {
		case err != nil:
			unread = append(unread, fmt.Sprintf("%s: %v", c.ID, err))
		case !same:
			differing = append(differing, fmt.Sprintf("%s: %s", c.ID, got))
		}
	}

	// The target is stated for the 266 published cases, and scales to other sets.
	b.atLeast("exact path and lines", len(cases)-len(inexact), len(cases), len(cases)*240/266)
	b.list(inexact)
	b.info("baseline: the same line numbers", outOf(unmoved, len(cases)))
	b.figure("called current or moved, but the text differs", outOf(len(differing), unchanged), "none", len(differing) == 0)
	b.list(differing)
	if len(unread) > 0 {
		b.info("called current or moved, and git cannot show it", outOf(len(unread), unchanged))
		b.list(unread)
	}
	return nil
}

func (b *bench) locate(clone string, c driftCase) (drift, error) {
	var result struct {
		Drift drift `json:"drift"`
		Error struct {
			Message string `json:"message"`
		} `json:"error"`
	}
	locate := b.sayswho(clone, "locate", c.from().String(), "--from", c.FromCommit, "--to", c.ToCommit, "--json")
	if err := b.answer(locate.exits(anyStatus), &result); err != nil {
		return drift{}, err
	}
	if result.Drift.Status == "" {
		return drift{}, fmt.Errorf("no answer: %s", result.Error.Message)
	}
	return result.Drift, nil
}

// holdsSameText asks git, not sayswho, whether got has the text of the case.
func (b *bench) holdsSameText(clone string, c driftCase, got span) (bool, error) {
	was, err := b.showLines(clone, c.FromCommit, c.from())
	if err != nil {
		return false, err
	}
	now, err := b.showLines(clone, c.ToCommit, got)
	if err != nil {
		return false, err
	}
	return sameText(c.FromPath, was, now), nil
}

// showLines returns the lines of s, or none if the file has no such lines.
func (b *bench) showLines(clone, commit string, s span) ([]string, error) {
	out, err := b.output(git(clone, "show", commit+":"+s.Path))
	if err != nil {
		return nil, err
	}
	lines := strings.Split(string(out), "\n")
	if s.Start < 1 || s.End < s.Start || s.End > len(lines) {
		return nil, nil
	}
	return lines[s.Start-1 : s.End], nil
}

// findClones maps each of some repositories to its clone under dir. It
// returns a skip if any is absent, since a score on part of the set misleads.
func findClones(dir string, repos []string) (map[string]string, error) {
	if dir == "" {
		return nil, skip("pass -clones, a folder with a clone of each repository that the cases name")
	}
	clones := map[string]string{}
	var absent []string
	for _, repo := range repos {
		if _, seen := clones[repo]; seen {
			continue
		}
		if clones[repo] = findClone(dir, repo); clones[repo] == "" {
			absent = append(absent, repo)
		}
	}
	if len(absent) > 0 {
		slices.Sort(absent)
		return nil, skip(fmt.Sprintf("%s has no clone of %s", dir, strings.Join(absent, ", ")))
	}
	return clones, nil
}

// findClone returns the clone of "owner/name", bare or not, or "".
func findClone(dir, repo string) string {
	flat := strings.ReplaceAll(repo, "/", "+")
	for _, name := range []string{repo, flat, flat + "/repo", path.Base(repo)} {
		for _, mark := range []string{".git", "HEAD"} {
			if _, err := os.Stat(filepath.Join(dir, name, mark)); err == nil {
				return filepath.Join(dir, name)
			}
		}
	}
	return ""
}
