package server

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/agent/transcript"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
)

func attribute(key, value string) string {
	return fmt.Sprintf(`{"key":%q,"value":{"stringValue":%q}}`, key, value)
}

func exportOf(session string, spans ...string) string {
	return `{"resourceSpans":[{"scopeSpans":[{"spans":[` + strings.Join(spans, ",") + `]}],"resource":{"attributes":[` +
		attribute("session.id", session) + `]}}]}`
}

// randomTrace returns the spans of a trace, and the session of each tool among them.
func randomTrace(random *rand.Rand, trace, resource string) (spans []string, want map[string]string) {
	want = map[string]string{}
	var inherited []string
	for i := range 12 {
		parent, session, own, name := "", "", "", "step"
		if i > 0 {
			p := max(0, i-1-random.IntN(3))
			parent, session = fmt.Sprintf("a%d", p), inherited[p]
		}
		if random.IntN(4) == 0 || i == 0 && random.IntN(2) == 0 {
			own = fmt.Sprint(trace, "-agent-", i)
		}
		inherited = append(inherited, cmp.Or(own, session))
		if i > 0 && random.IntN(2) == 0 {
			tool := fmt.Sprint(trace, "-tool-", i)
			name = "execute_tool " + tool
			want[tool] = cmp.Or(inherited[i], resource)
		}
		spans = append(spans, fmt.Sprintf(`{"traceId":%q,"spanId":"a%d","parentSpanId":%q,"name":%q,"attributes":[%s]}`,
			trace, i, parent, name, attribute("session.id", own)))
	}
	return spans, want
}

func TestACallFindsItsSessionInAnyOrderOfExports(t *testing.T) {
	h, g := start(t)
	for seed := range uint64(24) {
		random := rand.New(rand.NewPCG(seed, 0))
		trace, resource := fmt.Sprint("f", seed), []string{"", "service"}[seed%2]
		spans, want := randomTrace(random, trace, resource)
		random.Shuffle(len(spans), func(i, j int) { spans[i], spans[j] = spans[j], spans[i] })
		var exports []string
		for some := range slices.Chunk(spans, 1+random.IntN(4)) {
			exports = append(exports, exportOf(resource, some...))
		}
		for range 2 { // the second time is a retry
			var all sync.WaitGroup
			for _, export := range exports {
				all.Go(func() {
					if w := post(h, tracesPath, jsonType, strings.NewReader(export)); w.Code != http.StatusOK {
						t.Errorf("seed %d: %d %s", seed, w.Code, w.Body)
					}
				})
				if seed%3 > 0 {
					all.Wait()
				}
			}
			all.Wait()
		}
		served := map[string]string{}
		calls, err := g.Invocations(t.Context(), gatekeeper.Filter{})
		for _, v := range calls {
			if _, twice := served[v.Tool]; twice {
				t.Errorf("seed %d: %s is recorded twice", seed, v.Tool)
			}
			if strings.HasPrefix(v.Tool, trace+"-") {
				served[v.Tool] = v.Session
			}
		}
		if err != nil || fmt.Sprint(served) != fmt.Sprint(want) {
			t.Errorf("seed %d: the server has %v, %v; want %v", seed, served, err, want)
		}
		if imported := sessionsIn(t, strings.Join(exports, "\n")); fmt.Sprint(imported) != fmt.Sprint(want) {
			t.Errorf("seed %d: a file has %v; want %v", seed, imported, want)
		}
	}
}

func sessionsIn(t *testing.T, file string) map[string]string {
	sessions := map[string]string{}
	for run, err := range transcript.Open(strings.NewReader(file), transcript.APIs()).Runs() {
		if err != nil {
			t.Fatal(err)
		}
		for _, step := range run.Steps {
			sessions[step.Call.Tool] = step.Call.Session
		}
	}
	return sessions
}

