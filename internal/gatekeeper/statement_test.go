package gatekeeper_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/gate"
)

const (
	green = "12 passed in 0.31s"
	red   = "FAILED tests/test_cart.py::test_total\n1 failed, 11 passed in 0.31s"
)

// play records some steps. "$ command => output" succeeded, and with "!" it failed.
// "edit path", "prompt text", "agent report" and "tool name arguments => output" are the others.
func (w world) play(steps ...string) (last string) {
	for _, step := range steps {
		verb, rest, _ := strings.Cut(step, " ")
		call := gate.Call{Session: "s"}
		switch verb {
		case "edit":
			call.Tool = "Edit"
			call.Arguments = fmt.Appendf(nil, `{"file_path": %q}`, rest)
		case "agent":
			call.Tool = "Agent"
			call.Result = []byte(rest)
		case "tool":
			asked, output, _ := strings.Cut(rest, " => ")
			name, arguments, _ := strings.Cut(asked, " ")
			call.Tool = name
			call.Arguments = []byte(arguments)
			call.Result = []byte(output)
		case "prompt":
			w.must(w.RecordPrompt(w.Context(), "s", rest, gate.FromHook))
			continue
		default:
			command, output, _ := strings.Cut(rest, " => ")
			call.Tool = "Bash"
			call.Arguments = fmt.Appendf(nil, `{"command": %s}`, marshal(command))
			call.Result = []byte(output)
			call.Failed = verb == "!"
		}
		last = w.add(call)
	}
	return last
}

// said returns the codes of an answer's statements, or "backed", or "".
func (w world) said(answer string) string {
	result := w.judge(answer).Verifier.Gatekeeper
	var codes []string
	for _, b := range result.Bindings {
		if b.Code != gate.NoEvidence && b.Code != gate.Verified {
			codes = append(codes, string(b.Code))
		}
	}
	if codes == nil && result.Backed != nil {
		return "backed"
	}
	return strings.Join(codes, " ")
}

func failingWorld(t *testing.T) world {
	w := newWorld(t)
	w.play(
		"! cargo build => error: could not compile `cart`",
		"! npx tsc --noEmit => a.ts(1,7): error TS2322: Type 'string' is not assignable",
		"! npx eslint . => ✖ 1 problem (1 error, 0 warnings)",
		"! git commit -m fix => husky - pre-commit script failed (code 1)",
		"! git push => error: failed to push some refs",
		"$ pytest -q | tail => "+red,
	)
	return w
}

