// Package origin gives a web origin one spelling: http or https, the host in
// lower case, and a port unless it is the scheme's own. Its errors give only
// the cause, since the text at fault may hold a credential.
package origin

import (
	"errors"
	"net/url"
	"strconv"
	"strings"
	"unicode"
)

// Parse returns the spelling of text, which must be an origin and no more.
func Parse(text string) (string, error) {
	u, origin, err := split(text)
	switch {
	case err != nil:
		return "", err
	case u.User != nil:
		return "", errors.New("it holds credentials")
	case strings.ContainsAny(text, "?#"):
		return "", errors.New("it has a query or a fragment")
	case u.EscapedPath() != "" && u.EscapedPath() != "/":
		return "", errors.New("it has a path")
	}
	return origin, nil
}

// Of returns the origin of an address.
func Of(address string) (string, error) {
	// Browsers allow more in a path than net/url does.
	if scheme, rest, ok := strings.Cut(address, "://"); ok {
		if end := strings.IndexAny(rest, `/?#\`); end >= 0 {
			address = scheme + "://" + rest[:end]
		}
	}
	_, origin, err := split(address)
	return origin, err
}

func split(text string) (*url.URL, string, error) {
	u, err := url.Parse(text)
	switch {
	case err != nil:
		return nil, "", errors.New("it is not a URL")
	case u.Scheme != "http" && u.Scheme != "https" || u.Opaque != "":
		return nil, "", errors.New("it does not start with http:// or https://")
	}
	host, marks := strings.ToLower(u.Hostname()), ".-_"
	if strings.HasPrefix(u.Host, "[") {
		marks = ".:"
	}
	if host == "" || strings.ContainsFunc(host, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(marks, r)
	}) {
		return nil, "", errors.New("it has no valid host")
	}
	if strings.HasPrefix(u.Host, "[") {
		host = "[" + host + "]"
	}
	if u.Port() != "" {
		port, err := strconv.ParseUint(u.Port(), 10, 16)
		if err != nil || port == 0 {
			return nil, "", errors.New("it has no valid port")
		}
		if u.Scheme == "http" && port != 80 || u.Scheme == "https" && port != 443 {
			host += ":" + strconv.FormatUint(port, 10)
		}
	}
	return u, u.Scheme + "://" + host, nil
}
