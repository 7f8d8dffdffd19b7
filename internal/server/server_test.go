package server

import (
	"bytes"
	"io"
	"log/slog"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/project"
)

func start(t testing.TB) (http.Handler, *gatekeeper.Gate) {
	s, g := listening(t)
	return s.handler(), g
}

func listening(t testing.TB) (*Server, *gatekeeper.Gate) {
	p, err := project.Open(t.TempDir(), project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	live, err := p.Live(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	s, err := Listen(t.Context(), Config{
		Project: live, Log: slog.New(slog.DiscardHandler),
		Address: "127.0.0.1:0", MaxBody: 1 << 20, MaxExport: 8 << 20, Timeout: time.Minute,
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = s.listener.Close(), live.Close() })
	return s, s.seen.Load().Gate
}

func post(h http.Handler, path, mediaType string, body io.Reader) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(http.MethodPost, "http://localhost"+path, body), httptest.NewRecorder()
	r.Header.Set("Content-Type", mediaType)
	h.ServeHTTP(w, r)
	return w
}

func nested(number protowire.Number, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), slices.Concat(parts...))
}

func pair(number protowire.Number, key string, value []byte) []byte {
	return nested(number, nested(1, []byte(key)), nested(2, value))
}

func str(s string) []byte { return nested(1, []byte(s)) }

func exported() []byte {
	active := protowire.AppendVarint(protowire.AppendTag(nil, 3, protowire.VarintType), math.MaxUint64)
	load := protowire.AppendFixed64(protowire.AppendTag(nil, 4, protowire.Fixed64Type), math.Float64bits(0.5))
	tool := nested(2, nested(1, []byte{0xAB}), nested(2, []byte{0xCD}), nested(5, []byte("execute_tool pool")), nested(99, []byte("a later field")),
		pair(9, "gen_ai.tool.call.result", nested(6, pair(1, "active", active), pair(1, "load", load), pair(1, "logs", nested(5, nested(1, str(`"full":`)), nested(1, str("é")))))))
	return nested(1, nested(1, pair(1, "session.id", str("s"))), nested(2, tool, nested(2, nested(5, []byte("chat")))))
}

func TestATraceIsRecordedOnceInEitherEncoding(t *testing.T) {
	h, g := start(t)
	const asJSON = `{"resourceSpans":[{"resource":{"attributes":[{"key":"session.id","value":{"stringValue":"s"}}]},"scopeSpans":[{"spans":[
		{"traceId":"ab","spanId":"cd","name":"execute_tool pool","attributes":[{"key":"gen_ai.tool.call.result","value":{"kvlistValue":{"values":[
		{"key":"active","value":{"intValue":"-1"}},{"key":"load","value":{"doubleValue":0.5}},
		{"key":"logs","value":{"arrayValue":{"values":[{"stringValue":"\"full\":"},{"stringValue":"é"}]}}}]}}}]}]}]}]}`
	for _, c := range [][2]string{{protobufType, string(exported())}, {protobufType, string(exported())}, {jsonType, asJSON}, {protobufType, ""}, {jsonType, "{}"}} {
		if w := post(h, "/v1/traces", c[0], strings.NewReader(c[1])); w.Code != http.StatusOK || w.Header().Get("Content-Type") != c[0] {
			t.Fatalf("%s: %d %s", c[0], w.Code, w.Body)
		}
	}
	list, err := g.Invocations(t.Context(), gatekeeper.Filter{})
	if err != nil || len(list) != 1 {
		t.Fatalf("recorded %v, %v", list, err)
	}
	if v, _ := g.Invocation(t.Context(), list[0].ID); v.Session != "s" || v.Tool != "pool" || v.Result != `{"active":-1,"load":0.5,"logs":["\"full\":","é"]}` {
		t.Errorf("recorded %+v", v)
	}
	post(h, "/v1/traces?session=other", protobufType, bytes.NewReader(exported()))
	if list, _ := g.Invocations(t.Context(), gatekeeper.Filter{Session: "other"}); len(list) != 1 {
		t.Errorf("the session in the query has %v", list)
	}
}

func TestATraceSentAgainWithASessionIsRecordedOnce(t *testing.T) {
	h, g := start(t)
	const trace = `{"resourceSpans":[{"scopeSpans":[{"spans":[{"spanId":"cd","name":"execute_tool pool"}]}]}]}`
	for _, query := range []string{"", "?session=s", "?session=s"} {
		post(h, "/v1/traces"+query, jsonType, strings.NewReader(trace))
	}
	if list, err := g.Invocations(t.Context(), gatekeeper.Filter{}); err != nil || len(list) != 1 || list[0].Session != "s" {
		t.Errorf("recorded %v, %v", list, err)
	}
}

