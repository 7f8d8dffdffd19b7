package catalog

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/cite"
)

// A tidier makes the texts of a request fit to be committed. Its first error sticks.
type tidier struct {
	redact func(string) string
	err    error
}

// text trims a name or a path, which is stored as it is.
func (t *tidier) text(field, text string) string {
	switch {
	case t.err != nil:
	case !utf8.ValidString(text):
		t.err = refuse("%s is not UTF-8", field)
	case len(text) > cite.MaxQuote:
		t.err = refuse("%s is over the limit of %d KiB", field, cite.MaxQuote>>10)
	}
	return strings.TrimSpace(text)
}

// prose trims somebody's own words, and masks the secrets in them.
func (t *tidier) prose(field, text string) string {
	if text = t.text(field, text); t.err != nil {
		return text
	}
	return t.redact(text)
}

// public refuses a secret in a text that would mean something else if masked.
func (t *tidier) public(field, text, hint string) {
	if masked := t.prose(field, text); t.err == nil && masked != strings.TrimSpace(text) {
		t.err = refuse("the %s holds a secret, which would be committed: %s", field, masked).hint("%s", hint)
	}
}

// tidyList tidies each item, and drops blanks and repeats. With no items given,
// it returns old.
func tidyList(field string, items, old []string, tidy func(field, text string) string) []string {
	if items == nil {
		return old
	}
	list := []string{}
	for _, item := range items {
		if item = tidy(field, item); item != "" && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