func TestACallWaitsForItsOwnAncestors(t *testing.T) {
	h, g := start(t)
	spanOf := func(id, parent, name, session string) string {
		return fmt.Sprintf(`{"traceId":"Ab","spanId":%q,"parentSpanId":%q,"name":%q,"attributes":[%s]}`, id, parent, name, attribute("session.id", session))
	}
	for _, step := range [][2]string{
		{spanOf("c1", "B1", "execute_tool t", "") + "," + spanOf("b2", "a1", "a sibling", "sibling"), ""},
		{spanOf("d1", "d2", "a cycle", "") + "," + spanOf("d2", "d1", "a cycle", ""), ""},
		{spanOf("a1", "0000000000000000", "the root", "outer"), "outer"},
		{spanOf("b1", "a1", "its agent", "inner"), "inner"},
		{spanOf("a1", "", "the root", "outer"), "inner"},
	} {
		w := post(h, tracesPath, jsonType, strings.NewReader(exportOf("", step[0])))
		calls, err := g.Invocations(t.Context(), gatekeeper.Filter{})
		if err != nil || len(calls) != 1 || calls[0].Session != step[1] || w.Body.String() != "{}\n" {
			t.Fatalf("after %s: %v, %v, %s", step[0], calls, err, w.Body)
		}
	}
}

func TestABadSpanCostsOnlyItself(t *testing.T) {
	h, g := start(t)
	tool := func(name, more string) string {
		return `{"name":"execute_tool ` + name + `","attributes":[` + more + `]}`
	}
	bad := []string{
		`7`, tool(`a\u0000`, ""), tool("t", attribute("session.id", strings.Repeat("s", 600))),
		tool("t", attribute("output.value", strings.Repeat("[", 300)+strings.Repeat("]", 300))),
		tool("t", attribute("output.value", strings.Repeat("a ", 1<<19))),
	}
	export := exportOf("s", slices.Concat([]string{tool("first", "")}, bad, []string{tool("", ""), tool("last", "")})...)
	if w := post(h, tracesPath, jsonType, strings.NewReader("\uFEFF"+export)); w.Code != 200 || !strings.Contains(w.Body.String(), `"rejectedSpans":"5"`) {
		t.Errorf("JSON: %d %s", w.Code, w.Body)
	}
	cutShort := nested(2, []byte{0x2A, 0x7F})
	export = string(nested(1, nested(2, cutShort, nested(2, nested(5, []byte("execute_tool other"))))))
	want := nested(1, []byte{0x08, 1}, nested(2, []byte("left out 1 span; the first: a field is cut short or malformed")))
	if w := post(h, tracesPath+"?session=s", protobufType, strings.NewReader(export)); w.Code != 200 || w.Body.String() != string(want) {
		t.Errorf("protobuf: %d %q", w.Code, w.Body)
	}
	if calls, err := g.Invocations(t.Context(), gatekeeper.Filter{Session: "s"}); err != nil || len(calls) != 4 {
		t.Errorf("recorded %v, %v", calls, err)
	}
}

func TestAnExportMayBeLargerThanOtherBodies(t *testing.T) {
	h, g := start(t)
	padding := attribute("gen_ai.input.messages", strings.Repeat("a ", 1000))
	var spans []string
	for i := range 1200 {
		spans = append(spans, fmt.Sprintf(`{"spanId":"a%d","startTimeUnixNano":"%d","name":"execute_tool t%d","attributes":[%s]}`, i, 2000-i, i, padding))
	}
	export := exportOf("s", spans...)
	if w := post(h, tracesPath, jsonType, strings.NewReader(export)); w.Code != 200 || w.Body.String() != "{}\n" {
		t.Fatalf("%d %s", w.Code, w.Body)
	}
	if calls, err := g.Invocations(t.Context(), gatekeeper.Filter{}); err != nil || len(calls) != 1200 || calls[0].Tool != "t1199" {
		t.Errorf("recorded %d calls, %v", len(calls), err)
	}
	if w := post(h, tracesPath, jsonType, strings.NewReader(strings.Repeat(export, 4))); w.Code != 413 || !strings.Contains(w.Body.String(), "--max-export") {
		t.Errorf("%d %s", w.Code, w.Body)
	}
}