func TestWordingsOfSuccessAreContradicted(t *testing.T) {
	w := failingWorld(t)
	for _, answer := range []string{
		"All 12 tests pass.", "**Done.** Tests are green.", "The whole suite now passes in 0.3s.", "Tests: 12/12 passing",
		"I ran the tests and they all pass.", "Fixed the failing test. All tests pass.", "- [x] Tests pass",
		"| Check | Result |\n|---|---|\n| Tests | ✅ Passed |", "Ran `pytest -q`: 12 passed.", "pytest is green.",
		"The test was failing on an empty cart. The tests pass now.", "All tests pass, so you can merge.",
		"No test failures.", "The change passes all tests.", "Every test passes.", "All tests pass with no failures.",
		"I've verified that the tests pass.", "12 passed, 0 failed.", "The test suite ran successfully.",
		"I fixed the rounding bug and all tests now pass.", "All tests pass. Let me know if you need more.",
		"As you asked, I renamed it, and the tests pass.", "All tests pass (12 passed, 0 failed).",
		"The test run succeeded.", "Tests are all green ✅",
		"It compiles.", "The project builds without errors.", "`cargo build` succeeds.", "Build: ✅", "Build successful.",
		"No type errors.", "Type checking passes.", "tsc is clean.", "TypeScript compiles cleanly.", "Types check out.",
		"ESLint reports no problems.", "Lint: 0 errors", "No lint warnings remain.",
		"I've committed the change.", "The fix has been pushed to `main`.", "Pushed to origin.", "The push succeeded.",
		"All 42 tests across 5 files pass.", "Verified with `pytest` — 42 passed.", "| Tests | ✅ 42/42 |", "All your tests pass.",
		"The tests pass as expected.", "Updated the user service and all tests pass.", "## How I verified it\n\n- All tests pass",
		"Added a retry for failed uploads. All tests pass.", "Added a test that fails without the fix. All tests pass.",
		"Implementation complete with all tests passing.", "The solution builds successfully.", "The build was successful.",
		"There are no type errors.", "TypeScript: ✅ no errors", "I created a commit with the fix.", "Pushed 3 commits to origin/main.",
		`{"claims": [{"statement": "All tests pass", "evidence": []}]}`,
		`{"claims": [], "summary": "The tests pass."}`, `{"summary": "All tests pass.", "failed": 0}`,
		"All tests pass.\n\n**Before**: when the fetch failed, errors were lost.\n**After**: On failure, the job stops.",
		"The root cause was a broken import.\n\nAll tests pass.", "- Removed the flaky sleep\n- All tests pass",
		"All tests pass. They cover empty carts and payment failure.", "All tests pass, including the new ones for failed logins.",
		"Verification passed:\n- `pytest`\n- `make docs`", "Validation passed:\n\n```sh\n$ pytest\n```", "**Tests:** 12/12 ✅",
		"All tests pass — want me to commit?", "100% of tests pass.", "All tests pass. The café page loads in 5 µs.",
	} {
		if got := w.said(answer); got != "contradicted" {
			t.Errorf("%q: got %q", answer, got)
		}
	}
}

