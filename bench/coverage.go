package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A coverageReport is as much of "sayswho coverage --json" as the suites need.
type coverageReport struct {
	Specifications []struct {
		Source       string
		Requirements []requirement
	}
	Summary struct{ Requirements, Covered int }
}

type requirement struct {
	Anchor, Level, Text string
	CoveredBy           []string `json:"covered_by"`
	Misquotes           []struct{}
}

func (b *bench) coverage(dir string, args ...string) (report coverageReport, err error) {
	out, err := b.output(b.sayswho(dir, append([]string{"coverage", "--json"}, args...)...))
	if err == nil {
		err = json.Unmarshal(out, &report)
	}
	return report, err
}

// runAnnotations times generated annotations: all in one file, the worst case, and in many.
// The larger file is just under the size up to which source files are read.
func runAnnotations(b *bench, dir string) error {
	for _, perFile := range []int{1 << 20, 10} {
		var checks, coverages []*job
		for _, n := range []int{800, 8_000} {
			repo := filepath.Join(dir, fmt.Sprint(perFile, "-", n))
			if err := b.commitFiles(repo, annotatedProject(n, perFile)); err != nil {
				return err
			}
			report, err := b.coverage(repo)
			if err != nil {
				return err
			}
			if s := report.Summary; s.Requirements != n || s.Covered != n-n/misquoteEvery {
				return fmt.Errorf("%d annotations cover %d of %d requirements", n, s.Covered, s.Requirements)
			}
			checks = append(checks, jobOf(b.sayswho(repo, "check").exits(1)))
			coverages = append(coverages, jobOf(b.sayswho(repo, "coverage")))
		}
		if err := b.measure(slices.Concat(checks, coverages)...); err != nil {
			return err
		}
		layout := "in one file"
		if perFile == 10 {
			layout = "ten to a file"
		}
		b.ratio("check: 8,000 annotations / 800, "+layout, checks[1], checks[0], 12)
		b.ratio("coverage: the same", coverages[1], coverages[0], 12)
		b.memory("coverage: memory for 8,000", coverages[1], 256*mb)
	}
	return nil
}

// misquoteEvery is about the share of misquotes in aws/s2n-quic.
const misquoteEvery = 10

// annotatedProject returns the files of a specification with n requirements, and of code that quotes each.
func annotatedProject(n, perFile int) map[string]string {
	a := newAuthor(1)
	var text strings.Builder
	code := map[string]*strings.Builder{}
	for i := range n {
		section := fmt.Sprintf("%d.%d", 1+i/500, 1+i%500/10)
		if i%10 == 0 {
			fmt.Fprintf(&text, "%s.  Rules\n\n", section)
		}
		words := strings.Fields(strings.ToLower(strings.NewReplacer(".", "", "?", "", "!", "").Replace(a.prose(400))))
		sentence := fmt.Sprintf("Peer %d MUST %s.", i, strings.Join(words[:16], " "))
		fmt.Fprintf(&text, "   %s\n\n", strings.ReplaceAll(wrap(sentence, 69), "\n", "\n   "))
		if i%misquoteEvery == 0 {
			sentence = strings.Replace(sentence, "MUST", "MUSTT", 1)
		}
		name := fmt.Sprintf("src/part%d.rs", i/perFile)
		if code[name] == nil {
			code[name] = new(strings.Builder)
		}
		fmt.Fprintf(code[name], "//= https://www.rfc-editor.org/rfc/rfc9999#section-%s\n//# %s\nfn rule_%d() {}\n\n",
			section, strings.ReplaceAll(wrap(sentence, 60), "\n", "\n//# "), i)
	}
	files := map[string]string{"specs/www.rfc-editor.org/rfc/rfc9999.txt": text.String()}
	for name, content := range code {
		files[name] = content.String()
	}
	return files
}

// A duvetProject is one of which awslabs/duvet keeps a snapshot.
type duvetProject struct {
	repo, commit string
	// target is the share in percent that must agree, or 0.
	target int
}

