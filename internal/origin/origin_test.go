package origin

import (
	"strings"
	"testing"
)

// An origin has one spelling, which is that of every address under it, and no
// error repeats a credential.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"HTTPS://Shop.Example:443/", "http://[::1]:08080", "http://é.example:", "https://u:hunter2@a", `http://a\@b`, "a.example"} {
		f.Add(seed, "a%zz?b#c@d")
	}
	f.Fuzz(func(t *testing.T, text, path string) {
		origin, err := Parse(text)
		if err != nil {
			if origin != "" || strings.Contains(err.Error(), "hunter2") {
				t.Fatalf("Parse(%q) = %q, %v", text, origin, err)
			}
			return
		}
		if again, err := Parse(origin); again != origin || strings.ContainsAny(origin, "@?#\\ ") || strings.Count(origin, "/") != 2 {
			t.Fatalf("%q is spelled %q, and that %q, %v", text, origin, again, err)
		}
		for _, address := range []string{text, text + "/" + path, origin + `\` + path, strings.Replace(origin, "//", "//u:hunter2@", 1)} {
			if got, err := Of(address); got != origin {
				t.Fatalf("Of(%q) = %q, %v; want %q", address, got, err, origin)
			}
		}
	})
}
