package jcs

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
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

func jsonText(t *rapid.T, depth int) string {
	pick := func(list ...string) string { return rapid.SampledFrom(list).Draw(t, "piece") }
	space := func() string { return pick("", "", " ", "\r\n\t ") }
	var items []string
	switch kind := pick("{", "{", "[", "plain", "plain", "plain", "odd"); {
	case kind == "odd":
		return pick("-0", "-7", "1.0", "1e2", "1E+2", "9007199254740993", "123456789012345678901234", `"\/"`, `"\u0041"`, `"\u001F"`)
	case kind == "plain" || depth == 0:
		return pick("0", "12", "999999999999999", "true", "false", "null", `""`, `"é, : } ]"`, `"\\u \\"`, `"\"\b\f\n\r\t"`, "\"\u2028\x7f\"")
	case kind == "[":
		for range rapid.IntRange(0, 3).Draw(t, "items") {
			items = append(items, space()+jsonText(t, depth-1)+space())
		}
		return "[" + strings.Join(items, ",") + space() + "]"
	}
	names := []string{"", "a", "a ", "a!", "a_b", "ab", "B", "b", "10", "9", ":", ","}
	if rapid.IntRange(0, 9).Draw(t, "odd names") == 9 {
		names = append(names, "😀", "\uFB33", `\n`, `\u0063`, `\"`)
	}
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(names), 0, 5, rapid.ID).Draw(t, "names") {
		items = append(items, space()+`"`+name+`"`+space()+":"+space()+jsonText(t, depth-1)+space())
	}
	return "{" + strings.Join(items, ",") + space() + "}"
}

func TestSorterAgreesWithTheLibrary(t *testing.T) {
	var s Sorter
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			text := jsonText(t, 3)
			want, errWant := Canonical([]byte(text))
			if got, err := s.Canonical([]byte(text)); err != nil || errWant != nil || string(got) != string(want) {
				t.Fatalf("%s became %s (%v), want %s (%v)", text, got, err, want, errWant)
			}
		}
	})
}
