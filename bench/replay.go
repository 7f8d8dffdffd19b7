package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// runReplay times the transcripts that the cases name, or else generated ones.
func runReplay(b *bench, dir string) error {
	if !installed("jq") {
		return skip("it needs jq")
	}
	if err := b.commitFiles(dir, map[string]string{"README.md": "A project.\n"}); err != nil {
		return err
	}
	files, err := b.savedRuns(dir)
	if err != nil {
		return err
	}
	replay := func(paths []string) command {
		return b.sayswho(dir, append([]string{"replay", "--json"}, paths...)...).exits(anyStatus)
	}
	var report struct {
		Summary struct{ Files, Calls, Answers, Rejected, Doubtful, Backed int }
	}
	if err := b.answer(replay(files), &report); err != nil {
		return err
	}
	sum := report.Summary
	if sum.Files != len(files) || sum.Calls == 0 || sum.Backed+sum.Doubtful == 0 {
		return fmt.Errorf("a replay of %d files gave %+v", len(files), sum)
	}
	b.note("%d files, %d calls, %d answers: %d rejected, %d doubtful, %d backed",
		sum.Files, sum.Calls, sum.Answers, sum.Rejected, sum.Doubtful, sum.Backed)

	all := jobOf(replay(files))
	jq := jobOf(command{Dir: dir, Args: append([]string{"jq", "-c", "."}, files...)})
	if err := b.measure(all, jq); err != nil {
		return err
	}
	b.ratio("replay / jq -c .", all, jq, 2)

	copies, err := linkCopies(filepath.Join(dir, "copies"), files, 4)
	if err != nil {
		return err
	}
	more, err := b.timeOnce(jobOf(replay([]string{copies})))
	if err != nil {
		return err
	}
	b.info("its peak memory", megabytes(all.Peak))
	b.memory("with four times as many files", &job{cost: more}, all.Peak*3/2)
	return nil
}

// savedRuns returns the absolute paths of some transcripts.
func (b *bench) savedRuns(dir string) ([]string, error) {
	var files []string
	if b.transcripts == "" {
		b.note("the files are generated; for real ones, pass -data and -transcripts")
		log := shellLog(500) + `{"type":"assistant","message":{"role":"assistant","content":"All 12 tests pass."}}` + "\n"
		for n := range 20 {
			files = append(files, filepath.Join(dir, fmt.Sprint(n, ".jsonl")))
			if err := os.WriteFile(files[n], []byte(log), 0o644); err != nil {
				return nil, err
			}
		}
		return files, nil
	}
	cases, err := readCases[answerCase](b, "answers/cases.jsonl")
	if err != nil {
		return nil, err
	}
	folder, err := filepath.Abs(b.transcripts)
	for _, c := range cases {
		files = append(files, filepath.Join(folder, c.Path))
	}
	slices.Sort(files)
	return slices.Compact(files), err
}

// linkCopies fills a new folder with several links to each file, and returns it.
func linkCopies(dir string, files []string, times int) (string, error) {
	err := os.Mkdir(dir, 0o755)
	for n := 0; err == nil && n < times*len(files); n++ {
		err = os.Symlink(files[n%len(files)], filepath.Join(dir, fmt.Sprint(n, ".jsonl")))
	}
	return dir, err
}
