package reading

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/callid"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

const jsonPathSyntax = `\$(?:\.\.?[\pL\pN_*-]+|\[[^\]\n]*\])*`

var (
	idPattern   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b` + callid.Prefix + `[0-9A-Za-z]+\b`) })
	pathPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(` + jsonPathSyntax + `)(?:[^\pL\pN({]|$)`) })
)

// calls returns the ids of tool calls in a part of an answer, each with its path.
// Models cite in many more ways than they are told to, and none may go unchecked.
// What has neither the shape of an id nor a path may be a name in code.
func (x *extractor) calls(part extent) []Citation {
	if x.answer == nil || !strings.Contains(part.In(x.text), callid.Prefix) {
		return nil
	}
	var found []Citation
	for _, match := range idPattern().FindAllStringIndex(part.In(x.text), -1) {
		id := extent{From: part.From + match[0], To: part.From + match[1]}
		if len(found) > 0 && id.From < found[len(found)-1].At.To {
			continue
		}
		ref := spelling.Ref{At: id, Remote: &spelling.Remote{Invocation: id.In(x.text)}}
		ref.Remote.JSONPath, ref.At.To = x.jsonPathAfter(id.To, part.To)
		if ref.Remote.JSONPath != "" || callid.Is(ref.Remote.Invocation) {
			found = append(found, Citation{Ref: ref})
		}
	}
	return found
}

// jsonPathAfter reads the path that follows an id, and returns where it ends.
func (x *extractor) jsonPathAfter(from, limit int) (path string, end int) {
	const longestPath = 512
	rest := x.text[from:min(limit, from+reach+longestPath)]
	match := pathPattern().FindStringSubmatchIndex(rest)
	if match == nil {
		return "", from
	}
	gap, path := rest[:match[2]], rest[match[2]:match[3]]
	// A lone dollar on a later line is a shell's prompt.
	if !x.links(gap) || path == "$" && strings.Contains(gap, "\n") {
		return "", from
	}
	path = strings.TrimRight(path, "*")
	if strings.HasSuffix(path, ".") {
		path += "*" // a wildcard, not emphasis
	}
	return path, from + match[3]
}

// completeCall reads what else the row of an attribution says of its call.
func (x *extractor) completeCall(c *Citation, row extent) {
	if x.answer == nil || !c.OfCall() {
		return
	}
	x.nameTool(c, row.In(x.text))
	if c.Remote.JSONPath == "" {
		c.Remote.JSONPath, _ = x.jsonPathAfter(c.At.To, row.To)
	}
	if content, _, ok := codeSpan(x.text[:row.To], c.At.To+1); ok && c.Remote.JSONPath == "" {
		c.Remote.BarePath = content.In(x.text)
	}
}

// nameTool notes the tool that the source of a quote names. A name that is a plain
// word, such as Read, may be meant as one.
func (x *extractor) nameTool(c *Citation, source string) {
	if !c.OfCall() {
		return
	}
	words := wordsOf(pathPattern().ReplaceAllString(source, " "))
	if i := slices.IndexFunc(words, func(word string) bool { return strings.Contains(word, "_") && x.isTool(word) }); i >= 0 {
		c.Remote.Tool = words[i]
	}
}

// callsInCode takes the ids in a block of data. Code may have any name in it, so only
// a path makes one a reference.
func (x *extractor) callsInCode(d display) {
	const data wordList = " yaml yml json markdown md "
	if d.isQuotation() || data.has(d.language) {
		x.found = append(x.found, slices.DeleteFunc(x.calls(d.extent), func(c Citation) bool { return c.Remote.JSONPath == "" })...)
	}
}

func (x *extractor) isTool(name string) bool { return x.answer != nil && x.answer.IsTool(name) }
