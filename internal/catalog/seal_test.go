package catalog

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"
)

// TestMain makes the property tests the same on every run, unless flags say otherwise.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "30")
	os.Exit(m.Run())
}

type object = map[string]any

func generic(t fataler, text []byte) (root object) {
	t.Helper()
	if err := json.Unmarshal(text, &root); err != nil {
		t.Fatalf("%v", err)
	}
	return root
}

// compact sorts keys, which for this test's data is RFC 8785.
func compact(value any) []byte {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(value)
	return bytes.ReplaceAll(bytes.TrimSpace(out.Bytes()), []byte(`\u2028`), []byte("\u2028"))
}

func macOf(message []byte) string {
	h := hmac.New(sha256.New, []byte("sayswho/1"))
	h.Write(message)
	return hex.EncodeToString(h.Sum(nil))
}

// sealByTheBook is a second implementation of docs/catalog.md, which shares no
// code with the first. It is also what a forger would use.
func sealByTheBook(root object) {
	seal := func(seal any, typ string, place, record object, without ...string) any {
		record = maps.Clone(record)
		for _, name := range without {
			delete(record, name)
		}
		s := seal.(object)
		s["mac"] = macOf(compact(object{"by": s["by"], "place": place, "record": record, "type": typ}))
		return s["mac"]
	}
	names, total := []any{}, 0
	for list, typ := range map[string]string{"claims": "claim", "terms": "term"} {
		for _, entry := range root[list].([]any) {
			e := entry.(object)
			owner := e["id"]
			if typ == "term" {
				owner, names = e["name"], append(names, e["name"])
			}
			ids := []any{}
			for _, item := range e["evidence"].([]any) {
				seal(item.(object)["seal"], "evidence", object{"owner": owner}, item.(object), "seal")
				ids, total = append(ids, item.(object)["id"]), total+1
			}
			var last any
			for i, v := range e["verdicts"].([]any) {
				last = seal(v.(object)["seal"], "verdict", object{"owner": owner, "index": i, "previous": last}, v.(object), "seal")
			}
			seal(e["seal"], typ, object{"evidence": ids, "last_verdict": last}, e, "seal", "evidence", "verdicts")
		}
	}
	for name, place := range map[string]object{"next_claim_seq": {"terms": names}, "next_evidence_seq": {"evidence": total}} {
		seal(root[name+"_seal"], "counter", place, object{"name": name, "schema_version": 2, "value": root[name]})
	}
}

func TestPublishedVectors(t *testing.T) {
	text, err := os.ReadFile("testdata/sealed.json")
	doc, errDoc := os.ReadFile("../../docs/catalog.md")
	if err != nil || errDoc != nil {
		t.Fatal(err, errDoc)
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if again := written(t, sound(t, text)); !bytes.Equal(again, text) {
		t.Errorf("the catalog is written back as\n%s", again)
	}
	vectors := regexp.MustCompile(`(?m)^(\{"by":.*\})\r?\n([0-9a-f]{64})\r?$`).FindAllSubmatch(doc, -1)
	if len(vectors) < 5 {
		t.Errorf("the page has %d vectors, want one of each type", len(vectors))
	}
	for _, v := range vectors {
		if macOf(v[1]) != string(v[2]) || !bytes.Contains(text, v[2]) {
			t.Errorf("%s is not the seal of %s in sealed.json", v[2], v[1])
		}
	}
}

func TestWrittenCatalogsFollowTheBookAndTheSchema(t *testing.T) {
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(Schema()), &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		text := randomCatalog(t)
		root := generic(t, text)
		if err := resolved.Validate(root); err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		if sealByTheBook(root); !bytes.Equal(compact(root), compact(generic(t, text))) {
			t.Fatalf("the two implementations disagree on\n%s", text)
		}
		if again := written(t, sound(t, compact(root))); !bytes.Equal(again, text) {
			t.Fatalf("once reformatted, it is written back as\n%s\nnot as\n%s", again, text)
		}
		root["claims"].([]any)[0].(object)["kind"] = "bogus"
		if resolved.Validate(root) == nil {
			t.Fatalf("the schema allows any kind")
		}
	})
}

// tamper calls try with each single change to a JSON value in place, and undoes it.
func tamper(path string, value any, set func(any), try func(what string)) {
	attempt := func(what string, changed any) {
		set(changed)
		try(what + " " + path)
		set(value)
	}
	switch v := value.(type) {
	case string:
		attempt("alter", v+"0")
	case float64:
		attempt("alter", v+1)
	case bool:
		attempt("alter", !v)
	case []any:
		for i := range v {
			attempt(fmt.Sprint("drop ", i, " of"), slices.Delete(slices.Clone(v), i, i+1))
			attempt(fmt.Sprint("repeat ", i, " of"), slices.Insert(slices.Clone(v), i, v[i]))
			if i > 0 {
				swapped := slices.Clone(v)
				swapped[i-1], swapped[i] = v[i], v[i-1]
				attempt(fmt.Sprint("reorder ", i, " of"), swapped)
			}
			tamper(fmt.Sprint(path, "/", i), v[i], func(x any) { v[i] = x }, try)
		}
	case object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			// To leave out an empty list is to say the same.
			if list, ok := v[key].([]any); !ok || len(list) > 0 {
				without := maps.Clone(v)
				delete(without, key)
				attempt("drop "+key+" of", without)
			}
			tamper(path+"/"+key, v[key], func(x any) { v[key] = x }, try)
		}
		if path != "" && !strings.HasSuffix(path, "seal") {
			with := maps.Clone(v)
			with["added"] = true
			attempt("add to", with)
		}
	}
}

