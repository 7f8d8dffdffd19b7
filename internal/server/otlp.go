package server

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/agent/transcript"
)

// traces takes an OTLP/HTTP export. Protobuf is respelt as OTLP's JSON, so that a
// trace reads here just as "sayswho import" reads it.
func (x *exchange) traces() error {
	mediaType := x.mediaType()
	if mediaType != jsonType && mediaType != protobufType {
		return refusal(http.StatusUnsupportedMediaType, "bad_media_type", "the Content-Type is %.100q, not %s or %s", mediaType, protobufType, jsonType)
	}
	body, err := x.body()
	if err != nil {
		return err
	}
	if mediaType == protobufType {
		if body, err = appendMessage(nil, body, exportRequest, 0); err != nil {
			return malformed("the body is not an OTLP trace export in protobuf: %v", err)
		}
	}
	export, err := rawjson.Parse(body)
	if err != nil {
		return malformed("the body is not JSON: %v", err)
	}
	var recorded []gate.Invocation
	if export.First("resourceSpans", "resource_spans") != nil {
		if recorded, err = x.importTrace(body); err != nil {
			return err
		}
	} else if export.Kind() != '{' || len(export.Items()) > 0 {
		return malformed(`the body is not an OTLP trace export: it has no "resourceSpans"`)
	}
	x.send(http.StatusOK, mediaType, exportResponse(mediaType, recorded))
	return nil
}

const noSession = "some tool spans name no session, so no answer can cite them: set the attribute session.id, or the header Sayswho-Session"

// exportResponse returns OTLP's reply. A partial success that rejects nothing is
// a warning, which exporters log.
func exportResponse(mediaType string, recorded []gate.Invocation) []byte {
	unowned := slices.ContainsFunc(recorded, func(v gate.Invocation) bool { return v.Session == "" })
	switch {
	case mediaType == jsonType && unowned:
		return []byte(`{"partialSuccess":{"errorMessage":"` + noSession + `"}}` + "\n")
	case mediaType == jsonType:
		return []byte("{}\n")
	case unowned:
		warning := protowire.AppendString(protowire.AppendTag(nil, 2, protowire.BytesType), noSession)
		return protowire.AppendBytes(protowire.AppendTag(nil, 1, protowire.BytesType), warning)
	}
	return nil
}

func (x *exchange) importTrace(body []byte) ([]gate.Invocation, error) {
	t, err := agent.ReadTranscript(body)
	if _, noTools := errors.AsType[*transcript.NothingError](err); noTools {
		err = nil // most batches have none
	}
	if err = cmp.Or(t.FirstSkipped, err); err != nil {
		return nil, fmt.Errorf("cannot read the trace: %w", err)
	}
	if t.Calls > maxCalls {
		return nil, malformed("the trace has %d tool calls, and the limit is %d", t.Calls, maxCalls)
	}
	session := cmp.Or(x.request.Header.Get("Sayswho-Session"), x.request.URL.Query().Get("session"))
	recorded, err := agent.Import(x.ctx, x.gate(), t, session)
	x.metrics.record(recorded)
	return recorded, err
}

// rpcStatus returns the google.rpc.Status that OTLP wants for an error.
func rpcStatus(message string) []byte {
	return protowire.AppendString(protowire.AppendTag(nil, 2, protowire.BytesType), message)
}
