package reading

import (
	"strings"
	"testing"
)

func TestNoDialectHidesAQuote(t *testing.T) {
	for _, c := range []struct{ name, around, indent string }{
		{"d.mdx", "<Note>\nQUOTE\n</Note>", ""},
		{"d.mdx", "<Steps>\n  <Step title=\"one\">\n\nQUOTE\n\n  </Step>\n</Steps>", "    "},
		{"d.mdx", "<Card\n  kind={1}\n>\n    Text.\nQUOTE\n</Card>", "    "},
		{"d.mdx", "- item\n\nQUOTE", "\t\t"},
		{"d.md", ":::tip\nQUOTE\n:::", ""},
		{"d.md", "{{< hint >}}\nQUOTE\n{{< /hint >}}", ""},
		{"d.md", "!!! warning \"Mind\"\nQUOTE", "    "},
		{"d.md", "???+ note\n\n    Text.\n\nQUOTE", "\t"},
		{"d.md", "=== \"One\"\n\n    !!! tip\n\nQUOTE", "        "},
		{"d.md", "1. Step\n\n    !!! tip\n\nQUOTE", "        "},
		{"d.md", "Text.[^a]\n\n[^a]: A note.\n\nQUOTE", "    "},
		{"d.md", "<details>\n<summary>Why</summary>\nQUOTE\n</details>", ""},
		{"d.md", "<details>\nQUOTE\n</details>", "    "},
		{"d.md", "Term\n:   Its meaning.\n\nQUOTE", "    "},
		{"d.md", "<details>\n<pre>x</pre>\nQUOTE\n</details>", ""},
		{"d.mdx", "{/*\nold\n\n*/}\nQUOTE", ""},
		{"d.md", "```{note}\nQUOTE\n```", ""},
	} {
		text := strings.Replace(c.around, "QUOTE", c.indent+"> a b\n"+c.indent+"> — p.go:4", 1) + "\n\nq.go:5\n"
		if got, want := summaryOf(c.name, text), `p.go:4 "a b"; q.go:5`; got != want {
			t.Errorf("%s: %q yields %s", c.name, text, got)
		}
	}
}

func TestCodeStaysCodeInEveryDialect(t *testing.T) {
	for _, c := range [][2]string{
		{"d.md", "!!! note\n\n    ```\n    a.go:3\n    ```\n\n        a.go:4\n"},
		{"d.md", "<details>\n```\na.go:3\n```\n</details>\n\n    a.go:4\n"},
		{"d.md", "<details>\n<pre>\n> a b\n> --- `a.go:3`\n</pre>\n</details>\n"},
		{"d.mdx", "{/*\n> a b\n> --- `a.go:3`\n\n" + strings.Repeat("Old.\n\n", 99) + "a.go:4\n*/}\n"},
		{"d.md", "```{code-block} go\na.go:3\n```\n"},
		{"d.mdx", "<Tab>\n    ```\n    a.go:3\n    ```\n</Tab>\n\nText {/* a.go:4 */}\n"},
	} {
		if got := summaryOf(c[0], c[1]); got != "" {
			t.Errorf("%s: %q yields %s", c[0], c[1], got)
		}
	}
}

func TestCommentsOfMDX(t *testing.T) {
	text := "a.go:1 {/*sayswho:ignore*/} `b.go:2`{/* sayswho:ok 12ab34cd */} `{/* sayswho:ignore-file */}`"
	if got := summaryOf("d.mdx", text); got != "a.go:1 ignored; b.go:2 ok 12ab34cd" {
		t.Errorf("%q yields %s", text, got)
	}
}
