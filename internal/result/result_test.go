package result

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/internal/redact"
)

func TestCleanAndRefs(t *testing.T) {
	for raw, want := range map[string]string{
		`{"alerts":[{"a":1.50},{"a":9007199254740993}],"n":2}`: `$.alerts[0] {"a":1.50} | $.alerts[1] {"a":9007199254740993}`,
		`{"z":{"logs":["x"]},"evidence_blocks":[[1,2]]}`:       `$.z.logs[0] x | $.evidence_blocks[0] [1,2]`,
		`{"it's a-b":[null]}`:                                  `$['it\'s a-b'][0] null`,
		`{"logs": [], "evidence_status": "no_evidence"}`:       `$ {"logs":[],"evidence_status":"no_evidence"}`,
		"":                                  `$ `,
		"\uFEFF[1]\r\n":                     `$[0] 1`,
		"\xff\xfe[\x001\x00]\x00":           `$[0] 1`,
		"a\x00b\xff":                        "$ a\uFFFDb\uFFFD",
		"\x1b[1;31mFAIL\x1b[0m\x1b(B\r\nok": "$ FAIL\nok",
		"\x1b]8;;http://x\x1b\\link\x1b]8;;\a!\x1b": "$ link!",
		"{\"a\":1}\n{\"a\":2}":                      "$ {\"a\":1}\n{\"a\":2}",
		`"{\"logs\":[1]}"`:                          `$.logs[0] 1`,
		`"\"[1]\""`:                                 `$ [1]`, // unwrapped only once
		`{"out":"[1]"}`:                             `$ {"out":"[1]"}`,
		`{"content":[{"type":"text","text":"{\"logs\":[1]}"}]}`:                      `$.logs[0] 1`,
		`[{"type":"text","text":"a"},{"type":"text","text":"b"}]`:                    "$ a\nb",
		`[{"type":"text","text":"{\"a\":1}"},{"type":"text","text":"{\"a\":2}"}]`:    `$[0] {"a":1} | $[1] {"a":2}`,
		`{"content":[{"type":"text","text":"two"}],"structuredContent":{"n":[2]}}`:   `$.n[0] 2`,
		`{"content":[{"type":"text","text":"a"}],"page":1}`:                          `$.content[0] {"type":"text","text":"a"}`,
		`[{"type":"text","text":"a","id":7}]`:                                        `$ a`,
		`{"password":"hunter2-x9","u":"pg://a:\u001b[1ms3cr3t9@h"}`:                  `$ {"password":"[REDACTED]","u":"pg://a:[REDACTED]@h"}`,
		`[{"name":"DB_PASSWORD","value":"hunter2-x9"},{"commit":"3f2a9c1d3f2a9c1"}]`: `$[0] {"name":"DB_PASSWORD","value":"[REDACTED]"} | $[1] {"commit":"3f2a9c1d3f2a9c1"}`,
	} {
		c, err := Clean([]byte(raw), nil)
		if err != nil {
			t.Fatalf("%q: %v", raw, err)
		}
		var refs []string
		for _, n := range c.Root.Refs() {
			refs = append(refs, n.Path()+" "+n.Text())
		}
		if got := strings.Join(refs, " | "); got != want {
			t.Errorf("%q:\n got %q\nwant %q", raw, got, want)
		}
	}
	if c, _ := Clean([]byte(`{"content":[{"type":"image","data":"AA=="}],"isError":true}`), nil); c.Root != nil || !c.Failed {
		t.Errorf("a failed call with only an image: %+v", c)
	}
	for depth, want := range map[int]error{maxDepth: nil, maxDepth + 1: errDepth, 1 << 20: errDepth} {
		if _, err := Clean([]byte(strings.Repeat("[", depth)+strings.Repeat("]", depth)), nil); !errors.Is(err, want) {
			t.Errorf("depth %d: %v", depth, err)
		}
	}
}

func TestPatternThatBreaksJSONStillHides(t *testing.T) {
	r, _ := redact.New([]string{`"pin":\d+,`})
	if c, err := Clean([]byte(`{"pin":4711,"a":1}`), r); err != nil || strings.Contains(c.Root.Text(), "4711") {
		t.Errorf("got %s, %v", c.Root.Text(), err)
	}
}

// Whatever a tool returns, each part can be cited by its own path and text.
func FuzzClean(f *testing.F) {
	for _, seed := range []string{`{"a b":[1,{"é\n":"x"}],"true":[[]]}`, `"[1]"`, "\x1b[0mx", `{"content":[{"type":"text","text":"[2]"}]}`, `{"":[""]}`} {
		f.Add([]byte(seed), "a=1", "$..a")
	}
	f.Fuzz(func(t *testing.T, raw []byte, excerpt, path string) {
		c, err := Clean(raw, nil)
		if err != nil || c.Root == nil {
			return
		}
		if text := c.Root.Text(); !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\x1b") {
			t.Fatalf("stored %q", text)
		}
		var finder Finder
		for _, ref := range c.Root.Refs() {
			nodes, err := c.Root.Select(ref.Path())
			if err != nil || len(nodes) != 1 || nodes[0] != ref {
				t.Fatalf("%s selects %d nodes: %v", ref.Path(), len(nodes), err)
			}
			if !finder.Find(ref, ref.Text()).exact() {
				t.Fatalf("%s does not hold its own text %q", ref.Path(), ref.Text())
			}
		}
		excerpt = Printable(excerpt)
		finder.Find(c.Root, excerpt)
		finder.Near(c.Root, excerpt)
		finder.Nearest(c.Root, excerpt)
		_, _ = c.Root.Select(path)
	})
}
