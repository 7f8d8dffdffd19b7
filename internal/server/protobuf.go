package server

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// A kind is the type of a field: a scalar, or one of OTLP's messages.
type kind int

const (
	text kind = iota
	identifier
	blob
	boolean
	integer
	nanoseconds
	double

	exportRequest
	resourceSpans
	resource
	scopeSpans
	spanMessage
	spanStatus
	keyValue
	anyValue
	arrayValue
	keyValueList
)

type field struct {
	number   protowire.Number
	name     string
	kind     kind
	repeated bool
}

// fields lists what is read of each message in opentelemetry/proto/trace/v1.
var fields = [...][]field{
	exportRequest: {{1, "resourceSpans", resourceSpans, true}},
	resourceSpans: {{1, "resource", resource, false}, {2, "scopeSpans", scopeSpans, true}},
	resource:      {{1, "attributes", keyValue, true}},
	scopeSpans:    {{2, "spans", spanMessage, true}},
	spanMessage: {
		{1, "traceId", identifier, false}, {2, "spanId", identifier, false}, {4, "parentSpanId", identifier, false}, {5, "name", text, false},
		{7, "startTimeUnixNano", nanoseconds, false}, {8, "endTimeUnixNano", nanoseconds, false},
		{9, "attributes", keyValue, true}, {15, "status", spanStatus, false},
	},
	spanStatus: {{2, "message", text, false}, {3, "code", integer, false}},
	keyValue:   {{1, "key", text, false}, {2, "value", anyValue, false}},
	anyValue: {
		{1, "stringValue", text, false}, {2, "boolValue", boolean, false}, {3, "intValue", integer, false}, {4, "doubleValue", double, false},
		{5, "arrayValue", arrayValue, false}, {6, "kvlistValue", keyValueList, false}, {7, "bytesValue", blob, false},
	},
	arrayValue:   {{1, "values", anyValue, true}},
	keyValueList: {{1, "values", keyValue, true}},
}

func (k kind) wireType() protowire.Type {
	switch k {
	case boolean, integer:
		return protowire.VarintType
	case nanoseconds, double:
		return protowire.Fixed64Type
	}
	return protowire.BytesType
}

// fieldOf returns the field of a message that holds messages of another kind.
func fieldOf(message, inner kind) field {
	return fields[message][slices.IndexFunc(fields[message], func(f field) bool { return f.kind == inner })]
}

type otlpProtobuf struct{}

func (otlpProtobuf) each(message []byte, f field, do func([]byte) error) error {
	return eachValue(message, f, func(value []byte) error {
		content, _ := protowire.ConsumeBytes(value)
		return do(content)
	})
}

func (otlpProtobuf) parse(message []byte, k kind) (*rawjson.Value, error) {
	text, err := appendMessage(make([]byte, 0, len(message)+512), message, k, 0)
	if err != nil {
		return nil, err
	}
	return rawjson.Parse(text)
}

// eachValue calls do with the encoded values of one field of a message.
func eachValue(message []byte, f field, do func([]byte) error) error {
	for len(message) > 0 {
		number, wireType, size := protowire.ConsumeField(message)
		if size < 0 {
			return errors.New("a field is cut short or malformed")
		}
		if number == f.number {
			if wireType != f.kind.wireType() {
				return fmt.Errorf("%s has the wrong wire type", f.name)
			}
			_, _, tag := protowire.ConsumeTag(message)
			if err := do(message[tag:size]); err != nil {
				return err
			}
		}
		message = message[size:]
	}
	return nil
}

// appendMessage appends the JSON of a message.
func appendMessage(out, message []byte, k kind, depth int) ([]byte, error) {
	const maxDepth = 120 // each message is up to two levels of JSON
	if depth > maxDepth {
		return nil, fmt.Errorf("it nests more than %d messages deep", maxDepth)
	}
	out = append(out, '{')
	for _, f := range fields[k] {
		var values [][]byte
		err := eachValue(message, f, func(value []byte) error {
			values = append(values, value)
			return nil
		})
		if err != nil {
			return nil, err
		}
		if len(values) == 0 {
			continue
		}
		if out = append(separated(out), `"`+f.name+`":`...); f.repeated {
			out = append(out, '[')
		} else {
			values = values[len(values)-1:]
		}
		for _, value := range values {
			if out, err = appendValue(separated(out), value, f.kind, depth); err != nil {
				return nil, err
			}
		}
		if f.repeated {
			out = append(out, ']')
		}
	}
	return append(out, '}'), nil
}

// separated adds a comma, if JSON needs one next.
func separated(out []byte) []byte {
	if last := out[len(out)-1]; last == '{' || last == '[' || last == ':' {
		return out
	}
	return append(out, ',')
}

func appendValue(out, value []byte, k kind, depth int) ([]byte, error) {
	// eachValue has checked the value. Only the reading for its wire type is used.
	varint, _ := protowire.ConsumeVarint(value)
	fixed, _ := protowire.ConsumeFixed64(value)
	content, _ := protowire.ConsumeBytes(value)
	switch k {
	case text:
		out, _ = jsontext.AppendQuote(out, content) // bytes that are not UTF-8 are replaced
		return out, nil
	case identifier:
		return strconv.AppendQuote(out, hex.EncodeToString(content)), nil
	case blob:
		return strconv.AppendQuote(out, base64.StdEncoding.EncodeToString(content)), nil
	case boolean:
		return strconv.AppendBool(out, varint != 0), nil
	case integer:
		return strconv.AppendInt(out, int64(varint), 10), nil
	case nanoseconds:
		return strconv.AppendQuote(out, strconv.FormatUint(fixed, 10)), nil
	case double:
		f := math.Float64frombits(fixed)
		if math.IsNaN(f) || math.IsInf(f, 0) {
			return strconv.AppendQuote(out, fmt.Sprint(f)), nil
		}
		return append(out, jsontext.Float(f).String()...), nil
	}
	return appendMessage(out, content, k, depth+1)
}
