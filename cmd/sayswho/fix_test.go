package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// rangeSpellings are ways to write a file and two of its lines. We read only some of them
// whole, and must not rewrite half of any.
var rangeSpellings = []string{
	"%s:%d-%d", "`%s:%d-%d`", "%s:%d–%d", "%s:%d - %d", "`%s:%d - %d`", "%s:%d～%d", "%s:%d ~ %d", "%s:%d..%d", "%s:%d...%d",
	"%s:%d to %d", "`%s:%d` through %d", "%s:%d → %d", "%s#L%d-L%d", "%s#L%d-%d", "`%s` (lines %d-%d)", "`%s` lines %d to %d",
	"%s L%d-%d", "**%s:%d**-%d", "`%s:%d`-`%d`", "{{#include %s:%d:%d}}", "[it](%s#L%d-L%d)", "【F:%s†L%d-L%d】",
	"%s:%d,%d", "%s:%d, %d", "%s:%d and %d", "%s:%d/%d", "%s:%d & %d", "`%s:%d` and `:%d`", "%s:%d;%d", "%s:%d、%d",
}

// After any edits to the sources, each line of a document is as it was, or all its numbers
// name the text that they named. The test reads the lines by itself.
func TestFixKeepsWhatEachCitationNames(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { fixAtRandom(newLoop(t), rand.New(rand.NewPCG(seed, 14))) })
	}
}

func fixAtRandom(l loop, random *rand.Rand) {
	row := func() string { return fmt.Sprintf("value_%x = compute(%d)", random.Uint64(), random.Uint32()) }
	files := map[string][]string{}
	var doc []string
	for _, name := range []string{"a.py", "b.py", "c.py"} {
		for range 60 {
			files[name] = append(files[name], row())
		}
		for _, spelling := range rangeSpellings {
			first := 1 + random.IntN(55)
			doc = append(doc, "See "+fmt.Sprintf(spelling, name, first, first+1+random.IntN(4))+".")
		}
		l.write(name, strings.Join(files[name], "\n")+"\n")
	}
	l.write("doc.md", strings.Join(doc, "\n\n"))
	l.git("", "init", "-q")
	l.git("", "add", "-A")
	l.git("", "commit", "-qm", "write")

	// The last file is renamed, too.
	edited := map[string][]string{}
	for _, names := range [][2]string{{"a.py", "a.py"}, {"b.py", "b.py"}, {"c.py", "d.py"}} {
		rows := slices.Clone(files[names[0]])
		for range 6 {
			at := random.IntN(len(rows) - 3)
			rows = slices.Replace(rows, at, at+random.IntN(2), []string{row(), row(), row()}[:random.IntN(4)]...)
		}
		l.must(os.Remove(filepath.Join(l.dir, names[0])))
		l.write(names[1], strings.Join(rows, "\n")+"\n")
		edited[names[1]] = rows
	}
	l.run("", "check", "--fix")
	fixed, err := os.ReadFile(filepath.Join(l.dir, "doc.md"))
	l.must(err)

	rewritten := 0
	for i, line := range strings.Split(string(fixed), "\n\n") {
		if line == doc[i] {
			continue
		}
		rewritten++
		if was, now := textsNamed(doc[i], files), textsNamed(line, edited); !slices.Equal(was, now) {
			l.Errorf("%s named %q, but %s names %q", doc[i], was, line, now)
		}
	}
	if rewritten < len(doc)/5 {
		l.Errorf("only %d of %d citations were rewritten", rewritten, len(doc))
	}
}

// textsNamed returns the line of its file for each number in a sentence.
func textsNamed(sentence string, files map[string][]string) []string {
	rows := files[regexp.MustCompile(`\w\.py`).FindString(sentence)]
	var texts []string
	for _, digits := range regexp.MustCompile(`\d+`).FindAllString(sentence, -1) {
		if n, _ := strconv.Atoi(digits); n <= len(rows) {
			texts = append(texts, rows[n-1])
		}
	}
	return texts
}
