// Package answer takes an agent's answer apart: the claims of its JSON, with their
// evidence, its prose, with the citations in it, and the statements that either makes
// about the agent's own work. It does no I/O.
package answer

import (
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/result"
)

// An Answer is what an agent wrote.
type Answer struct {
	Claims []Claim
	// Asides are the other strings of the JSON that has the claims, such as a summary.
	Asides []*reading.Page
	// Prose is the text with that JSON blanked out, and its lines in place.
	Prose *reading.Page
	// summary has the strings of an answer that is JSON with a summary and no claims. They
	// are in Prose too, where they read as quotations.
	summary []*reading.Page
}

// A Claim is a statement of a JSON answer, and what it rests on.
type Claim struct {
	Statement string
	// Page is the statement, read as prose.
	Page     *reading.Page
	Evidence []Reference
}

// A Reference points at part of a tool's result. Any of it may be left out.
type Reference struct {
	ID string
	// Legacy is source_invocation_ids.
	Legacy     []string
	Tool, Path string
	Element    cite.Element
	Excerpt    string
	// Quoted tells an empty excerpt from none.
	Quoted bool
	// Source is set if it names a retrieved source and no call. SourceQuote is then its words.
	Source, SourceQuote string
}

// IDs lists every invocation that r names, each once.
func (r *Reference) IDs() []string {
	var ids []string
	seen := map[string]bool{"": true}
	for _, id := range append([]string{r.ID}, r.Legacy...) {
		if !seen[id] {
			ids = append(ids, id)
			seen[id] = true
		}
	}
	return ids
}

// Lines returns an agent's words fit to be read as Markdown, where a CR alone ends a
// line too.
func Lines(text string) string {
	return strings.TrimLeft(strings.ReplaceAll(result.Printable(text), "\r", "\n"), "\uFEFF")
}

// Read takes apart a text that Lines returned. isTool knows the names of the session's
// tools. The error names the place of JSON that is malformed.
func Read(text string, isTool func(name string) bool) (*Answer, error) {
	found, err := readJSON(text)
	if err != nil {
		return nil, err
	}
	a := &Answer{Claims: found.claims, Prose: reading.ReadPage(found.prose, reading.Context{IsTool: isTool})}
	for i := range a.Claims {
		c := &a.Claims[i]
		c.Page = readString(c.Statement, reading.Context{IsTool: isTool, HasSource: c.quotes})
	}
	for _, aside := range found.asides {
		a.Asides = append(a.Asides, readString(aside, reading.Context{IsTool: isTool}))
	}
	for _, text := range found.summary {
		a.summary = append(a.summary, readString(text, reading.Context{IsTool: isTool}))
	}
	return a, nil
}

// readString reads a string of JSON. Left indented, it would be a block of code.
func readString(text string, context reading.Context) *reading.Page {
	return reading.ReadPage(strings.TrimSpace(Lines(text)), context)
}

// quotes reports whether a claim's evidence has a phrase. It is then a result's words,
// and a file beside it only says where they came from.
func (c *Claim) quotes(phrase string) bool {
	return slices.ContainsFunc(c.Evidence, func(r Reference) bool { return strings.Contains(r.Excerpt, phrase) })
}

// OwnWords returns all that the answer says outside its claims, less what it quotes
// with a source.
func (a *Answer) OwnWords() []string {
	var words []string
	for _, aside := range a.Asides {
		words = append(words, aside.Text)
	}
	passages := slices.Concat(a.Prose.Paragraphs, a.Prose.Displays)
	slices.SortFunc(passages, func(p, q reading.Passage) int { return p.Start - q.Start })
	for _, p := range passages {
		words = append(words, p.Text)
	}
	return words
}
