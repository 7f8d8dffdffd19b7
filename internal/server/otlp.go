package server

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/sayswho-dev/sayswho/internal/agent"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/agent/span"
	"github.com/sayswho-dev/sayswho/internal/api"
	"github.com/sayswho-dev/sayswho/internal/recorder"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

const tracesPath = "/v1/traces"

// maxSpans is the most spans in one export. Something is held of each until all are read.
const maxSpans = 200_000

// An encoding is one of OTLP's two. Either is cut into spans where it lies, and each span
// is then read as JSON, just as "sayswho import" reads it.
type encoding interface {
	// each calls do with the values of one field of a message.
	each(message []byte, f field, do func(value []byte) error) error
	parse(message []byte, k kind) (*rawjson.Value, error)
}

// traces takes an OTLP/HTTP export.
func (x *exchange) traces() error {
	mediaType := mediaTypeOf(x.request)
	in := intake{exchange: x}
	switch mediaType {
	case jsonType:
		in.encoding = otlpJSON{}
	case protobufType:
		in.encoding = otlpProtobuf{}
	default:
		return refusal(http.StatusUnsupportedMediaType, "bad_media_type", "the Content-Type is %.100q, not %s or %s", mediaType, protobufType, jsonType)
	}
	in.export.Session = cmp.Or(x.request.Header.Get("Sayswho-Session"), x.request.URL.Query().Get("session"))
	if err := recorder.CheckSession(in.export.Session); err != nil && in.export.Session != "" {
		return err
	}
	body, err := x.body()
	if err == nil && mediaType == jsonType {
		body, err = exportIn(body)
	}
	if err != nil {
		return err
	}
	if err := in.each(body, fieldOf(exportRequest, resourceSpans), in.addResource); err != nil {
		return cmp.Or(x.ctx.Err(), error(malformed("the body is not an OTLP trace export: %v", err)))
	}
	err = in.export.Record(x.ctx, x.gate())
	x.metrics.spans(in.export.Added, in.export.Rejected)
	if err != nil {
		return err
	}
	x.send(http.StatusOK, mediaType, exportResponse(mediaType, &in.export))
	return nil
}

// An intake cuts a request into the spans of an export.
type intake struct {
	*exchange
	encoding
	export agent.Export
	spans  int
}

// addResource takes the spans of one resource. A part that is too broken to tell its spans
// apart counts as one rejected span.
func (in *intake) addResource(message []byte) error {
	session := ""
	err := in.each(message, fieldOf(resourceSpans, resource), func(value []byte) error {
		v, err := in.parsePart(value, resource)
		session = span.SessionOf(v)
		return err
	})
	if err != nil {
		in.export.Reject(err)
	}
	return in.salvage(in.each(message, fieldOf(resourceSpans, scopeSpans), func(scope []byte) error {
		return in.salvage(in.each(scope, fieldOf(scopeSpans, spanMessage), func(value []byte) error {
			in.addSpan(value, session)
			return in.ctx.Err()
		}))
	}))
}

// salvage lets the reading go on after a fault, while there is time.
func (in *intake) salvage(fault error) error {
	if fault != nil && in.ctx.Err() == nil {
		in.export.Reject(fault)
	}
	return in.ctx.Err()
}

var errManySpans = errors.New("an export may have 200,000 spans")

func (in *intake) addSpan(message []byte, session string) {
	in.spans++
	if in.spans > maxSpans {
		in.export.Reject(errManySpans)
		return
	}
	in.export.Add(func() (*rawjson.Value, error) { return in.parsePart(message, spanMessage) }, session)
}

// parsePart holds one part of an export to the limit of any other request.
func (in *intake) parsePart(message []byte, k kind) (*rawjson.Value, error) {
	if int64(len(message)) > in.MaxBody {
		return nil, fmt.Errorf("a span is over the limit of %d MiB, which --max-body sets", in.MaxBody>>20)
	}
	return in.parse(message, k)
}

const noSession = "some tool spans name no session, so no answer can cite them: set the attribute session.id, or the header Sayswho-Session"

// exportResponse returns OTLP's reply. A partial success that rejects nothing is
// a warning, which exporters log.
func exportResponse(mediaType string, e *agent.Export) []byte {
	type partialSuccess struct {
		Rejected int    `json:"rejectedSpans,omitzero,string"`
		Message  string `json:"errorMessage"`
	}
	partial := partialSuccess{Rejected: e.Rejected}
	switch {
	case e.Rejected > 0:
		partial.Message = fmt.Sprintf("left out %s; the first: %s", wording.Count(e.Rejected, "span"), wording.Clip(e.Cause.Error(), 1000))
	case e.Unowned:
		partial.Message = noSession
	}
	if mediaType == jsonType {
		body, _ := json.Marshal(struct { // strings always marshal
			Partial partialSuccess `json:"partialSuccess,omitzero"`
		}{partial}, api.Lenient())
		return append(body, '\n')
	}
	if partial.Message == "" {
		return nil
	}
	var fields []byte
	if partial.Rejected > 0 {
		fields = protowire.AppendVarint(protowire.AppendTag(nil, 1, protowire.VarintType), uint64(partial.Rejected))
	}
	fields = protowire.AppendString(protowire.AppendTag(fields, 2, protowire.BytesType), partial.Message)
	return protowire.AppendBytes(protowire.AppendTag(nil, 1, protowire.BytesType), fields)
}

// rpcStatus returns the google.rpc.Status that OTLP wants for an error.
func rpcStatus(message string) []byte {
	return protowire.AppendString(protowire.AppendTag(nil, 2, protowire.BytesType), message)
}
