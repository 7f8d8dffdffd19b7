package capture

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/sayswho-dev/sayswho/internal/capture/label"
	"github.com/sayswho-dev/sayswho/internal/redact"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

const (
	maxRedirects  = 10
	headerTimeout = 30 * time.Second
	totalTimeout  = 5 * time.Minute
)

// A Route is the way to an address.
type Route struct {
	// Dial, if set, makes every connection, and must see to any proxy itself.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Follow, if set, may refuse a redirect.
	Follow func(*url.URL) error
	Limit  textfile.Limit
}

// URL captures the document at an http or https address. User info in the
// address is sent as basic authentication and appears in no result or error.
func URL(ctx context.Context, address string, rules *redact.Redactor) (Result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, totalTimeout, fmt.Errorf("not finished within the time limit of %v", totalTimeout))
	defer cancel()
	return Route{Limit: textfile.Source}.URL(ctx, address, rules)
}

// URL is the package's URL by way of a route, and with no time limit but that of ctx.
func (route Route) URL(ctx context.Context, address string, rules *redact.Redactor) (Result, error) {
	u, err := url.Parse(address)
	// These errors do not repeat the address: where a password lies in a
	// malformed one is not known.
	switch {
	case err != nil:
		return Result{}, errors.New("the URL is malformed; percent-encode its special characters")
	case u.Scheme != "http" && u.Scheme != "https":
		return Result{}, errors.New("the URL must start with http:// or https://")
	case u.Hostname() == "":
		return Result{}, errors.New("the URL has no host")
	}
	in, final, err := route.download(ctx, u)
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", publicURL(u, rules), err)
	}
	r, err := convert(ctx, in)
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", publicURL(u, rules), err)
	}
	r.Name, r.URL = label.OfURL(u), publicURL(final, rules)
	return r, nil
}

// download returns the body at u and the address that served it.
func (route Route) download(ctx context.Context, u *url.URL) (input, *url.URL, error) {
	limit := route.Limit
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return input{}, nil, withoutAddress(err)
	}
	req.Header.Set("User-Agent", "sayswho (+https://github.com/sayswho-dev/sayswho)")
	client := route.client()
	defer client.CloseIdleConnections()
	resp, err := client.Do(req)
	if err != nil {
		return input{}, nil, withoutAddress(err)
	}
	defer func() { _ = resp.Body.Close() }()

	// The transport removes this header when it has decompressed the body.
	encoding := resp.Header.Get("Content-Encoding")
	switch {
	case resp.StatusCode/100 != 2:
		status := fmt.Sprintf("%d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
		return input{}, nil, fmt.Errorf("the server answered %s", strings.TrimSpace(status))
	case resp.StatusCode == http.StatusPartialContent:
		return input{}, nil, errors.New("the server answered 206 Partial Content, though all of it was asked for")
	case resp.ContentLength > limit.Bytes:
		return input{}, nil, limit.Check(resp.ContentLength)
	case encoding == "br" || encoding == "zstd" || encoding == "deflate":
		return input{}, nil, fmt.Errorf("the server sent the unsupported content encoding %q", encoding)
	}
	in := input{ext: path.Ext(resp.Request.URL.Path)}
	in.setContentType(resp.Header.Get("Content-Type"))
	in.data, err = limit.ReadAll(resp.Body, 0)
	if err != nil && !errors.Is(err, textfile.ErrTooLarge) {
		err = fmt.Errorf("reading the response: %w", err)
	}
	return in, resp.Request.URL, err
}

func (route Route) client() *http.Client {
	transport := &http.Transport{DialContext: route.Dial, TLSHandshakeTimeout: headerTimeout, ResponseHeaderTimeout: headerTimeout}
	if route.Dial == nil {
		transport.Proxy = http.ProxyFromEnvironment
	}
	return &http.Client{
		Transport: transport,
		CheckRedirect: func(req *http.Request, via []*http.Request) error {
			if len(via) > maxRedirects {
				return fmt.Errorf("more than %d redirects", maxRedirects)
			}
			// The previous address may hold a token that is not for this host.
			req.Header.Del("Referer")
			if route.Follow != nil {
				return route.Follow(req.URL)
			}
			return nil
		},
	}
}

// withoutAddress removes the addresses that net/http puts in its errors, which
// keep the user name and the query.
func withoutAddress(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		err = e.Err
	}
	if strings.Contains(err.Error(), "Location header") {
		return errors.New("the server redirected to a malformed URL")
	}
	return err
}

// publicURL spells u without user info, fragment or secrets.
func publicURL(u *url.URL, rules *redact.Redactor) string {
	public := *u
	public.User, public.Fragment, public.RawFragment = nil, "", ""
	// Brackets have no place in an address.
	return strings.ReplaceAll(rules.Address(public.String()), redact.Marker, "REDACTED")
}
