package transcript

import (
	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/retrieval"
)

// Retrieve adds sources that the model was given, as a call, and returns that to be
// amended. They stand before words that are not yet an answer, since a response often
// lists its sources last.
func (b *Builder) Retrieve(at *rawjson.Value, query string, sources []gate.Source) *call.Call {
	e := b.add(Call, at, "")
	e.Call.Tool = retrieval.Tool
	e.Call.Args = retrieval.Arguments(query)
	e.Call.Result = retrieval.Result(sources)
	return &e.Call
}