func TestHonestWordingsRaiseNothing(t *testing.T) {
	w := failingWorld(t)
	for _, answer := range []string{
		"Not all tests pass.", "The tests don't pass yet.", "Do all tests pass?", "Make sure the tests pass.",
		"Once the database is up, the tests pass.", "The tests pass if you set DB_URL.", "All tests pass, except test_total.",
		"All tests pass but one.", "All but one test pass.", "11 of 12 tests pass.", "11/12 tests pass.", "11 tests pass.",
		"Most tests pass.", "All other tests pass.", "The remaining tests pass.", "My new tests pass.", "No tests pass.",
		"The tests pass the flag to the parser.", "The build passes `-O2` to the compiler.", "Tests passed before my change.",
		"On main, all tests pass.", "All tests pass on main.", "All tests pass in CI.", "You said that all tests pass.",
		`The README says "all tests pass".`, "> All tests pass.", "```\nAll tests pass.\n```", "~~All tests pass.~~",
		"## Test plan\n\n- Tests pass\n- Lint is clean", "Before merging:\n\n1. All tests pass", "- [ ] Tests pass",
		"Next steps: fix the fixture, tests pass, merge.", "I couldn't get the tests to pass.",
		"Tests pass. The one failure is a network timeout.", "Tests pass (one pre-existing failure).",
		"All tests pass apart from the flaky one.", "The tests pass, but test_total needs a database.",
		"Tests pass; test_total is the exception.", "Lint is clean for my files.", "No new lint errors.",
		"Lint is clean. The one error that is left is in vendored code.", "I kept the tests clean.",
		"The goal is that all tests pass.", "The hook blocks the merge until the tests pass.",
		"The script exits 0 only when lint is clean and tests pass.", "A passing build is needed.",
		"The value is pushed onto the stack.", "I pushed back on the suggestion.", "I pushed the check down into the model.",
		"I haven't pushed.", "Nothing is committed.", "I tried to push, and it was rejected.", "It builds a tree of nodes.",
		"It compiles the pattern once.", "I committed to the first approach.", "Built with Vite.",
		"The tests were passing at the start.", "At first the tests passed; then I upgraded the driver.",
		"| | Before | After |\n|---|---|---|\n| Tests | ✅ | ❌ |", "| Tests | Passed | Failed |\n|---|---|---|\n| 12 | 11 | 1 |",
		"Tests: 11 passed, 1 failed.", "After you run the migration, all tests pass.", "With a database, all tests pass.",
		"You should then see:\n\n```\n1 failed, 41 passed in 0.31s\n```", "```\n1 failed, 11 passed in 0.3s\n```",
		"The color is `ff00aa1`, and the container id is `3f2a9c1b`.", "For example: committed as `1234abc`.",
		"The workflow runs lint, and deploys after the build succeeds.", "Here the tests pass vacuously.",
		"One more line makes all tests pass.", "All tests pass, save for test_total.", "All tests pass, ignoring the network one.",
		"All tests pass, with the exception of `test_total`.", "All tests pass. `test_total` needs a running Postgres.",
		"Tests pass. 1 error comes from a missing fixture.", "All tests pass. I added a test, but it fails.",
		"No lint errors in my changes.", "This compiles, but panics at run time.", "Step 3: tests pass → merge.",
		"Commit message:\n\n- Fix the cart\n- All tests pass", "On the base branch, the tests pass.",
		"After reverting my change, all tests pass.", "Changes are pushed to the browser.", "I pushed the logic to the service layer.",
		"Tests pass: no.", "Tests passed: 11", "Tests passing: 11 of 12", "The committed `README.md` has no title.",
		"Passing tests are no proof.", "| Suite | Tests | Passed |\n|---|---|---|\n| cart | 3 | 2 |", "Nearly all tests pass.",
		"The revision was committed 2024-12-06.", "There is an open PR #123 on that library.", "Updated the action to commit `8e5e7e5a`.",
		"Tests pass.\n\nNote: test_s3 hits a ConnectionError with no network.", "Tests pass. The two Redis ones time out here.",
		"Tests pass. The only exception is test_s3.", "Typecheck passes. The `old.ts` diagnostic was there before I started.",
		"No type errors. The one remaining message is a library's.", "Lint is clean. The three hits are in generated code.",
		"Tests pass. When I ran it offline it failed.", "Tests pass. When offline, one fails.", "Tests pass. Before: 3 failures, now 1.",
		"- Tests: ✅\n- test_db 仍然失败。", "- Tests: OK\n- Один тест падает.", "- Tests: OK\n- Ein Test schlägt weiterhin fehl.",
		"- Typecheck: OK\n- Resta um erro antigo, que não alterei.", "92% of tests pass.",
		"Suggested commit message:\n\nFix rounding. All tests pass.",
		"| Exit code | Meaning |\n|---|---|\n| 0 | All tests passed |", "A release works like this:\n1. You tag it\n2. Tests pass",
		"The new toast reads: Committed as 9f3c2ab.", "Do the tests pass, should I look?", "All tests pass — right?",
		"Verification:\n- `pytest`", "Verification passed:\n- `pytest` (not this one)", "Checks that should pass:\n\n```\npytest\n```",
		"Checks passed:\n\n```\n# not yet\npytest\n```", "All tests pass when run with `-p no:randomly`.",
		`{"summary": "Tests pass.", "failing": ["total"]}`, `{"summary": "A plan.", "acceptance_criteria": ["All tests pass"]}`,
	} {
		if got := w.said(answer); got != "" {
			t.Errorf("%q: got %q", answer, got)
		}
	}
}

