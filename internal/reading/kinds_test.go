package reading

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func runNamed(t *testing.T, name string, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if got := summaryOf(name, c[0]); got != c[1] {
			t.Errorf("%s: %q\n got %s\nwant %s", name, c[0], got, c[1])
		}
	}
}

func TestCopies(t *testing.T) {
	const code, copied = "\nlet limit = 30;\n```", `src/a.js "let limit = 30;"`
	run(t, [][2]string{
		{"```js title=\"src/a.js\" {2}" + code, copied},
		{"```js:src/a.js" + code, copied},
		{"```js file=src/a.js#L2-L3" + code, `src/a.js:2-3 "let limit = 30;"`},
		{"```js\n// src/a.js" + code, copied},
		{"```js\n/* File: src/a.js */" + code, copied},
		{"**`src/a.js`**\n\n```js" + code, copied},
		{"The limit is set in [src/a.js](../src/a.js):\n```js" + code, copied},
		{"### src/a.js\n\n```\n12 | let limit = 30;\n13 | \n```", `src/a.js "let limit = 30;\n"`},
		{"<!-- embedme src/a.js#L2-L3 -->\n\n```js" + code, `src/a.js:2-3 "let limit = 30;"`},
		{"```js\n// embedme src/a.js" + code, copied},

		{"Add this to `src/a.js`:\n```js" + code, ""},
		{"In your `package.json`:\n```js" + code, ""},
		{"`src/a.js` and `src/b.js`:\n```js" + code, ""},
		{"```js\n// unlike src/a.js, this waits" + code, ""},
		{"```diff title=\"src/a.js\"" + code, ""},
		{"```js title=\"src/a.js\"\n}\n```", ""},
	})
}

func TestIncludes(t *testing.T) {
	run(t, [][2]string{
		{"```rust\n{{#include ../a.rs:2:3}}\n{{#rustdoc_include a.rs:7:}}\n```", "../a.rs:2-3; a.rs:7"},
		{"{{#include a.rs:2}} {{#include a.rs::9}} {{#include b.rs}}", "a.rs:2; a.rs:9; b.rs"},
		{"{{#include a.rs:setup}}", `a.rs "ANCHOR: setup"`},
		{"```py title=\"a.py\"\n--8<-- \"src/a.py:2:3,8:9\"\n```", "src/a.py:2-3,8-9"},
		{"    --8<-- 'a.py:main'", `a.py "[start:main]"`},
		{"```{literalinclude} a.py\n:lines: 2-3, 7-\n```", "a.py:2-3,7"},
		{"\\{{#include a.rs}} `{{#include b.rs}}`\n;--8<-- \"a.py\"\n{{#include {{dir}}/a.rs}}", ""},
		{"```rst\n.. literalinclude:: a.py\n```", ""},
	})
	runNamed(t, "d.rst", [][2]string{
		{".. literalinclude:: /code/a.py\n   :language: python\n   :lines: 2-3,5\n\nSee b.py:1.", "code/a.py:2-3,5; b.py:1"},
		{".. literalinclude:: a.py\n   :pyobject: Pump.start\n   :lines: 2-3", "a.py#Pump.start"},
		{".. literalinclude:: a.py\n   :start-after: # begin", `a.py "# begin"`},
		{"Write::\n\n  .. literalinclude:: a.py", ""},
	})
	runNamed(t, "d.adoc", [][2]string{
		{"----\ninclude::a.py[indent=0,lines=2..3;8..-1]\n----\ninclude::b.py[lines=\"1..2,5\"]", "a.py:2-3,8; b.py:1-2,5"},
		{"include::a.py[tag=main]\ninclude::{examples}/b.py[]\n////\ninclude::c.py[]\n////", `a.py "tag::main[]"`},
	})
}

func TestLinesWhoseFileIsNamedNearby(t *testing.T) {
	run(t, [][2]string{
		{"Unlike b.ts, `a.ts:2` and `:7-8`, then `L40`.", "a.ts:2; a.ts:7-8; a.ts:40"},
		{"`a.ts` retries (lines 3-9), and gives up at line 20.", "a.ts:3-9; a.ts:20"},
		{"## `a.ts`\n\nText.\n\n- Line 4: a typo\n- the loop (lines 8-9)", "a.ts:4; a.ts:8-9"},
		{"1. `a.ts`\n   - the loop (line 8)\n2. the rest (line 9)", "a.ts:8"},
		{"| File | Line(s) |\n|---|---|\n| `a.ts` | 2, 7 |\n| b.ts | `L4` |\n| none | 5 |", "a.ts:2,7; b.ts:4"},
		{"| Lines | File |\n|---|---|\n| 2-3 | a.ts |\n| 12 | b.ts |", "a.ts:2-3; b.ts:12"},

		{"| File | Lines |\n|---|---|\n| a.ts | 120 |", ""},
		{"`a.ts:2` listens on `:81`. It also has `:8080`, and an `L2` cache.", "a.ts:2"},
		{"`a.ts` calls `b.ts` twice (lines 3-9).", ""},
		{"**File**: `a.ts`\n\nIt imports `b.ts`.\n\nDrop the loop (lines 2-3).", ""},
		{"**File**: `a.ts`\n\n## Next\n\nDrop the loop (lines 2-3).", ""},
		{"`a.ts` fails around line 40, and at line 3 of the log.", ""},
	})
}

