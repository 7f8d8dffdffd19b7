package catalog

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// A misreading is syntax that POSIX or grep gives a meaning which RE2 does not.
type misreading struct {
	syntax *regexp.Regexp
	advice string
}

// class matches a list of characters in brackets.
const class = `\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]`

// outside matches a pattern from its start to some place that is neither in
// brackets nor after a backslash.
const outside = `^(?:[^\\\[]|\\.|` + class + `)*?`

// inside goes on from there to some place in brackets.
const inside = outside + `\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*?`

var misreadings = sync.OnceValue(func() []misreading {
	at := func(pattern string) *regexp.Regexp { return regexp.MustCompile("(?s)" + pattern) }
	return []misreading{
		{at(outside + `(\{,\d*\})`), "is those very characters; for a repetition write {0,N}"},
		{at(outside + `(\\\{\d*,?\d+,?\\\})`), "is those very characters; for a repetition leave out the backslashes"},
		{at(outside + `(?:[^\\\[\s|]|\\[^|\s])(\\\|)[^\s\\]`), "is a bar; for alternatives write |"},
		// Beside a space, or in c\+\+ and a\?\.b, it is an operator that is looked for.
		{
			at(outside + `(?:[^\\\[\s^(|]|\\[^+?\s]|` + class + `)(\\[+?])(?:$|[^\\]|\\[^+?.])`),
			"is that very character; for a repetition leave out the backslash",
		},
		// Elsewhere they are more often those of a call.
		{at(`^\^?(\\\().*\\\)`), "is a bracket; for a group leave out the backslashes"},
		{at(outside + `(\\\))\*`), "is a bracket; for a group leave out the backslashes"},
		{at("^(\\\\`)[^`]*$"), "is a backtick; for the start of a line write ^"},
		{at(inside + `(\[=.+?=\]|\[\..+?\.\])`), "is no class; list the characters"},
		{at(inside + `(\\[^dDsSwWpP\\])`), `is one character, without the backslash; for that too write \\`},
	}
})

// Warning says why a search that found nothing may be no evidence of absence, or is "".
func (s *Search) Warning() string {
	if s == nil || s.Hits == nil || *s.Hits > 0 {
		return ""
	}
	for _, m := range misreadings() {
		if found := m.syntax.FindStringSubmatch(s.Pattern); found != nil {
			return fmt.Sprintf("/%s/ found nothing, but it is read as RE2 and not as POSIX: %s %s", s.Pattern, found[1], m.advice)
		}
	}
	return ""
}

// Warning is that of the evidence's search, if it has one.
func (e *Evidence) Warning() string {
	if e.Citation == nil {
		return ""
	}
	return e.Citation.Search.Warning()
}

// Warning joins those of the evidence that still counts.
func (d *Detail) Warning() string {
	var warnings []string
	for i := range d.Evidence {
		item := &d.Evidence[i].Evidence
		if warning := item.Warning(); warning != "" && live(d.Entry, item) {
			warnings = append(warnings, warning)
		}
	}
	return strings.Join(warnings, "; ")
}
