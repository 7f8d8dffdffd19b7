package fetch

import (
	"bufio"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"syscall"
	"time"
)

const connectTimeout = 30 * time.Second

// dial is the one way out. It checks each address as it connects, so neither a redirect nor a
// name that changes its address gets round the policy.
func (p Policy) dial(ctx context.Context, network, target string) (net.Conn, error) {
	host, _, err := net.SplitHostPort(target)
	if err != nil {
		return nil, err
	}
	if err := p.checkHost(host); err != nil {
		return nil, err
	}
	proxy, err := http.ProxyFromEnvironment(&http.Request{URL: &url.URL{Scheme: "https", Host: target}})
	if err != nil {
		return nil, err
	}
	if proxy != nil {
		return p.dialThrough(ctx, proxy, host, target)
	}
	dialer := net.Dialer{Timeout: connectTimeout, Control: func(_, address string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(address)
		return cmp.Or(err, p.CheckAddress(host, to.Addr()))
	}}
	return dialer.DialContext(ctx, network, target)
}

// dialThrough connects by way of the user's own proxy, which chooses the address. Where this
// machine can look the host up too, what it finds must pass.
func (p Policy) dialThrough(ctx context.Context, proxy *url.URL, host, target string) (net.Conn, error) {
	if proxy.Scheme != "http" {
		return nil, fmt.Errorf("HTTPS_PROXY names a %s proxy, and only an http one can be used", proxy.Scheme)
	}
	addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	for _, address := range addresses {
		if err := p.CheckAddress(host, address); err != nil {
			return nil, err
		}
	}
	dialer := net.Dialer{Timeout: connectTimeout}
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(proxy.Hostname(), cmp.Or(proxy.Port(), "80")))
	if err != nil {
		return nil, err
	}
	if err := connect(conn, proxy.User, target); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

// connect asks a proxy for a tunnel. A TLS server does not speak first, so nothing follows the reply.
func connect(conn net.Conn, user *url.Userinfo, target string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: http.Header{}}
	if user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	_ = conn.SetDeadline(time.Now().Add(connectTimeout))
	if err := request.Write(conn); err != nil {
		return err
	}
	reply, err := http.ReadResponse(bufio.NewReader(conn), request) //nolint:bodyclose // its body is the tunnel
	if err != nil {
		return err
	}
	if reply.StatusCode != http.StatusOK {
		return fmt.Errorf("the proxy answered %d %s", reply.StatusCode, http.StatusText(reply.StatusCode))
	}
	return conn.SetDeadline(time.Time{})
}
