// Package remote is the store at a sayswho server. The server draws the ids and
// judges the answers, so a caller cannot put a verdict of its own in the audit.
package remote

import (
	"bytes"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/sayswho-dev/sayswho/internal/api"
)

// A Store is a store.Store and a store.Judge.
type Store struct {
	base, token string
	client      *http.Client
	// adopted has what Adopt was told of each call, which a token for recording
	// could not read again.
	adopted sync.Map
}

// Open returns the store at a server's URL. It does not connect yet.
func Open(location, token string) (*Store, error) {
	u, err := url.Parse(location)
	if err != nil || u.Hostname() == "" || u.RawQuery != "" || u.Fragment != "" {
		return nil, errors.New("its URL is not of the form https://HOST[:PORT]")
	}
	if u.User != nil {
		return nil, errors.New("its URL has a user or password; put the token in SAYSWHO_TOKEN")
	}
	if !KeepsSecrets(u) {
		return nil, errors.New("plain http is only for loopback, since it would show the token and the records; use https")
	}
	if token = strings.TrimSpace(token); strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("SAYSWHO_TOKEN is not a token: it has a space or a character beyond ASCII")
	}
	return &Store{base: strings.TrimRight(u.String(), "/"), token: token, client: &http.Client{
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: 5 * time.Second}).DialContext,
			TLSHandshakeTimeout: 5 * time.Second, IdleConnTimeout: time.Minute, ExpectContinueTimeout: time.Second,
		},
		// A redirect could lead to plain http, or turn a write into a read.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// KeepsSecrets reports whether what is sent to a URL is encrypted, or stays on this machine.
func KeepsSecrets(u *url.URL) bool {
	ip, _ := netip.ParseAddr(u.Hostname())
	return u.Scheme == "https" || ip.IsLoopback() || u.Hostname() == "localhost"
}

// Close closes the connections.
func (s *Store) Close() error {
	s.client.CloseIdleConnections()
	return nil
}

// patience bounds a request with all its retries.
const patience = 90 * time.Second

func get[Out any](ctx context.Context, s *Store, path string) (Out, error) {
	return ask[Out](ctx, s, http.MethodGet, path, nil)
}

func post[Out, In any](ctx context.Context, s *Store, path string, in In) (out Out, err error) {
	body, err := json.Marshal(in, api.Lenient())
	if err != nil {
		return out, err
	}
	return ask[Out](ctx, s, http.MethodPost, path, body)
}

// ask repeats a request that got no answer. Every write has a key, so that is safe.
func ask[Out any](ctx context.Context, s *Store, method, path string, body []byte) (out Out, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for pause := 50 * time.Millisecond; ; pause *= 2 {
		reply, again, err := s.once(ctx, method, path, body)
		if err == nil {
			if json.Unmarshal(reply, &out, api.Lenient()) != nil {
				return out, s.foreign()
			}
			return out, nil
		}
		if !again || pause > time.Second {
			return out, err
		}
		select {
		case <-ctx.Done():
			return out, err
		case <-time.After(pause):
		}
	}
}

func (s *Store) foreign() error {
	return fmt.Errorf("the reply from %s is not a sayswho server's", s.base)
}

func (s *Store) once(ctx context.Context, method, path string, body []byte) (reply []byte, again bool, err error) {
	req, err := http.NewRequestWithContext(ctx, method, s.base+path, bytes.NewReader(body))
	if err != nil {
		return nil, false, err
	}
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if len(body) > 256<<10 {
		req.Header.Set("Expect", "100-continue") // else a refusal may be lost in a broken pipe
	}
	if s.token != "" {
		req.Header.Set("Authorization", "Bearer "+s.token)
	}
	resp, err := s.client.Do(req)
	if _, unknown := errors.AsType[x509.UnknownAuthorityError](err); unknown {
		return nil, false, fmt.Errorf("the certificate of %s is signed by an unknown authority; on Linux, SSL_CERT_FILE names a private one", s.base)
	}
	if err != nil {
		return nil, true, fmt.Errorf("no answer from %s: %w", s.base, errors.Unwrap(err))
	}
	defer resp.Body.Close()
	if reply, err = io.ReadAll(io.LimitReader(resp.Body, 512<<20)); err != nil {
		return nil, true, fmt.Errorf("the reply from %s was cut short: %w", s.base, err)
	}
	if resp.StatusCode == http.StatusOK {
		return reply, false, nil
	}
	again = resp.StatusCode >= http.StatusBadGateway && resp.StatusCode <= http.StatusGatewayTimeout
	var f api.Failure
	if json.Unmarshal(reply, &f) != nil || f.Error == nil {
		return nil, again, fmt.Errorf("%s answered %d %s", s.base, resp.StatusCode, http.StatusText(resp.StatusCode))
	}
	f.Error.Status = resp.StatusCode
	return nil, again, fmt.Errorf("%s answered %d: %w", s.base, resp.StatusCode, f.Error)
}

func hasCode(err error, code string) bool {
	e, ok := errors.AsType[*api.Error](err)
	return ok && e.Code == code
}
