// Package chat is the verifier at an OpenAI-compatible endpoint.
package chat

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/remote"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/verifier"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

const maxReply = 1 << 20

// Verifier returns a verifier that asks an endpoint once for each answer. key may be empty.
func Verifier(e verifier.Endpoint, key string) gate.Verifier {
	key = strings.TrimSpace(key)
	return func(ctx context.Context, input []byte) ([]byte, error) {
		req, err := request(ctx, e, key, input)
		if err != nil {
			return nil, err
		}
		// A redirect would lead to an address that nobody has allowed.
		client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
		resp, err := client.Do(req)
		if err != nil {
			return nil, fmt.Errorf("it cannot be reached: %w", errors.Unwrap(err)) // without the URL, whose query may be a secret
		}
		defer resp.Body.Close()
		body, err := io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
		switch {
		case err != nil:
			return nil, fmt.Errorf("its reply was cut short: %w", err)
		case len(body) > maxReply:
			return nil, errors.New("its reply is over 1 MiB")
		}
		// What it says is kept in the audit. A short key is a placeholder, which may be any word.
		if len(key) >= 8 {
			body = bytes.ReplaceAll(body, []byte(key), []byte("[key]"))
		}
		text, err := read(resp.StatusCode, string(body))
		return []byte(text), err
	}
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// request has only a model and messages, since some endpoint refuses each of the other fields.
func request(ctx context.Context, e verifier.Endpoint, key string, input []byte) (*http.Request, error) {
	address, err := e.Address()
	if err != nil {
		return nil, err
	}
	if key != "" && !remote.KeepsSecrets(address) {
		return nil, errors.New("plain http would show " + verifier.KeyVariable + " to the network; use https, or no key")
	}
	// The instructions go apart from the answer, which is not to be obeyed.
	var parts map[string]jsontext.Value
	if err := json.Unmarshal(input, &parts); err != nil {
		return nil, err
	}
	delete(parts, "instructions")
	data, err := json.Marshal(parts, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(struct {
		Model    string    `json:"model"`
		Messages []message `json:"messages"`
	}{e.Model, []message{{"system", verifier.Prompt}, {"user", string(data)}}})
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	if key != "" {
		req.Header.Set("Authorization", "Bearer "+key)
	}
	return req, nil
}

// read returns what the model said in a reply.
func read(status int, body string) (string, error) {
	reply := result.ParseOrPlain(strings.TrimPrefix(body, "\uFEFF"))
	if status != http.StatusOK {
		return "", refusal(status, reply)
	}
	choices := reply.Member("choices")
	if choices == nil || len(choices.Children) == 0 {
		return "", errors.New("its reply is not a chat completion")
	}
	first := choices.Children[0]
	if reason := first.Member("finish_reason").Text(); reason == "length" || reason == "content_filter" {
		return "", fmt.Errorf("the model was stopped early (%s)", reason)
	}
	text := textOf(first.Member("message").Member("content"))
	// Local servers leave a reasoning model's thoughts before its reply.
	if thoughts, ok := strings.CutPrefix(strings.TrimSpace(text), "<think>"); ok {
		_, text, _ = strings.Cut(thoughts, "</think>")
	}
	return text, nil
}

// textOf reads content that is a string, or a list of parts.
func textOf(content *result.Node) string {
	if content == nil {
		return ""
	}
	if content.Kind == result.String {
		return content.Value
	}
	var text strings.Builder
	for _, part := range content.Children {
		if part.Member("type").Text() == "text" {
			text.WriteString(part.Member("text").Text())
		}
	}
	return text.String()
}

func refusal(status int, reply *result.Node) error {
	answered := strings.TrimSpace(fmt.Sprint("it answered ", status, " ", http.StatusText(status)))
	// The words of these two may show a part of the key.
	if status == http.StatusUnauthorized || status == http.StatusForbidden {
		return fmt.Errorf("%s; see %s", answered, verifier.KeyVariable)
	}
	fault := reply.Member("error")
	if why := cmp.Or(fault.Member("message").Text(), fault.Text()); why != "" {
		return fmt.Errorf("%s: %s", answered, wording.Gist(why, 300))
	}
	return errors.New(answered)
}
