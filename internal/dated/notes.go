package dated

import (
	"path"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/reading"
)

// IsNotes reports whether a document looks like working notes, or says at its top that it
// is about the past. These signs are too weak to stop following its references, but they
// are enough to pass over its names, which are only guesses.
func IsNotes(name, text string) bool {
	notes := []string{
		"thoughts", "work", "wip", "plan", "plans", "planning", "proposal", "proposals", "rfc", "rfcs", "adr", "adrs", "decisions", "specs", "prd", "prds",
		"research", "review", "reviews", "report", "reports", "audit", "audits", "archive", "archived", "archives", "history",
		"blog", "posts", "news", "changeset", "changelog", "changes", "releases", "migration", "migrations", "migrating", "upgrade",
		"upgrading", "versioned", "legacy", "deprecated", "todo", "todos", "backlog", "scratch", "postmortem", "postmortems", "completed",
		"issue", "issues", "spike", "spikes", "analysis", "findings", "investigation", "summary", "removal", "results", "phase", "followups",
	}
	// What an agent is told to do is kept true, even if that is to plan or to review.
	// A folder that is only called "notes" may be a knowledge base.
	isNotes := hasWord(name, notes...) || hasWord(strings.ReplaceAll("/"+name, "/notes/", "/"), "notes")
	if isNotes && !isInstruction(name) {
		return true
	}
	return reading.SpeaksOfPast(banner(text))
}

// banner returns the title of a document, and the block quotes and admonitions at its top.
func banner(text string) string {
	const head = 12
	_, body := reading.FrontMatter(text)
	var shown string
	seen := 0
	for line := range strings.Lines(text[body:]) {
		if seen == head || seen > 0 && strings.HasPrefix(line, "##") {
			break
		}
		if strings.TrimSpace(line) == "" {
			continue
		}
		if seen == 0 && line[0] == '#' || strings.ContainsAny(line[:1], ">!:") || strings.HasPrefix(line, "**") {
			shown += line
		}
		seen++
	}
	return shown
}

func wordsOfPath(name string) []string {
	return strings.FieldsFunc(strings.ToLower(strings.TrimSuffix(name, path.Ext(name))), func(r rune) bool { return r < 'a' || r > 'z' })
}

func hasWord(name string, words ...string) bool {
	return slices.ContainsFunc(wordsOfPath(name), func(word string) bool { return slices.Contains(words, word) })
}

func stemOf(name string) string {
	stem, _, _ := strings.Cut(strings.ToLower(path.Base(name)), ".")
	return stem
}

// IsOfItsFolder reports whether a document is the guide to the folder that it is in.
func IsOfItsFolder(name string) bool { return stemOf(name) == "readme" || isAgentsGuide(name) }

// IsGuide reports whether a document is one that people or agents act on, and so is not of the past.
func IsGuide(name string) bool { return IsOfItsFolder(name) || isInstruction(name) }

func isAgentsGuide(name string) bool {
	return slices.Contains([]string{"agents", "claude", "gemini", "skill"}, stemOf(name))
}

func isInstruction(name string) bool {
	return isAgentsGuide(name) || strings.HasSuffix(stemOf(name), "instructions") ||
		hasWord(path.Dir(name)+"/x", "skills", "commands", "rules", "instructions", "prompts", "agents")
}

// IsForContributors reports whether a document is for those who work on the code, be they
// people or agents. Elsewhere, an identifier is as likely to be the reader's own.
func IsForContributors(name string) bool {
	return isInstruction(name) || hasWord(name, "contributing", "contributor", "contributors", "hacking", "architecture", "internals",
		"internal", "runbook", "runbooks", "development", "developing", "developer", "dev", "maintainers", "maintaining")
}
