package adapter

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/html"

	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/browser/page"
	"github.com/sayswho-dev/sayswho/internal/redact"
)

// A CSS asks for the text of the elements that a selector matches.
type CSS struct {
	Key, Selector string
	// FallbackReason is worked out from the page if it is empty.
	FallbackReason string
}

// Check returns an error if c cannot be used.
func (c CSS) Check() error {
	_, err := cascadia.ParseGroup(c.Selector)
	switch {
	case strings.TrimSpace(c.Key) == "":
		return errors.New("a CSS output needs a key")
	case err != nil:
		return fmt.Errorf("the selector of %s is not valid CSS: %w", c.Key, err)
	case c.FallbackReason != "" && !in(c.FallbackReason, " no_a11y_region no_structured_data ambiguous_a11y other "):
		return errors.New("the fallback reason must be no_a11y_region, no_structured_data, ambiguous_a11y or other")
	}
	return nil
}

// maxKey keeps the keys of deep data in proportion to the page.
const maxKey = 256

// outputs collects the outputs of a page. The values under one key of one source
// are one output.
type outputs struct {
	page   *page.Page
	index  map[[2]string]int
	budget page.Budget
	err    error
}

func (o *outputs) add(out evidence.CandidateOutput, values ...string) {
	if strings.TrimSpace(out.Key) == "" || len(out.Key) > maxKey {
		return
	}
	id := [2]string{out.Source, out.Key}
	i, ok := o.index[id]
	if !ok {
		if o.index == nil {
			o.index = map[[2]string]int{}
		}
		o.index[id] = len(o.page.Outputs)
		o.page.Outputs = append(o.page.Outputs, page.Output{CandidateOutput: out, Values: values})
		return
	}
	known := &o.page.Outputs[i]
	known.Type, known.Values = "array", append(known.Values, values...)
}

// spend reports whether there is room for a node at some depth.
func (o *outputs) spend(depth int) bool {
	if o.err == nil {
		o.err = o.budget.Spend(depth)
	}
	return o.err == nil
}

func (d *document) addOutputs(p *page.Page, css []CSS) error {
	o := &outputs{page: p}
	for e := range d.root.Descendants() {
		switch {
		case e.Type != html.ElementNode:
		case e.Data == "script" && e.FirstChild != nil && strings.HasPrefix(strings.ToLower(strings.TrimSpace(attr(e, "type"))), "application/ld+json"):
			o.jsonLD(e.FirstChild.Data)
		case has(e, "itemscope") && !has(e, "itemprop"):
			o.item(d, e, "", map[*html.Node]bool{}, 1)
		}
	}
	o.identified(d, css)
	for _, c := range css {
		o.selected(d, c)
	}
	// A key must name one output. JSON-LD keeps it, and the others add their source.
	taken := map[string]bool{}
	for _, source := range [...]string{"jsonld", "microdata", "css", ""} {
		for i := range p.Outputs {
			if out := &p.Outputs[i]; out.Source == source {
				if taken[out.Key] && source != "" {
					out.Key = source + ":" + out.Key
				}
				taken[out.Key] = true
			}
		}
	}
	return o.err
}

// jsonLD adds each property of a document under its dotted path. The items of
// an array or a @graph share the path of what holds them.
func (o *outputs) jsonLD(text string) {
	text = strings.TrimSpace(text)
	if !jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
		o.page.Warnings = append(o.page.Warnings, "a JSON-LD script is not valid JSON, and was skipped")
		return
	}
	dec := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if err := o.jsonValue(dec, "", false); err != nil {
		o.err = cmp.Or(o.err, errors.New("its JSON-LD cannot be read"))
	}
}

func (o *outputs) jsonValue(dec *jsontext.Decoder, path string, inArray bool) error {
	token, err := dec.ReadToken()
	if err != nil || !o.spend(dec.StackDepth()) {
		return cmp.Or(err, o.err)
	}
	out := evidence.CandidateOutput{Key: path, Source: "jsonld", Property: path}
	switch token.Kind() {
	case '[':
		for err == nil && dec.PeekKind() != ']' {
			err = o.jsonValue(dec, path, true)
		}
		return cmp.Or(err, closing(dec))
	case '{':
		for err == nil && dec.PeekKind() != '}' {
			err = o.jsonMember(dec, path, inArray)
		}
		return cmp.Or(err, closing(dec))
	case '"':
		out.Type = "string"
	case 't', 'f':
		out.Type = "boolean"
	case 'n':
		out.Type = "null"
	default:
		if out.Type = "integer"; strings.ContainsAny(token.String(), ".eE") {
			out.Type = "number"
		}
	}
	if inArray {
		out.Type = "array"
	}
	o.add(out, token.String())
	return nil
}

