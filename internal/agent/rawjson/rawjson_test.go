package rawjson

import (
	"bytes"
	"encoding/json"
	"testing"
)

func TestFaultsArePlaced(t *testing.T) {
	for doc, want := range map[string]string{
		"":                "line 1, column 1: it is empty",
		"{\n\"a\": [1,\n": "line 2, column 9: the JSON is cut short",
		"{}\n{}":          "line 2, column 1: there is more after the JSON value",
	} {
		if _, err := Parse([]byte(doc)); err == nil || err.Error() != want {
			t.Errorf("Parse(%q): %v, want %s", doc, err, want)
		}
	}
}

func TestValuesStayAsWritten(t *testing.T) {
	v, err := Parse([]byte(` {"n": 1, "\u006e" : 9007199254740993, "s": {"t": "a\nb"}, "z": null}`))
	if err != nil {
		t.Fatal(err)
	}
	if v.Get("n").Text() != "9007199254740993" || v.Str("s", "t") != "a\nb" || v.Str("n", "t") != "" || v.First("z", "y") != nil {
		t.Errorf("misread %s", v.Raw())
	}
}

// Whatever parses can be added to, and removing that again gives the same JSON.
func FuzzAddRemove(f *testing.F) {
	for _, seed := range []string{`{}`, `[1, 2]`, "{\n\t\"a\": 1 // one, two\n}", "[ /* none */ ]", "{ // none\n}", "{\n  \"a\": \"//\\\"\"\n}\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		v, err := Parse(BlankComments(text))
		if err != nil || v.Kind() != '{' && v.Kind() != '[' {
			return
		}
		added := v.AddIndented(text, "k", `{"x":[1]}`).Apply(text)
		w, err := Parse(BlankComments(added))
		if err != nil || len(w.Items()) != len(v.Items())+1 {
			t.Fatalf("adding to %q gave %q: %v", text, added, err)
		}
		for i, item := range w.Items() {
			removed := w.Remove(added, item).Apply(added)
			u, err := Parse(BlankComments(removed))
			if err != nil || len(u.Items()) != len(v.Items()) {
				t.Fatalf("removing item %d from %q gave %q: %v", i, added, removed, err)
			}
			var before, after bytes.Buffer
			_, _ = json.Compact(&before, v.Raw()), json.Compact(&after, u.Raw())
			if i == len(v.Items()) && before.String() != after.String() {
				t.Fatalf("%q became %q", text, removed)
			}
		}
	})
}
