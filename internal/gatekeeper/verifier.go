package gatekeeper

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/wording"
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

func (k *keeper) verifierInput() ([]byte, error) {
	in := verifierInput{Instructions: VerifierPrompt, Claims: make([]verifierClaim, len(k.statements)), Gatekeeper: k.result(), Answer: k.said}
	for i, statement := range k.statements {
		in.Claims[i].Statement = statement
	}
	// An excerpt that did not verify is withheld, so that it cannot sway the verifier.
	in.Gatekeeper.Bindings = nil
	for _, b := range k.bindings {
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
func (k *keeper) verify(ctx context.Context, verifier gate.Verifier, limit time.Duration, v *gate.VerifierEvaluation) {
	input, err := k.verifierInput()
	var reply []byte
	if err == nil {
		reply, err = ask(ctx, verifier, input, limit)
	}
	var verdict gate.Verdict
	if err == nil {
		verdict, v.Reason, err = readReply(k.redact(string(reply)))
	}
	if err != nil {
		k.bind(as(gate.Binding{Claim: gate.WholeAnswer}, gate.VerifierFailed, "the verifier gave no verdict: "+err.Error(), "nothing in the answer; the verifier must be mended and run again"))
		v.Gatekeeper = k.result()
		return
	}
	v.Verdict = worse(verdict, v.Verdict)
}

// ask does not wait for a verifier that ignores its context.
func ask(ctx context.Context, verifier gate.Verifier, input []byte, limit time.Duration) ([]byte, error) {
	const grace = 2 * time.Second // for one that heeds it to clean up
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it timed out after %v", limit))
	defer cancel()
	var reply []byte
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		reply, err = verifier(ctx, input)
	}()
	select {
	case <-done:
		if ctx.Err() == nil {
			return reply, err
		}
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(grace):
		}
	}
	return nil, context.Cause(ctx)
}

// readReply is strict: a verdict picked out of a sentence may be the wrong one.
func readReply(reply string) (verdict gate.Verdict, reason string, err error) {
	text := strings.TrimSpace(strings.TrimPrefix(reply, "\uFEFF"))
	if inner, ok := strings.CutPrefix(text, "```"); ok && strings.HasSuffix(inner, "```") {
		text = strings.TrimSpace(strings.TrimPrefix(strings.TrimSuffix(inner, "```"), "json"))
	}
	if text == "" {
		return "", "", errors.New("it printed nothing")
	}
	if n, err := result.Parse(text); err == nil && n.Kind == result.String {
		text = n.Value
	} else if err == nil && jsontext.Value(text).IsValid() && n.Member("verdict") != nil {
		text, reason = n.Member("verdict").Text(), wording.Clip(n.Member("reason").Text(), 4000)
	}
	if verdict, err = ParseVerdict(text); err != nil {
		return "", "", err
	}
	return verdict, reason, nil
}

// Command returns a verifier that runs a shell command in dir, with the input on
// its standard input. It is ended, with its children, if it is late.
func Command(command, dir string) gate.Verifier {
	return func(ctx context.Context, input []byte) ([]byte, error) {
		ctx, stop := context.WithCancelCause(ctx)
		defer stop(nil)
		stdout := &cappedBuffer{limit: 1 << 20, full: func() { stop(errors.New("it printed over 1 MiB")) }}
		stderr := &cappedBuffer{limit: 4096, full: func() {}}
		cmd := shell(ctx, command)
		cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, bytes.NewReader(input), stdout, stderr, time.Second
		err := cmd.Run()
		if said := bytes.TrimSpace(stderr.data); ctx.Err() != nil {
			err = context.Cause(ctx)
		} else if err != nil && len(said) > 0 {
			err = fmt.Errorf("%w: %s", err, said)
		}
		return stdout.data, err
	}
}

type cappedBuffer struct {
	data  []byte
	limit int
	full  func()
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	room := b.limit - len(b.data)
	if b.data = append(b.data, p[:min(len(p), room)]...); len(p) > room {
		b.full()
	}
	return len(p), nil
}
