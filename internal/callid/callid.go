// Package callid draws and recognises the ids under which tool calls and evaluations
// are stored: a prefix and eight letters and digits, as in inv_k3f9x2m7.
package callid

import (
	"crypto/rand"
	"crypto/sha256"
	"io"
	mathrand "math/rand/v2"
	"strings"
)

// Prefix starts the id of a tool call.
const Prefix = "inv_"

const (
	digits  = "0123456789"
	letters = "abcdefghjkmnpqrstvwxyz"
	length  = 8
)

// New draws an id. It has a digit among its letters, which tells it from a name such
// as inv_matrices.
func New(prefix string) string { return draw(prefix, rand.Reader) }

// Of returns the id of a call that is the same whenever the seed is.
func Of(seed string) string { return draw(Prefix, mathrand.NewChaCha8(sha256.Sum256([]byte(seed)))) }

func draw(prefix string, random io.Reader) string {
	const alphabet = digits + letters
	id := make([]byte, length)
	for {
		_, _ = random.Read(id) // it never fails
		for i, b := range id {
			id[i] = alphabet[int(b)%len(alphabet)]
		}
		if isDrawn(string(id)) {
			return prefix + string(id)
		}
	}
}

// Is reports whether text has the shape of a tool call's id.
func Is(text string) bool {
	drawn, ok := strings.CutPrefix(text, Prefix)
	return ok && isDrawn(drawn)
}

// In returns the ids of tool calls in a text.
func In(text string) []string {
	var ids []string
	for _, after := range strings.Split(text, Prefix)[1:] {
		if len(after) >= length && isDrawn(after[:length]) {
			ids = append(ids, Prefix+after[:length])
		}
	}
	return ids
}

func isDrawn(text string) bool {
	mixed := strings.ContainsAny(text, digits) && strings.ContainsAny(text, letters)
	return len(text) == length && mixed && strings.Trim(text, digits+letters) == ""
}
