package answer

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/result"
)

// claimed is what the JSON in an answer holds.
type claimed struct {
	claims []Claim
	asides []string
	// summary has the strings of an object that is all of the answer, and has a summary but no claims.
	summary []string
	// prose is the text around that JSON.
	prose string
}

// readJSON finds the claims in text: those of each JSON object that has any,
// wherever it stands. The error names the place of one that is malformed.
func readJSON(text string) (claimed, error) {
	var a claimed
	var prose strings.Builder
	copied, line := 0, 0
	for at := 0; ; {
		n := strings.IndexByte(text[at:], '{')
		if n < 0 {
			break
		}
		if i := strings.LastIndexByte(text[at:at+n], '\n'); i >= 0 {
			line = at + i + 1
		}
		start := at + n
		at = start + 1
		// What a block quote holds is an excerpt, even if it looks like an answer.
		if !opensObject(text[start:]) || strings.HasPrefix(strings.TrimLeft(text[line:start], " \t"), ">") {
			continue
		}
		start, object, size, err := jsonAt(text, start)
		first := strings.TrimLeft(text[:start], " \t\n") == ""
		if at = start + max(size, 1); err != nil {
			if first && hasAnswerKey(text) || meansClaims(text[start:min(len(text), at+200)]) {
				return a, syntaxFault(text, start, err)
			}
			continue
		}
		found, err := a.take(object, first && strings.TrimSpace(text[at:]) == "")
		if err != nil {
			return a, fmt.Errorf("in the JSON at %s, %w", position(text, start), err)
		}
		if found {
			prose.WriteString(text[copied:start] + strings.Repeat("\n", strings.Count(text[start:at], "\n")))
			copied = at
		}
	}
	a.prose = prose.String() + text[copied:]
	return a, nil
}

// jsonAt reads the object that opens at brace, or the whole of a bare list of
// claims if it is the first in one.
func jsonAt(text string, brace int) (start int, n *result.Node, size int, err error) {
	if before := strings.TrimRight(text[:brace], " \t\n"); strings.HasSuffix(before, "[") {
		start = len(before) - 1
		if n, size, err = result.ParsePrefix(text[start:]); err == nil && slices.ContainsFunc(n.Children, citesCall) {
			return start, n, size, nil
		}
	}
	n, size, err = result.ParsePrefix(text[brace:])
	return brace, n, size, err
}

// opensObject tells JSON, or a try at it, from the braces of code.
func opensObject(text string) bool {
	rest := strings.TrimLeft(text[1:], " \t\n")
	return strings.HasPrefix(rest, `"`) || strings.HasPrefix(strings.TrimPrefix(rest, "'"), "claims")
}

// hasAnswerKey reports whether broken JSON could have had something to check. Any other, such
// as a sample of settings with comments, says no more than it would if it were whole.
func hasAnswerKey(text string) bool {
	keys := []string{"claims", "statement", "evidence", "source_invocation_id", "summary"}
	return slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(text, key) })
}

func meansClaims(text string) bool {
	has := func(word string) bool { return strings.Contains(text, word) }
	return has("source_invocation_id") || has("evidence_excerpt") || has("claims") && has("statement") && !has("schema_version")
}

func syntaxFault(text string, start int, err error) error {
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		start, err = start+int(e.ByteOffset), e.Err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		start, err = len(strings.TrimRight(text, "\n")), errors.New("it ends before its brackets are closed")
	}
	return fmt.Errorf("the JSON is malformed at %s: %w", position(text, start), err)
}

func position(text string, at int) string {
	before := text[:min(at, len(text))]
	return fmt.Sprintf("line %d, column %d", 1+strings.Count(before, "\n"), 1+utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]))
}

// take adds the claims of an object or a list, and reports whether it is an answer at all.
// Among prose, JSON about some other kind of claims is not.
func (a *claimed) take(object *result.Node, alone bool) (bool, error) {
	if object.Member("schema_version") != nil && !strings.Contains(object.JSON(), "source_invocation_id") {
		return false, nil // a catalog
	}
	var nodes []*result.Node
	isClaim := func(n *result.Node) bool { return n.Member("statement") != nil || n.Member("evidence") != nil }
	for n := range object.All() {
		list := n.Member("claims")
		if list == nil || (!alone || n != object) && !slices.ContainsFunc(list.Children, isClaim) {
			continue
		}
		if list.Kind != result.Array {
			return true, mistyped(list, "an array")
		}
		if nodes = list.Children; nodes == nil {
			nodes = []*result.Node{}
		}
		break
	}
	if nodes == nil && slices.ContainsFunc(items(object), citesCall) {
		nodes = items(object)
	}
	if nodes == nil {
		if alone && object.Member("summary") != nil {
			a.summary = reportIn(object)
		}
		return false, nil
	}
	if err := a.skim(object, nodes); err != nil {
		return true, err
	}
	for _, n := range nodes {
		c, err := readClaim(n)
		if err != nil {
			return true, err
		}
		a.claims = append(a.claims, c)
	}
	return true, nil
}

// reportIn lists the strings of an object. Each but the summary is put under its key, which
// may make it a plan or an admission: "next steps: …", "failing: …".
func reportIn(object *result.Node) []string {
	var texts []string
	for _, member := range object.Children {
		label := strings.ReplaceAll(member.Key, "_", " ") + ":\n\n- "
		if member.Key == "summary" {
			label = ""
		}
		for n := range member.All() {
			if n.Scalar() && !list("0 false null").Has(n.Value) {
				texts = append(texts, label+n.Value)
			}
		}
	}
	return texts
}

