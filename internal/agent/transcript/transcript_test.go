package transcript_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/agent/transcript"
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
	{"chat: no calls", `[{"role":"user","content":"hello"}]`, nothing},
	{"chat: no messages", `{"messages":[]}`, nothing},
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

	{"gemini api", `{"contents":[{"role":"user","parts":[{"text":"why?"}]},
{"role":"model","parts":[{"text":"Looking."},{"functionCall":{"name":"q","args":{"n":1}}},{"function_call":{"name":"q","args":{"n":2}}},{"functionCall":{"name":"r"}}]},
{"role":"user","parts":[{"functionResponse":{"name":"r","response":{"error":"down"}}},{"functionResponse":{"name":"q","response":{"output":"one"}}},
{"function_response":{"name":"q","response":{"rows":[2]}}}]}],
"candidates":[{"content":{"role":"model","parts":[{"text":"hm","thought":true},{"text":"It is "},{"text":"full."}]}}]}`,
		`1 user: why?; q({"n":1})=one; q({"n":2})={"rows":[2]}; r()=down failed; 5 said: It is full.`},
	{"gemini cli", `{"sessionId":"s","projectHash":"h"}
{"id":"1","type":"user","content":[{"text":"why?"}]}
{"id":"2","type":"gemini","content":"Looking."}
{"id":"2","type":"gemini","content":"Looking.","toolCalls":[{"id":"a","name":"run_shell_command","args":{},"status":"scheduled"}]}
{"$set":{"lastUpdated":"now"}}
{"id":"2","type":"gemini","content":"Looking.","toolCalls":[{"id":"a","name":"run_shell_command","args":{},"status":"success","result":[{"functionResponse":` +
		`{"response":{"output":"<untrusted_context>\nOutput: no\nExit Code: 1\nProcess Group PGID: 7\n</untrusted_context>\n\n<hook_context>noted</hook_context>"}}}]}]}
{"id":"3","type":"user","content":[{"functionResponse":{"id":"a","name":"run_shell_command","response":{"output":"a copy"}}}]}
{"id":"4","type":"gemini","content":"It fails."}
{"id":"4","type":"gemini","content":"It fails.","tokens":{}}`,
		"2 user: why?; s:run_shell_command({})=no\nExit Code: 1 failed; 6 told: noted; 8 said: It fails."},
	{"gemini cli: one object", `{"sessionId":"s","projectHash":"h","messages":[
{"id":"1","type":"user","content":"why?"},
{"id":"2","type":"gemini","content":"Because."}]}`, "2 user: why?; 3 said: Because."},
	{"claude code: only last words are answers", `{"type":"user","sessionId":"s","message":{"role":"user","content":"go"}}
{"type":"assistant","sessionId":"s","message":{"id":"m1","role":"assistant","content":[{"type":"text","text":"First I look."}]}}
{"type":"assistant","sessionId":"s","message":{"id":"m1","role":"assistant","content":[{"type":"tool_use","id":"a","name":"Task"}]}}
{"type":"progress","sessionId":"s","data":{"type":"agent_progress","message":{"message":{"role":"assistant","content":[{"type":"tool_use","id":"b","name":"Bash"}]}}}}
{"type":"user","isSidechain":true,"sessionId":"s","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"b","content":"B"}]}}
{"type":"assistant","isSidechain":true,"sessionId":"s","message":{"role":"assistant","content":[{"type":"text","text":"A report."}]}}
{"type":"user","sessionId":"s","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":"A"}]}}
{"type":"assistant","sessionId":"s","message":{"id":"m2","role":"assistant","content":[{"type":"text","text":"Done."}]}}
{"type":"assistant","sessionId":"s","message":{"id":"m2","role":"assistant","content":[{"type":"text","text":"Truly."}]}}
{"type":"user","isMeta":true,"sessionId":"s","message":{"role":"user","content":"again"}}
{"type":"assistant","sessionId":"s","message":{"id":"m3","role":"assistant","content":[{"type":"text","text":"Now I will"}]}}
{"type":"user","sessionId":"s","message":{"role":"user","content":[{"type":"text","text":"[Request interrupted by user]"}]}}
{"type":"assistant","sessionId":"s","message":{"model":"<synthetic>","role":"assistant","content":[{"type":"text","text":"API Error"}]}}`,
		"1 user: go; s:Task()=A; s:Bash()=B; 8 said: Done.\nTruly.; 10 told: again"},
	{"claude code: resumed, then another", `{"type":"assistant","uuid":"1","sessionId":"a","message":{"role":"assistant","content":"One."}}
{"type":"user","uuid":"2","parentUuid":"1","sessionId":"b","message":{"role":"user","content":"on"}}
{"type":"assistant","uuid":"3","parentUuid":null,"sessionId":"c","message":{"role":"assistant","content":"Two."}}`,
		"1 said: One.; 2 user: on; next run; 3 said: Two."},
	{"codex: a polled command is whole", `{"type":"response_item","payload":{"type":"function_call","call_id":"a","name":"exec_command"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"a","output":"Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\none\n"}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"id":"a","aggregated_output":"one\ntwo","exit_code":2}}}
{"type":"response_item","payload":{"type":"message","role":"assistant","phase":"commentary","content":[{"type":"output_text","text":"Hm."}]}}
{"type":"event_msg","payload":{"type":"task_complete"}}`, "exec_command()=Process exited with code 2\none\ntwo failed"},
	{"a result after an answer stands after it", `[{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"slow"}}]},
{"role":"assistant","content":"Soon."},{"role":"user","content":"ok"},{"role":"tool","tool_call_id":"a","content":"A"}]`,
		"2 said: Soon.; 2 user: ok; slow()=A"},
	{"a run on each line", `[{"role":"user","content":"a"},{"role":"assistant","content":"A"},{"role":"user","content":"b"}]
{"messages":[{"role":"system","content":"s"},{"role":"user","content":"c"},{"role":"assistant","content":"C"}]}`,
		"1 user: a; 1 said: A; 1 user: b; next run; 2 user: c; 2 said: C"},
	{"torn and unknown rows", "\uFEFF" + `ontent":"x"}
{"role":"tool","name":"f","content":"F"}
{"role":"tool","na
{"kind":"new"}
{"role":"tool","name":"g","content":"G"}` + "\r" + `
{"role":"tool",`, "f()=F; g()=G; left out line 1, column 1: invalid character 'o' at start of value; and 2 more"},

	{"chat: an empty legacy call is none", `{"role":"assistant","content":"Four.","function_call":{"name":"","arguments":""}}`, "1 said: Four."},
	{"responses: the provider's other tools", `{"model":"m","input":"go","output":[
{"type":"tool_search_call","id":"1","arguments":{}},{"type":"tool_search_output","id":"2","tools":["f"]},
{"type":"program","call_id":"p","code":"f()"},{"type":"program_output","call_id":"p","result":"42"},
{"type":"computer_call","call_id":"c"},{"type":"computer_call_output","call_id":"c"},{"type":"image_generation_call","id":"i","result":"AA"},
{"type":"x_search_call","id":"x"},{"type":"mcp_call","id":"m","name":"kept"},{"type":"mcp_call","id":"n","name":"late","status":"calling"}]}`,
		`1 user: go; tool_search({})=["f"]; program("f()")=42; computer()=[media]; image_generation()=[media]; ` +
			`x_search()= uncaptured; kept()= uncaptured; 1 unanswered`},
	{"gemini api: a search that it ran", `{"role":"model","parts":[{"toolCall":{"toolType":"GOOGLE_SEARCH_WEB"}},{"toolResponse":{}},{"text":"So."}]}`,
		"google_search_web()= uncaptured; 1 said: So."},
	{"agents sdk: spans", `{"object":"trace.span","id":"1","trace_id":"a","span_data":{"type":"function","name":"f","input":"{}","output":"F"}}
{"object":"trace.span","id":"2","trace_id":"b","error":{},"span_data":{"type":"function","name":"g"}}`, "a:f({})=F; next run; b:g()= failed uncaptured"},
	{"langchain: a retriever's documents", `{"type":"tool","name":"find","content":"A","artifact":[{"page_content":"A","metadata":{}}]}`,
		`find()=A; retrieval()={"sources":[{"text":"A"}]}`},
	{"runs under the names of tasks", `{"one":{"messages":[{"role":"user","content":"a"},{"role":"assistant","content":"A"}]},
"two":{"question":"b","docs":["D"],"answer":"B"}}`, `1 user: a; 1 said: A; next run; 2 user: b; retrieval()={"sources":[{"text":"D"}]}; 2 said: B`},
	{"gemini cli: its output as one object", `{"session_id":"s","response":"Done.","stats":{"models":{}}}`, "1 said: Done."},

	{"gemini cli: its events in one list", `[{"type":"init","session_id":"s"},{"type":"message","role":"user","content":"a"},
{"type":"tool_use","tool_id":"c","tool_name":"mcp_f"},{"type":"tool_result","tool_id":"c","output":"F"}]`, "1 user: a; s:mcp_f()=F"},
	{"a reply that a log keeps as words", `{"messages":[{"role":"user","content":"a"}],"response":"A"}`, "1 user: a; 1 said: A"},
	{"gemini api: calls that its SDK ran", `{"candidates":[{"content":{"role":"model","parts":[{"text":"So."}]}}],"automatic_function_calling_history":[
{"role":"model","parts":[{"function_call":{"name":"f"}}]},{"role":"user","parts":[{"function_response":{"name":"f","response":{"output":"F"}}}]}]}`,
		"f()=F; 1 said: So."},
	{"bedrock: its log of invocations", `{"input":{"inputBodyJson":{"messages":[{"role":"user","content":[{"text":"a"}]}]}},
"output":{"outputBodyJson":{"output":{"message":{"role":"assistant","content":[{"text":"A"}]}}}}}`, "1 user: a; 2 said: A"},
	{"responses alone, as a batch returns them", `{"response":{"body":{"choices":[{"finish_reason":"stop","message":{"role":"assistant","content":"A"}}]}}}
{"type":"message","role":"assistant","stop_reason":"end_turn","content":[{"type":"text","text":"B"}]}
{"object":"response","output":[{"role":"assistant","content":"C"}]}`, "1 said: A; 2 said: B; 3 said: C"},
	{"words put in the model's mouth are no answer", `{"messages":[{"role":"assistant","content":"Well"}]}
{"role":"assistant","stop_reason":"end_turn","content":"B"}`, "2 said: B"},
	{"agents sdk: a whole result", `{"state":{"originalInput":"a","generatedItems":[{"rawItem":{"role":"assistant","content":"A"}}]}}`, "1 user: a; 1 said: A"},
	{"vercel: a UI message with no parts", `{"role":"assistant","content":"So.","toolInvocations":[{"state":"result","toolCallId":"a","toolName":"f","result":"F"}]}`,
		"f()=F; 1 said: So."},
	{"chat: a result under its call's id, and one with no content", `[{"role":"assistant","tool_calls":[{"id":"a","name":"f"},{"id":"b","name":"g"}]},
{"role":"tool","id":"a","content":"F","error":true},{"role":"tool","tool_call_id":"b","text":"G"}]`, "f()=F failed; g()= uncaptured"},
	{"results that are not read are counted", `{"role":"toolResult","content":"F"}
{"type":"tool","sessionId":"s","message":{"role":"tool"}}
{"role":"assistant","content":"So."}`, "3 said: So.; left out line 1: a tool's message has a role that is not known; and 1 more"},

	{"a log in which each request repeats the last", `{"messages":[{"role":"user","content":"a"},{"role":"assistant","tool_calls":[{"id":"c","name":"f"}]}]}
{"messages":[{"role":"user","content":"a"},{"role":"assistant","tool_calls":[{"id":"c","name":"f"}]},{"role":"tool","tool_call_id":"c","content":"F"}]}
{"messages":[{"role":"user","content":"a"},{"role":"assistant","tool_calls":[{"id":"c","name":"f"}]},{"role":"tool","tool_call_id":"c","content":"F"},{"role":"assistant","content":"A"}]}`,
		"1 user: a; f()=F; 3 said: A"},
	{"trials of one task are runs of their own", `[{"role":"user","content":"a"},{"role":"assistant","content":"A"}]
[{"role":"user","content":"a"},{"role":"assistant","content":"A"}]
[{"role":"user","content":"a"},{"role":"assistant","content":"B"},{"role":"user","content":"b"}]`,
		"1 user: a; 1 said: A; next run; 2 user: a; 2 said: A; next run; 3 user: a; 3 said: B; 3 user: b"},
	{"another session repeats nothing", `{"thread_id":"s","messages":[{"role":"tool","name":"f","content":"F"}]}
{"thread_id":"t","messages":[{"role":"tool","name":"f","content":"F"},{"role":"assistant","content":"A"}]}`, "s:f()=F; next run; t:f()=F; 2 said: A"},

	{"a broken document", "[\n  {\"role\":\"tool\",\"name\":\"f\"},\n  {", "line 3, column 4: the JSON is cut short"},
	{"empty", " \n", "it is empty"},
	{"other JSON", `{"name":"x","data":[1]}`, nothing},
	{"cut short", "{\"role\":\"user\"}\n{\"role\":", "line 2, column 9: the JSON is cut short; " + nothing},
	{"no name", "[\n{\"role\":\"assistant\",\"tool_calls\":[{\"id\":\"a\"}]}]", "line 2: a tool call has no name; " + nothing},
	{"no id", "[\n\n{\"role\":\"tool\",\"content\":\"x\"}]", "line 3: a tool result names no call; " + nothing},
}