func TestALargeBodyGivesBackItsRoom(t *testing.T) {
	h, _ := start(t)
	for _, size := range []int{400_000, 600_000, 400_000} {
		unmeasured := io.MultiReader(strings.NewReader(`{"tool":"t","result":"` + strings.Repeat("a ", size) + `"}`))
		if w := post(h, "/v1/record", jsonType, unmeasured); w.Code != map[bool]int{true: 200, false: 413}[size < 1<<19] {
			t.Errorf("%d bytes: %d %.200s", 2*size, w.Code, w.Body)
		}
	}
}

func TestOpenAPIHasEveryRoute(t *testing.T) {
	var doc struct {
		Paths map[string]map[string]struct {
			Security []map[string][]scope `json:"security"`
		} `json:"paths"`
	}
	if err := json.Unmarshal([]byte(openAPI), &doc); err != nil {
		t.Fatal(err)
	}
	for _, r := range routes() {
		if r.path == "/openapi.json" {
			continue
		}
		operation, ok := doc.Paths[r.path][strings.ToLower(r.method)]
		var needs scope
		for _, s := range operation.Security {
			needs = s["token"][0]
		}
		if delete(doc.Paths, r.path); !ok || needs != r.scope {
			t.Errorf("%s: described %v, with the scope %q", r.path, ok, needs)
		}
	}
	for path := range doc.Paths {
		t.Errorf("%s is described, and not served", path)
	}
}

func FuzzProtobuf(f *testing.F) {
	f.Add(exported())
	h, _ := start(f)
	f.Fuzz(func(t *testing.T, message []byte) {
		if out, err := appendMessage(nil, message, exportRequest, 0); err == nil && !jsontext.Value(out).IsValid() {
			t.Errorf("it became %s", out)
		}
		if w := post(h, tracesPath, protobufType, bytes.NewReader(message)); w.Code >= 500 {
			t.Errorf("%d %q", w.Code, w.Body)
		}
	})
}

func FuzzRequests(f *testing.F) {
	f.Add(`{"session":"s","tool":"t","arguments":[1],"result":"a"}`)
	f.Add(`{"session":"s","answer":{"claims":[]},"forbid":["a"]}`)
	f.Add(`{"resourceSpans":[{"scopeSpans":[{"spans":[{"name":"execute_tool t"}]}]}]}`)
	h, _ := start(f)
	f.Fuzz(func(t *testing.T, body string) {
		for _, r := range routes() {
			if w := post(h, r.path, jsonType, strings.NewReader(body)); w.Code >= 500 || !jsontext.Value(w.Body.Bytes()).IsValid() {
				t.Errorf("%s: %d %s", r.path, w.Code, w.Body)
			}
		}
	})
}

func TestAnExposedServerAnswersToAddressesAndItsNames(t *testing.T) {
	s := &Server{Config: Config{Hosts: []string{"gate.example:8443", "*.fleet.example"}}, exposed: true}
	for host, want := range map[string]bool{"192.0.2.7": true, "gate.example": true, "a.fleet.example": true, "afleet.example": false, "other.example": false, "": false} {
		if s.answersTo(host) != want {
			t.Errorf("%q: want %v", host, want)
		}
	}
}

func TestWarnsOfSpansThatNameNoSession(t *testing.T) {
	h, _ := start(t)
	const asJSON = `{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"ab","spanId":"cd","name":"execute_tool pool"}]}]}]}`
	asProtobuf := string(nested(1, nested(2, nested(2, nested(5, []byte("execute_tool pool"))))))
	for _, c := range [][4]string{
		{"", jsonType, asJSON, `{"partialSuccess":{"errorMessage":"` + noSession + "\"}}\n"},
		{"?session=s", jsonType, asJSON, "{}\n"},
		{"", protobufType, asProtobuf, string(nested(1, nested(2, []byte(noSession))))},
		{"?session=s", protobufType, asProtobuf, ""},
	} {
		if w := post(h, "/v1/traces"+c[0], c[1], strings.NewReader(c[2])); w.Code != http.StatusOK || w.Body.String() != c[3] {
			t.Errorf("%s %s: %d %q", c[0], c[1], w.Code, w.Body)
		}
	}
}