// skim gathers the asides, and refuses what two readers could take differently.
func (a *claimed) skim(object *result.Node, claims []*result.Node) error {
	read := map[*result.Node]bool{}
	for _, c := range claims {
		read[c], read[statementOf(c)] = true, true
		for _, e := range append([]*result.Node{c}, items(c.Member("evidence"))...) {
			read[e] = true
			for _, m := range e.Children {
				if e != c || slices.Contains([]string{"evidence_excerpt", "tool_name", "raw_path"}, m.Key) {
					for part := range m.All() {
						read[part] = true
					}
				}
			}
		}
	}
	for n := range object.All() {
		switch {
		case read[n] && n.Kind != result.Object:
		case n.Kind == result.String:
			a.asides = append(a.asides, n.Value)
		case !read[n] && isReference(n):
			return fmt.Errorf(`%s is a reference outside the "evidence" of a claim`, n.Path())
		}
		seen := map[string]bool{}
		for _, m := range n.Children {
			if n.Kind == result.Object && seen[m.Key] {
				return fmt.Errorf("%s is given twice", m.Path())
			}
			seen[m.Key] = true
		}
	}
	return nil
}

func isReference(n *result.Node) bool {
	return cmp.Or(n.Member("source_invocation_id"), n.Member("source_invocation_ids"), n.Member("evidence_excerpt")) != nil
}

// citesCall tells a claim that stands under no "claims" from other JSON.
func citesCall(n *result.Node) bool {
	return isReference(n) || slices.ContainsFunc(items(n.Member("evidence")), isReference)
}

func isNull(n *result.Node) bool { return n == nil || n.Kind == result.Literal && n.Value == "null" }

// items reads one value as a list of one.
func items(n *result.Node) []*result.Node {
	switch {
	case isNull(n):
		return nil
	case n.Kind == result.Array:
		return n.Children
	}
	return []*result.Node{n}
}

func mistyped(n *result.Node, want string) error { return fmt.Errorf("%s must be %s", n.Path(), want) }

func statementOf(n *result.Node) *result.Node {
	return cmp.Or(n.Member("statement"), n.Member("claim"), n.Member("text"))
}

func readClaim(n *result.Node) (Claim, error) {
	if n.Kind == result.String {
		return Claim{Statement: n.Value}, nil
	}
	if n.Kind != result.Object {
		return Claim{}, mistyped(n, "an object")
	}
	var c Claim
	if s := statementOf(n); !isNull(s) {
		if c.Statement = s.Value; s.Kind != result.String {
			return c, mistyped(s, "a string")
		}
	}
	for _, e := range items(n.Member("evidence")) {
		ref, err := readReference(e)
		if err != nil {
			return c, err
		}
		c.Evidence = append(c.Evidence, ref)
	}
	// A tool that the claim names is that of any evidence that names none.
	if tool := n.Member("tool_name"); tool != nil && tool.Kind == result.String {
		for i := range c.Evidence {
			c.Evidence[i].Tool = cmp.Or(c.Evidence[i].Tool, strings.TrimSpace(tool.Value))
		}
	}
	if !isReference(n) {
		return c, nil
	}
	// Older answers put their ids on the claim itself.
	own, err := readReference(n)
	if own.Quoted || c.Evidence == nil {
		c.Evidence = append(c.Evidence, own)
		return c, err
	}
	for i := range c.Evidence {
		c.Evidence[i].Legacy = slices.Concat(c.Evidence[i].Legacy, own.IDs())
	}
	return c, err
}

func readReference(n *result.Node) (Reference, error) {
	if n.Kind != result.Object {
		return Reference{}, mistyped(n, "an object")
	}
	var err error
	text := func(v *result.Node) string {
		if isNull(v) {
			return ""
		}
		if !v.Scalar() {
			err = cmp.Or(err, mistyped(v, "a string"))
		}
		return strings.TrimSpace(v.Value)
	}
	member := func(key string) string { return text(n.Member(key)) }
	// Models shorten the keys. With no id, a "path" may well be a file's.
	id := cmp.Or(n.Member("source_invocation_id"), n.Member("invocation_id"))
	either := func(key, short string) *result.Node {
		if id == nil {
			return n.Member(key)
		}
		return cmp.Or(n.Member(key), n.Member(short))
	}
	ref := Reference{ID: text(id), Tool: text(either("tool_name", "tool")), Path: text(either("raw_path", "path"))}
	if element := (cite.Element{Role: member("role"), Name: member("name"), Output: member("output")}); ref.Path == "" && element.Role+element.Output != "" {
		ref.Element = element
	}
	for _, v := range items(n.Member("source_invocation_ids")) {
		if id := text(v); id != "" {
			ref.Legacy = append(ref.Legacy, id)
		}
	}
	if v := cmp.Or(either("evidence_excerpt", "excerpt"), either("evidence_excerpt", "quote")); !isNull(v) {
		ref.Excerpt, ref.Quoted = strings.TrimSpace(result.Printable(v.Text())), true
	}
	if source := cmp.Or(n.Member("source"), n.Member("source_id")); ref.IDs() == nil && !isNull(source) && source.Scalar() {
		ref.Source = strings.TrimSpace(source.Value)
		ref.SourceQuote = ref.Excerpt
		if quote := cmp.Or(n.Member("quote"), n.Member("excerpt")); !ref.Quoted && !isNull(quote) {
			ref.SourceQuote = result.Printable(quote.Text())
		}
	}
	return ref, err
}
