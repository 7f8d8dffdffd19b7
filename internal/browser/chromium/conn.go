package chromium

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/internal/textfile"
)

var errClosed = errors.New("the browser closed its pipe")

// A message is a reply or an event of the DevTools protocol.
type message struct {
	ID     int            `json:"id"`
	Result jsontext.Value `json:"result"`
	Error  *struct {
		Message string `json:"message"`
	} `json:"error"`
	Method string `json:"method"`
	Params event  `json:"params"`

	failure error // of the pipe
}

// params are the arguments of a command, as JSON shows them.
type params map[string]any

// A conn exchanges JSON messages that each end in a NUL. One goroutine uses it.
type conn struct {
	ctx      context.Context
	w        io.Writer
	incoming chan message
	lastID   int
}

func newConn(ctx context.Context, w io.Writer, r io.Reader) *conn {
	c := &conn{ctx: ctx, w: w, incoming: make(chan message)}
	go c.read(r)
	return c
}

func (c *conn) read(r io.Reader) {
	in := bufio.NewScanner(r)
	in.Buffer(nil, int(textfile.Document.Bytes))
	searched := 0
	in.Split(func(data []byte, _ bool) (int, []byte, error) {
		at := bytes.IndexByte(data[searched:], 0)
		if at < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		at, searched = at+searched, 0
		return at + 1, data[:at], nil
	})
	for more := true; more; {
		var m message
		switch more = in.Scan(); {
		case errors.Is(in.Err(), bufio.ErrTooLong):
			m.failure = fmt.Errorf("cannot read the page: %w", textfile.Document.Check(textfile.Document.Bytes+1))
		case !more:
			m.failure = errClosed
		case unmarshal(in.Bytes(), &m) != nil:
			continue // an event that we do not use, whose members have other types
		}
		select {
		case c.incoming <- m:
		case <-c.ctx.Done():
			return
		}
	}
}

func unmarshal[T any](data []byte, into *T) error {
	return json.Unmarshal(data, into, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// send gives a command to the browser, or to the page of a session.
func (c *conn) send(session, method string, args params) (id int, err error) {
	c.lastID++
	data, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitzero"`
		Method  string `json:"method"`
		Params  params `json:"params"`
	}{c.lastID, session, method, args}, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return 0, err
	}
	if _, err := c.w.Write(append(data, 0)); err != nil {
		return 0, errClosed
	}
	return c.lastID, nil
}

// receive returns the next message, or an empty one once wake fires.
func (c *conn) receive(wake <-chan time.Time) (message, error) {
	select {
	case m := <-c.incoming:
		return m, m.failure
	case <-wake:
		return message{}, nil
	case <-c.ctx.Done():
		return message{}, context.Cause(c.ctx)
	}
}
