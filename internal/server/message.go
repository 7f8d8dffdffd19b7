package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/sayswho-dev/sayswho/internal/api"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

const (
	jsonType     = "application/json"
	protobufType = "application/x-protobuf"
)

// A refused is an error whose words are fit for the caller.
type refused struct{ reply api.Error }

func (r *refused) Error() string { return r.reply.Message }

func (r *refused) hint(hint string) *refused {
	r.reply.Hint = hint
	return r
}

func refusal(status int, code, format string, args ...any) *refused {
	return &refused{api.Error{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}}
}

func malformed(format string, args ...any) *refused {
	return refusal(http.StatusBadRequest, "bad_request", format, args...).hint("see /v1/openapi.json")
}

// explain is the one place where errors become statuses. The gate's errors are the
// store's, or else are about what it was given.
func explain(err error) *api.Error {
	const again = "try again, with the same key"
	r, ok := errors.AsType[*refused](err)
	if e, down := errors.AsType[*store.Error](err); down {
		// The cause, which names hosts and users, is for the log.
		r = refusal(http.StatusServiceUnavailable, "store_unavailable", "the database is unavailable: cannot %s", e.Doing).hint(again)
	} else if !ok {
		switch {
		case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
			r = refusal(http.StatusServiceUnavailable, "timeout", "the request was not done in the time allowed").hint(again)
		case errors.Is(err, errNoSpool):
			r = refusal(http.StatusServiceUnavailable, "no_room", "the server has no room for the body now").hint(again)
		case errors.Is(err, textfile.ErrTooLarge):
			r = refusal(http.StatusRequestEntityTooLarge, "too_large", "%v", err)
		default:
			r = malformed("%.1000s", err.Error())
		}
	}
	return &r.reply
}

// failure returns the response to a request that failed.
func failure(r *http.Request, err error) *response {
	e := explain(err)
	out := &response{header: http.Header{}}
	switch e.Status {
	case http.StatusUnauthorized:
		challenge := `Basic realm="sayswho", charset="UTF-8"`
		if isAPI(r) {
			challenge = `Bearer realm="sayswho"`
		}
		out.header.Set("WWW-Authenticate", challenge)
	case http.StatusServiceUnavailable:
		out.header.Set("Retry-After", "1")
	}
	switch {
	case mediaTypeOf(r) == protobufType && r.URL.Path == tracesPath:
		out.send(e.Status, protobufType, rpcStatus(e.Message))
	case strings.Contains(r.Header.Get("Accept"), "text/html"):
		out.send(e.Status, "text/plain; charset=utf-8", fmt.Appendf(nil, "sayswho: %s\n%s\n", e.Message, e.Hint))
	default:
		body, _ := json.Marshal(api.Failure{Error: e}, api.Lenient()) // strings always marshal
		out.send(e.Status, jsonType, append(body, '\n'))
	}
	return out
}

// A response is held back until it is whole, so that a failure can still take its place.
type response struct {
	header  http.Header
	status  int
	content []byte
}

func (r *response) Header() http.Header    { return r.header }
func (r *response) WriteHeader(status int) { r.status = status }

func (r *response) Write(p []byte) (int, error) {
	r.content = append(r.content, p...)
	return len(p), nil
}

func (r *response) send(status int, mediaType string, body []byte) {
	r.header.Set("Content-Type", mediaType)
	r.status = status
	r.content = body
}

func reply[T any](x *exchange, value T) error {
	body, err := json.Marshal(value, api.Lenient())
	if err != nil {
		return refusal(http.StatusInternalServerError, "failed", "cannot write the reply: %v", err)
	}
	x.send(http.StatusOK, jsonType, append(body, '\n'))
	return nil
}

func mediaTypeOf(r *http.Request) string {
	given := cmp.Or(r.Header.Get("Content-Type"), jsonType)
	name, _, _ := mime.ParseMediaType(given)
	return cmp.Or(name, given)
}

// decode refuses a field that it does not know, which may be a rule misspelt.
func decode[T any](x *exchange) (value T, err error) {
	if t := mediaTypeOf(x.request); t != jsonType {
		return value, refusal(http.StatusUnsupportedMediaType, "bad_media_type", "the Content-Type is %.100q, not %s", t, jsonType)
	}
	body, err := x.body()
	if err != nil {
		return value, err
	}
	text, err := textfile.Decode(body)
	if err == nil {
		body = []byte(text)
	}
	err = json.Unmarshal(body, &value, api.Lenient(), json.RejectUnknownMembers(true))
	if e, ok := errors.AsType[*json.SemanticError](err); ok {
		if errors.Is(err, json.ErrUnknownName) {
			return value, malformed("the body has an unknown field, %.100q", e.JSONPointer.LastToken())
		}
		return value, malformed("%.100s is of the wrong JSON type", cmp.Or(string(e.JSONPointer), "the body"))
	}
	if err != nil {
		return value, malformed("the body is not JSON: %.300s", strings.TrimPrefix(err.Error(), "jsontext: "))
	}
	return value, nil
}
