package checker

import (
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/judge"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// Front matter, of a document or a boundary, gives a source only with a whole
// pin. One that seems to declare a source and is broken is never passed over,
// and the text below it makes no difference.
func FuzzFrontMatter(f *testing.F) {
	digest := strings.Repeat("aB", 32)
	for _, matter := range []string{
		"source:\n  kind: git\n  identity: https://github.com/acme/lib\n  revision: 3F2A9C1\n  path: ../lib\n",
		"source: {kind: capture, path: 'a\\b.txt', sha256: " + digest + ", revision: 2024-01-02, text: prose}\n",
		"source: https://github.com/acme/lib\nsnapshot_sha256: " + digest + "\ngenre: paper\n",
		"x: &a {kind: git}\nsource: *a\n", "source:\n\tkind: git\n", "title: [\n", "source:\n  name: a book\n",
	} {
		f.Add(matter)
	}
	f.Fuzz(func(t *testing.T, matter string) {
		text := "---\n" + matter + "\n---\n"
		d, err := ownSource(&document{Document: judge.Document{Path: "a.ingest.md", Text: text}}, true)
		_, declares, _ := parseFrontMatter(text, true)
		switch {
		case err != nil && declares && (d == nil || d.Fault == nil):
			t.Fatalf("%q is broken (%v), and gives %+v", matter, err, d)
		case err != nil || d == nil:
		case d.Pin.Checkout != "" && spelling.IsCommit(d.Pin.Commit) && d.Pin.Commit == strings.ToLower(d.Pin.Commit):
		case d.Pin.Path != "" && spelling.IsDigest(d.Pin.Digest) && d.Pin.Declared:
		default:
			t.Fatalf("%q gives half a pin: %+v", matter, d.Pin)
		}
		other, again := ownSource(&document{Document: judge.Document{Path: "a.ingest.md", Text: text + "\nsource:\n  kind: git\n\n---\n"}}, true)
		if (err == nil) != (again == nil) || (d == nil) != (other == nil) || d != nil && d.Pin != other.Pin {
			t.Fatalf("%q gives %+v, %v alone, and %+v, %v above a body", matter, d, err, other, again)
		}
	})
}
