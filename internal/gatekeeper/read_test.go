package gatekeeper_test

import (
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/gate"
)

const (
	fileMismatch   = "REJECT file_mismatch"
	fileUnverified = "LOW_CONFID file_unverified"
)

func (w world) ran(command, output string) {
	w.record("Bash", marshal(map[string]string{"command": strings.ReplaceAll(command, "ROOT", w.dir)}), output)
}

func TestOnlyAReadVouchesForAFile(t *testing.T) {
	const old = "one\ntwo\nconst tries = 9\n"
	for command, c := range map[string]struct{ output, want string }{
		"cat c.go":                             {old, passes},
		"bash -lc 'cd ROOT && head -n 5 c.go'": {old, passes},
		"cd web && cat ../c.go":                {old, passes},
		"tail -n +2 < c.go":                    {"two\nconst tries = 9\n", passes},
		"sed -n '1p;3,4p' c.go":                {"one\nconst tries = 9\n", passes},
		"nl -ba c.go | sed -n 3,9p":            {"     3\tconst tries = 9\n", passes},
		"cat c.go | grep -n tries":             {"3:const tries = 9\n", passes},
		"rg -n tries || true":                  {"c.go:3:const tries = 9\n", passes},
		"git show HEAD~1:c.go":                 {old, passes},

		"cat c.go; echo done":    {old + "done\n", fileUnverified},
		"cd $DIR && cat c.go":    {old, fileUnverified},
		"grep tries c.go":        {"const tries = 9\n", fileUnverified},
		"cat /home/ann/lib/c.go": {old, fileUnverified},

		"cd web && cat c.go":             {old, fileMismatch},
		"cat /usr/lib/go/c.go":           {old, fileMismatch},
		"git log -p -- c.go":             {old, fileMismatch},
		"go run c.go":                    {old, fileMismatch},
		"sed 's/2/9/' c.go":              {old, fileMismatch},
		"cat c.go | sort":                {old, fileMismatch},
		"sed -n '1,2p;7p' c.go":          {old, fileMismatch},
		"tail -n +2 c.go | cat -n":       {"     3\tconst tries = 9\n", fileMismatch},
		"rg -n -r 'const tries = 9' x .": {"c.go:3:const tries = 9\n", fileMismatch},
		"./lint.sh":                      {"c.go:3:const tries = 9\n", fileMismatch},
	} {
		t.Run("", func(t *testing.T) {
			t.Log(command)
			w := newWorld(t, "c.go", "one\ntwo\nconst tries = 2\n", "web/c.go", old)
			w.ran(command, c.output)
			w.expect("> const tries = 9\n> --- `c.go:3`", c.want)
		})
	}
}

func TestAReadDoesNotVouchForASecret(t *testing.T) {
	w := newWorld(t, "app.env", "MODE=test\n")
	w.ran("cat app.env", "DB_PASSWORD=hunter2-x9\n")
	w.expect("> DB_PASSWORD=hunter3-x9\n> --- `app.env:1`", "LOW_CONFID masked_excerpt")
}

func TestAShellThatWasLeftElsewhere(t *testing.T) {
	w := newWorld(t, "c.go", "const tries = 2\n", "web/c.go", "const tries = 9\n")
	w.ran("cd web", "")
	w.ran("cat c.go", "const tries = 9\n")
	w.expect("> const tries = 9\n> --- `c.go:1`", fileUnverified)
	w.ran("cd ROOT", "")
	w.ran("cat c.go", "const tries = 8\n")
	w.expect("> const tries = 8\n> --- `c.go:1`", passes)
}

func TestAnotherRootIsNotThisProjectsIfTheSessionWorkedHere(t *testing.T) {
	w := newWorld(t, "c.go", "const tries = 2\n")
	w.add(gate.Call{Session: "s", Tool: "Read", Origin: gate.FromImport, Arguments: []byte(`{"file_path":"/home/ann/p/c.go"}`), Result: []byte("const tries = 9\n")})
	w.expect("> const tries = 9\n> --- `c.go:1`", passes)
	w.ran("ls ROOT", "c.go\n")
	w.expect("> const tries = 9\n> --- `c.go:1`", fileUnverified)
}

func TestWhatPointsAtALine(t *testing.T) {
	for _, c := range []struct{ command, output, want string }{
		{"go test", "panic: boom\n\t/src/app/c.go:99 +0x1d\n", passes},
		{"go vet", "./c.go:99:2: unreachable code\n", passes},
		{"cat app.log", "12:00:01 ERROR c.go:99: pool is full\n", passes},
		{"cat notes.md", "c.go:99: the limit\n", fileMismatch},
		{"git log", "    c.go:99: raise the limit\n", fileMismatch},
		{"./summary.sh", "The limit is set in c.go:99, I think.\n", fileMismatch},
		{"echo c.go:99", "c.go:99\n", fileMismatch},
		{"sayswho check --verbose", "c.go:99: is past the end\n", fileMismatch},
		{"make docs", "n.md:1:5: error: c.go:99 is past the end of the file [bad_range]\n", fileMismatch},
		{"go test", "\t/src/app/web/c.go:99 +0x1d\n", fileMismatch},
		{"cat c.go", "99\tone\n", fileMismatch},
	} {
		t.Run(c.command, func(t *testing.T) {
			w := newWorld(t, "c.go", "one\n", "web/c.go", "two\n")
			w.ran(c.command, c.output)
			w.expect("The limit is at c.go:99.", c.want)
		})
	}
}

