package gatekeeper

import (
	"context"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/verdict"
	"github.com/sayswho-dev/sayswho/internal/verifier"
)

type verifierInput struct {
	Instructions string                `json:"instructions"`
	Claims       []verifierClaim       `json:"claims"`
	Gatekeeper   gate.GatekeeperResult `json:"gatekeeper_result"`
	// Answer has what the claims leave out: a Markdown answer's uncited paragraphs.
	Answer string `json:"answer,omitzero"`
}

type verifierClaim struct {
	Statement string            `json:"statement"`
	Excerpts  []verifiedExcerpt `json:"verified_excerpts"`
}

type verifiedExcerpt struct {
	Invocation string         `json:"source_invocation_id,omitzero"`
	Tool       string         `json:"tool_name,omitzero"`
	RawPath    string         `json:"raw_path,omitzero"`
	File       *cite.Location `json:"file,omitzero"`
	Excerpt    string         `json:"evidence_excerpt"`
}

func (e *evaluation) verifierInput() ([]byte, error) {
	in := verifierInput{Instructions: verifier.Prompt, Claims: make([]verifierClaim, len(e.claims)), Gatekeeper: e.result()}
	if e.answer != nil {
		in.Answer = e.Redact(strings.Join(e.answer.OwnWords(), "\n\n"))
	}
	for i, c := range e.claims {
		in.Claims[i].Statement = c.statement
	}
	// An excerpt that did not verify is withheld, so that it cannot sway the verifier.
	in.Gatekeeper.Bindings = nil
	for _, b := range e.bindings {
		if b.File != nil {
			b.File = new(*b.File)
			b.File.Path = e.Redact(b.File.Path)
		}
		if b.Code == gate.Verified {
			c := &in.Claims[b.Claim]
			c.Excerpts = append(c.Excerpts, verifiedExcerpt{b.Invocation, b.Tool, b.RawPath, b.File, b.Excerpt})
		}
		b.Statement, b.Excerpt, b.Nearest, b.Hint = "", "", "", ""
		in.Gatekeeper.Bindings = append(in.Gatekeeper.Bindings, b)
	}
	return json.Marshal(in, jsontext.AllowInvalidUTF8(true))
}

// verify adds a verifier's verdict to v, or the fact that it gave none.
func (e *evaluation) verify(ctx context.Context, model gate.Verifier, limit time.Duration, v *gate.VerifierEvaluation) {
	input, err := e.verifierInput()
	var reply []byte
	if err == nil {
		reply, err = verifier.Ask(ctx, model, input, limit)
	}
	var said gate.Verdict
	if err == nil {
		said, v.Reason, err = verifier.ReadReply(e.Redact(string(reply)))
	}
	if err != nil {
		e.bind(as(wholeAnswer, gate.VerifierFailed, "the verifier gave no verdict: "+err.Error(), "nothing in the answer; the verifier must be mended and run again"))
		v.Gatekeeper = e.result()
		return
	}
	v.Verdict = verdict.Worse(said, v.Verdict)
}
