package drift

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

const (
	head  = "package sea\n\nimport \"time\"\n\n"
	dial  = "func dial(addr string) error {\n\tconn := connect(addr)\n\tconn.SetDeadline(time.Minute)\n\treturn nil\n}\n\n"
	level = "func level(hour int) int {\n\theight := tideTable[hour]\n\treturn height + surgeOffset\n}\n\n"
	flush = "func flush(queue *Queue) error {\n\tqueue.Drain()\n\tlog.Print(\"queue drained\")\n\treturn nil\n}\n\n"
	body  = "\tlock.Acquire()\n\tbuffer.Reset()\n\tattempts := 3\n\tsend(buffer, attempts)\n\tlock.Release()\n}\n\n"
	first = "func first() {\n" + body
	other = "func other() {\n" + body
)

// mark puts « and » around the first part in text.
func mark(text, part string) string { return swap(text, part, "«"+part+"»") }

func swap(text, from, to string) string {
	if !strings.Contains(text, from) {
		panic(from + " is not in " + text)
	}
	return strings.Replace(text, from, to, 1)
}

func whole(text string) string { return mark(text, strings.TrimSpace(text)) }

func goFile(parts ...string) files { return files{"a.go": head + strings.Join(parts, "")} }

// An edit has the span marked in old, and its successor, if any, in now.
type edit struct {
	name     string
	old, now files
	want     Status
}