func TestCommentsOfSourceFiles(t *testing.T) {
	runNamed(t, "b.go", [][2]string{
		{"// Café, as a.go:2.\nvar x = \"c.go:3\" // or d.go:4\n/* e.go:5\n * and f.go:6 */", "a.go:2; d.go:4; e.go:5; f.go:6"},
		{"var s = `\n// a.go:2\n`", ""},
		{"// It prints:\n//\n//\ta.go:2: bad\n//\n// See b.go:3.", "b.go:3"},
		{"// want(err, \"in a.go:2\") on db.local:5432", ""},
		{"\t\t// > the words\n\t\t// > --- `a.txt:1`", `a.txt:1 "the words"`},
		{"// a.go:1 sayswho:ignore\n\n// b.go:2 (sayswho:ok 12ab34cd).", "a.go:1 ignored; b.go:2 ok 12ab34cd"},
	})
	runNamed(t, "b.py", [][2]string{
		{"def f():\n    \"\"\"As a.py:2.\n\n    >>> f('b.py:3')\n    c.py:4\n    \"\"\"\n    return '''d.py:5'''  # e.py:6", "a.py:2; e.py:6"},
	})
	if c := Extract("b.go", "x := \"é\" // a.go:2")[0]; c.Column != 13 {
		t.Errorf("the column is %d", c.Column)
	}
}

func TestReSTAndAsciiDoc(t *testing.T) {
	runNamed(t, "d.rst", [][2]string{
		{"Title\n~~~~~\n\nSee ``a.py:2`` and :file:`b.py:3`.\n\n.. note::\n\n    Also c.py:4.", "a.py:2; b.py:3; c.py:4"},
		{"It prints::\n\n    a.py:2\n\n.. code-block:: text\n\n   b.py:3\n\n.. c.py:4\n\n>>> d.py:5\n\ne.py:6", "e.py:6"},
		{"See `this <https://github.com/o/r/blob/main/a.go#L3>`_.", "github.com/o/r a.go:3@main"},
		{".. sayswho:ignore\n\nSee a.py:2.", "a.py:2 ignored"},
	})
	runNamed(t, "d.adoc", [][2]string{
		{"== T\n\nSee `a.py:2`.\n\n[source]\n----\nb.py:3\n----\n// c.py:4\n\n d.py:5\n\n * e.py:6", "a.py:2; e.py:6"},
		{"https://github.com/o/r/blob/main/a.go#L3[this]", "github.com/o/r a.go:3@main"},
	})
}

func FuzzDialects(f *testing.F) {
	f.Add("{{#include a.rs:2:3}}\n--8<-- \"a.py:2\"\n```js title=a.js\n// b.js\nlet limit = 30;\n```\n| a.ts | Line |\n|-|-|\n| a.ts | 2 |")
	f.Add(".. literalinclude:: a.py\n   :lines: 2-\n\n`a <http://b/c#L1>`_::\n\n  x\ninclude::a[lines=\"1..2]\n")
	f.Add("/* a.go:1 */ x // `a.go:2` and `:3` (sayswho:ok 1)\n\"\"\" \"a b c\" (a.py:1)\n!!! note\n    > q\n    > --- `a`")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		for _, name := range []string{"a.md", "a.mdx", "a.rst", "a.adoc", "a.go", "a.py"} {
			found := Extract(name, text)
			Marks(text, found)
			for _, c := range found {
				if c.At.From >= c.At.To || c.At.To > len(text) || c.Line != 1+strings.Count(text[:c.At.From], "\n") {
					t.Fatalf("%s: misplaced: %+v", name, c)
				}
			}
		}
		page := ReadPage(text, Context{IsTool: func(string) bool { return false }})
		for _, p := range page.Paragraphs {
			page.WithoutPlaces(p)
		}
	})
}