func runCoverage(b *bench, dir string) error {
	duvet := findClone(b.clones, "awslabs/duvet")
	if b.clones == "" || duvet == "" {
		return skip("pass -clones, a folder with a clone of awslabs/duvet and of the projects in its snapshots")
	}
	for _, rfc := range []string{"rfc9000", "rfc9001", "rfc9114"} {
		if err := b.compareExtract(duvet, rfc, filepath.Join(dir, rfc)); err != nil {
			return err
		}
	}
	for _, p := range []duvetProject{
		{"aws/s2n-quic", "005f9461", 95},
		{"aws/s2n-tls", "ffe0bf42", 0},
		{"hyperium/h3", "c6b92cbc", 0},
		{"aws/aws-database-encryption-sdk-dynamodb", "0691bcea", 0},
	} {
		clone := findClone(b.clones, p.repo)
		if head, _ := b.output(git(clone, "rev-parse", "HEAD")); clone == "" || !strings.HasPrefix(string(head), p.commit) {
			b.note("skipped: no clone of %s is at %s", p.repo, p.commit)
			continue
		}
		if err := b.compareSnapshot(duvet, clone, p); err != nil {
			return err
		}
		if p.target == 0 {
			continue
		}
		check, coverage := jobOf(b.sayswho(clone, "check").exits(1)), jobOf(b.sayswho(clone, "coverage"))
		if err := b.runAll(check.commands...); err != nil {
			return err
		}
		if err := b.measure(check, coverage); err != nil {
			return err
		}
		b.ratio("  coverage / a repeat check", coverage, check, 2)
		b.memory("  memory of coverage", coverage, 256*mb)
	}
	return nil
}

// compareExtract compares the requirements of an RFC with those that duvet extracts.
func (b *bench) compareExtract(duvet, rfc, dir string) error {
	text, err := os.ReadFile(filepath.Join(duvet, "specs", rfc+".txt"))
	if err != nil {
		return err
	}
	snapshot, err := os.ReadFile(filepath.Join(duvet, "duvet/src/extract/snapshots/duvet__extract__tests__"+rfc+".snap"))
	if err != nil {
		return err
	}
	if err := b.commitFiles(dir, map[string]string{rfc + ".txt": string(text)}); err != nil {
		return err
	}
	report, err := b.coverage(dir, rfc+".txt")
	if err != nil {
		return err
	}
	ours, theirs := report.Specifications[0].Requirements, extracted(string(snapshot))
	lacking, besides := absentFrom(ours, theirs), absentFrom(theirs, ours)
	b.atLeast(rfc+": duvet's requirements that we list", len(theirs)-len(lacking), len(theirs), (98*len(theirs)+99)/100)
	b.list(lacking)
	b.figure(rfc+": those that we list besides", outOf(len(besides), len(ours)), "at most 5%", 20*len(besides) <= len(theirs))
	b.list(besides)
	return nil
}

// absentFrom lists the requirements that a list lacks, by section, level and words.
func absentFrom(list, requirements []requirement) []string {
	key := func(r requirement) string { return r.Anchor + " " + r.Level + " " + letters(r.Text) }
	has := map[string]bool{}
	for _, r := range list {
		has[key(r)] = true
	}
	var absent []string
	for _, r := range requirements {
		if !has[key(r)] {
			absent = append(absent, fmt.Sprintf("#%s: %.100s", r.Anchor, r.Text))
		}
	}
	return absent
}

// compareSnapshot compares what covers each requirement that either tool calls covered.
func (b *bench) compareSnapshot(duvet, clone string, p duvetProject) error {
	raw, err := os.ReadFile(filepath.Join(duvet, "integration/snapshots", filepath.Base(p.repo)+".snap"))
	if err != nil {
		return err
	}
	report, err := b.coverage(clone)
	if err != nil {
		return err
	}
	snapshot := readSnapshot(string(raw))
	var differences []string
	same, misquoted := 0, 0
	for _, s := range report.Specifications {
		for _, r := range s.Requirements {
			ours := slices.DeleteFunc(r.CoveredBy, func(kind string) bool { return !slices.Contains(duvetTypes, kind) })
			switch theirs := snapshot.coveredBy(s.Source, r); {
			case len(ours)+len(theirs) == 0:
			case slices.Equal(ours, theirs):
				same++
			case len(r.Misquotes) > 0:
				misquoted++
			default:
				differences = append(differences, fmt.Sprintf("%s#%s: ours %v, duvet's %v: %.80s", filepath.Base(s.Source), r.Anchor, ours, theirs, r.Text))
			}
		}
	}
	differences = append(differences, snapshot.unclaimed()...)
	name, total := p.repo+": the same as duvet", same+len(differences)
	if p.target > 0 {
		b.atLeast(name, same, total, (p.target*total+99)/100)
	} else {
		b.info(name, outOf(same, total))
	}
	b.info("  left aside, as misquoted", fmt.Sprint(misquoted))
	b.list(differences)
	return nil
}
