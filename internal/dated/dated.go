// Package dated tells a document that describes the past from one that is kept true.
// It does no I/O.
//
// Each rule asks for two signs or a strong one. A date or a status in front matter alone,
// or a folder's name alone, is also found on documents that are kept true.
package dated

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// Is reports whether the document at a path from the root describes the past.
func Is(name, text string) bool {
	name = strings.ToLower(name)
	return fullDate().MatchString(name) || Commit(text) != "" || isChangelog(name, text) || isSettledDecision(name, text)
}

// Commit returns the commit that a document's front matter says it describes, or "".
func Commit(text string) string {
	matter, _ := reading.FrontMatter(text)
	for line := range strings.Lines(matter) {
		key, value, _ := strings.Cut(line, ":")
		value, _, _ = strings.Cut(strings.TrimSpace(value), " ")
		value = strings.Trim(value, "\"'`")
		if (key == "git_commit" || key == "commit") && spelling.IsCommit(value) {
			return value
		}
	}
	return ""
}

var fullDate = sync.OnceValue(func() *regexp.Regexp {
	const year, month, day = `(?:19|20)\d\d`, `(?:0[1-9]|1[0-2])`, `(?:0[1-9]|[12]\d|3[01])`
	return regexp.MustCompile(`(?:^|\D)` + year + `(?:[-_./]` + month + `[-_./]` + day + `|` + month + day + `(?:\d{4}|\d{6})?)(?:\D|$)`)
})

var (
	// versionHeading is a line that opens with a version, as a heading of any markup does.
	versionHeading = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?mi)^(?:[#=]+ +)?\[?(?:version |release |[\w-]+[ @]v?|v)?\d+\.\d+`)
	})
	versionName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[^a-z])v?\d+[._-]\d+`) })
)

func isChangelog(name, text string) bool {
	const several = 2
	dir, base := path.Split(strings.TrimSuffix(name, path.Ext(name)))
	words := strings.NewReplacer("-", "", "_", "", " ", "")
	if stem := words.Replace(base); stem == "changes" || strings.HasPrefix(stem, "changelog") && !isAbout(base) {
		return true
	}
	isNotes := func(part string) bool {
		return slices.Contains([]string{"changelog", "changelogs", "changes", "history", "news", "releases", "releasenotes", "whatsnew"}, words.Replace(part))
	}
	if slices.ContainsFunc(strings.Split(dir, "/"), isNotes) && versionName().MatchString(base) {
		return true
	}
	title := strings.ToLower(text[:min(len(text), 200)])
	named := isNotes(base) || strings.Contains(title, "release notes") || strings.Contains(title, "changelog")
	return named && len(versionHeading().FindAllStringIndex(text, several)) == several
}

// isAbout reports whether a name that starts with "changelog" goes on in words, as a guide
// to writing one does, and not with a version or a language.
func isAbout(base string) bool {
	_, rest, _ := strings.Cut(base, "log")
	rest = strings.Trim(rest, "-_. ")
	return len(rest) > len("zh-cn") && !strings.ContainsAny(rest, "0123456789") && rest != "archive"
}

// status finds a status in front matter, in a line or a row of its own, or under a heading.
var status = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?mi)^[-*#=:|> ]*status[*_]*(?: *[:|]|\n[-=]*\n)[^\pL]*(\pL+)`)
})

func isSettledDecision(name, text string) bool {
	const head = 4096
	folders := []string{
		"adr", "adrs", "decision", "decisions", "decision-records", "architecture-decisions", "rfc", "rfcs", "rfd", "rfds",
		"proposal", "proposals", "keps", "peps", "enhancements", "plan", "plans",
	}
	if !slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool { return slices.Contains(folders, folder) }) {
		return false
	}
	settled := []string{
		"accepted", "approved", "adopted", "decided", "final", "implemented", "done", "complete", "completed", "shipped", "landed",
		"merged", "closed", "archived", "superseded", "replaced", "deprecated", "obsolete", "rejected", "declined", "withdrawn", "abandoned",
	}
	found := status().FindStringSubmatch(text[:min(len(text), head)])
	return found != nil && slices.Contains(settled, strings.ToLower(found[1]))
}
