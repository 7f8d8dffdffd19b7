package runner

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sayswho-dev/sayswho/internal/shell"
)

func eventsOf(line string, o Outcome) []Event {
	script, _ := shell.Parse(line)
	return NewLine(script, Commands{Test: {"./dev prove"}}).Events(o, false)
}

// told words the runs of a line that have a result, or all of them.
func told(line string, o Outcome, unknownToo bool) (list []string) {
	for _, e := range eventsOf(line, o) {
		if e.Run != nil && !e.Run.Aside && (unknownToo || e.Run.Result != Unknown) {
			list = append(list, fmt.Sprint(e.Run.Kind, " ", e.Run.Result))
		}
	}
	return list
}

func TestRunners(t *testing.T) {
	for _, file := range []string{"testdata/real.txtar", "testdata/written.txtar"} {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range archive.Files {
			t.Run(f.Name, func(t *testing.T) { testRunner(t, strings.Split(f.Name, " | "), string(f.Data)) })
		}
	}
}

func testRunner(t *testing.T, name []string, output string) {
	line := name[0]
	want := strings.Fields(name[2])
	direct := Outcome{Output: output, Failed: name[1] != "0"}
	if want[0] == "none" {
		if got := told(line, direct, true); got != nil {
			t.Errorf("got %q", got)
		}
		return
	}
	run := want[0] + " " + want[1]
	if got := told(line, direct, false); !slices.Contains(got, run) {
		t.Errorf("got %q", got)
	}
	for _, variant := range []string{output, strings.ReplaceAll(output, "\n", "\x1b[0m\r\n")} {
		if got := told(line+" 2>&1 | tail -40", Outcome{Output: variant}, false); !slices.Contains(got, run) {
			t.Errorf("through a pipe, got %q", got)
		}
	}
	if len(want) == 3 {
		n, _ := strconv.Atoi(want[2])
		if got := eventsOf(line, direct)[0].Run.Counts; !slices.Contains(got, n) {
			t.Errorf("the counts are %v", got)
		}
	}
	// No piece of a good run's output is a failure.
	rows := strings.SplitAfter(output, "\n")
	for i := range rows {
		for _, part := range [][]string{rows[:i], rows[i:]} {
			got := told(line+" | sed x", Outcome{Output: strings.Join(part, "")}, false)
			if want[1] == "passed" && slices.Contains(got, want[0]+" failed") {
				t.Errorf("%q is read as a failure", part)
			}
		}
	}
}

func TestCommandLines(t *testing.T) {
	const (
		good = "12 passed in 0.31s\n"
		bad  = "1 failed, 11 passed in 0.31s\n"
	)
	for _, c := range []struct {
		line, output string
		failed       bool
		want         string
	}{
		{"cd api && CI=1 timeout 60 uv run --with x python -m pytest", bad, true, "test failed"},
		{"docker compose exec -T web bundle exec rspec", "2 examples, 0 failures\n", false, "test passed"},
		{"ruff check . && pytest", "Found 1 error.\n", true, "lint failed"},
		{"ruff check . | tail && pytest", "Found 1 error.\n" + good, false, "lint failed, test passed"},
		{"go build ./... && go test ./...", "./a_test.go:3:1: undefined: y\nFAIL\ta [build failed]\n", true, "build passed, test failed"},
		{"go build ./... && go test ./...", "./a.go:3:1: undefined: y\n", true, "build failed"},
		{"go build ./... && ./cart", "no such order\n", true, "build unknown"},
		{"go build ./... 2>&1 | head", "", false, "build passed"},
		{"go test ./... | grep FAIL", "", true, "test unknown"},
		{"go test ./... | head -1", "ok  \ta\t0.1s\n", false, "test unknown"},
		{"pytest && ./deploy", good, true, "test passed"},
		{"pytest --cov --cov-fail-under=90", good, true, "test unknown"},
		{"pytest; grep x log", "", true, "test unknown"},
		{"pytest || true", bad, false, "test failed"},
		{"pytest || pytest --lf", bad + good, false, "test unknown, test unknown"},
		{"pytest > log", "", true, "test failed"},
		{"pytest &", "", false, "test unknown"},
		{"git stash && pytest; git stash pop", bad, false, ""},
		{"pytest; git stash; pytest; git stash pop", good + bad, false, "test unknown"},
		{"pytest", "bash: pytest: command not found\n", true, ""},
		{"pytest", "The user doesn't want to proceed with this tool use.", true, ""},
		{"pytest --collect-only", "", true, ""},
		{"python -m pip install pytest", "", true, ""},
		{"npm install jest", "", true, ""},
		{"make test-db", "", true, ""},
		{"cat old.log", bad, false, ""},
		{"echo pytest; test -f x", bad, true, ""},
		{"python test_idea.py", "Traceback\n", true, "test unknown"},
		{"./test.sh", "broken\n", true, "test failed"},
		{"./anything", bad, false, "test failed"},
		{"./dev prove", "broken\n", true, "test failed"},
		{"make lint test", "broken\n", true, "test unknown, lint unknown"},
		{"git add . && git commit -m 'fix the test'", "a hook said no\n", true, "commit failed"},
	} {
		got := strings.Join(told(c.line, Outcome{Output: c.output, Failed: c.failed}, true), ", ")
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.line, got, c.want)
		}
	}
}

func TestScopes(t *testing.T) {
	for want, lines := range map[Scope][]string{
		Whole: {
			"go test -race ./...", "pytest -n 4 --cov src/cart tests/", "npx vitest run", "cargo test --features fast",
			"jest --config ci/jest.config.js", "mvn -q test", "python -m unittest discover -s tests", "npm run test:unit",
		},
		Part: {"go test ./cart/...", "pytest tests/unit", "cargo test -p cart", "mvn test -pl cart"},
		Filtered: {
			"go test -run=Cart ./...", "pytest -q tests/test_cart.py::test_total", "jest cart", "cargo test total",
			"npm test -- cart.test.ts", "mvn test -Dtest=CartTest", "./gradlew test --tests CartTest",
			"dotnet test --filter Cart", "rspec spec/cart_spec.rb:4", "mix test test/cart_test.exs",
		},
	} {
		for _, line := range lines {
			if got := eventsOf(line, Outcome{})[0].Run.Scope; got != want {
				t.Errorf("%s: got %v, want %v", line, got, want)
			}
		}
	}
}

func FuzzEvents(f *testing.F) {
	f.Add("make lint && pytest -k x | tail; git push", "[a] 1 failed, 2 passed in 1s\n--- PASS: a/b\n", true)
	f.Fuzz(func(t *testing.T, line, output string, failed bool) {
		for _, e := range eventsOf(line, Outcome{Output: output, Failed: failed}) {
			if e.Run != nil && !strings.Contains(Plain(output), e.Run.Line) {
				t.Errorf("the deciding line %q is not in the output", e.Run.Line)
			}
		}
	})
}
