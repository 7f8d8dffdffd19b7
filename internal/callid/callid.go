// Package callid draws and recognises the ids under which tool calls and evaluations
// are stored: a prefix and eight letters and digits, as in inv_k3f9x2m7.
package callid

import (
	"crypto/rand"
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
func New(prefix string) string {
	const alphabet = digits + letters
	id := make([]byte, length)
	for {
		_, _ = rand.Read(id) // it never fails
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

func isDrawn(text string) bool {
	mixed := strings.ContainsAny(text, digits) && strings.ContainsAny(text, letters)
	return len(text) == length && mixed && strings.Trim(text, digits+letters) == ""
}
