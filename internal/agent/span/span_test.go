package span

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// spanWith returns a span whose attributes are pairs of keys and values.
func spanWith(name string, pairs ...string) string {
	var list []string
	for ; len(pairs) > 0; pairs = pairs[2:] {
		list = append(list, fmt.Sprintf(`{"key":%q,"value":{"stringValue":%q}}`, pairs[0], pairs[1]))
	}
	return fmt.Sprintf(`{"name":%q,"attributes":[%s]}`, name, strings.Join(list, ","))
}

var samples = map[string]string{
	spanWith("ai.toolCall", "ai.toolCall.name", "find", "ai.toolCall.args", `{"q":1}`, "ai.toolCall.result", "[2]",
		"ai.telemetry.metadata.sessionId", "s"): `s:find({"q":1})=[2]`,
	spanWith("search", "openinference.span.kind", "RETRIEVER", "input.value", "retries",
		"retrieval.documents.10.document.content", "__REDACTED__", "retrieval.documents.10.document.id", "b",
		"retrieval.documents.2.document.content", "Retry twice.", "retrieval.documents.2.document.metadata", `{"source":"a.md"}`,
	): `:retrieval({"query":"retries"})={"sources":[{"url":"a.md","text":"Retry twice."},{"id":"b","text":"[no readable text]"}]}`,
	spanWith("retrieval docs", "gen_ai.operation.name", "retrieval",
		"gen_ai.retrieval.documents", `[{"id":"a","content":"Retry twice."}]`): `:retrieval()={"sources":[{"id":"a","text":"Retry twice."}]}`,
	spanWith("search", "openinference.span.kind", "RETRIEVER"): `:retrieval() uncaptured`,
	spanWith("execute_tool", "gen_ai.tool.call.result", "F"):   `:unknown()=F`,
}

func TestReadsCallsByEachConvention(t *testing.T) {
	for text, want := range samples {
		v, _ := rawjson.Parse([]byte(text))
		head, err := ReadHead(v)
		c := ReadCall(v)
		got := fmt.Sprintf("%s:%s(%s)", head.Session, c.Tool, c.Args)
		if c.Uncaptured {
			got += " uncaptured"
		} else {
			got += "=" + c.Result
		}
		if err != nil || !head.IsCall || got != want {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
}

func FuzzSpan(f *testing.F) {
	for text := range samples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, _ := rawjson.Parse([]byte(text))
		if head, _ := ReadHead(v); head.IsCall && ReadCall(v).Tool == "" {
			t.Error("a call has no tool")
		}
	})
}
