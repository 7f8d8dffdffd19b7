package server

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/sayswho-dev/sayswho/internal/store"
)

// A scope is something that a token may do. None includes another.
type scope string

const (
	recording scope = "record"
	gating    scope = "gate"
	reading   scope = "read"
)

// DefaultProject is the name of the project whose rows a local command uses.
const DefaultProject = "default"

// StoredProject returns a project's name as the store has it.
func StoredProject(name string) (string, error) {
	if name == "" || len(name) > 100 || !printable(name) || strings.Contains(name, " ") {
		return "", fmt.Errorf("%.100q cannot name a project: a name is 1 to 100 bytes, with no spaces", name)
	}
	if name == DefaultProject {
		return "", nil
	}
	return name, nil
}

func printable(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar })
}

// NewToken returns a secret, and what is to be stored of it.
func NewToken(project, name string, scopes []string) (secret string, t store.Token, err error) {
	if t.Project, err = StoredProject(project); err != nil {
		return "", t, err
	}
	if len(scopes) == 0 {
		return "", t, errors.New("a token needs a scope: record, gate or read")
	}
	for _, s := range scopes {
		if !slices.Contains([]scope{recording, gating, reading}, scope(s)) {
			return "", t, fmt.Errorf("%q is not a scope: the scopes are record, gate and read", s)
		}
	}
	if len(name) > 200 || !printable(name) {
		return "", t, errors.New("a token's name is printable text of at most 200 bytes")
	}
	secret = "sayswho_" + strings.ToLower(rand.Text()+rand.Text())
	t.ID, t.Hash, t.Name, t.Time = "tok_"+strings.ToLower(rand.Text()[:10]), hashOf(secret), name, time.Now().UTC().Truncate(time.Millisecond)
	t.Scopes = strings.Join(slices.Compact(slices.Sorted(slices.Values(scopes))), ",")
	return secret, t, nil
}

// hashOf needs no salt or stretching, since a secret is 260 random bits.
func hashOf(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

func allows(t store.Token, s scope) bool {
	return slices.Contains(strings.Split(t.Scopes, ","), string(s))
}
