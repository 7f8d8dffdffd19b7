package reading

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

const sha = "3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d"

// summary gives each citation as path:lines#anchor@version, with its extras.
func summary(text string) string { return summaryOf("", text) }

func summaryOf(name, text string) string {
	var out []string
	for _, c := range Extract(name, text) {
		s := c.Path
		if r := c.Remote; r != nil {
			s = strings.TrimSpace(r.Origin + r.Invocation + " " + r.JSONPath + s)
		}
		for i, l := range c.Lines {
			s += string(":,"[min(i, 1)]) + l.String()
		}
		for _, extra := range [][2]string{{"#", c.Anchor}, {"@", c.Version}, {" is ", c.Symbol}, {" ok ", c.Accepted}} {
			if extra[1] != "" {
				s += extra[0] + extra[1]
			}
		}
		if c.Form != Reference {
			s += fmt.Sprintf(" %q", c.Quote)
		}
		for name, set := range map[string]bool{"?": c.Doubtful, " malformed": c.Malformed != "", " ignored": c.Ignored} {
			if set {
				s += name
			}
		}
		out = append(out, s)
	}
	return strings.Join(out, "; ")
}

func run(t *testing.T, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if got := summary(c[0]); got != c[1] {
			t.Errorf("%q\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestAttributions(t *testing.T) {
	run(t, [][2]string{
		{"> a\n> b\n> --- `d/p.md:40-44,60` @ `3f2a9c1`", `d/p.md:40-44,60@3f2a9c1 "a\nb"`},
		{"> a\n>\n> — `my notes.txt` — a note", `my notes.txt "a"`},
		{"> a\n> -- [label](../p%20q.md#L4-L5)", `../p q.md:4-5 "a"`},
		{"> a\n> – p.go:4", `p.go:4 "a"`},
		{"> a\n— `p.go` (lines 3–9)", `p.go:3-9 "a"`},
		{"> a\nb\n> --- `LICENSE`", `LICENSE "a\nb"`},
		{"> a\n> --- `p.go#Client.Do`", `p.go#Client.Do "a"`},
		{"> a\n> --- `p.md#Retry rules` @ v1.2", `p.md#Retry rules@v1.2 "a"`},
		{"> a\n> --- `inv_k3f9x2` `$.logs[2]`", `inv_k3f9x2 $.logs[2] "a"`},
		{"> a\n> — Ada, [Notes](https://u:p@example.org/n)", `https://example.org/n "a"`},
		{"> a\n> --- [p](https://github.com/O/r/blob/" + sha + "/d/p.go)", "github.com/o/r d/p.go@" + sha + ` "a"`},
		{"> a\n> --- `p.go`\n>\n> b\n> --- `q.go`", `p.go "a"; q.go "b"`},
		{"- item\n  > a\n  >   b\n  > --- `p.go`", `p.go "a\n  b"`},
		{"> > a\n> > --- `p.go`", `p.go "a"`},
		{"> ```go\n> a\n> --- `q.go`\n> ```\n> --- `p.go`", "p.go \"a\\n--- `q.go`\""},
		{"> ```go\n> a\n> --- `p.go`", "p.go \"```go\\na\""},
		{"> <div>\n> --- `p.html`", `p.html "<div>"`},
		{"> [!NOTE]\n> see q.go:3\n> --- `p.go`", `p.go "see q.go:3"`},
		{"> --- `p.go`", `p.go ""`},
		{"> a\n> --- `p.go:4-`", `p.go "a" malformed`},
		{"> a\n> --- `p.go` @", `p.go "a" malformed`},
		{"> a\n> — `p.go:3` in the intro, unlike q.go:4", `p.go:3 "a"; q.go:4`},
		{"> a\n> *— Ada, `p.go:3`*", `p.go:3 "a"`},
		{"> a\n> --- **[p](p.go)** @ `3f2a9c1`", `p.go@3f2a9c1 "a"`},
		{"> a\n> --- [p][r]\n\n[r]: p.go", `p.go "a"`},
		{"> a\n> — `LICENSE`", `LICENSE "a"?`},
		{"---\ntitle: p.go:3\n---\n> a\n> --- `p.go`", `p.go "a"`},
		{"---\n> a\n> --- `p.go`\n\n---", `p.go "a"`},

		{"> a\n> — Ada Lovelace", ""},
		{"> a\n> --- Ada Lovelace", ""},
		{"> a\n> ---", ""},
		{"> a\n> — example.com", ""},
		{"> a\n> — `make test`", ""},
		{"> a\n> -- `o.yaml` sets that\n> -- `p.yaml` sets this", ""},
		{"> a\n> — [top](#top)", ""},
		{"> --- a/p.go\n> +++ b/p.go", ""},
		{"```\n> a\n> --- `p.go`\n```", ""},
		{"<!--\n> a\n> --- `p.go`\n-->", ""},
		{"    > a\n    > --- `p.go`", ""},
	})
}

func TestReferences(t *testing.T) {
	run(t, [][2]string{
		{"see src/a.go:42.", "src/a.go:42"},
		{"(a.go:10-20) and `a.go:10–20`", "a.go:10-20; a.go:10-20"},
		{"a.go:12–15,82–88; a.go:21, 35, 36.", "a.go:12-15,82-88; a.go:21,35,36"},
		{"a.go:21, 30 times", "a.go:21"},
		{"a.rs:12:5 a.js#L10C3 a.rs:12:5-9", "a.rs:12; a.js:10; a.rs:12"},
		{"a.rs:96:3-125:9, a.rs#L96C3-L125C9", "a.rs:96-125; a.rs:96-125"},
		{"`C:\\repo\\a.rs:12:5`", "C:/repo/a.rs:12"},
		{"web/[id]/__main__.py:3 and app/(shop)/p.tsx:4", "web/[id]/__main__.py:3; app/(shop)/p.tsx:4"},
		{"_a.go:3_ **b.go:4** my\\_file.go:5 @c.ts#L10-20", "a.go:3; b.go:4; my_file.go:5; c.ts:10-20"},
		{"见client.go:40。 café/été.md:2", "client.go:40; café/été.md:2"},
		{"`a.go` (lines 145-182, 264-270), `b.go`, line 4 and `c.go`:7", "a.go:145-182,264-270; b.go:4; c.go:7"},
		{"(`a.ts` L12-34) [cite: b.ts L1-4] c.go (lines 3 to 9)", "a.ts:12-34; b.ts:1-4; c.go:3-9"},
		{"`a.go` L215-235 @ e5145ff", "a.go:215-235@e5145ff"},
		{"Lines 236-256 in node.go, line 4 of `d/b.go`.", "node.go:236-256; d/b.go:4"},
		{"a.py:parse:12", "a.py:12 is parse"},
		{"`a.go:1, b.go:2`", "a.go:1; b.go:2"},
		{"`a.ts#Client.send` `d.md#Retry rules`", "a.ts#Client.send; d.md#Retry rules"},
		{"| x | a.go:3 |\n|---|---|\n\n# In b.go:4", "a.go:3; b.go:4"},
		{"Calm.[^n]\n\n[^n]: sea.go:4", "sea.go:4"},
		{"Makefile:12 bin/deploy:3", "Makefile:12; bin/deploy:3?"},
		{"`my notes.txt:3`", "my notes.txt:3?"},

		{"[a.md:1-5](../a.md#L1-L5)", "../a.md:1-5"},
		{"[a.md:1-5](a.md#L1-L6)", "a.md:1-6 malformed"},
		{"[b.md:1](a.md#L1)", "a.md:1 malformed"},
		{"[east/u.go:1](west/u.go#L1) [west/u.go:1](../west/src/u.go#L1)", "west/u.go:1 malformed; ../west/src/u.go:1"},
		{"[L3](a.md#L4)", "a.md:4 malformed"},
		{"[a.go:10-20](a.go#L10)", "a.go:10-20"},
		{"[`a.go:7`](d/a.go)", "d/a.go:7"},
		{"[a.go](/home/dev/p/a.go:12)", "/home/dev/p/a.go:12"},
		{`[a.py:31](a.py#L31 "parse: x")`, "a.py:31"},
		{"Sources: [a.md:1-6](), [b.md:2]()", "a.md:1-6; b.md:2"},
		{"[x][1]\n\n[1]: a.go#L3", "a.go:3"},
		{`<a href="a.go#L3">here</a>`, "a.go:3"},
		{"【F:a.md†L5-L14】【F:b c.md†L2】【c1†L1-L9】", "a.md:5-14; b c.md:2"},
		{`:codex-file-citation[x]{line_range_start=3 line_range_end=9 path=d/a.go}`, "d/a.go:3-9"},
		{`<ref_snippet file="/abs/a.py" lines="38-78" />`, "/abs/a.py:38-78"},
		{"```12:15:app/a.tsx\nlet a\n// ...\n```", `app/a.tsx:12-15 "let a\n// ..."`},

		{"https://github.com/o/r/blob/" + sha + "/a.go?plain=1#L10-L20.", "github.com/o/r a.go:10-20@" + sha},
		{"<https://gitlab.com/g/s/r/-/blob/" + sha + "/a#L10-20>", "gitlab.com/g/s/r a:10-20@" + sha},
		{"https://bitbucket.org/o/r/src/" + sha + "/a.py#lines-22:27", "bitbucket.org/o/r a.py:22-27@" + sha},
		{"https://bitbucket.org/o/r/src/" + sha + "/a.py#a.py-22:27", "bitbucket.org/o/r a.py:22-27@" + sha},
		{"https://codeberg.org/o/r/src/commit/" + sha + "/a#L10-L20", "codeberg.org/o/r a:10-20@" + sha},
		{"https://git.sr.ht/~o/r/tree/" + sha + "/item/a#L10-20", "git.sr.ht/~o/r a:10-20@" + sha},
		{"https://go.googlesource.com/go/+/" + sha + "/a#10", "go.googlesource.com/go a:10@" + sha},
		{"https://sourcegraph.com/github.com/o/r@v1/-/blob/a#L10-20", "github.com/o/r a:10-20@v1"},
		{"https://dev.azure.com/o/p/_git/r?path=/a&version=GC" + sha + "&line=10&lineEnd=20", "dev.azure.com/o/p/_git/r a:10-20@" + sha},
		{"[x](https://github.com/o/r/blob/main/a.go#L3)", "github.com/o/r a.go:3@main"},
	})
}

func TestWhatIsNoReference(t *testing.T) {
	for _, text := range []string{
		"Open :8080 at 09:15 for read/write, a 3:1 ratio, John 3:16",
		"redis:7 node:18.2 python:3.11-slim golang:1.26 localhost:3000 10.0.0.1:80",
		"http://a.py:80/x https://example.org/a.go:12 a.js:18-alpine user@host.sh:22/x",
		"This writes `out/report.json` in your project; see [x](a.md#heading).",
		"Calm.[^n]\n\n[^n]: roughly",
		"`main.go` L2 cache, `a.go` (120 lines), `a.go` line 3 of the log",
		"`index.html#top` `o/r#12` `a.go#Lnn` `site.css#top`",
		"[a.go:3](https://example.org/issue) ![a.go:3](x.png)",
		"```\na.go:3\n```\n\n    a.go:4\n\n<!-- a.go:5 --> text <!-- a.go:6 -->\n\n<pre>\na.go:7\n</pre>",
		"a.go:0 a.go:007 a.go:12px",
	} {
		if got := summary(text); got != "" {
			t.Errorf("%q yields %s", text, got)
		}
	}
	// These are references only if such a file exists.
	run(t, [][2]string{{"db.local:5432 api.example.sh:443 ghcr.io/o/app:3 Node.js:18", "db.local:5432?; api.example.sh:443?; ghcr.io/o/app:3?; Node.js:18?"}})
}

func TestWhatStandsBeside(t *testing.T) {
	run(t, [][2]string{
		{`It says "the pump is idle" (log.txt:1).`, `log.txt:1 "the pump is idle"`},
		{"“the pump\nis idle” (`log.txt:1`)", `log.txt:1 "the pump\nis idle"`},
		{"“mixed pair\" — log.txt:1", `log.txt:1 "mixed pair"`},
		{"日志说「连接池已满」（log.txt:1）", `log.txt:1 "连接池已满"`},
		{`a "b" and *"say "hi" twice"* [log.txt:1](log.txt#L1)`, `log.txt:1 "say \"hi\" twice"`},
		{`"the pump is idle" (see a.go:4), "it is so" at a.go:5, a "pump" in a.go:6`, `a.go:4 "the pump is idle"; a.go:5 "it is so"; a.go:6`},
		{`the "retry" logic (a.go:4)`, "a.go:4"},
		{`a 5" disk (a.go:4), a 5" (a.go:5)`, "a.go:4; a.go:5"},
		{"`Retry` (`a.go:4`), `Stop()` at b.go:5, c.go:6 (`run`)", "a.go:4 is Retry; b.go:5 is Stop(); c.go:6 is run"},
		{"`a.go:4 Retry` [`Stop`](b.go#L5)", "a.go:4 is Retry; b.go:5 is Stop"},
		{"`Retry` calls a.go:4; `read` / `write` (a.go:5)", "a.go:4; a.go:5"},
	})
}

func TestComments(t *testing.T) {
	run(t, [][2]string{
		{"a.go:1 b.go:2 <!-- sayswho:ignore --> c.go:3", "a.go:1; b.go:2 ignored; c.go:3"},
		{"<!-- sayswho:ignore it is an example -->\n> a\n>\n> b\n> --- `p.go`\n\nb.go:2", `p.go "a\n\nb" ignored; b.go:2`},
		{"> a\n> --- `p.go` <!-- sayswho:ignore -->", `p.go "a" ignored`},
		{"<!-- sayswho:ignore -->\n\nNothing.\n\nb.go:2", "b.go:2"},
		{"a.go:1\n\n<!-- sayswho:ignore-file -->", "a.go:1 ignored"},
		{"a.go:1 `<!-- sayswho:ignore-file -->`", "a.go:1"},
		{"`a.go:1`<!-- sayswho:ok 12ab34cd -->, b.go:2 x <!-- sayswho:ok 12ab34cd -->", "a.go:1 ok 12ab34cd; b.go:2"},
	})
}

func TestRewritingKeepsTheSpelling(t *testing.T) {
	for _, c := range [][2]string{
		{"`d/a.go:4`", "`e/b.go:7-9`"},
		{"d/a.go:4–6", "e/b.go:7–9"},
		{"[4](../d/a.go#L4)", "[7-9](../e/b.go#L7-L9)"},
		{"a.go#L4", "e/b.go#L7-L9"},
		{"`d/a.go` (lines 4 to 6)", "`e/b.go` (lines 7 to 9)"},
		{"[a.go:4-6](../d/a.go#L4-L6)", "[b.go:7-9](../e/b.go#L7-L9)"},
		{"[d/a.go:4-6](../d/a.go#L4)", "[e/b.go:7-9](../e/b.go#L7)"},
		{"`C:\\p\\d\\a.go:4`", "`C:\\p\\e\\b.go:7-9`"},
		{"【F:d/a.go†L4-L6】", "【F:e/b.go†L7-L9】"},
		{"https://github.com/o/r/blob/main/d/a.go#L4", "https://github.com/o/r/blob/main/e/b.go#L7-L9"},
		{"```4:6:d/a.go\nx\n```", "```7:9:e/b.go\nx\n```"},
	} {
		ref := Extract("", c[0])[0]
		numbers, fits := ref.Renumber(0, lines.Span{Start: 7, End: 9})
		names, ok := ref.Repath(c[0], "docs", "d/a.go", "e/b.go")
		if got := textfile.Apply(c[0], textfile.Sorted(append(numbers, names...))); got != c[1] || !fits || !ok {
			t.Errorf("%s became %s (%v, %v), want %s", c[0], got, fits, ok, c[1])
		}
	}
}

func FuzzExtract(f *testing.F) {
	f.Add("> a\n> --- `p.go:1` @ `abc`\n\n“x” ([a.go:1](a.go#L1)) <!-- sayswho:ok 1 -->")
	f.Add("```1:2:a.go\nx\n```\n【F:a.md†L5】 `a.go` (lines 3-9) <a href='a.go#L3'>x</a> <ref_snippet file=\"a\" lines=\"1\">")
	f.Add("---\na: b\n---\n[1]: https://github.com/o/r/blob/main/a#L1\n- > x\n— y.go:3")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		found := Extract("", text)
		Marks(text, found)
		for _, c := range found {
			if c.At.From >= c.At.To || c.At.To > len(text) || c.Line != 1+strings.Count(text[:c.At.From], "\n") {
				t.Fatalf("misplaced: %+v", c)
			}
			for i, l := range c.Lines {
				if edits, ok := c.Renumber(i, l.Span); ok {
					textfile.Apply(text, textfile.Sorted(edits))
				}
			}
		}
		if quote := strings.TrimSpace(text); quote != "" && !strings.ContainsAny(quote, "\r\x00") && !strings.Contains(quote, "sayswho") {
			back := Extract("", BlockQuote(quote, "--- `p.go`"))
			if len(back) != 1 || strings.Join(strings.Fields(back[0].Quote), " ") != strings.Join(strings.Fields(quote), " ") {
				t.Fatalf("%q is read back as %+v", quote, back)
			}
		}
	})
}
