package lsp

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strconv"

	"go.lsp.dev/jsonrpc2"
)

// maxMessage is twice the largest document, which leaves room for JSON's escapes.
const maxMessage = 128 << 20

// An arrival is a message, or why what came is none.
type arrival struct {
	message jsonrpc2.Message
	err     error
}

// receive sends on all that arrives, and closes the channel when the input ends. The library's
// own stream is not used: it cannot find the next message after a bad header, and it allocates
// whatever length it is told.
func receive(input io.Reader, arrivals chan<- arrival) {
	defer close(arrivals)
	in := bufio.NewReader(input)
	for {
		length, err := readHeader(in)
		if err != nil {
			return
		}
		if length > maxMessage {
			arrivals <- arrival{err: fmt.Errorf("a message of %d bytes is over the limit of %d", length, maxMessage)}
			continue // readHeader passes over its body
		}
		var body bytes.Buffer
		if _, err := io.CopyN(&body, in, length); err != nil {
			return
		}
		message, err := jsonrpc2.DecodeMessage(body.Bytes())
		arrivals <- arrival{message, err}
	}
}

// readHeader passes over everything up to the end of the next header that has a length.
func readHeader(in *bufio.Reader) (int64, error) {
	const field = "content-length:"
	length := int64(-1)
	for {
		line, _, err := in.ReadLine()
		if err != nil {
			return 0, err
		}
		if len(line) == 0 && length >= 0 {
			return length, nil
		}
		// What is left of a body that was longer than it said stands before the field.
		line = bytes.ToLower(line)
		if at := bytes.LastIndex(line, []byte(field)); at >= 0 {
			length, err = strconv.ParseInt(string(bytes.TrimSpace(line[at+len(field):])), 10, 64)
			if err != nil {
				length = -1
			}
		}
	}
}

func send(out io.Writer, message jsonrpc2.Message) {
	body := jsonrpc2.AppendMessage(nil, message)
	_, _ = fmt.Fprintf(out, "Content-Length: %d\r\n\r\n%s", len(body), body) // an editor that has gone closes the input too
}
