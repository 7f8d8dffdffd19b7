package server

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/store"
)

// admit refuses a request that a page of some other site may have made, by its own
// address or by a name that it points at ours.
func (s *Server) admit(r *http.Request) error {
	if host := strings.ToLower(strings.TrimSuffix((&url.URL{Host: r.Host}).Hostname(), ".")); !s.answersTo(host) {
		return refusal(http.StatusForbidden, "bad_host", "this server does not answer to the Host %.100q", host).hint("start it with --allow-host NAME")
	}
	if origin := r.Header.Get("Origin"); origin != "" {
		// A proxy may have ended TLS, so the scheme may not be ours.
		if scheme, host, _ := strings.Cut(origin, "://"); !strings.EqualFold(host, r.Host) || scheme != "http" && scheme != "https" {
			return refusal(http.StatusForbidden, "bad_origin", "requests from the Origin %.100q are not taken", origin)
		}
	}
	if site := r.Header.Get("Sec-Fetch-Site"); (site == "cross-site" || site == "same-site") && (r.Method != http.MethodGet || r.Header.Get("Sec-Fetch-Mode") != "navigate") {
		return refusal(http.StatusForbidden, "bad_origin", "requests from another site are not taken")
	}
	return nil
}

func (s *Server) answersTo(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil && (ip.IsLoopback() || s.exposed) {
		return true
	}
	return host == "localhost" || slices.ContainsFunc(s.Hosts, func(name string) bool {
		name = strings.ToLower((&url.URL{Host: name}).Hostname())
		return name == host || strings.HasPrefix(name, "*.") && strings.HasSuffix(host, name[1:])
	})
}

// authorize returns the token of a request. It is looked up each time, so that a
// revocation holds at once on every replica.
func (x *exchange) authorize(ctx context.Context, r *http.Request, need scope) (store.Token, error) {
	secret := secretOf(r)
	if secret == "" {
		if !x.locked.Load() {
			tokens, err := x.on.Database.Tokens(ctx)
			if err != nil {
				return store.Token{}, &store.Error{Doing: "read the tokens", Err: err}
			}
			if len(tokens) == 0 {
				return store.Token{Scopes: "gate,read,record"}, nil
			}
			x.locked.Store(true)
		}
		return store.Token{}, refusal(http.StatusUnauthorized, "unauthorized", "the request has no token").
			hint("set SAYSWHO_TOKEN, or send Authorization: Bearer TOKEN; in a browser, give the token as the password")
	}
	t, err := x.on.Database.Token(ctx, hashOf(secret))
	switch {
	case errors.Is(err, store.ErrNotFound), err == nil && t.Revoked:
		return t, refusal(http.StatusUnauthorized, "unauthorized", "the token is unknown or revoked").hint("sayswho token create makes another")
	case err != nil:
		return t, &store.Error{Doing: "read the token", Err: err}
	case !allows(t, need):
		status := http.StatusForbidden
		if _, _, fromBrowser := r.BasicAuth(); fromBrowser && !isAPI(r) {
			status = http.StatusUnauthorized // or a browser would send this token for good
		}
		return t, refusal(status, "forbidden", "the token lacks the scope %q", need).
			hint("sayswho token create --scope " + string(need) + " makes one that has it")
	}
	return t, nil
}

// isAPI tells a program's request from a browser's.
func isAPI(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/v1/") }

func secretOf(r *http.Request) string {
	if _, password, ok := r.BasicAuth(); ok {
		return password
	}
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(secret)
	}
	return ""
}
