package main

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	commentLeader   = regexp.MustCompile(`^\s*(//+|/\*+|\*+/|\*+|#+)`)
	proseExtensions = []string{".md", ".txt", ".rst", ".adoc", ".html"}
)

// sameText reports whether two runs of lines from the named file agree but for
// whitespace and comment leaders. It shares no code with the tracker it judges.
func sameText(name string, was, now []string) bool {
	if len(was) == 0 || len(now) == 0 {
		return false
	}
	old, text := squeeze(was...), squeeze(now...)
	if old == text {
		return true
	}
	if !isProse(name, was) {
		return false
	}
	// Refilling can bring neighbouring words onto the first and last line.
	before, after, found := strings.Cut(text, old)
	return found && len(before) < len(squeeze(now[0])) && len(after) < len(squeeze(now[len(now)-1]))
}

func squeeze(lines ...string) string {
	var words []string
	for _, line := range lines {
		words = append(words, strings.Fields(commentLeader.ReplaceAllString(line, ""))...)
	}
	return strings.Join(words, "")
}

// isProse reports whether lines are from a text file, or are all comment.
func isProse(name string, lines []string) bool {
	isCode := func(line string) bool { return strings.TrimSpace(line) != "" && !commentLeader.MatchString(line) }
	return slices.Contains(proseExtensions, path.Ext(name)) || !slices.ContainsFunc(lines, isCode)
}