func (o *outputs) jsonMember(dec *jsontext.Decoder, path string, inArray bool) error {
	token, err := dec.ReadToken()
	if err != nil {
		return err
	}
	switch name := token.String(); {
	case name == "@graph" || name == "@value" || name == "@list" || name == "@set":
	case strings.HasPrefix(name, "@") || len(path)+len(name) > maxKey:
		return dec.SkipValue()
	default:
		path, inArray = join(path, name), false
	}
	return o.jsonValue(dec, path, inArray)
}

func closing(dec *jsontext.Decoder) error {
	_, err := dec.ReadToken()
	return err
}

func join(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }

// item adds the properties of a microdata item. seen ends a cycle of itemrefs.
func (o *outputs) item(d *document, scope *html.Node, path string, seen map[*html.Node]bool, depth int) {
	var visit func(*html.Node)
	visit = func(e *html.Node) {
		if e == nil || e.Type != html.ElementNode || seen[e] || !o.spend(depth) {
			return
		}
		seen[e] = true
		for name := range strings.FieldsSeq(attr(e, "itemprop")) {
			if key := join(path, name); has(e, "itemscope") {
				o.item(d, e, key, seen, depth+1)
			} else if o.spend(depth) {
				o.add(evidence.CandidateOutput{Key: key, Type: "string", Source: "microdata", Property: key}, propertyValue(e))
			}
		}
		if !has(e, "itemscope") {
			for child := range e.ChildNodes() {
				visit(child)
			}
		}
	}
	for child := range scope.ChildNodes() {
		visit(child)
	}
	for id := range strings.FieldsSeq(attr(scope, "itemref")) {
		visit(d.byID[id])
	}
}

func propertyValue(e *html.Node) string {
	switch {
	case has(e, "content"):
		return attr(e, "content")
	case in(e.Data, " a area link "):
		return attr(e, "href")
	case in(e.Data, " audio embed iframe img source track video "):
		return attr(e, "src")
	case e.Data == "object":
		return attr(e, "data")
	case e.Data == "data" || e.Data == "meter":
		return attr(e, "value")
	case e.Data == "time" && has(e, "datetime"):
		return attr(e, "datetime")
	}
	return textValue(e)
}

func textValue(e *html.Node) string {
	switch {
	case isField(e):
		return redact.Marker
	case in(e.Data, " script style template noscript "):
		return ""
	}
	return shownText(e)
}

// identified adds the texts that only an id can reach: they have no role to be
// found by, and are no property. An id with a digit may be new on each load.
func (o *outputs) identified(d *document, asked []CSS) {
	for id, e := range d.byID {
		plain := isRole(strings.ToLower(strings.ReplaceAll(id, "_", "-")))
		if !plain || e.FirstChild == nil || e.FirstChild != e.LastChild || e.FirstChild.Type != html.TextNode || has(e, "itemprop") || e.Data == "label" {
			continue
		}
		if in(roleOf(e), " generic inline paragraph ") && shown(e) && shownText(e) != "" && !slices.ContainsFunc(asked, func(c CSS) bool { return c.Key == id }) {
			o.add(evidence.CandidateOutput{Key: id, Type: "string", Source: "css", Selector: "#" + id, FallbackReason: "no_a11y_region"}, shownText(e))
		}
	}
}

// selected adds an output that was asked for. It is unbound if nothing matches.
func (o *outputs) selected(d *document, c CSS) {
	selector, err := cascadia.ParseGroup(c.Selector)
	if err != nil {
		o.err = cmp.Or(o.err, c.Check())
		return
	}
	out := evidence.CandidateOutput{Key: c.Key, Type: "string", Selector: c.Selector}
	matches := slices.DeleteFunc(cascadia.QueryAll(d.root, selector), func(e *html.Node) bool { return !shown(e) })
	if len(matches) == 0 {
		o.page.Warnings = append(o.page.Warnings, "the selector of "+c.Key+" matches nothing that shows")
		o.add(out)
		return
	}
	reason := "no_structured_data"
	if in(roleOf(matches[0]), " generic inline paragraph ") {
		reason = "no_a11y_region"
	} else if len(matches) > 1 {
		reason = "ambiguous_a11y"
	}
	out.Source, out.FallbackReason = "css", cmp.Or(c.FallbackReason, reason)
	for _, e := range matches {
		o.add(out, textValue(e))
	}
}
