package proxy

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
)

// converse plays lines from the client (>) and the server (<). The client must
// get the server's line as it is, or else the line marked = that follows it.
func converse(t *testing.T, script string) (recorded []call.Call, r *Relay) {
	t.Helper()
	r = New(func(c call.Call) string { recorded = append(recorded, c); return "R" })
	lines := strings.Split(strings.TrimSpace(script), "\n")
	for i, line := range lines {
		var got strings.Builder
		want := line[2:] + "\n"
		switch line[0] {
		case '>':
			_ = r.Requests(&got, strings.NewReader(want))
		case '<':
			_ = r.Responses(&got, strings.NewReader(want))
		default:
			continue
		}
		if i+1 < len(lines) && lines[i+1][0] == '=' {
			want = lines[i+1][2:] + "\n"
		}
		if got.String() != want {
			t.Errorf("\n got %swant %s", &got, want)
		}
	}
	return recorded, r
}

const block = `{"type":"text","text":"R"}`

func TestOnlyFinalResultsChange(t *testing.T) {
	recorded, _ := converse(t, `
< starting up, not JSON
> {"id":1,"method":"tools/call","params":{"name":"a","arguments":{"n":1.50},"_meta":{"sessionId":"s"}}}
> {"id":"1","method":"x/unknown"}
< {"id":1,"method":"sampling/createMessage"}
> {"id":1,"result":{}}
< {"id":"1", "result":{"content":[]}}
< {"id":1, "result":{"x":"\u00e9<", "content":[{"type":"new"}],"structuredContent":{"n":9007199254740993}}}
= {"id":1, "result":{"x":"\u00e9<", "content":[{"type":"new"},`+block+`],"structuredContent":{"n":9007199254740993,"sayswho_receipt":"R"}}}
> {"id":2,"method":"tools/call","params":{"name":"b"}}
< {"id":2,"result":{"resultType":"input_required","requestState":"x"}}
> [{"id":3,"method":"tools/call","params":{"name":"b"}},{"id":4,"method":"tools/call","params":{"name":"c"}}]
< [{"id":4,"error":{"code":1}},{"id":3,"result":{"resultType":"complete","isError":true,"structuredContent":[1]}}]
= [{"id":4,"error":{"code":1}},{"id":3,"result":{"resultType":"complete","isError":true,"structuredContent":[1],"content":[`+block+`]}}]`)
	if len(recorded) != 3 || recorded[0].Session != "s" || recorded[0].Args != `{"n":1.50}` || recorded[0].Failed || !recorded[1].Failed || !recorded[2].Failed {
		t.Errorf("recorded %+v", recorded)
	}
}

func TestATaskIsRecordedOnceItIsDone(t *testing.T) {
	recorded, _ := converse(t, `
> {"id":1,"method":"tools/call","params":{"name":"old"}}
< {"id":1,"result":{"task":{"taskId":"t","status":"working"}}}
> {"id":2,"method":"tasks/get","params":{"taskId":"t"}}
< {"id":2,"result":{"taskId":"t","status":"completed"}}
> {"id":3,"method":"tasks/result","params":{"taskId":"t"}}
< {"id":3,"result":{"content":[]}}
= {"id":3,"result":{"content":[`+block+`]}}
> {"id":4,"method":"tasks/result","params":{"taskId":"t"}}
< {"id":4,"result":{"content":[]}}
= {"id":4,"result":{"content":[`+block+`]}}
> {"id":5,"method":"tools/call","params":{"name":"new"}}
< {"id":5,"result":{"resultType":"task","taskId":"u","status":"working"}}
> {"id":6,"method":"tasks/get","params":{"taskId":"u"}}
< {"id":6,"result":{"taskId":"u","status":"completed","result":{"content":[]}}}
= {"id":6,"result":{"taskId":"u","status":"completed","result":{"content":[`+block+`]}}}`)
	if len(recorded) != 2 || recorded[0].Tool != "old" || recorded[1].Tool != "new" {
		t.Errorf("recorded %+v", recorded)
	}
}

func TestAbandonAnswersWhatIsAwaited(t *testing.T) {
	_, r := converse(t, `
> {"id":"a","method":"tools/call","params":{"name":"f"}}
> {"id":2,"method":"ping"}
> {"method":"notifications/cancelled","params":{"requestId":2}}`)
	var got strings.Builder
	if r.Abandon(&got, "gone"); got.String() != `{"jsonrpc":"2.0","id":"a","error":{"code":-32000,"message":"gone"}}`+"\n" {
		t.Error(&got)
	}
}

func TestResultsFitTheSchemaThatWasListed(t *testing.T) {
	const strict = `"properties":{"n":{"type":"number"}},"additionalProperties":false`
	for schema, room := range map[string]bool{
		`{` + strict + `}`:                                    true,
		`{"additionalProperties":{"type":"number"}}`:          true,
		`{"$ref":"#/$defs/a","$defs":{"a":{` + strict + `}}}`: true,
		`{"oneOf":[{` + strict + `},{"required":["m"]}]}`:     true,
		`{"allOf":[{` + strict + `},{"maxProperties":1}]}`:    false,
		`{"propertyNames":{"maxLength":1}}`:                   false,
		`{"patternProperties":{".*":{"type":"number"}}}`:      false,
	} {
		r := New(func(call.Call) string { return "R" })
		var out strings.Builder
		_ = r.Requests(&out, strings.NewReader(`[{"id":1,"method":"tools/list"},{"id":2,"method":"tools/call","params":{"name":"f"}}]`))
		out.Reset()
		_ = r.Responses(&out, strings.NewReader(`[{"id":1,"result":{"tools":[{"name":"f","outputSchema":`+schema+`}]}},{"id":2,"result":{"structuredContent":{"n":1}}}]`))
		var replies []struct {
			Result struct {
				Tools             []struct{ OutputSchema *jsonschema.Schema }
				StructuredContent map[string]any
			}
		}
		if err := json.Unmarshal([]byte(out.String()), &replies); err != nil {
			t.Fatal(err)
		}
		listed, err := replies[0].Result.Tools[0].OutputSchema.Resolve(nil)
		if err != nil {
			t.Fatal(err)
		}
		result := replies[1].Result.StructuredContent
		if err := listed.Validate(result); err != nil || (result[call.ReceiptKey] == "R") != room {
			t.Errorf("%s: %v: %v", schema, result, err)
		}
	}
}

func FuzzResponses(f *testing.F) {
	f.Add(`{"id":1,"result":{"content":[],"structuredContent":{}}}`)
	f.Add(`[{"id":2,"result":{"tools":[{"outputSchema":{"anyOf":[{"$ref":"#/a"}],"a":{"$ref":"#/a"}}}]}}]`)
	f.Fuzz(func(t *testing.T, line string) {
		line = strings.ReplaceAll(line, "\n", " ") + "\n"
		r := New(func(call.Call) string { return "R" })
		var out strings.Builder
		_ = r.Requests(&out, strings.NewReader(`[{"id":1,"method":"tools/call","params":{"name":"f"}},{"id":2,"method":"tools/list"}]`))
		out.Reset()
		_ = r.Responses(&out, strings.NewReader(line))
		if out.Len() < len(line) || json.Valid([]byte(line)) != json.Valid([]byte(out.String())) {
			t.Fatalf("%q became %q", line, &out)
		}
	})
}
