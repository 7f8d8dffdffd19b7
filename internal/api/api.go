// Package api has the messages of the HTTP API, for the server and its client.
// openapi.json in package server describes them.
package api

import (
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Lenient lets a tool's JSON pass as the tool wrote it.
func Lenient() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// MaxPage is the most rows in one reply.
const MaxPage = 1000

// A Call is a tool call to be recorded.
type Call struct {
	Session   string         `json:"session,omitzero"`
	Tool      string         `json:"tool,omitzero"`
	Arguments jsontext.Value `json:"arguments,omitzero"`
	// Result is absent if none was captured. Text is a JSON string.
	Result jsontext.Value `json:"result,omitzero"`
	Failed bool           `json:"failed,omitzero"`
	Origin string         `json:"origin,omitzero"`
	Key    string         `json:"key,omitzero"`
}

// A Recording is one call, or several.
type Recording struct {
	Call  `json:",inline"`
	Calls []Call `json:"calls,omitzero"`
}

// An Invocation is a call as it is recorded.
type Invocation struct {
	ID        string         `json:"id"`
	Session   string         `json:"session,omitzero"`
	Tool      string         `json:"tool"`
	Origin    string         `json:"origin"`
	Failed    bool           `json:"failed"`
	Time      time.Time      `json:"time"`
	Repeat    bool           `json:"repeat,omitzero"`
	Refs      jsontext.Value `json:"evidence_refs,omitzero"`
	Arguments string         `json:"arguments,omitzero"`
	Format    string         `json:"format,omitzero"`
	Result    string         `json:"result,omitzero"`
}

// Invocations is a list, oldest first. Earlier, if set, is the value of "before"
// that gets the page before it.
type Invocations struct {
	Invocations []Invocation `json:"invocations"`
	Earlier     int64        `json:"earlier,omitzero"`
}

// A Prompt is what the user said to an agent.
type Prompt struct {
	Session string `json:"session"`
	Text    string `json:"text"`
	Origin  string `json:"origin,omitzero"`
}

// An Adoption asks that a session be given an unowned call.
type Adoption struct {
	ID      string `json:"id"`
	Session string `json:"session"`
}

// Adopted has the call, if the session has it now.
type Adopted struct {
	Adopted    bool        `json:"adopted"`
	Invocation *Invocation `json:"invocation,omitzero"`
}

// An Answer is to be judged.
type Answer struct {
	Session string `json:"session"`
	// Answer is a string that holds Markdown or JSON, or is that JSON itself.
	Answer jsontext.Value `json:"answer,omitzero"`
	// Sources is a list of what the answer may cite, which is recorded first.
	Sources jsontext.Value `json:"sources,omitzero"`
	// Response, in place of Answer, is a provider's response, or a string that holds one.
	Response jsontext.Value `json:"response,omitzero"`
	// Unchecked, in place of Answer, is why there is one that cannot be judged.
	Unchecked string   `json:"unchecked,omitzero"`
	Verdict   string   `json:"verdict,omitzero"`
	Forbid    []string `json:"forbid,omitzero"`
	Note      string   `json:"note,omitzero"`
	Key       string   `json:"key,omitzero"`
}

// An Evaluation is one run of the gate.
type Evaluation struct {
	ID       string         `json:"id"`
	Session  string         `json:"session"`
	Time     time.Time      `json:"time"`
	Verdict  string         `json:"verdict"`
	Verifier jsontext.Value `json:"verifier_evaluation,omitzero"`
	Note     string         `json:"note,omitzero"`
	Answer   string         `json:"answer,omitzero"`
}

// Evaluations is a list like Invocations.
type Evaluations struct {
	Evaluations []Evaluation `json:"evaluations"`
	Earlier     int64        `json:"earlier,omitzero"`
}

// An Error is a refusal or a failure. A reply has it under "error".
type Error struct {
	Status  int    `json:"-"`
	Code    string `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
}

func (e *Error) Error() string { return e.Message }

// Failure is the body of a reply whose status is not 200.
type Failure struct {
	Error *Error `json:"error"`
}
