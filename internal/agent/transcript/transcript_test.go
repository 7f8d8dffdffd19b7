package transcript

import (
	"fmt"
	"strings"
	"testing"
)

var cases = []struct{ name, text, want string }{
	{"chat: results out of order, an id used twice, a call with no result", `{"model":"m","messages":[
{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"one","arguments":"{\"n\":1}"}},{"id":"b","custom":{"name":"two","input":"ls"}}]},
{"role":"tool","tool_call_id":"b","content":[{"type":"text","text":"B"}]},{"role":"tool","tool_call_id":"a","content":"A"},
{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"lost"}}]},
{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"three"}}]},{"role":"tool","tool_call_id":"a","content":""}]}`,
		`one({"n":1})=A; two("ls")=B; three()=; 1 unanswered`},
	{"chat: one id in one message", `[{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"one"}},{"id":"a","function":{"name":"two"}}]},
{"role":"tool","tool_call_id":"a","content":"1"},{"role":"tool","tool_call_id":"a","content":"2"}]`, `one()=1; two()=2`},
	{"chat: legacy, a message a line", `{"role":"assistant","function_call":{"name":"f","arguments":"{}"}}
{"role":"function","name":"f","content":"F"}`, `f({})=F`},
	{"chat: the call was trimmed", `[{"role":"tool","tool_call_id":"a","content":"A"}]`, `unknown()=A`},
	{"chat: no calls", `[{"role":"user","content":"hello"}]`, ``},
	{"chat: no messages", `{"messages":[]}`, ``},
	{"responses", `{"input":[{"type":"function_call","id":"fc","call_id":"a","name":"f","arguments":"{}"},
{"type":"function_call_output","call_id":"a","output":[{"type":"input_text","text":"A"}]},
{"type":"function_call","call_id":"b","name":"g"},{"type":"function_call_output","name":"g","output":"B"},
{"type":"shell_call","call_id":"s","action":{"commands":["x"]}},{"type":"shell_call_output","call_id":"s","output":[{"stdout":"o","stderr":"e","outcome":{"exit_code":2}}]}],
"output":[{"type":"mcp_call","id":"m","name":"find","arguments":"{}","output":null,"error":{"message":"down"}},{"type":"web_search_call","id":"w"}]}`,
		"f({})=A; g()=B; shell({\"commands\":[\"x\"]})=o\ne failed; find({})={\"message\":\"down\"} failed; web_search()= uncaptured"},
	{"anthropic", `[{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"f","input":{"n":1.50}},{"type":"mcp_tool_use","id":"b","name":"g","input":{}},
{"type":"mcp_tool_result","tool_use_id":"b","content":[{"type":"image","source":{"data":"AAAA"}}]}]},
{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","status":"running"},{"type":"tool_result","tool_use_id":"a","is_error":true,"content":"no"}]}]`,
		`f({"n":1.50})=no failed; g({})=[media]`},
	{"claude code", `{"type":"summary"}
{"type":"assistant","uuid":"1","sessionId":"s","message":{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"Bash","input":{}}]}}
{"type":"api-request-blob","message":{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"Copy"}]}}
{"type":"system","message":"text"}
{"type":"user","uuid":"2","sessionId":"s","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":"91%"}]}}
{"type":"user","uuid":"2","sessionId":"s","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":"91%"}]}}`,
		`s:Bash({})=91%`},
	{"codex", `{"type":"session_meta","payload":{"id":"s"}}
{"type":"response_item","payload":{"type":"function_call","call_id":"a","name":"exec_command","arguments":"{}"}}
{"type":"response_item","payload":{"type":"function_call","call_id":"b","name":"find","namespace":"mcp__ops"}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"a","aggregated_output":"[1]","exit_code":0}}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"McpToolCall","id":"b","status":"failed"}}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"b","output":"down"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"a","output":"Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code 0\nOutput:\n[1]"}}
{"type":"response_item","payload":{"type":"function_call","call_id":"c","name":"shell"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"c","output":"{\"output\":\"boom\",\"metadata\":{\"exit_code\":1}}"}}`,
		`s:exec_command({})=[1]; s:mcp__ops__find()=down failed; s:shell()=boom failed`},
	{"otlp", `{"resourceSpans":[{"scopeSpans":[{"spans":[
{"traceId":"t","name":"execute_tool late","startTimeUnixNano":"30"},
{"traceId":"t","name":"x","startTimeUnixNano":20,"status":{"code":2},"attributes":[{"key":"openinference.span.kind","value":{"stringValue":"TOOL"}},
 {"key":"tool.name","value":{"stringValue":"oi"}},{"key":"output.value","value":{"stringValue":"no"}}]},
{"traceId":"t","name":"x","startTimeUnixNano":"10","attributes":[{"key":"gen_ai.operation.name","value":{"stringValue":"execute_tool"}},
 {"key":"gen_ai.tool.name","value":{"stringValue":"f"}},{"key":"gen_ai.tool.call.arguments","value":{"stringValue":"{}"}},
 {"key":"gen_ai.tool.call.result","value":{"kvlistValue":{"values":[{"key":"n","value":{"arrayValue":{"values":[{"intValue":"9007199254740993"},{"boolValue":true}]}}}]}}}]},
{"traceId":"t","name":"invoke_agent","attributes":[{"key":"gen_ai.conversation.id","value":{"stringValue":"s"}}]}]}]}]}`,
		`s:f({})={"n":[9007199254740993,true]}; s:oi()=no failed; s:late()= uncaptured`},

	{"empty", " \n", "it is empty"},
	{"other JSON", `{"name":"x","data":[1]}`, errFormat().Error()},
	{"cut short", "{\"role\":\"user\"}\n{\"role\":", "line 2, column 9: the JSON is cut short"},
	{"no name", "[\n{\"role\":\"assistant\",\"tool_calls\":[{\"id\":\"a\"}]}]", "line 2: a tool call has no name"},
	{"no id", "[\n\n{\"role\":\"tool\",\"content\":\"x\"}]", "line 3: a tool result names no call"},
}

func describe(text string) string {
	t, err := Parse([]byte(text))
	if err != nil {
		return err.Error()
	}
	var all []string
	for _, c := range t.Calls {
		s := strings.TrimPrefix(fmt.Sprintf("%s:%s(%s)=%s", c.Session, c.Tool, c.Args, c.Result), ":")
		if c.Failed {
			s += " failed"
		}
		if c.Uncaptured {
			s += " uncaptured"
		}
		all = append(all, s)
	}
	if t.Unanswered > 0 {
		all = append(all, fmt.Sprint(t.Unanswered, " unanswered"))
	}
	return strings.Join(all, "; ")
}

func TestParse(t *testing.T) {
	for _, c := range cases {
		if got := describe(c.text); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range cases {
		f.Add([]byte(c.text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		parsed, err := Parse(text)
		if err != nil {
			return
		}
		for _, c := range parsed.Calls {
			if c.Tool == "" {
				t.Fatalf("a call with no tool: %+v", c)
			}
		}
	})
}
