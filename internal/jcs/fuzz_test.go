package jcs

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"
)

// Taking canonical text apart agrees with a full parser, and leaves it canonical.
func FuzzValue(f *testing.F) {
	f.Add([]byte(`{"z": "a\\", "seal": {"x": "},\""}, "\u00e9": 1.50, "list": [[1, 2], "[", {}]}`))
	f.Add([]byte(`[1e3, {"seal": null}, "\\\"", []]`))
	f.Fuzz(func(t *testing.T, text []byte) {
		v, err := Canonical(bytes.Clone(text))
		var parsed any
		if err != nil || json.Unmarshal(v, &parsed) != nil {
			t.Skip()
		}
		if n := depth(parsed); Deeper(text, n) || n > 0 && !Deeper(text, n-1) {
			t.Fatalf("%s is not found to be %d deep", text, n)
		}
		switch v[0] {
		case '[':
			var want []json.RawMessage
			_ = json.Unmarshal(v, &want)
			if got := slices.Collect(v.Items()); !slices.EqualFunc(got, want, func(a Value, b json.RawMessage) bool { return bytes.Equal(a, b) }) {
				t.Fatalf("the items of %s are %s", v, got)
			}
		case '{':
			var members map[string]json.RawMessage
			_ = json.Unmarshal(v, &members)
			rest, cut := v.Cut(nil, "seal")
			seal := members["seal"]
			delete(members, "seal")
			others, _ := json.Marshal(members)
			if want, _ := Canonical(others); !bytes.Equal(rest, want) || !bytes.Equal(cut[0], seal) {
				t.Fatalf("%s is cut into %s and %s", v, rest, cut[0])
			}
		}
	})
}

func depth(v any) int {
	deepest := 0
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			deepest = max(deepest, depth(item))
		}
	case map[string]any:
		for _, item := range v {
			deepest = max(deepest, depth(item))
		}
	default:
		return 0
	}
	return 1 + deepest
}