// move calls try with each record given to each other entry.
func move(root object, try func(what string)) {
	entries := slices.Concat(root["claims"].([]any), root["terms"].([]any))
	for i, from := range entries {
		for j, to := range entries {
			for _, list := range []string{"evidence", "verdicts"} {
				from, to := from.(object), to.(object)
				if a, b := from[list].([]any), to[list].([]any); i != j && len(a) > 0 {
					from[list], to[list] = a[:len(a)-1], append(slices.Clone(b), a[len(a)-1])
					try(fmt.Sprint("move ", list, " from ", i, " to ", j))
					from[list], to[list] = a, b
				}
			}
		}
	}
}

func TestEveryTamperingIsFound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		root := generic(t, randomCatalog(t))
		// Each catalog takes its share of the hundreds of changes, to stay quick.
		const shares = 8
		n := rapid.IntRange(0, shares-1).Draw(t, "share")
		try := func(what string) {
			if n++; n%shares != 0 && strings.Count(what, "/") > 3 {
				return
			}
			if c, err := Parse("claims.json", compact(root), nil); err == nil && c.Err() == nil {
				t.Fatalf("not found: %s", what)
			}
		}
		tamper("", root, func(x any) { root = x.(object) }, try)
		move(root, try)
		sound(t, compact(root))
	})
}

func TestHistoryHoldsAgainstAForger(t *testing.T) {
	text, err := os.ReadFile("testdata/sealed.json")
	if err != nil {
		t.Fatal(err)
	}
	base, root, forged := sound(t, text), generic(t, text), 0
	// These lose nothing that was recorded, or leave too little to reseal.
	free := regexp.MustCompile(`seal|updated_at|_seq|^add to /(claims|terms)/\d+/status$|^repeat \d+ of .*/(revisions|verdicts)$|/terms/\d+/uid|drop uid of /terms/\d+$|reorder \d+ of .*/evidence$|^drop (evidence|verdicts|terms) of`)
	try := func(what string) {
		if _, err := Parse("claims.json", compact(root), nil); err != nil || free.MatchString(what) {
			return
		}
		copied := generic(t, compact(root))
		sealByTheBook(copied)
		c, err := Parse("claims.json", compact(copied), nil)
		if err != nil || c.Err() != nil {
			return
		}
		if forged++; c.Verify(base).Verified {
			t.Errorf("not found once resealed: %s", what)
		}
	}
	tamper("", root, func(x any) { root = x.(object) }, try)
	move(root, try)
	if forged < 100 {
		t.Errorf("only %d forgeries had sound seals, so little was tested", forged)
	}
}

func FuzzParse(f *testing.F) {
	text, err := os.ReadFile("testdata/sealed.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(text)
	f.Add([]byte(`{"schema_version":1,"next_claim_seq":2,"next_evidence_seq":2,"x":[1],"claims":[{"id":"clm-1","statement":"s","kind":"safety","level":"unit","verification_method":"test","source":null,"status":{"state":"active"},"evidence":[{"id":"EVD-1","kind":"log","locator":"l","summary":"s","stance":"neutral","recorded_at":"2026-01-02T03:04:05Z"}],"verdicts":null,"created_at":"2026-01-02T03:04:05Z","updated_at":"2026-01-02T03:04:05.5+01:00"}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		c, err := Parse("claims.json", text, nil)
		if err != nil {
			return
		}
		c.Findings()
		if _, err := c.List(Filter{}); err != nil {
			t.Fatal(err)
		}
		before, _ := Parse("claims.json", text, nil)
		if _, err := c.adopt(true); err != nil {
			return
		}
		// What can be adopted is written whole, sealed, and in its final form.
		out := written(t, c)
		after := sound(t, out)
		if in := after.Verify(before); !in.Verified {
			t.Fatalf("adoption lost something: %v", in.Problems)
		}
		if again := written(t, after); !bytes.Equal(again, out) {
			t.Fatalf("written as\n%s\nand then as\n%s", out, again)
		}
	})
}

func TestManyBatchesAreWrittenInOrder(t *testing.T) {
	ed := &edit{Catalog: emptyCatalog(""), now: "2026-01-02T03:04:05Z", redact: strings.Clone}
	claims := make([]Fields, batchSize*(2*runtime.GOMAXPROCS(0)+3)+1)
	for i := range claims {
		claims[i] = Fields{Statement: new(fmt.Sprint("claim ", i))}.WithDefaults()
	}
	if _, err := ed.addClaims(claims); err != nil {
		t.Fatal(err)
	}
	text := written(t, ed.Catalog)
	c := sound(t, text)
	if len(c.claims) != len(claims) || !bytes.Equal(written(t, c), text) {
		t.Errorf("%d claims of %d were read, or they are written back otherwise", len(c.claims), len(claims))
	}
}
