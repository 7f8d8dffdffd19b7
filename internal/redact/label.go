package redact

import (
	"slices"
	"strings"
	"unicode"
)

// The words by which a form asks for a secret, beyond those of variables.
const (
	formSecrets = " password passwort pin cvv cvc csc otp totp ssn iban csrf xsrf nonce cookie "
	// Before one of codeWords, one of codeKinds makes it a secret, as in "card number".
	codeWords = " code codes number id phrase "
	codeKinds = " card cc security verification recovery backup time fa access auth session seed account pin "
	// In the path of an address, the part after one of these gives access.
	grantWords = " reset token tokens invite invites invitation verify confirm activate magic session share unsubscribe password "
)

// longestLabel is the length past which a text is a sentence and no label.
const longestLabel = 60

// Sensitive reports whether a label or a key names a secret, whatever its value.
func Sensitive(label string) bool {
	if len(label) > longestLabel {
		return false
	}
	if classify(trimLabel(label)) >= doubtful {
		return true
	}
	words := labelWords(label)
	n := len(words)
	if n > 1 && among(words[n-1], codeWords) {
		return among(words[n-2], codeKinds)
	}
	return n > 0 && among(words[n-1], formSecrets)
}

// AsksForSecret reports whether what is typed into the field with this label is
// a secret. The telling words may stand anywhere, as in "Password (again)".
func AsksForSecret(label string) bool {
	rest, last := lastWord(label)
	if among(last, " field input textbox box ") {
		label = rest
	}
	return Sensitive(label) || containsFold(label, "password")
}

// Generated reports whether a word looks random, and is no UUID or slug.
func Generated(word string) bool {
	return len(word) >= 16 && (*Redactor)(nil).Field("auth", word) != word
}

// Grants reports whether, in the path of an address, the part after this one gives access.
func Grants(part string) bool {
	words := strings.FieldsFunc(part, func(r rune) bool { return r == '-' || r == '_' })
	return slices.ContainsFunc(words, func(word string) bool { return among(word, grantWords) })
}

// trimLabel drops the punctuation that follows a name in a form.
func trimLabel(label string) string { return strings.TrimRight(label, " :*]") }

// labelWords splits a label into its runs of letters, and those in camel case too.
func labelWords(label string) []string {
	var words []string
	start := 0
	previous := ' '
	for i, r := range label + " " {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			word := strings.TrimFunc(label[start:i], func(r rune) bool { return !unicode.IsLetter(r) })
			if word != "" {
				words = append(words, word)
			}
			start = i
		}
		previous = r
	}
	return words
}
