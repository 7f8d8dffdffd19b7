package spelling

import (
	"strings"
	"testing"
)

var terms = map[string]Term{
	"src/pool.js":              {Kind: PathTerm, Word: "src/pool.js"},
	"docs/":                    {Kind: PathTerm, Word: "docs/"},
	"pool.py":                  {Kind: PathTerm, Word: "pool.py"},
	"uv run tools/sync.py -v":  {Kind: PathTerm, Word: "tools/sync.py"},
	"Pool.drainAll(now)":       {Kind: IdentifierTerm, Word: "drainAll"},
	"pool::retry_limit":        {Kind: IdentifierTerm, Word: "retry_limit"},
	"send-task":                {Kind: IdentifierTerm, Word: "send-task"},
	"$POOL_SIZE":               {Kind: VariableTerm, Word: "POOL_SIZE"},
	"POOL_SIZE=a/b":            {Kind: VariableTerm, Word: "POOL_SIZE"},
	"--dry-run, -n":            {Kind: FlagTerm, Word: "--dry-run"},
	"make test-fast V=1":       {Kind: ScriptTerm, Word: "test-fast", Runner: "make"},
	"bun run lint":             {Kind: ScriptTerm, Word: "lint", Runner: "npm"},
	"pnpm lint:all":            {Kind: ScriptTerm, Word: "lint:all", Runner: "npm"},
	"pnpm install":             {},
	"make -C docs":             {},
	"pending":                  {},
	"/api/pools":               {},
	"https://example.org/a.md": {},
	"src/*.go":                 {},
	"X-Request-Id":             {},
	"retry_limit is set":       {},
	"--":                       {},
}

func TestTermIn(t *testing.T) {
	for span, want := range terms {
		if got, _, _ := TermIn(span); got != want {
			t.Errorf("TermIn(%q) = %v, want %v", span, got, want)
		}
	}
}

func FuzzTermIn(f *testing.F) {
	for span := range terms {
		f.Add(span)
	}
	f.Fuzz(func(t *testing.T, span string) {
		if term, offset, ok := TermIn(span); ok && (term.Word == "" || !strings.HasPrefix(span[offset:], term.Word)) {
			t.Errorf("%q is not at %d of %q", term.Word, offset, span)
		}
	})
}
