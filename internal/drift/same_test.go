package drift

import "testing"

func same(path, a, b string) bool {
	x, y := newExcerpt(path, a), newExcerpt(path, b)
	return len(x.rows) > 0 && len(y.rows) > 0 && sameText(x, stretch{0, len(x.rows)}, y, stretch{0, len(y.rows)})
}

func TestSame(t *testing.T) {
	for _, tt := range []struct {
		name, path, a, b string
		want             bool
	}{
		{"reindented", "a.go", "if x {\n\ty()\n}", "  if x {\n        y()\n  }\n", true},
		{"realigned", "a.go", "a   = 1 // one", "a = 1     // one", true},
		{"blank line added", "a.go", "a()\nb()", "a()\n\nb()", true},
		{"arguments broken", "a.java", "f(a, b);", "f(\n    a,\n    b\n);", true},
		{"chain broken", "a.ts", "a.b().c()", "a\n  .b()\n  .c()", true},
		{"brace on its own line", "a.c", "if (x) {", "if (x)\n{", true},
		{"trailing comma", "a.go", "f(a, b)", "f(\n\ta,\n\tb,\n)", false},
		{"digit", "a.go", "retries = 2", "retries = 3", false},
		{"case", "a.go", "Retries", "retries", false},
		{"words joined", "a.c", "a b", "ab", false},
		{"words joined across lines", "a.c", "a\nb", "ab", false},
		{"operators joined", "a.c", "a -\n-b", "a --b", false},
		{"no-break space", "a.go", "a b", "a\u00a0b", false},
		{"space in a string", "a.go", `s := "a b"`, `s := "a  b"`, false},
		{"space after an escaped quote", "a.go", `s := "\" a"`, `s := "\"  a"`, false},
		{"space in a regexp", "a.js", "x = /a b/", "x = /a  b/", false},
		{"raw string reindented", "a.go", "s := `a\n b`", "s := `a\n  b`", false},
		{"raw string with trailing space", "a.go", "s := `a\nb`", "s := `a \nb`", false},
		{"blank line in a raw string", "a.go", "s := `a\nb`", "s := `a\n\nb`", false},
		{"C++ raw string", "a.cc", "s = R\"(a\n b)\";", "s = R\"(a\n  b)\";", false},
		{"lifetime", "a.rs", "fn f(x: &'a T) {", "fn f(\n    x: &'a T\n) {", true},
		{"return cut off", "a.js", "return (x)", "return\n(x)", false},
		{"directive cut off", "a.c", "#define N 1 + 2", "#define N 1\n+ 2", false},
		{"selector", "a.css", "a\n.b {}", "a.b {}", false},
		{"element broken", "a.html", `<a b="c"><i>`, "<a\n  b=\"c\">\n<i>", true},

		{"slash comment refilled", "a.go", "// one two\n// three", "// one\n// two three", true},
		{"hash comment refilled", "a.py", "# one two\n# three", "  # one two three", true},
		{"star comment refilled", "a.java", "/**\n * one two\n * three\n */", "/** one two three */", true},
		{"middle of a star comment", "a.java", " * one two\n * three", " * one\n * two three", true},
		{"commented out", "a.go", "stop()", "// stop()", false},
		{"code pulled into a comment", "a.go", "// then\nstop", "// then stop", false},
		{"directive disabled", "a.go", "//go:build unix", "// go:build unix", false},
		{"bare leaders", "a.rs", "//", "///", false},

		{"prose refilled", "a.md", "It isn't\nso hard.", "It isn't so\nhard.", true},
		{"quotation refilled", "a.md", "> one two\n> three", "> one\n> two three", true},
		{"list item refilled", "a.md", "- one two\n  three", "- one\n  two three", true},
		{"list item nested", "a.md", "- one\n- two", "- one\n  - two", false},
		{"heading joined", "a.md", "# One\ntwo", "# One two", false},
		{"fenced lines joined", "a.md", "```\nrm a\nb\n```", "```\nrm a b\n```", false},

		{"Python widened", "a.py", "if a:\n  b()\nc()", "if a:\n    b()\nc()", true},
		{"Python tabs", "a.py", "if a:\n\tb()", "if a:\n    b()", true},
		{"Python block entered", "a.py", "if a:\n  b()\nc()", "if a:\n  b()\n  c()", false},
		{"Python one level out", "a.py", "if a:\n if b:\n  c\n d", "if a:\n if b:\n  c\nd", false},
		{"Python call broken", "a.py", "f(a, b)\ng()", "f(a,\n  b)\ng()", true},
		{"Python continuation", "a.py", "x = a + b", "x = a + \\\n  b", true},
		{"Python statement cut", "a.py", "x = a + b", "x = a\n+ b", false},
		{"docstring reindented", "a.py", "def f():\n  \"\"\"A\n  b.\"\"\"", "def f():\n    \"\"\"A\n    b.\n    \"\"\"", true},
		{"long string reindented", "a.py", "s = '''a\n b'''", "s = '''a\n  b'''", false},
		{"YAML widened", "a.yml", "a:\n  b:\n    c: 1", "a:\n    b:\n        c: 1", true},
		{"YAML list indented", "a.yml", "a:\n- b: 1\n  c: 2", "a:\n  - b: 1\n    c: 2", true},
		{"YAML key nested", "a.yml", "a:\nb: 1", "a:\n  b: 1", false},
		{"YAML key nested in an item", "a.yml", "- a:\n  b: 1", "- a:\n    b: 1", false},
		{"YAML plain string", "a.yml", "a: b c", "a: b  c", false},
		{"recipe loses its tab", "Makefile", "a:\n\tcc a.c", "a:\n    cc a.c", false},
		{"shell continuation", "a.sh", "cp a b", "cp a \\\n  b", true},
		{"shell command cut", "a.sh", "rm a b", "rm a\nb", false},
		{"shell assignment", "a.sh", "a=1", "a = 1", false},
		{"here-document", "a.sh", "cat <<E\n a\nE", "cat <<E\n  a\nE", false},
		{"unknown language", "a.xyz", "a\nb", "a b", false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if same(tt.path, tt.a, tt.b) != tt.want || same(tt.path, tt.b, tt.a) != tt.want {
				t.Errorf("same(%q, %q, %q) is not %v both ways", tt.path, tt.a, tt.b, tt.want)
			}
		})
	}
}
