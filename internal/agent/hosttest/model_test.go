//go:build hosts && linux

package hosttest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
)

// An object is JSON in the shape of a maker's API.
type object = map[string]any

// A move is what the model does in one turn: it calls a tool, or else says something.
type move struct {
	server, tool string
	args         object
	text         string
}

// A step chooses a move from all that the model has been shown.
type step func(shown request) move

func say(text string) step { return func(request) move { return move{text: text} } }

func call(tool string, args object) step {
	return func(request) move { return move{tool: tool, args: args} }
}

// An excerpt is some words from the call whose receipt has a mark in it.
type excerpt struct{ words, mark string }

// cite answers with quotations, as the hook has told the model to.
func cite(excerpts ...excerpt) step {
	return func(shown request) move {
		var text strings.Builder
		for _, e := range excerpts {
			fmt.Fprintf(&text, "I saw this.\n\n> %s\n> --- `%s` `$`\n\n", e.words, shown.receipt(e.mark))
		}
		return move{text: text.String()}
	}
}

// A request is the body of one, with its line breaks and HTML marks unescaped.
type request string

func (r request) has(text string) bool { return strings.Contains(string(r), text) }

// last returns the first group of the last match of a pattern, or "".
func (r request) last(pattern string) string {
	matches := regexp.MustCompile(pattern).FindAllStringSubmatch(string(r), -1)
	if matches == nil {
		return ""
	}
	return matches[len(matches)-1][1]
}

// receipt returns the id in the last receipt that has a mark in it.
func (r request) receipt(mark string) string {
	return r.last(`(inv_\w+) records [^\n;]*` + regexp.QuoteMeta(mark))
}

// A model plays a script. Past its end, it repeats the last step.
type model struct {
	script []step
	// write puts the nth move into the form of the host's API.
	write func(w http.ResponseWriter, r *http.Request, n int, m move)

	mu       sync.Mutex
	requests []request
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	var offered struct{ Tools []json.RawMessage }
	if err != nil || json.Unmarshal(body, &offered) != nil {
		http.NotFound(w, r)
		return
	}
	if strings.HasSuffix(strings.ToLower(r.URL.Path), "tokens") {
		sendJSON(w, object{"input_tokens": 1, "totalTokens": 1})
		return
	}
	if len(offered.Tools) == 0 { // a chore of the host's own, such as a title
		m.write(w, r, 0, move{text: "{}"})
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	shown := request(strings.NewReplacer(`\n`, "\n", `\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(string(body)))
	next := m.script[min(len(m.requests), len(m.script)-1)]
	m.requests = append(m.requests, shown)
	m.write(w, r, len(m.requests), next(shown))
}

func sendJSON(w http.ResponseWriter, body object) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body)
}

func sendEvents(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

func encode(value any) string {
	text, _ := json.Marshal(value) // the tests give it only maps, lists and strings
	return string(text)
}

// writeMessage speaks Anthropic's Messages API.
func writeMessage(w http.ResponseWriter, _ *http.Request, n int, m move) {
	block := object{"type": "text", "text": ""}
	delta := object{"type": "text_delta", "text": m.text}
	reason := "end_turn"
	if m.server != "" {
		m.tool = "mcp__" + m.server + "__" + m.tool
	}
	if m.tool != "" {
		block = object{"type": "tool_use", "id": fmt.Sprint("toolu_", n), "name": m.tool, "input": object{}}
		delta = object{"type": "input_json_delta", "partial_json": encode(m.args)}
		reason = "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	message := object{
		"id": fmt.Sprint("msg_", n), "type": "message", "role": "assistant", "model": "scripted", "content": []object{}, "usage": usage,
	}
	sendEvents(w,
		object{"type": "message_start", "message": message},
		object{"type": "content_block_start", "index": 0, "content_block": block},
		object{"type": "content_block_delta", "index": 0, "delta": delta},
		object{"type": "content_block_stop", "index": 0},
		object{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": usage},
		object{"type": "message_stop"},
	)
}

// writeResponse speaks OpenAI's Responses API.
func writeResponse(w http.ResponseWriter, _ *http.Request, n int, m move) {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": m.text}}}
	if m.tool != "" {
		item = object{"type": "function_call", "call_id": fmt.Sprint("call_", n), "name": m.tool, "arguments": encode(m.args)}
	}
	if m.server != "" {
		item["namespace"] = "mcp__" + m.server
	}
	item["id"] = fmt.Sprint("item_", n)
	response := object{"id": fmt.Sprint("resp_", n)}
	sendEvents(w,
		object{"type": "response.created", "response": response},
		object{"type": "response.output_item.done", "item": item},
		object{"type": "response.completed", "response": response},
	)
}

// writeCandidate speaks the Gemini API.
func writeCandidate(w http.ResponseWriter, r *http.Request, _ int, m move) {
	part := object{"text": m.text}
	if m.server != "" {
		m.tool = "mcp_" + m.server + "_" + m.tool
	}
	if m.tool != "" {
		part = object{"functionCall": object{"name": m.tool, "args": m.args}}
	}
	reply := object{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}}
	if strings.Contains(r.URL.Path, "stream") {
		sendEvents(w, reply)
	} else {
		sendJSON(w, reply)
	}
}