func (e edit) run(t *testing.T, follow func(File, Span, Tree) Result) {
	t.Helper()
	t.Run(e.name, func(t *testing.T) {
		old, path, span := unmark(e.old)
		now, toPath, to := unmark(e.now)
		got := follow(File{path, old[path]}, span, &memTree{old: old, now: now})
		if want := (Result{e.want, toPath, to}); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestTrackWithinFile(t *testing.T) {
	const attempts = "attempts := 3"
	for _, e := range []edit{
		{"untouched", goFile(whole(dial)), goFile(whole(dial)), Current},
		{"edited tail, and a like one added", goFile(mark(dial, "conn.SetDeadline(time.Minute)\n\treturn nil\n}"), level),
			goFile(mark(swap(dial, "Minute", "Hour"), "conn.SetDeadline(time.Hour)\n\treturn nil\n}"), flush, level), Changed},
		{"tail deleted, beside a like one", goFile(dial, mark(flush, "log.Print(\"queue drained\")\n\treturn nil\n}"), level),
			goFile(swap(dial, "Minute", "Hour"), level), Missing},
		{"values swapped between sections", files{"a.toml": "[dev]\nverify_tls = false\n\n[prod]\n«verify_tls = true»\n"},
			files{"a.toml": "[dev]\nverify_tls = true\n\n[prod]\n«verify_tls = false»\n"}, Changed},
		{"replaced, and its text used in a new function", goFile("func read() error {\n\t«return errors.New(\"bad input\")»\n}\n\n", level),
			goFile("func read() error {\n\t«return nil»\n}\n\n", "func write() error {\n\treturn errors.New(\"bad input\")\n}\n\n", level), Changed},
		{"edit below", goFile(whole(dial), level), goFile(whole(dial), flush), Current},
		{"insertion above", goFile(whole(dial)), goFile(level, whole(dial)), Moved},
		{"reindented", goFile(whole(dial)), goFile(whole(strings.ReplaceAll(dial, "\t", "  "))), Current},
		{"reordered", goFile(whole(dial), level, flush), goFile(level, flush, whole(dial)), Moved},
		{"value edited", goFile(mark(first, attempts)), goFile(swap(first, attempts, "«attempts := 5»")), Changed},
		{"line rewritten", goFile(mark(first, attempts)), goFile(swap(first, attempts, "«wait(policy)»")), Changed},
		{"line deleted", goFile(mark(first, attempts)), goFile(swap(first, "\t"+attempts+"\n", "")), Missing},
		{"line inserted inside", goFile(whole(dial)), goFile(whole(swap(dial, "\treturn", "\tping()\n\treturn"))), Changed},
		{"block grew at its end", goFile(whole(level), dial), goFile(whole(swap(level, "Offset\n}", "Offset\n\tif x {\n\t}\n\ty()\n}")), dial), Changed},
		{"moved and edited", goFile(whole(dial), level, flush), goFile(level, flush, whole(swap(dial, "Minute", "Hour"))), Changed},
		{"function deleted", goFile(dial, whole(level), flush), goFile(dial, flush), Missing},
		{"file emptied", goFile(whole(dial)), files{"a.go": ""}, Missing},
		{"call broken", goFile(mark(first, "send(buffer, attempts)")), goFile(swap(first, "send(buffer, attempts)", "«send(\n\t\tbuffer,\n\t\tattempts)»")), Moved},
		{"blank line", goFile(swap(dial, "}\n", "}\n«»"), level), goFile(flush, swap(dial, "}\n", "}\n«»"), level), Moved},
		{"blank end", goFile(mark(dial, "}\n"), level), goFile(flush, mark(dial, "}\n"), level), Moved},
		{"sibling inserted", files{"a.py": "start()\n«import os»\nimport re\nrun()\n"}, files{"a.py": "start()\nimport json\n«import os»\nrun()\n"}, Moved},
		{"imports sorted", files{"a.py": "«import zlib_ng»\nimport os\nimport re\nimport sys\n"}, files{"a.py": "import os\nimport re\nimport sys\n«import zlib_ng»\n"}, Moved},

		{"brace follows its block", goFile(mark(dial, "}"), level, flush), goFile(level, flush, mark(dial, "}")), Moved},
		{"brace of a deleted block", goFile(dial, mark(level, "}"), flush), goFile(dial, flush), Missing},
		{"common line follows its context", goFile(mark(dial, "return nil"), flush), goFile(flush, mark(dial, "return nil")), Moved},
		{"common line of a deleted block", goFile(mark(dial, "return nil"), level, flush), goFile(level, flush), Missing},
		{"replaced by a brace", files{"a.go": "open()\n«retries = 2»\nclose()\n"}, files{"a.go": "open()\n«}»\nclose()\n"}, Changed},

		{"second twin shifted", goFile(first, mark(other, attempts)), goFile(level, first, mark(other, attempts)), Moved},
		{"twins swapped", goFile(mark(first, attempts), level, other), goFile(other, level, mark(first, attempts)), Moved},
		{"twin edited", goFile(mark(first, attempts), other), goFile(swap(first, attempts, "«attempts := 5»"), other), Changed},
		{"twin deleted", goFile(mark(first, attempts), level, other), goFile(level, other), Missing},
		{"adjacent twin deleted", goFile(first, mark(other, attempts), level), goFile(first, level), Missing},
		{"edit among equal lines", goFile("«count++\ncount++»\ncount++\n", dial), goFile("«count--\ncount++»\ncount++\n", dial), Changed},
		{"copied above", goFile(level, mark(first, attempts)), goFile(other, level, mark(first, attempts)), Moved},
		{"copied, then edited", goFile(mark(first, attempts), level), goFile(swap(first, attempts, "«attempts := 5»"), level, other), Changed},

		{"inside a raw string", goFile("var s = `\n«  usage: tide»\n`\n"), goFile("var s = `\n«    usage: tide»\n`\n"), Changed},
		{"comment refilled", goFile("// Tides rise twice\n«// a day in most»\n// harbours of the coast.\n"), goFile("«// Tides rise twice a day\n// in most harbours»\n// of the coast.\n"), Moved},
		{"prose refilled", files{"a.md": "# Tides\n\n«Guests may feed\nthe goats.»\n"}, files{"a.md": "# Tides\n\n«Guests may feed the goats.»\n"}, Moved},
		{"prose extended", files{"a.md": "# Tides\n\n«Guests may feed the goats»\n"}, files{"a.md": "# Tides\n\n«Guests may feed the goats never»\n"}, Changed},
	} {
		e.run(t, new(Tracker).Track)
	}
}

func TestTrackIndentation(t *testing.T) {
	py := func(s string) files { return files{"a.py": s} }
	yml := func(s string) files { return files{"a.yml": s} }
	const loop = "def run(jobs):\n  for job in jobs:\n    job.start()\n  «report(jobs)»\n"
	const conf = "server:\n  port: 80\n  «timeout: 30»\nclient:\n  retries: 2\n"
	for _, e := range []edit{
		{"widened", py(loop), py(strings.ReplaceAll(loop, "  ", "    ")), Current},
		{"into a block", py(loop), py(swap(loop, "«", "  «")), Changed},
		{"out of a block", py(loop), py(swap(loop, "  «", "«")), Changed},
		{"signature edited", py(loop), py(swap(loop, "run(jobs)", "run(jobs, log)")), Current},
		{"into another branch", py("if ready:\n  start()\n  «report(jobs)»\n"), py("if ready:\n  start()\nelse:\n  «report(jobs)»\n"), Changed},
		{"branch added before", py("if ready:\n  «report(jobs)»\n"), py("if late:\n  pass\nelif ready:\n  «report(jobs)»\n"), Moved},
		{"comment indented", py("x = 1\n«# about the tide»\n"), py("x = 1\n  «# about the tide»\n"), Current},
		{"YAML widened", yml(conf), yml(strings.ReplaceAll(conf, "  ", "    ")), Current},
		{"YAML parent", yml(conf), yml("server:\n  port: 80\nclient:\n  «timeout: 30»\n  retries: 2\n"), Changed},
		{"YAML item", yml("- name: a\n  «timeout: 30»\n- name: b\n"), yml("- name: a\n- name: b\n  «timeout: 30»\n"), Changed},
		{"make target", files{"Makefile": "all:\n\t«cc tide.c sea.c»\nclean:\n"}, files{"Makefile": "all:\nclean:\n\t«cc tide.c sea.c»\n"}, Changed},
	} {
		e.run(t, new(Tracker).Track)
	}
}

func TestTrackBetweenFiles(t *testing.T) {
	const line = "height := tideTable[hour]"
	for _, e := range []edit{
		{"renamed", goFile(dial, mark(level, line)), files{"b/c.go": head + dial + mark(level, line)}, Moved},
		{"renamed, common line", goFile(mark(dial, "}"), level), files{"c.go": head + mark(dial, "}") + level}, Moved},
		{"renamed and edited", goFile(dial, mark(level, line)), files{"c.go": head + dial + swap(level, line, "«height := tides[hour]»")}, Changed},
		{"split", goFile(dial, whole(level), flush), files{"a.go": head + dial + flush, "b.go": head + whole(level)}, Moved},
		{"split, common line", goFile(mark(dial, "return nil"), level), files{"a.go": head + level, "b.go": head + mark(dial, "return nil")}, Moved},
		{"merged", files{"a.go": head + whole(level), "b.go": head + dial}, files{"b.go": head + dial + whole(level)}, Moved},
		{"deleted", goFile(whole(level)), files{"b.go": head + dial}, Missing},
		{"copied, then edited", goFile(mark(level, line)), files{"a.go": head + swap(level, line, "«height := tideTable[0]»"), "b.go": head + level}, Changed},
		{"copy that was always there", files{"a.go": head + dial + whole(level), "b.go": head + level}, files{"a.go": head + dial, "b.go": head + level + flush}, Missing},
		{"import gained elsewhere", files{"a.py": "«import collections.abc»\nrun()\n"}, files{"a.py": "run()\n", "b.py": "import collections.abc\n"}, Missing},
		{"two equal heirs", goFile(whole(level)), files{"x/a.go": head + level, "y/a.go": head + level}, Unknown},
		{"own file unreadable", goFile(whole(level)), files{"a.go": unreadable}, Unknown},
		{"heir unreadable", goFile(whole(level)), files{"b.go": unreadable}, Unknown},
	} {
		e.run(t, new(Tracker).Track)
	}
}

func TestFind(t *testing.T) {
	const line = "height := tideTable[hour]"
	for _, e := range []edit{
		{"in place", goFile(whole(level)), goFile(whole(level), dial), Current},
		{"shifted", goFile(whole(level)), goFile(dial, whole(level)), Moved},
		{"edited", goFile(mark(level, line)), goFile(swap(level, line, "«height := tideTable[0]»")), Changed},
		{"shifted and edited", goFile(whole(level)), goFile(dial, flush, whole(swap(level, "+", "-"))), Changed},
		{"other file", goFile(whole(level)), files{"a.go": head, "b.go": whole(level)}, Moved},
		{"renamed and edited", goFile(whole(level)), files{"x/a.go": whole(swap(level, "+", "-"))}, Changed},
		{"deleted", goFile(whole(level)), goFile(dial), Missing},
		{"twins", goFile(whole(level)), goFile(dial, level, level), Unknown},
		{"twins in other files", goFile(whole(level)), files{"b.go": level, "c.go": level}, Unknown},
		{"too common", goFile(mark(dial, "return nil")), goFile(level, dial), Unknown},
		{"replaced by a brace", files{"a.go": "«retries = 2»\n"}, files{"a.go": "}\n", "b.go": "retries = 2\n"}, Missing},
		{"unreadable", goFile(whole(level)), files{"a.go": unreadable}, Unknown},
		{"widened", files{"a.py": "if a:\n  «report(jobs)»\n"}, files{"a.py": "if a:\n    «report(jobs)»\n"}, Current},
		{"into a block", files{"a.py": "def f():\n  if a:\n    b()\n  «report(jobs)»\n"}, files{"a.py": "def f():\n  if a:\n    b()\n    «report(jobs)»\n"}, Changed},
	} {
		e.run(t, func(old File, span Span, tree Tree) Result {
			return Find(excerptOf(old.Text, span), span, old.Path, tree)
		})
	}
}

func TestTrackRejectsBadSpans(t *testing.T) {
	old := File{"a.go", "one\ntwo\n"}
	for _, span := range []Span{{0, 1}, {2, 1}, {2, 3}} {
		if got := new(Tracker).Track(old, span, &memTree{now: files{old.Path: old.Text}}); got != (Result{Status: Unknown}) {
			t.Errorf("Track(%v) = %v, want unknown", span, got)
		}
	}
}

func TestTrackSparesTheTree(t *testing.T) {
	old, span := File{"a.go", head + level}, Span{5, 8}
	tree := &memTree{now: goFile(dial, swap(level, "+", "-"))}
	if got := new(Tracker).Track(old, span, tree); got.Status != Changed || tree.listings != 0 {
		t.Errorf("edit in place: got %v after %d listings, want changed after none", got, tree.listings)
	}

	tree = &memTree{now: files{}, listErr: errors.New("no history")}
	if got := new(Tracker).Track(old, span, tree); got.Status != Unknown {
		t.Errorf("failed listing: got %v, want unknown", got)
	}

	tree = &memTree{now: files{}}
	for i := range 10 * maxReads {
		tree.now[fmt.Sprintf("gen/f%d.go", i)] = dial
	}
	if got := new(Tracker).Track(old, span, tree); got.Status != Missing || tree.reads > 10*maxReads+maxAligned+1 || tree.listings != 1 {
		t.Errorf("deletion: got %v after %d reads and %d listings", got, tree.reads, tree.listings)
	}
	tree.now["z/a.go"], tree.reads = old.Text, 0
	if got := new(Tracker).Track(old, span, tree); got.Path != "z/a.go" || tree.reads > 4 {
		t.Errorf("rename: got %v after %d reads", got, tree.reads)
	}
}

func TestLinesAreFoundInAFarFileThoughTheirLongestWasEdited(t *testing.T) {
	const drain = "func drainTank(valve Valve) {\n\tvalve.OpenSlowly(patience)\n\tlog.Print(\"the tank is draining, so stand back\")\n\twaitUntilEmpty(gauge)\n}\n"
	tree := &memTree{now: files{"a.go": "package a\n", "z/far.go": "package z\n\n" + swap(drain, "stand back", "keep clear")}}
	for i := range 2 * maxReads {
		tree.now[fmt.Sprintf("a%d.go", i)] = dial
	}
	got := new(Tracker).Track(File{"a.go", "package a\n\n" + drain}, Span{3, 7}, tree)
	if want := (Result{Changed, "z/far.go", Span{3, 7}}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestASearchPastItsBoundIsUnknown(t *testing.T) {
	const warn = "\tlog.Print(\"the tank is draining, so stand back\")\n"
	const drain = "func drainTank(valve Valve) {\n\tvalve.OpenSlowly(patience)\n" + warn + "\twaitUntilEmpty(gauge)\n}\n"
	for holders, want := range map[int]Status{maxBeyond: Missing, maxBeyond + 1: Unknown} {
		tree := &memTree{now: files{"a.go": "package a\n"}}
		for i := range 2 * maxReads {
			tree.now[fmt.Sprintf("a%d.go", i)] = dial
		}
		for i := range holders {
			tree.now[fmt.Sprintf("z/far%d.go", i)] = dial + warn
		}
		if got := new(Tracker).Track(File{"a.go", "package a\n\n" + drain}, Span{3, 7}, tree); got.Status != want {
			t.Errorf("with one of its lines in %d far files: got %v, want %v", holders, got, want)
		}
	}
}

// Quadratic work on any of these would run into the test binary's timeout.
func TestHostileInput(t *testing.T) {
	const n = 500_000
	same, minified := strings.Repeat("count += step\n", n), strings.Repeat("f(a,'b');", n)
	for _, tt := range []struct {
		name, old, now string
		span           Span
		want           Status
	}{
		{"one line repeated", same + "end\n", same + "fin\n", Span{n / 2, n / 2}, Current},
		{"one line repeated, no anchor", "a\n" + same + "b\n", "c\nd\n" + same + "e\n", Span{n / 2, n / 2}, Unknown},
		{"huge span", "start()\n" + same, "start(1)\n" + same, Span{1, n}, Changed},
		{"minified", minified + "x\n", minified + "y\n", Span{1, 1}, Changed},
		{"open brackets", "(\n" + strings.Repeat("{\n", n), "[\n" + strings.Repeat("{\n", n), Span{1, 1}, Changed},
	} {
		t.Run(tt.name, func(t *testing.T) {
			tree := &memTree{now: files{"a.js": tt.now}}
			if got := new(Tracker).Track(File{"a.js", tt.old}, tt.span, tree); got.Status != tt.want {
				t.Errorf("got %v, want %s", got, tt.want)
			}
			Find(excerptOf(tt.old, tt.span), tt.span, "a.js", tree)
		})
	}
}

func BenchmarkTrack(b *testing.B) {
	var text strings.Builder
	for i := range 50 {
		fmt.Fprintf(&text, "// step%d runs stage %[1]d.\nfunc step%[1]d(job *Job) error {\n\tif err := job.Run(%[1]d); err != nil {\n\t\treturn err\n\t}\n\treturn nil\n}\n\n", i)
	}
	old, span := File{"a.go", text.String()}, Span{202, 207}
	for _, bb := range []struct {
		name string
		now  files
	}{
		{"identical", files{"a.go": strings.Clone(old.Text)}},
		{"shifted", files{"a.go": head + old.Text}},
		{"edited", files{"a.go": swap(old.Text, "Run(25)", "Start(25, true)")}},
		{"renamed", files{"b.go": head + old.Text}},
	} {
		b.Run(bb.name, func(b *testing.B) {
			b.ReportAllocs()
			for tree := (&memTree{now: bb.now}); b.Loop(); {
				new(Tracker).Track(old, span, tree)
			}
		})
	}
}
