package jcs

import (
	"slices"
	"strings"
	"testing"
)

func TestCutLeavesCanonicalText(t *testing.T) {
	v, err := Canonical([]byte(`{"z": "a\\", "seal": {"x": "},\""}, "\u00e9": 1.50, "list": [[1, 2], "[", {}], "a": "\u003c"}`))
	if err != nil {
		t.Fatal(err)
	}
	rest, cut := v.Cut([]byte(nil), "list", "seal", "absent")
	if want := `{"a":"<","z":"a\\","é":1.5}`; string(rest) != want {
		t.Errorf("the rest is %s, want %s", rest, want)
	}
	var items []string
	for item := range cut[0].Items() {
		items = append(items, string(item))
	}
	if !slices.Equal(items, []string{`[1,2]`, `"["`, `{}`}) || string(cut[1]) != `{"x":"},\""}` || cut[2] != nil {
		t.Errorf("cut %q, whose list has %q", cut, items)
	}
}

func TestDeeperCountsOnlyNesting(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	for text, want := range map[string]bool{nested(3): false, nested(4): true, `["[[[[", [], [], []]`: false} {
		if got := Deeper([]byte(text), 3); got != want {
			t.Errorf("Deeper(%s, 3) = %v", text, got)
		}
	}
}
