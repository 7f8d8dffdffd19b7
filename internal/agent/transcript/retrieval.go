package transcript

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/retrieval"
)

// Retrieve adds sources that the model was given, as a call, and returns that to be
// amended. They stand before words that are not yet an answer, since a response often
// lists its sources last.
func (b *Builder) Retrieve(at *rawjson.Value, query string, sources []gate.Source) *call.Call {
	e := b.add(Call, at, "")
	e.Call.Tool = retrieval.Tool
	e.Call.Args = retrieval.Arguments(query)
	e.Call.Result = retrieval.Result(sources)
	return &e.Call
}

// unseen adds a call that the provider ran, and whose result it showed only to the model.
// Like sources, it may be listed after the words that rest on it.
func (b *Builder) unseen(at *rawjson.Value, tool string, args *rawjson.Value) {
	e := b.add(Call, at, "")
	e.Call.ID = at.Str("id")
	e.Call.Tool = tool
	e.Call.Args = call.Args(args)
	e.Call.Uncaptured = true
}

// The series in which providers count sources, from 0.
const (
	documents = "documents"
	chunks    = "chunks"
)

// A library is what the builder knows of one run's sources.
type library struct {
	// counts has the length of each series.
	counts map[string]int
	// blocks has the parts of each source that came in several, by its name.
	blocks map[string][]string
	// partial says that the provider keeps earlier turns, which the file may lack.
	partial bool
}

func newLibrary() library { return library{counts: map[string]int{}, blocks: map[string][]string{}} }

func nameIn(series string, index int) string { return fmt.Sprintf("%s[%d]", series, index) }

// next returns the name of the next source of a series.
func (l *library) next(series string) string {
	l.counts[series]++
	return nameIn(series, l.counts[series]-1)
}

// text joins the blocks of the source with a name.
func (l *library) text(name string, blocks []*rawjson.Value) string {
	var texts []string
	for _, block := range blocks {
		texts = append(texts, block.Str("text"))
	}
	if len(texts) > 1 {
		l.blocks[name] = append(l.blocks[name], texts...)
	}
	return strings.Join(texts, "\n")
}

// byName returns a provider's citation of a source. It quotes several blocks with
// nothing between them, so the line breaks of the record are put back.
func (l *library) byName(name, quote string) retrieval.Citation {
	blocks := l.blocks[name]
	for i := 1; i < len(blocks); i++ {
		if len(blocks[i-1])+len(blocks[i]) <= len(quote) {
			quote = strings.Replace(quote, blocks[i-1]+blocks[i], blocks[i-1]+"\n"+blocks[i], 1)
		}
	}
	return retrieval.Citation{Names: []string{name}, Quote: quote}
}

// byIndex returns a provider's citation of one of a request's documents.
func (l *library) byIndex(index *rawjson.Value, title, quote string) retrieval.Citation {
	n := number(index)
	c := l.byName(nameIn(documents, n), quote)
	c.Title = title
	if l.counts[documents] == 0 {
		c.Place = n + 1
		c.Unsure = true // the request may not be in the file
	}
	return c
}

// cite gives a provider's citation to the model's latest words. claim is the part of them that it is for.
func (b *Builder) cite(claim string, c retrieval.Citation) {
	if b.said != nil {
		c.Claim = claim
		c.Unsure = c.Unsure || b.library.partial
		b.said.Citations = append(b.said.Citations, c)
	}
}

// retrieveAny is Retrieve for a list that may be empty because nothing was looked for.
func (b *Builder) retrieveAny(at *rawjson.Value, sources []gate.Source) {
	if len(sources) > 0 {
		b.Retrieve(at, "", sources)
	}
}

// ground adds the sources that a provider names beside an answer, if there are any.
func (b *Builder) ground(at *rawjson.Value, sources []gate.Source) {
	if len(sources) > 0 {
		b.Retrieve(at, "", sources).Tool = retrieval.Grounding
	}
}

// sourcesOf reads a list of sources as retrievers write them.
func sourcesOf(list *rawjson.Value) []gate.Source {
	var sources []gate.Source
	for _, item := range list.Array() {
		sources = append(sources, retrieval.Read(result.ParseOrPlain(string(item.Raw()))))
	}
	return sources
}

// number reads an index or an offset, and is 0 for what is neither. Some providers leave a zero out.
func number(v *rawjson.Value) int {
	n, _ := strconv.ParseUint(v.Text(), 10, 30)
	return int(n)
}

// answeredQuestion reads a row as retrieval chains return one, and as their test sets are kept.
func answeredQuestion(b *Builder, v *rawjson.Value) bool {
	answer := v.First("answer", "result", "response")
	list := v.First("sources", "context", "contexts", "retrieved_contexts", "source_documents", "sourceDocuments", "documents", "docs")
	if answer.Kind() != '"' || list.Kind() != '[' {
		return false
	}
	b.EndRun()
	b.Prompt(v, v.First("question", "input", "query", "user_input").Str())
	b.Retrieve(list, "", sourcesOf(list))
	b.Say(answer, "", answer.Str())
	b.EndRun()
	return true
}
