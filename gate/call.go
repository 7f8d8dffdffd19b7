package gate

import "time"

// A Call is a tool call to be recorded.
type Call struct {
	// Session may be empty. The call is then unowned, and no answer can cite it
	// until the hook of a coding agent sees its id and adopts it.
	Session string
	Tool    string
	// Arguments is JSON. Anything else is kept as a JSON string.
	Arguments []byte
	// Result is JSON or text, perhaps wrapped in a JSON string or in MCP content.
	// An empty result is evidence that there was nothing.
	Result []byte
	// NoResult means that the result was not captured, so nothing can be checked.
	NoResult bool
	// Failed is also set by an MCP result with isError.
	Failed bool
	// Origin is Manual if empty.
	Origin Origin
	// Key, if set, makes recording idempotent: the same call with the same Key
	// adds nothing to a Session, which takes over the first if that is unowned.
	// Another call with that Key is recorded like any other.
	Key string
}

// Origin says how a call came to be recorded.
type Origin string

// The origins.
const (
	FromHook   Origin = "hook"
	FromProxy  Origin = "proxy"
	FromRun    Origin = "run"
	FromImport Origin = "import"
	Manual     Origin = "manual"
)

// An Invocation is a call as it is recorded, without its secrets.
type Invocation struct {
	ID      string    `json:"id"`
	Session string    `json:"session,omitzero"`
	Tool    string    `json:"tool"`
	Origin  Origin    `json:"origin"`
	Failed  bool      `json:"failed"`
	Time    time.Time `json:"time"`
	// Repeat is set by Record if the call was there already, under its Key.
	Repeat bool `json:"repeat,omitzero"`
	// Refs is empty only if no result was captured. If the refs would be many times the
	// size of the result, it has the first few and the last.
	Refs []Ref `json:"evidence_refs,omitzero"`
	// Arguments is JSON or empty, and Result is JSON or plain text.
	Arguments string `json:"-"`
	Result    string `json:"-"`
}

// A Ref is a part of a result that an answer can cite.
type Ref struct {
	RawPath string `json:"raw_path"`
	// Text restates the part: a string as it reads, anything else as JSON. It is
	// cut short at the limit for an excerpt.
	Text string `json:"text"`
}
