package mcp

import (
	"bufio"
	"context"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// stdio is a transport that still answers what was asked before its input ended,
// so that a script can pipe requests in. The SDK's own drops those answers.
type stdio struct {
	in  io.Reader
	out io.Writer
}

func (t stdio) Connect(ctx context.Context) (sdk.Connection, error) {
	// PowerShell starts what it pipes with a byte order mark.
	in := transform.NewReader(t.in, unicode.BOMOverride(transform.Nop))
	out := &sharedWriter{w: t.out}
	lines := &screen{in: bufio.NewReader(in), out: out}
	// The screen keeps the limit, so the SDK's must not come first.
	conn, err := (&sdk.IOTransport{Reader: io.NopCloser(lines), Writer: out, MaxLineLength: 2 * maxRequest}).Connect(ctx)
	return &patient{Connection: conn, waiting: map[jsonrpc.ID]bool{}, answered: make(chan struct{}, 1)}, err
}

// A patient connection holds back the end of its input, or a fault in it, until
// tool calls are answered.
type patient struct {
	sdk.Connection
	answered chan struct{}

	mu      sync.Mutex
	waiting map[jsonrpc.ID]bool
}

func (c *patient) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	// A subscription is a call that is never answered.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		c.mu.Lock()
		c.waiting[request.ID] = true
		c.mu.Unlock()
	}
	for err != nil && c.owes() {
		select {
		case <-c.answered:
		case <-ctx.Done():
			return nil, err
		case <-time.After(time.Minute):
			return nil, err
		}
	}
	return message, err
}

func (c *patient) owes() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.waiting) > 0
}

func (c *patient) Write(ctx context.Context, message jsonrpc.Message) error {
	err := c.Connection.Write(ctx, message)
	if response, ok := message.(*jsonrpc.Response); ok {
		c.mu.Lock()
		delete(c.waiting, response.ID)
		c.mu.Unlock()
		select {
		case c.answered <- struct{}{}:
		default:
		}
	}
	return err
}
