package store

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
)

// WithFreshIDs runs add again if an id that it drew was taken.
func WithFreshIDs(add func() error) (err error) {
	for range 10 {
		if err = add(); !errors.Is(err, ErrDuplicateID) {
			break
		}
	}
	return err
}

// Key ties a caller's key to what was sent with it, so that a key which is
// used again loses no call and lends no verdict. It keeps that text out of the store.
func Key(key string, sent ...[]byte) string {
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
