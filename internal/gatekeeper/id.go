package gatekeeper

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/store"
)

const (
	idLetters = "0123456789abcdefghjkmnpqrstvwxyz"
	idLength  = 8
)

// newID has a digit among letters, which tells it from a name such as inv_matrices.
func newID(prefix string) string {
	for id := make([]byte, idLength); ; {
		_, _ = rand.Read(id) // it never fails
		for i, b := range id {
			id[i] = idLetters[int(b)%len(idLetters)]
		}
		if isID(string(id)) {
			return prefix + string(id)
		}
	}
}

func isID(s string) bool {
	return len(s) == idLength && strings.Trim(s, idLetters) == "" && strings.ContainsAny(s, idLetters[:10]) && strings.ContainsAny(s, idLetters[10:])
}

// withFreshIDs runs add again if an id that it drew was taken.
func withFreshIDs(add func() error) (err error) {
	for range 10 {
		if err = add(); !errors.Is(err, store.ErrDuplicateID) {
			break
		}
	}
	return err
}

// storeKey ties a caller's key to what was sent with it, so that a key which is
// used again loses no call and lends no verdict. It keeps that text out of the store.
func storeKey(key string, sent ...[]byte) string {
	if key == "" {
		return ""
	}
	h := sha256.New()
	for _, part := range append([][]byte{[]byte(key)}, sent...) {
		fmt.Fprintf(h, "%d:", len(part))
		h.Write(part)
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}

func callKey(c gate.Call) string {
	return storeKey(c.Key, fmt.Appendf(nil, "%q %t %t", c.Tool, c.Failed, c.NoResult), c.Arguments, c.Result)
}

func requestKey(r gate.Request) string {
	return storeKey(r.Key, fmt.Appendf(nil, "%q %q %q", r.Session, r.Verdict, r.Forbid), r.Answer)
}
