package chat

import (
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/verifier"
)

func TestReadsTheWordsOfTheModel(t *testing.T) {
	for message, want := range map[string]string{
		`{"content":"PASS"}`:                          "PASS",
		`{"content":"<think>PASS?</think>REJECT"}`:    "REJECT",
		`{"content":"<think>PASS"}`:                   "",
		`{"content":null,"reasoning_content":"PASS"}`: "",
		`{"content":[{"type":"thinking","text":"PASS"},{"type":"text","text":"REJECT"}]}`: "REJECT",
	} {
		if got, err := read(200, `{"choices":[{"message":`+message+`}]}`); got != want || err != nil {
			t.Errorf("%s: got %q, %v", message, got, err)
		}
	}
}

func TestAsksAtTheCompletionsOfABase(t *testing.T) {
	for url, want := range map[string]string{
		"http://localhost:11434/v1":                   "http://localhost:11434/v1/chat/completions",
		"http://[::1]:8080/":                          "http://[::1]:8080/chat/completions",
		"https://llm.example/v1/chat/completions?v=2": "https://llm.example/v1/chat/completions?v=2",
		"http://llm.example/v1":                       "plain http",
		"https://me:secret@llm.example/v1":            "user or password",
		"localhost:11434":                             "not of the form",
	} {
		// The request is only made, and not sent.
		req, err := request(t.Context(), verifier.Endpoint{URL: url, Model: "m"}, "a-key", []byte("{}"))
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && req.URL.String() != want {
			t.Errorf("%s: got %v, %v", url, req, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(200, `{"choices":[{"finish_reason":"stop","message":{"content":[{"type":"text","text":"PASS"}]}}]}`)
	f.Add(429, `{"error":{"message":"slow down"}}`)
	f.Fuzz(func(t *testing.T, status int, body string) {
		if text, err := read(status, body); err != nil && text != "" || err == nil && status != 200 {
			t.Errorf("got %q, %v", text, err)
		}
	})
}
