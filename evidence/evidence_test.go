package evidence_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/build"
	"log/slog"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/evidence"
)

const (
	marker = "[REDACTED]"
	secret = "ghp_" + "R8tq2LmZx9Vb4Nk7Wd1Ys6Hc3Jf5Pg0AeUo2"
)

func sample() evidence.Record {
	return evidence.Record{
		Origin: "HTTPS://Shop.Example:443/", ObservationKind: evidence.ObservationA11ySnapshot, ObservedAt: "2026-01-02T16:04:05.9+01:00",
		CandidateLocators: []evidence.CandidateLocator{{Role: "textbox", Name: "Password", Value: marker}, {Role: "button", Name: "<Pay>"}},
		CandidateOutputs:  []evidence.CandidateOutput{{Key: "total", Type: "string", Source: "a11y", Locator: &evidence.CandidateLocator{Role: "status"}}},
		RedactionStatus:   evidence.RedactionCompleted, RedactedFields: []string{"candidateLocators.0.value"},
		Diagnostics: []evidence.Diagnostic{{Level: "info", Message: "seen"}},
		Provenance:  evidence.Provenance{Tool: "test", Session: "run-7"},
	}
}

func normalize(rec evidence.Record) (evidence.Record, error) {
	return (&evidence.RawRecord{Record: rec}).Normalize()
}

func ExampleRawRecord_Normalize() {
	raw := evidence.RawRecord{Record: sample()}
	rec, _ := raw.Normalize()
	data, _ := evidence.MarshalDeterministic(rec)
	fmt.Println(string(data))
	// Output: {"origin":"https://shop.example","observationKind":"accessibility_snapshot","observedAt":"2026-01-02T15:04:05Z","candidateLocators":[{"role":"button","name":"\u003cPay\u003e"},{"role":"textbox","name":"Password","value":"[REDACTED]"}],"candidateOutputs":[{"key":"total","type":"string","source":"a11y","locator":{"role":"status"}}],"redactionStatus":"redacted","redactedFields":["candidateLocators.1.value"],"diagnostics":[{"level":"info","message":"seen"}],"provenance":{"tool":"test","session":"run-7"}}
}

func TestNormalizeRefuses(t *testing.T) {
	type record = evidence.Record
	paths := func(list ...string) func(*record) { return func(r *record) { r.RedactedFields = list } }
	output := func(o evidence.CandidateOutput) func(*record) {
		return func(r *record) { o.Key, o.Type = "k", "string"; r.CandidateOutputs[0] = o }
	}
	for _, c := range []struct {
		want   string
		change func(*record)
	}{
		{"redactionStatus must", func(r *record) { r.RedactionStatus = "" }},
		{"pending", func(r *record) { r.RedactionStatus = evidence.RedactionPending }},
		{"is not empty", func(r *record) { r.RedactionStatus = evidence.RedactionNotRequired }},
		{"is empty", paths()},
		{"twice", paths("candidateLocators.0.value", "candidateLocators[0].value")},
		{"names no field", paths("candidateLocators.1.name")},
		{"names no field", paths("candidateLocators.9.value")},
		{"names no field", paths(secret)},
		{"origin is required", func(r *record) { r.Origin = "" }},
		{"credentials", func(r *record) { r.Origin = "https://ada:" + secret + "@shop.example" }},
		{"path", func(r *record) { r.Origin = "https://shop.example/pay" }},
		{"query", func(r *record) { r.Origin = "https://shop.example?" }},
		{"http", func(r *record) { r.Origin = "ftp://shop.example" }},
		{"port", func(r *record) { r.Origin = "https://shop.example:70000" }},
		{"RFC 3339", func(r *record) { r.ObservedAt = secret }},
		{"provenance.tool", func(r *record) { r.Provenance.Tool = "" }},
		{"observationKind", func(r *record) { r.ObservationKind = "" }},
		{"role is required", func(r *record) { r.CandidateLocators[1].Role = " " }},
		{"level", func(r *record) { r.Diagnostics[0].Level = "warning" }},
		{"type must", func(r *record) { r.CandidateOutputs[0].Type = "date" }},
		{"unbound", output(evidence.CandidateOutput{FallbackReason: "other"})},
		{"a11y needs", output(evidence.CandidateOutput{Source: "a11y"})},
		{"jsonld needs", output(evidence.CandidateOutput{Source: "jsonld", Property: "p", Selector: "p"})},
		{"fallbackReason", output(evidence.CandidateOutput{Source: "css", Selector: "p"})},
		{"source must", output(evidence.CandidateOutput{Source: "xpath"})},
		{"session holds a secret", func(r *record) { r.Provenance.Session = "Bearer q7Zx2Lm9Vb4Tk8Wd3Zp1" }},
		{"session holds a secret", func(r *record) { r.Provenance.Session = "sid=q7Zx2Lm9Vb4Tk8Wd3Zp1" }},
		{"text holds a secret", func(r *record) { r.CandidateLocators[0].Text = "hunter2" }},
	} {
		rec := sample()
		c.change(&rec)
		if _, err := normalize(rec); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), secret) {
			t.Errorf("got %v, want an error with %q and no secret", err, c.want)
		}
	}
}

// stringsIn returns every string in v, so that a new field cannot be forgotten.
func stringsIn(v reflect.Value) (all []reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		return []reflect.Value{v}
	case reflect.Pointer:
		return stringsIn(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			all = append(all, stringsIn(v.Field(i))...)
		}
	case reflect.Slice:
		for i := range v.Len() {
			all = append(all, stringsIn(v.Index(i))...)
		}
	}
	return all
}

