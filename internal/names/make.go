package names

import (
	"path"
	"slices"
	"strings"
)

// IsMakefile reports whether a file holds targets of make.
func IsMakefile(file string) bool { return runnerOf(file) == "make" }

// MayMake reports whether a makefile may serve a target that it does not name: by a pattern
// rule, or through an included file that is not among the project's other files.
func MayMake(file, text, target string, files []string) bool {
	isUnseen := func(included string) bool {
		return !slices.ContainsFunc(files, func(other string) bool { return other != file && path.Base(other) == path.Base(included) })
	}
	fits := func(pattern string) bool {
		start, end, isPattern := strings.Cut(pattern, "%")
		return isPattern && len(target) > len(start)+len(end) && strings.HasPrefix(target, start) && strings.HasSuffix(target, end)
	}
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		if included, ok := strings.CutPrefix(strings.TrimLeft(line, " "), "include "); ok && slices.ContainsFunc(strings.Fields(included), isUnseen) {
			return true
		}
		targets, _, isRule := strings.Cut(line, ":")
		if isRule && !strings.ContainsAny(targets, "\t=(") && slices.ContainsFunc(strings.Fields(targets), fits) {
			return true
		}
	}
	return false
}