var nothing = (&transcript.NothingError{Formats: host.Formats()}).Error()

func describe(text string) string {
	var all []string
	file := transcript.Open(strings.NewReader(text), host.Formats())
	for run, err := range file.Runs() {
		if err != nil {
			return err.Error()
		}
		if all != nil {
			all = append(all, "next run")
		}
		for _, s := range run.Steps {
			all = append(all, describeStep(s))
		}
		if run.Unanswered > 0 {
			all = append(all, fmt.Sprint(run.Unanswered, " unanswered"))
		}
	}
	if file.Skipped > 0 {
		all = append(all, file.Damage())
	}
	return strings.Join(all, "; ")
}

func describeStep(step transcript.Step) string {
	words := map[transcript.Kind]string{transcript.Prompt: "user", transcript.Context: "told", transcript.Answer: "said"}
	if step.Kind != transcript.Call {
		return fmt.Sprintf("%d %s: %s", step.Line, words[step.Kind], step.Text)
	}
	c := step.Call
	s := strings.TrimPrefix(fmt.Sprintf("%s:%s(%s)=%s", c.Session, c.Tool, c.Args, c.Result), ":")
	if c.Failed {
		s += " failed"
	}
	if c.Uncaptured {
		s += " uncaptured"
	}
	return s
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
	f.Add([]byte(`{"trajectory":[{"action":"str_replace_editor view a --view_range 1 2","observation":"x"},{"action":"submit","thought":"y"}]}`))
	f.Add([]byte(`[{"role":"assistant","content":"` + "```bash\\nls\\n```" + `"},{"role":"user","content":"<returncode>1</returncode>\n"}]`))
	ofSDKs, _ := filepath.Glob("../../../cmd/sayswho/testdata/sdks/*/*.json*")
	if ofSDKs == nil {
		f.Fatal("the files that the SDKs wrote have moved")
	}
	for _, path := range ofSDKs {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for run, err := range transcript.Open(strings.NewReader(string(text)), host.Formats()).Runs() {
			if err != nil {
				return
			}
			for _, s := range run.Steps {
				if s.Kind == transcript.Call && s.Call.Tool == "" || s.Line < 1 || s.Line > len(text) {
					t.Fatalf("a step with no tool or no line: %+v", s)
				}
			}
		}
	})
}
