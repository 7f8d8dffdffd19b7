package drift

import (
	"strings"

	"github.com/sayswho-dev/sayswho/internal/filekind"
)

// substance counts the characters that could identify s within its file: those
// of names, numbers and words, but not of keywords. It stops counting well
// above every threshold.
func (d *doc) substance(s stretch) int { return d.countWords(s, true) }

// ownSubstance is like substance, for identifying s among files. It leaves out
// imports and lint directives, which any file may gain as another loses them.
func (d *doc) ownSubstance(s stretch) int {
	return d.countWords(s, d.syntax.Layout == filekind.Flowing)
}

func (d *doc) countWords(s stretch, withBoilerplate bool) int {
	const enough = 200
	n := 0
	for _, r := range d.rows[s.lo:s.hi] {
		if !withBoilerplate && boilerplate(r.text) {
			continue
		}
		for t := r.text; t != ""; {
			w := firstWord(t)
			if !keyword(w) {
				n += len(w)
			}
			if n >= enough {
				return enough
			}
			t = t[max(len(w), 1):]
		}
	}
	return n
}

func boilerplate(text string) bool {
	bare := strings.TrimLeft(text, "#/*@ ")
	switch firstWord(bare) {
	case "import", "from", "include", "using", "use", "package":
		return bare == text || text[0] == '#' && text[1] != ' '
	case "pylint", "noqa", "nolint", "NOLINT", "eslint", "ts", "pragma", "shellcheck", "Override", "SuppressWarnings", "Test":
		return bare != text
	}
	return false
}

func keyword(w string) bool {
	switch w {
	case "return", "break", "continue", "pass", "if", "else", "elif", "then", "fi", "for", "while", "do", "done",
		"end", "endif", "esac", "try", "catch", "except", "finally", "throw", "raise", "switch", "case", "default",
		"nil", "null", "nullptr", "None", "undefined", "true", "false", "True", "False", "err", "error", "ok", "Ok",
		"self", "this", "new", "func", "function", "def", "var", "let", "const", "final", "static", "public",
		"private", "protected", "void", "int", "string", "bool", "result", "div":
		return true
	}
	return false
}
