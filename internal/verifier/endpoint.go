package verifier

import (
	"errors"
	"net/url"
	"strings"
)

// An Endpoint is a model at a server that speaks OpenAI's Chat Completions.
type Endpoint struct {
	// URL is the base of the API, as in http://localhost:11434/v1, or its /chat/completions.
	URL   string
	Model string
}

// KeyVariable is where the key comes from. No setting can name another variable, so a
// repository cannot choose which of the user's secrets is sent.
const KeyVariable = "SAYSWHO_VERIFIER_KEY"

// Address returns where the requests go. The error does not repeat the URL, which may hold a secret.
func (e Endpoint) Address() (*url.URL, error) {
	u, err := url.Parse(e.URL)
	// The user must be able to read what they allow.
	isPlain := !strings.ContainsFunc(e.URL, func(r rune) bool { return r <= ' ' || r > '~' })
	switch {
	case err != nil, !isPlain, u.Hostname() == "", u.Scheme != "http" && u.Scheme != "https":
		return nil, errors.New("the verifier's URL is not of the form https://HOST[:PORT]/v1")
	case u.User != nil:
		return nil, errors.New("the verifier's URL has a user or password; put the key in " + KeyVariable)
	case strings.TrimSpace(e.Model) == "":
		return nil, errors.New("the verifier has a URL and no model")
	}
	const completions = "/chat/completions"
	u.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), completions) + completions
	return u, nil
}
