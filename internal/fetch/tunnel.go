package fetch

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"sync/atomic"

	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A tunnel is a proxy on loopback for one run of git. Git looks up hosts and follows
// redirects by itself, so this is where the policy and the limit of size hold it.
type tunnel struct {
	policy Policy
	limit  textfile.Limit
	// stop ends the work with a cause.
	stop context.CancelCauseFunc
	// key keeps other users of this machine out.
	key      string
	received atomic.Int64
}

// openTunnel returns the address of a proxy that lasts as long as ctx.
func openTunnel(ctx context.Context, policy Policy, limit textfile.Limit, stop context.CancelCauseFunc) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	t := &tunnel{policy: policy, limit: limit, stop: stop, key: "git:" + rand.Text()}
	server := &http.Server{Handler: t, ReadHeaderTimeout: connectTimeout, BaseContext: func(net.Listener) context.Context { return ctx }}
	go func() { _ = server.Serve(listener) }()
	context.AfterFunc(ctx, func() { _ = server.Close() })
	return "http://" + t.key + "@" + listener.Addr().String(), nil
}

func (t *tunnel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte(t.key)) {
		w.Header().Set("Proxy-Authenticate", "Basic")
		w.WriteHeader(http.StatusProxyAuthRequired)
		return
	}
	if r.Method != http.MethodConnect {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	far, err := t.policy.dial(r.Context(), "tcp", r.Host)
	if err != nil {
		t.stop(err)
		return
	}
	defer far.Close()
	near, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(far, near)
		_ = far.Close()
	}()
	_, _ = io.Copy(near, io.TeeReader(far, t))
}

// Write counts what git receives.
func (t *tunnel) Write(data []byte) (int, error) {
	if err := t.limit.Check(t.received.Add(int64(len(data)))); err != nil {
		t.stop(err)
		return 0, err
	}
	return len(data), nil
}
