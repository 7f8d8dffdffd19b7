package label

import (
	"net/url"
	"strings"
	"testing"
)

func TestNames(t *testing.T) {
	for address, want := range map[string]string{
		"https://www.example.org":                        "example-org",
		"https://example.org/rfc/rfc9110.html?x=1":       "example-org-rfc9110",
		"https://example.org/guide/index.html":           "example-org-guide",
		"https://example.org/abs/2401.01234":             "example-org-2401-01234",
		"https://me:pw@example.org:8080/..%2F-a%20b/":    "example-org-a-b",
		"https://example.org/" + strings.Repeat("a", 99): "example-org-" + strings.Repeat("a", 48),
	} {
		u, err := url.Parse(address)
		if err != nil {
			t.Fatal(err)
		}
		if got := OfURL(u); got != want {
			t.Errorf("OfURL(%s) = %q, want %q", address, got, want)
		}
	}
	for file, want := range map[string]string{".bashrc": "bashrc", "NUL.txt": "nul-capture", "日本.pdf": "capture"} {
		if got := OfFile(file); got != want {
			t.Errorf("name of %s = %q, want %q", file, got, want)
		}
	}
}
