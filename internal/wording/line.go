package wording

import "strings"

// Gist returns text on one line, or its first so many characters and an ellipsis.
func Gist(text string, most int) string {
	var line []rune
	for word := range strings.FieldsSeq(text) {
		if line != nil {
			line = append(line, ' ')
		}
		for _, r := range word {
			if line = append(line, r); len(line) > most {
				return string(line[:most]) + "…"
			}
		}
	}
	return string(line)
}

// ShellWord returns an argument as it would be typed in a shell.
func ShellWord(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\n\"'\\$`&|;<>()*?[]{}#~!") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'"'"'`) + "'"
}