func TestAnExampleAPlanOrADenialIsNoFabrication(t *testing.T) {
	w := newWorld(t, "a.py", "x = 1\n", "east/util.go", "e\n", "west/util.go", "w\n")
	w.ran("cat db/first_migration.go", "package db\n")
	w.must(w.RecordPrompt(t.Context(), "s", "The review says: close the handle again", gate.FromHook))
	for answer, want := range map[string]string{
		"Cite it in the format `dir/name.rs:12`.":                 fileUnverified,
		"You will see something like handler.py:42.":              fileUnverified,
		"Next I'll extract the cache into `src/cache.py:1-40`.":   fileUnverified,
		"- `tests/test_a.py:1-20` (new)":                          fileUnverified,
		"There is no `lib/old.py:12`.":                            fileUnverified,
		"a.py:70 does not exist.":                                 fileUnverified,
		"See migration.go:1.":                                     fileUnverified,
		`Ann asks to "close the handle again" (a.py:1).`:          fileUnverified,
		"I could not find a leak in `lib/old.py:12`.":             fileMismatch,
		"I created `src/cache.py:1-40`.":                          fileMismatch,
		"Several handlers leak, such as lib/old.py:12.":           fileMismatch,
		"lib/old.py:12 is missing a check, which I will now fix.": fileMismatch,
	} {
		w.expect(answer, want)
	}
	w.expect("See util.go:1.", fileUnverified)
	w.ran("cat west/util.go", "w\n")
	w.expect("See util.go:1.", passes)
}

func TestWordsInMarksNeverPassUncompared(t *testing.T) {
	w := newWorld(t, "ops.txt", "the valve is open today\n")
	for _, form := range []string{
		"ops.txt:1 says 'WORDS'.",
		`The note "WORDS" appears at ops.txt:1.`,
		`See ops.txt:1. It says "WORDS".`,
		`ops.txt:1 still has the line "WORDS".`,
		`["WORDS"](ops.txt#L1)`,
		"- `ops.txt:1`\n  - \"WORDS\"",
		"- Quote: \"WORDS\"\n- Source: `ops.txt:1`",
		"> WORDS\n\n(`ops.txt:1`)",
		"> WORDS\n> \\--- `ops.txt:1`",
		"It says \"WORDS\" [1].\n\n[1] ops.txt:1",
		"| Place | Text |\n|---|---|\n| ops.txt:1 | `WORDS` |",
	} {
		for words, holds := range map[string]bool{"the valve is open today": true, "the valve is shut today": false} {
			answer := strings.Replace(form, "WORDS", words, 1)
			if got := w.judge(answer).Verdict; (got == gate.Pass) != holds {
				t.Errorf("%q gets %s", answer, got)
			}
		}
	}
}

func TestAnAgentsOwnWordsInMarksAreNotSentBack(t *testing.T) {
	w := newWorld(t, "a.py", "def load(p):\n    return open(p).read()\n")
	for _, answer := range []string{
		"| Question | Place |\n|---|---|\n| \"Where is the file read?\" | a.py:2 |",
		"| Place | Input | Result |\n|---|---|---|\n| a.py:2 | \"my notes file.txt\" | opens |",
		`Nothing in a.py:1-2 says "this is thread safe".`,
		`Neither a.py:1 nor a.py:2 says "this is thread safe".`,
		`I would add a comment at a.py:2 that says "the caller closes this".`,
		"My earlier reference to `lib/old.py:12` was wrong; the code is at `a.py:2`.",
	} {
		if w.judge(answer).Verdict == gate.Reject {
			t.Errorf("%q is rejected", answer)
		}
	}
	w.expect("It looks like `src/gc/sweep.py:212` leaks the buffer.", fileMismatch)
}

func TestAReadThatStopsShortOfANegationVouchesForNothing(t *testing.T) {
	w := newWorld(t, "a.md", "It is not\nsafe for concurrent use.\n")
	w.ran("sed -n 2p a.md", "safe for concurrent use.\n")
	w.expect("> safe for concurrent use\n> --- `a.md:2`", fileMismatch)
}

func TestAComplaintIsNoRead(t *testing.T) {
	w := newWorld(t, "a.py", "x = 1\n")
	w.record("read_file", `{"path":"gone.py"}`, "Error: file not found: gone.py")
	w.record("Read", `{"file_path":"a.py","offset":400}`, "Warning: the file exists but is shorter than the provided offset (400).")
	w.ran("head -5 n.md; ls", "a.py:400 has it\na.py\nn.md\n")
	w.expect("See gone.py:1.", fileMismatch)
	w.expect("See a.py:400.", fileMismatch)
}
