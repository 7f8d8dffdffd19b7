package mcp

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// maxRequest is the most bytes of one request.
const maxRequest = 16 << 20

// A screen passes on the lines that are JSON-RPC, and answers the others with an
// error. The SDK would end the session at the first of those.
type screen struct {
	in      *bufio.Reader
	out     io.Writer
	pending []byte
}

func (s *screen) Read(p []byte) (int, error) {
	for len(s.pending) == 0 {
		line, err := s.readLine()
		if len(line) == 0 {
			if err != nil {
				return 0, err
			}
			continue
		}
		fault := faultIn(line)
		if fault == nil {
			s.pending = slices.Concat(line, []byte("\n"))
		} else if err := s.refuse(line, fault); err != nil {
			return 0, err
		}
	}
	n := copy(p, s.pending)
	s.pending = s.pending[n:]
	return n, nil
}

// readLine returns the next line without the space around it. Of one that is
// too long, it keeps only enough to tell.
func (s *screen) readLine() ([]byte, error) {
	var line []byte
	for {
		part, err := s.in.ReadSlice('\n')
		if len(line) <= maxRequest {
			line = append(line, part...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if len(line) > maxRequest {
			return line, err
		}
		return bytes.TrimSpace(line), err
	}
}

// lenient reads JSON as the SDK does.
func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// faultIn returns nil if a line is a message, or a batch of them with no id twice.
func faultIn(line []byte) *jsonrpc.Error {
	invalid := func(cause string) *jsonrpc.Error {
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: cause}
	}
	if len(line) > maxRequest {
		return invalid(fmt.Sprintf("the request is over the limit of %d MiB", maxRequest>>20))
	}
	if !jsontext.Value(line).IsValid(lenient()) {
		return &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the line is not JSON; send each message on one line"}
	}
	batch := []jsontext.Value{line}
	if line[0] == '[' && (json.Unmarshal(line, &batch, lenient()) != nil || len(batch) == 0) {
		return invalid("the batch is empty")
	}
	ids := map[jsonrpc.ID]bool{}
	for _, item := range batch {
		message, err := jsonrpc.DecodeMessage(item)
		if err != nil {
			return invalid(`the line is not JSON-RPC 2.0: a request is an object with "jsonrpc": "2.0", a method and an id`)
		}
		if request, ok := message.(*jsonrpc.Request); ok {
			if ids[request.ID] {
				return invalid("two messages of the batch have the same id, or none")
			}
			ids[request.ID] = true
		}
	}
	return nil
}

// refuse answers a line with an error, under its id if it has one that can be read.
func (s *screen) refuse(line []byte, fault *jsonrpc.Error) error {
	var request struct {
		ID jsontext.Value `json:"id"`
	}
	id := jsontext.Value("null")
	if json.Unmarshal(line, &request) == nil && (request.ID.Kind() == '"' || request.ID.Kind() == '0') {
		id = request.ID
	}
	message, err := json.Marshal(fault.Message)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(s.out, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`+"\n", id, fault.Code, message)
	return err
}

// A sharedWriter keeps the screen's lines and the SDK's apart. Each is one write.
type sharedWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (s *sharedWriter) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.w.Write(p)
}

func (*sharedWriter) Close() error { return nil }
