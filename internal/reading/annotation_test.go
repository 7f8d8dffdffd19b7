package reading

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sayswho-dev/sayswho/internal/spec"
)

func TestAnnotationReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.StringMatching(`[a-zA-Z=#*.'"]([a-z =#"]{0,20}[a-z.])?`)
		quote := strings.Join(rapid.SliceOfN(line, 1, 4).Draw(t, "lines"), "\n")
		file := rapid.SampledFrom([][2]string{{"a.rs", "//"}, {"a.py", "#"}, {"a.rb", "##"}, {"a.sql", "--"}, {"a.el", ";;"}}).Draw(t, "file")
		a := Annotation{
			Source:  rapid.SampledFrom([]string{"https://example.org/a?b=c", "docs/a.md"}).Draw(t, "source"),
			Section: "section-1",
			Type:    rapid.SampledFrom([]spec.Type{spec.Implementation, spec.Test, spec.Exception}).Draw(t, "type"),
			Reason:  rapid.SampledFrom([]string{"", "a = b"}).Draw(t, "reason"),
		}
		style, _ := StyleOfMark(file[1])
		found := Extract(file[0], AnnotationText(style, a, quote))
		if len(found) != 1 || found[0].Quote != quote || found[0].Malformed != "" {
			t.Fatalf("got %+v", found)
		}
		if got := found[0].Annotation; got.Source != a.Source || got.Section != a.Section || got.Type != a.Type || got.Reason != a.Reason {
			t.Fatalf("got %+v", got)
		}
	})
}

func FuzzAnnotations(f *testing.F) {
	f.Add("/*\n *= https://a.org/b#c\n *# d */\n// sayswho:ignore\n//= a.md#b\n//= type=test\n//# c")
	f.Add("target = 'a.md#b'\n[[spec]]\nquote = '''\na\n[[todo]]\nquote = \"b\"\n[x\n")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		for _, found := range [][]Citation{Extract("a.c", text), Extract("a.toml", text, Style{}), Extract("a.x", text, Style{Meta: "=", Content: "=="})} {
			for _, c := range found {
				if a := c.Annotation; a != nil && (c.At.To > len(text) || a.Body.From > a.Body.To || a.Body.To > len(text) || c.Line < 1) {
					t.Fatalf("%+v lies outside the text", c)
				}
			}
		}
	})
}
