// Package gate has the tool calls of an agent, the answers that cite them, and the
// verdicts on those answers. The work is done by a
// [github.com/sayswho-dev/sayswho.Gate].
//
// No model is involved, and similarity never makes a pass. A pass shows that the
// excerpts are there, not that they support the claims: that is for a [Verifier]
// to say.
package gate

import (
	"context"
	"time"
)

// A Request is an answer to be judged.
type Request struct {
	// Session may be empty with Sources or a Response. One is then made.
	Session string
	// Answer is Markdown with citations, or JSON with claims, which may stand in
	// a code fence or among prose.
	Answer []byte
	// Sources, if not nil, are recorded first, as all that the answer may cite by number.
	Sources []Source
	// Response, in place of Answer, is the JSON of a provider's response, alone or with its
	// request. Its calls and documents are recorded, and its last answer is judged with
	// the provider's own citations. It must not be text that a model wrote.
	Response []byte
	// Forbid has phrases that the answer may not claim, besides the project's.
	Forbid []string
	// Verdict, if set, is that of a verifier that has already run.
	Verdict Verdict
	// Verifier, if set, is asked whether the excerpts support the claims.
	Verifier Verifier
	// VerifierTimeout overrides the project's limit on how long that may take.
	VerifierTimeout time.Duration
	// Note is a few bytes of the caller's own, kept with the evaluation.
	Note string
	// Key, if set, makes the request idempotent: the same request with the same
	// Key gets the first evaluation.
	Key string
}

// A Verifier says whether verified excerpts support the claims made of them. It
// is given JSON, and must reply with a verdict alone, or with one JSON object
// that has a "verdict" and perhaps a "reason". Anything else, an error or a late
// reply keeps the answer from passing.
type Verifier func(ctx context.Context, input []byte) (reply []byte, err error)