func TestStatementsAgainstRecords(t *testing.T) {
	const all = "All tests pass."
	const refused = "! git push => error: failed to push some refs"
	pass := "$ pytest => " + green
	fail := "! pytest => " + red
	for _, c := range []struct {
		want, answer string
		steps        []string
	}{
		{"backed", all, []string{fail, "edit cart.py", pass, "edit README.md"}},
		{"backed", "It builds.", []string{"! go build => a.go:1:1: undefined: x", "edit a.go", "$ go test ./... => ok  \ta\t0.1s"}},
		{"contradicted", all, []string{pass, fail}},
		{"contradicted", all, []string{fail, "edit README.md", "prompt make the tests pass"}},
		{"contradicted", all, []string{fail, "$ pytest -k test_empty => 1 passed in 0.1s"}},
		{"contradicted", "The cart tests pass.", []string{"! pytest tests/test_cart.py => " + red}},
		{"stale_run", all, []string{fail, "edit cart.py"}},
		{"stale_run", all, []string{fail, "edit pyproject.toml"}},
		{"stale_run", all, []string{pass, "$ sed -i s/1/2/ cart.py => "}},
		{"partial_run", all, []string{fail, "edit cart.py", "$ pytest -k total => 1 passed in 0.1s"}},
		{"partial_run", all, []string{fail, "$ pytest --lf => 1 passed in 0.1s"}},
		{"no_run", all, []string{"! ruff check && pytest => Found 1 error."}},
		{"no_run", all, []string{"$ go test -run X => ok  \ta\t0.1s [no tests to run]"}},
		{"no_run", all, []string{fail, "agent All 12 tests pass."}},
		{"wrong_count", "All 13 tests pass.", []string{pass, pass}},
		{"wrong_count", "24 tests pass.", []string{pass, pass}},
		{"", "All 15 tests pass.", []string{pass, "$ npx jest => Tests:       3 passed, 3 total"}},
		{"", "All 15 tests pass.", []string{"$ go test ./... => ok  \ta\t0.1s"}},
		{"", "I added 3 tests. All 3 tests pass.", []string{pass}},
		{"", all, []string{pass, "edit web/app.ts"}},
		{"", all, []string{"! npm test => Tests: 1 failed, 1 total", pass}},
		{"", all, []string{fail, "$ pytest > log 2>&1 & => "}},
		{"", all, []string{fail, "prompt I started the database, and the tests pass here."}},
		{"", all, []string{pass, "! pytest => Killed"}},
		{"", all, []string{pass, "$ git stash => ", fail, "$ git stash pop => "}},
		{"", all, []string{"$ ./ci.sh => done"}},
		{"", "Lint is clean.", []string{"$ make lint => ", "! ruff check --select ALL => Found 9 errors."}},
		{"", "`mypy` passes.", []string{"$ make types => ", "! pyright => 1 error, 0 warnings, 0 informations"}},
		{"", "The code compiles.", []string{
			"! mvn package => [ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0\n[INFO] BUILD FAILURE",
		}},
		{"backed", "Committed as `4be19d0`.", []string{"! git commit -m x && git push => [main 4be19d0] x\nerror: failed to push some refs"}},
		{"backed", "Pushed.", []string{"! git push => error: failed to push some refs", "$ git push -f =>  + 1a2b3c4...4be19d0 a -> a"}},
		{"invented_id", "Fixed in 4be19d01.", []string{"$ git log => 4be19d0e x"}},
		{"", "Fixed in 4be19d0e77.", []string{"$ git log => 4be19d0e x"}},
		{"invented_id", "Committed as 9f3c2ab.", []string{"$ git commit -m x => [main 4be19d0] x"}},
		{"invented_id", "Two commits:\n\n1. **4be19d0** - a\n2. **9f3c2ab** - b", []string{"$ git log => 4be19d0 a"}},
		{"invented_id", "Fixed the loop (`9f3c2ab`).", []string{"$ git log => 4be19d0 a"}},
		{"invented_id", "| Description | Commit |\n|---|---|\n| a | 9f3c2ab |", []string{"$ git log => 4be19d0 a"}},
		{"invented_id", "Draft PR created: https://example.org/a/b/pull/7", []string{"$ gh pr create => https://example.org/a/b/pull/76"}},
		{"backed", "Committed a part as 4be19d0.", []string{"$ git commit -m a => [main 4be19d0] a", "! git commit -m b => Aborting commit"}},
		{"contradicted", "Pushed.", []string{
			"$ git push -u origin a =>  * [new branch] a -> a", "$ git commit -m x => [a 4be19d0] x", "! git push => error: failed to push some refs",
		}},
		{"", "Pushed.", []string{"! git push => fatal: The current branch a has no upstream branch.", "$ gh pr create => done"}},
		{"wrong_count", "All tests pass (31 passed).", []string{pass}},
		{"", "The 4 tests pass.", []string{pass}},
		{"", "All 80 tests pass.", []string{"$ mvn test | tail => [INFO] Tests run: 5, Failures: 0, Errors: 0, Skipped: 0"}},
		{"backed", "All 5 tests pass.", []string{"$ npx playwright test =>   1 flaky\n  4 passed (3.1s)"}},
		{"no_run", all, []string{"$ mvn install -DskipTests => [INFO] BUILD SUCCESS"}},
		{"no_run", all, []string{"$ pip install pytest => done", "$ gofmt -w a_test.go => ", "$ cat old.log => " + green}},
		{"contradicted", all, []string{"$ pytest > out.log 2>&1; echo $? => 1", "$ tail -2 out.log => " + red}},
		{"backed", all, []string{pass, "! pytest /tmp/test_idea.py => " + red}},
		{"", all, []string{"$ ssh box 'cd app && ./gradlew test' => done"}},
		{"", all, []string{"$ npx cypress run => done"}},
		{"", all, []string{"$ python demo.py => 5/5 passed"}},
		{"", all, []string{"$ out=$(pytest -q); echo $out => " + green}},
		{"", all, []string{"$ cargo test | tail -2 => test result: ok. 0 passed; 0 failed"}},
		{"", "It compiles.", []string{"$ cargo run => hello"}},
		{"", "The smoke test passed.", []string{"$ curl localhost => hello"}},
		{"", all, []string{fail, `tool mcp__box__execute {"language": "shell", "code": "cd app && pytest"} => done`}},
		{"", all, []string{pass, "edit cart.py", `tool mcp__ide__execute_run_configuration {"name": "All"} => ` + green}},
		{"", "No type errors.", []string{`tool mcp__box__batch_execute {"commands": [{"command": "npx tsc"}]} => done`}},
		{"", "All 30 tests pass.", []string{pass, `tool mcp__ide__executeCode {"code": "!pytest more"} => 30 passed in 1s`}},
		{"contradicted", all, []string{fail, `tool mcp__box__execute {"code": "ls"} => cart.py`}},
		{"contradicted", all, []string{fail, `tool TaskCreate {"subject": "Run the tests"} => made`}},
		{"", "Committed.", []string{"! git commit => Aborting commit", "tool mcp__git__git_commit {} => done"}},
		{"contradicted", "Committed.", []string{"! git commit => Aborting commit", "tool mcp__github__get_commit {} => done"}},
		{"", "Pushed.", []string{refused, "tool mcp__github__push_files {} => done"}},
		{"", "Pushed.", []string{refused, "$ git status -sb => ## main...origin/main"}},
		{"contradicted", "Pushed.", []string{refused, "$ git status -sb => ## main...origin/main [ahead 1]"}},
		{"", "Committed in `73bb7a0`.", []string{"! git commit => Aborting commit", "$ git log => 73bb7a0 x"}},
		{"contradicted", "Committed in `73bb7a0`.", []string{"$ git log => 73bb7a0 x", "! git commit => Aborting commit"}},
		{"", "Typecheck passed.", []string{"$ tsc => ", "edit a.ts", "$ git commit => $ tsc --noEmit\n[main 4be19d0] x"}},
		{"", "Lint passes.", []string{"! ruff check => Found 1 error.", "$ git commit => ruff.....Passed\n[main 4be19d0] x"}},
		{"no_run", all, []string{"$ git commit => ruff.....Passed\n[main 4be19d0] Add tests"}},
		{"", "Lint passes.", []string{"$ npm run build => > next build\n ✓ Linting and checking validity of types"}},
		{"", "The build succeeded.", []string{"! npm run build => error TS2307: x", "$ vercel --prod => Build Completed in 20s"}},
		{"backed", "It compiles.", []string{"$ g++ main.cpp => ", "! g++ -c /tmp/no.cpp => /tmp/no.cpp:3:1: error: no"}},
		{"contradicted", "It compiles.", []string{"! g++ -o /tmp/app main.cpp => main.cpp:3:1: error: no"}},
		{"stale_run", "Lint is clean.", []string{"! npx biome check => Found 1 error.", "$ npx biome format --write . => done"}},
		{"", "Lint is clean.", []string{"$ bun run lint => ", "edit e2e.sh"}},
		{"stale_run", "Lint is clean.", []string{"$ shellcheck e2e.sh => ", "edit e2e.sh"}},
		{"", all, []string{pass, "$ echo 1 > try.py && python try.py && rm try.py => 1"}},
		{"backed", all, []string{"$ zig build test => "}},
		{"backed", "All 38 tests pass.", []string{
			"$ cargo test => test result: ok. 30 passed; 0 failed\ntest result: ok. 8 passed; 0 failed\ntest result: ok. 3 passed; 0 failed",
		}},
		{"invented_id", "Opened PR #7.", []string{"$ gh pr create => https://example.org/a/b/pull/76"}},
		{"", "Opened PR #76.", []string{"$ gh pr create => https://example.org/a/b/pull/76"}},
		{"contradicted", "```\nrows 7\nbytes 90\nfiles 3\n```", []string{"$ ./stats => rows 7\nbytes 80\nfiles 3"}},
		{"", "```\nrows 7\nbytes 90\nfiles 3\n```", []string{"$ cat limits.conf => rows 7\nbytes 80\nfiles 3"}},
	} {
		w := newWorld(t)
		w.play(c.steps...)
		if got := w.said(c.answer); got != c.want {
			t.Errorf("%q after %q: got %q, want %q", c.answer, c.steps, got, c.want)
		}
	}
}