func TestASecretAnywhereIsRefused(t *testing.T) {
	for i := range stringsIn(reflect.ValueOf(new(sample()))) {
		rec := sample()
		stringsIn(reflect.ValueOf(&rec))[i].SetString("see " + secret)
		if _, err := normalize(rec); err == nil || strings.Contains(err.Error(), secret) {
			t.Errorf("string %d: got %v", i, err)
		}
	}
}

func TestNormalizeCopies(t *testing.T) {
	raw := evidence.RawRecord{Record: sample()}
	rec, err := raw.Normalize()
	if again, _ := normalize(rec); err != nil || !reflect.DeepEqual(again, rec) {
		t.Fatalf("normalising twice gives %v, then %v (%v)", rec, again, err)
	}
	for _, s := range stringsIn(reflect.ValueOf(&rec)) {
		s.SetString("changed")
	}
	if !reflect.DeepEqual(raw.Record, sample()) {
		t.Errorf("the raw record changed: %v", raw.Record)
	}
}

func shuffled[T any](r *rand.Rand, list []T) []T {
	list = slices.Clone(list)
	r.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return list
}

func TestOrderNeverShows(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pick := func() string { return []string{"", "a", marker}[r.IntN(3)] }
	locator := func() evidence.CandidateLocator {
		return evidence.CandidateLocator{Role: "link", Name: pick(), Text: pick(), Value: pick(), AmbiguityNote: pick()}
	}
	encode := func(records []evidence.Record) string {
		records = shuffled(r, records)
		for i, rec := range records {
			rec.CandidateLocators, rec.CandidateOutputs, rec.Diagnostics = shuffled(r, rec.CandidateLocators), shuffled(r, rec.CandidateOutputs), shuffled(r, rec.Diagnostics)
			at := slices.IndexFunc(rec.CandidateLocators, func(l evidence.CandidateLocator) bool { return l.Role == "textbox" })
			rec.RedactedFields = shuffled(r, []string{fmt.Sprintf("candidateLocators[%d].value", at), "candidateLocators.value"})
			direct, _ := evidence.MarshalDeterministic(rec)
			records[i], _ = normalize(rec)
			if normal, _ := json.Marshal(records[i]); !bytes.Equal(direct, normal) {
				t.Fatalf("Normalize and MarshalDeterministic differ:\n%s\n%s", normal, direct)
			}
		}
		evidence.Sort(records)
		data, _ := json.Marshal(records)
		return string(data)
	}
	for range 200 {
		records := make([]evidence.Record, 3)
		for i := range records {
			rec, _ := normalize(sample())
			for range 6 {
				rec.CandidateLocators = append(rec.CandidateLocators, locator())
				rec.CandidateOutputs = append(rec.CandidateOutputs,
					evidence.CandidateOutput{Key: "k", Type: "string", Source: "a11y", Locator: new(locator())},
					evidence.CandidateOutput{Key: "k", Type: "string", Selector: pick(), Property: pick()})
				rec.Diagnostics = append(rec.Diagnostics, evidence.Diagnostic{Level: "warn", Message: pick(), Field: pick()})
			}
			records[i] = rec
		}
		if a, b := encode(records), encode(records); a != b {
			t.Fatalf("two orders give\n%s\n%s", a, b)
		}
	}
}

func TestRawDataIsNeverShown(t *testing.T) {
	raw := evidence.RawRecord{Record: sample(), RawData: []byte("hunter2")}
	shown := func(raw evidence.RawRecord) string {
		var out bytes.Buffer
		timeless := &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
			if a.Key == slog.TimeKey {
				return slog.Attr{}
			}
			return a
		}}
		for _, v := range []any{raw, &raw, []evidence.RawRecord{raw}, struct{ R *evidence.RawRecord }{&raw}} {
			for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%x", "%d"} {
				fmt.Fprintf(&out, verb, v)
			}
			slog.New(slog.NewTextHandler(&out, timeless)).Info("", "raw", v)
			slog.New(slog.NewJSONHandler(&out, timeless)).Info("", "raw", v)
			if err := json.NewEncoder(&out).Encode(v); err != nil {
				t.Fatal(err)
			}
		}
		return out.String()
	}
	first := shown(raw)
	if raw.RawData = []byte("another"); shown(raw) != first {
		t.Errorf("the output depends on the raw data:\n%s", first)
	}
}

func TestMatches(t *testing.T) {
	loc := evidence.CandidateLocator{Role: "button", Name: "Pay", AmbiguityNote: "one of 2"}
	d := evidence.LocatorDecision{ActionHint: "pay", Locator: evidence.CandidateLocator{Role: "button", Name: "Pay"}}
	if !d.Matches("pay", loc) || d.Matches("", loc) {
		t.Error("a decision must match its own action, whatever the note")
	}
	for i := range 4 {
		other := loc
		if reflect.ValueOf(&other).Elem().Field(i).SetString("x"); d.Matches("pay", other) {
			t.Errorf("it matches %v", other)
		}
	}
}

func TestImportsStayLight(t *testing.T) {
	light := []string{"/internal/origin", "/internal/redact", "/internal/gutter"}
	for _, dir := range []string{".", ".." + light[0], ".." + light[1], ".." + light[2]} {
		p, err := build.ImportDir(dir, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range p.Imports {
			isLight := slices.ContainsFunc(light, func(suffix string) bool { return strings.HasSuffix(path, suffix) })
			if strings.Contains(path, ".") && !isLight || path == "database/sql" || path == "os/exec" {
				t.Errorf("%s imports %s", dir, path)
			}
		}
	}
}
