package render

import (
	"slices"
	"testing"
)

// The input and its hashes are a test vector of github/codeql-action.
func TestLineHashesAreThoseOfGitHub(t *testing.T) {
	want := []string{"271789c17abda88f:1", "54703d4cd895b18:1", "180aee12dab6264:1", "a23a3dc5e078b07b:1"}
	for _, text := range []string{" a\nb\n  \t\tc\n d", " a\r\nb\r\n  \t\tc\r\n d"} {
		if got := lineHashes(text); !slices.Equal(got, want) {
			t.Errorf("lineHashes(%q) = %v, want %v", text, got, want)
		}
	}
}