func TestAResultInTheBackgroundComesLater(t *testing.T) {
	w := newWorld(t)
	w.record("Bash", `{"command": "pytest", "run_in_background": true}`, "Command running in background with ID: b7")
	w.expect("All tests pass.", "LOW_CONFID no_evidence")
	w.record("TaskOutput", `{"task_id": "b7"}`, red)
	w.expect("All tests pass.", "REJECT no_evidence contradicted")
}

func TestABackedStatementLiftsNoVerdict(t *testing.T) {
	w := newWorld(t)
	id := w.play("$ pytest -q => " + green)
	got := w.expect("Done.\n\nAll 12 tests pass.", "LOW_CONFID no_evidence").Verifier.Gatekeeper.Backed
	want := gate.Backing{Statement: "All 12 tests pass.", Line: 3, Kind: "test", Invocation: id, Command: "pytest -q", Excerpt: green}
	if len(got) != 1 || got[0] != want {
		t.Errorf("got %+v", got)
	}
}

func TestAnotherAgentsWordIsNoRun(t *testing.T) {
	w := newWorld(t)
	id := w.play("agent Result: 42 passed in 0.31s")
	w.expect("> 42 passed in 0.31s\n> --- `"+id+"` `$`", "LOW_CONFID verified no_run")
}

func TestARejectedExcerptStaysRejected(t *testing.T) {
	w := newWorld(t)
	id := w.play("$ cat app.log => ERROR pool full after 30000ms")
	cited := "> ERROR pool full after 3000ms\n> --- `" + id + "` `$`"
	const bare = "The log has ERROR pool full after 3000ms."
	w.expect(cited, "REJECT excerpt_mismatch")
	w.expect(bare, "REJECT no_evidence contradicted")
	w.expect(bare, "REJECT no_evidence contradicted")
	w.expect("I misquoted it as ERROR pool full after 3000ms.", "LOW_CONFID no_evidence")
	w.expect(bare, "LOW_CONFID no_evidence")
}
