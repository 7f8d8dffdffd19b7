package host

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/transcript"
	"github.com/sayswho-dev/sayswho/internal/retrieval"
)

// A Response is the last answer of a run, and what led to it.
type Response struct {
	Prompts   []string
	Calls     []gate.Call
	Answer    string
	Citations []retrieval.Citation
}

// ReadResponse reads a provider's response, alone or after its request, in any of the [Formats].
func ReadResponse(raw []byte) (*Response, error) {
	file := transcript.Open(bytes.NewReader(raw), Formats())
	var steps []transcript.Step
	for run, err := range file.Runs() {
		if err != nil {
			return nil, err
		}
		if steps != nil {
			return nil, errors.New("it holds several runs, which are for sayswho replay")
		}
		steps = run.Steps
	}
	if file.FirstSkipped != nil {
		return nil, file.FirstSkipped
	}
	for len(steps) > 0 && steps[len(steps)-1].Kind != transcript.Answer {
		steps = steps[:len(steps)-1]
	}
	if len(steps) == 0 {
		return nil, errors.New("it has calls, but no final answer")
	}
	r := &Response{}
	for i, s := range steps {
		switch s.Kind {
		case transcript.Call:
			r.Calls = append(r.Calls, s.Call.ForGate(gate.FromImport, fmt.Sprint("response ", i)))
		case transcript.Answer:
			r.Answer = s.Text
			r.Citations = s.Citations
		default:
			r.Prompts = append(r.Prompts, s.Text)
		}
	}
	return r, nil
}
