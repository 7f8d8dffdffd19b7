package server

import (
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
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
		case errors.Is(err, textfile.ErrTooLarge):
			r = refusal(http.StatusRequestEntityTooLarge, "too_large", "%v", err)
		default:
			r = malformed("%.1000s", err.Error())
		}
	}
	return &r.reply
}

func (x *exchange) fail(err error) {
	e := explain(err)
	switch e.Status {
	case http.StatusUnauthorized:
		challenge := `Basic realm="sayswho", charset="UTF-8"`
		if strings.HasPrefix(x.request.URL.Path, "/v1/") {
			challenge = `Bearer realm="sayswho"`
		}
		x.Header().Set("WWW-Authenticate", challenge)
	case http.StatusServiceUnavailable:
		x.Header().Set("Retry-After", "1")
	}
	switch {
	case x.mediaType() == protobufType && x.request.URL.Path == "/v1/traces":
		x.send(e.Status, protobufType, rpcStatus(e.Message))
	case strings.Contains(x.request.Header.Get("Accept"), "text/html"):
		x.send(e.Status, "text/plain; charset=utf-8", fmt.Appendf(nil, "sayswho: %s\n%s\n", e.Message, e.Hint))
	default:
		body, _ := json.Marshal(api.Failure{Error: e}, api.Lenient()) // strings always marshal
		x.send(e.Status, jsonType, append(body, '\n'))
	}
}

func (x *exchange) send(status int, mediaType string, body []byte) {
	x.Header().Set("Content-Type", mediaType)
	x.WriteHeader(status)
	_, _ = x.Write(body) // a caller that has gone will ask again
}

func reply[T any](x *exchange, value T) error {
	body, err := json.Marshal(value, api.Lenient())
	if err != nil {
		return refusal(http.StatusInternalServerError, "failed", "cannot write the reply: %v", err)
	}
	x.send(http.StatusOK, jsonType, append(body, '\n'))
	return nil
}

func (x *exchange) mediaType() string {
	given := cmp.Or(x.request.Header.Get("Content-Type"), jsonType)
	name, _, _ := mime.ParseMediaType(given)
	return cmp.Or(name, given)
}

// smallBody is the size that a body may have without waiting for room.
const smallBody = 64 << 10

// body reads a request's body, up to the limit both before and after gzip.
func (x *exchange) body() ([]byte, error) {
	tooLarge := func() error {
		return refusal(http.StatusRequestEntityTooLarge, "too_large", "the body is too large: the limit is %d MiB", x.MaxBody>>20).
			hint("send less at a time, or start the server with a larger --max-body")
	}
	size := x.request.ContentLength
	if size > x.MaxBody {
		// A client that is cut off while it sends sees a broken connection, and not why.
		if x.request.Header.Get("Expect") == "" {
			_, _ = io.CopyN(io.Discard, x.request.Body, 16*x.MaxBody)
		}
		return nil, tooLarge()
	}
	var in io.Reader = http.MaxBytesReader(x.ResponseWriter, x.request.Body, x.MaxBody)
	var body []byte
	var err error
	switch encoding := strings.ToLower(x.request.Header.Get("Content-Encoding")); encoding {
	case "", "identity":
	case "gzip":
		in, err = gzip.NewReader(in)
		size = -1
	default:
		return nil, refusal(http.StatusUnsupportedMediaType, "bad_encoding", "the Content-Encoding %.40q is not gzip", encoding)
	}
	if err == nil {
		body, err = io.ReadAll(io.LimitReader(in, smallBody+1))
	}
	if err == nil && len(body) > smallBody {
		if size < 0 {
			size = x.MaxBody
		}
		if err := x.room.Acquire(x.ctx, size); err != nil {
			return nil, err
		}
		x.held = size
		var rest []byte
		rest, err = io.ReadAll(io.LimitReader(in, x.MaxBody+1-int64(len(body))))
		body = append(body, rest...)
		// Give back what a body of unknown size did not need.
		x.held = min(size, int64(len(body)))
		x.room.Release(size - x.held)
	}
	_, over := errors.AsType[*http.MaxBytesError](err)
	switch {
	case over, int64(len(body)) > x.MaxBody:
		return nil, tooLarge()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refusal(http.StatusRequestTimeout, "timeout", "the body did not arrive within %v", x.Timeout)
	case err != nil:
		return nil, malformed("cannot read the body: %v", err)
	}
	return body, nil
}

// decode refuses a field that it does not know, which may be a rule misspelt.
func decode[T any](x *exchange) (value T, err error) {
	if t := x.mediaType(); t != jsonType {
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
