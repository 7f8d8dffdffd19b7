package adapter

import (
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/net/html"

	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/browser/page"
	"github.com/sayswho-dev/sayswho/internal/redact"
)

// A document is parsed HTML. No script runs and no style sheet is read, so only
// an element's own attributes can hide it.
type document struct {
	root   *html.Node
	byID   map[string]*html.Node
	labels map[string][]*html.Node // by the id that they are for
	// texts has the text of the elements that others are named by.
	texts map[*html.Node]string
	// url is where the page says that it was saved from.
	url, title string
}

func readHTML(text string, css []CSS) (*page.Page, error) {
	d, err := parseHTML(text)
	if err != nil {
		return nil, err
	}
	p := newPage("html")
	p.Kind, p.URL, p.Title = evidence.ObservationDOMText, d.url, d.title
	d.addChildren(p.Root, d.root)
	return p, d.addOutputs(p, css)
}

// AddOutputs gives p the outputs of its HTML.
func AddOutputs(p *page.Page, text string, css []CSS) error {
	d, err := parseHTML(text)
	if err != nil {
		return err
	}
	return d.addOutputs(p, css)
}

func parseHTML(text string) (*document, error) {
	// Counted first, so that a huge page is refused before it is built.
	if strings.Count(text, "<")-strings.Count(text, "</") > page.MaxNodes {
		return nil, fmt.Errorf("it is over the limit of %d nodes", page.MaxNodes)
	}
	root, err := html.Parse(strings.NewReader(text))
	if err != nil {
		return nil, new(page.Budget).Spend(page.MaxDepth + 1) // the one fault that the parser knows
	}
	d := &document{root: root, byID: map[string]*html.Node{}, labels: map[string][]*html.Node{}, texts: map[*html.Node]string{}}
	return d, d.index(root, new(page.Budget), 0)
}

func (d *document) index(parent *html.Node, budget *page.Budget, depth int) error {
	for n := range parent.ChildNodes() {
		if n.Type == html.CommentNode && d.url == "" && depth <= 1 {
			if rest, ok := strings.CutPrefix(n.Data, " saved from url=("); ok {
				_, rest, _ = strings.Cut(rest, ")")
				d.url = strings.TrimSpace(rest)
			}
		}
		if n.Type != html.ElementNode {
			continue
		}
		if id := attr(n, "id"); id != "" && d.byID[id] == nil {
			d.byID[id] = n
		}
		if id := attr(n, "for"); id != "" && n.Data == "label" {
			d.labels[id] = append(d.labels[id], n)
		}
		if n.Data == "title" && n.Namespace == "" && n.FirstChild != nil && d.title == "" {
			d.title = n.FirstChild.Data
		}
		if err := budget.Spend(depth); err != nil {
			return err
		}
		if err := d.index(n, budget, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (d *document) addChildren(parent *page.Node, of *html.Node) {
	for child := range of.ChildNodes() {
		switch {
		case child.Type == html.TextNode && !folded(child):
			parent.AddText(child.Data)
		case child.Type != html.ElementNode || hidden(child):
		case child.Data == "br":
			parent.AddText(" ")
		default:
			d.addElement(parent, child)
		}
	}
}

func (d *document) addElement(parent *page.Node, e *html.Node) {
	n := parent.Add(&page.Node{Role: roleOf(e)})
	n.Name, n.URL = d.nameOf(e, n.Role), attr(e, "href")
	for _, state := range [...]string{"checked", "disabled", "expanded", "pressed", "selected"} {
		if has(e, state) {
			n.SetState(state, "")
		} else {
			n.SetState(state, cmp.Or(attr(e, "aria-"+state), "false"))
		}
	}
	if in(e.Data, " button input select textarea ") && inDisabledSet(e) {
		n.SetState("disabled", "")
	}
	if e.Data == "input" || e.Data == "textarea" {
		n.Secret = strings.EqualFold(attr(e, "type"), "password") || redact.Sensitive(attr(e, "autocomplete"))
		if !in(n.Role, " button checkbox radio switch ") {
			n.Value = attr(e, "value")
		}
		if n.Secret || e.Data == "textarea" {
			n.Role = "textbox" // whatever role it claims, it holds typed text
		}
	}
	d.addChildren(n, e)
}

// nameOf follows the main steps by which a browser names an element.
func (d *document) nameOf(e *html.Node, role string) string {
	var parts []string
	for id := range strings.FieldsSeq(attr(e, "aria-labelledby")) {
		if by := d.byID[id]; by != nil && len(parts) < maxLabels {
			parts = append(parts, d.labelText(by))
		}
	}
	if name := strings.TrimSpace(cmp.Or(strings.Join(parts, " "), attr(e, "aria-label"))); name != "" {
		return name
	}
	name := ""
	switch kind := strings.ToLower(attr(e, "type")); {
	case e.Data == "img" || e.Data == "area" || e.Data == "input" && kind == "image":
		name = attr(e, "alt")
	case e.Data == "input" && in(kind, " button submit reset "):
		name = cmp.Or(attr(e, "value"), map[string]string{"submit": "Submit", "reset": "Reset"}[kind])
	case in(e.Data, " input textarea select output meter progress "):
		name = cmp.Or(d.labelOf(e), attr(e, "title"), attr(e, "placeholder"))
	case in(role, " button link heading cell columnheader rowheader option tab menuitem checkbox radio switch treeitem tooltip term "):
		name = shownText(e)
	case in(e.Data, " fieldset table figure "):
		for child := range e.ChildNodes() {
			if child.Type == html.ElementNode && in(child.Data, " legend caption figcaption ") {
				return shownText(child)
			}
		}
	case role == page.GenericRole || role == page.InlineRole:
		return ""
	}
	return cmp.Or(strings.TrimSpace(name), attr(e, "title"))
}

// Many elements can share a label, so these keep names in proportion to the page.
const (
	maxLabels    = 8
	maxLabelSize = 1000
)

func (d *document) labelText(label *html.Node) string {
	text, ok := d.texts[label]
	if !ok {
		if text = shownText(label); len(text) > maxLabelSize {
			text = "" // not cut, since half a secret no longer looks like one
		}
		d.texts[label] = text
	}
	return text
}

func (d *document) labelOf(field *html.Node) string {
	var parts []string
	labels := d.labels[attr(field, "id")]
	for _, label := range labels[:min(len(labels), maxLabels)] {
		parts = append(parts, d.labelText(label))
	}
	for around := range field.Ancestors() {
		if around.Data == "label" && !has(around, "for") {
			parts = append(parts, d.labelText(around))
			break
		}
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

// shownText returns the text in an element, but for what is hidden or typed.
func shownText(e *html.Node) string {
	var b strings.Builder
	var walk func(*html.Node)
	walk = func(e *html.Node) {
		if isField(e) {
			return
		}
		for n := range e.ChildNodes() {
			switch {
			case n.Type == html.TextNode:
				b.WriteString(n.Data)
			case n.Type != html.ElementNode || hidden(n):
			case n.Data == "img" || n.Data == "svg":
				b.WriteString(" " + cmp.Or(attr(n, "aria-label"), attr(n, "alt")) + " ")
			case in(n.Data, inlineTags):
				walk(n)
			default:
				b.WriteByte(' ')
				walk(n)
				b.WriteByte(' ')
			}
		}
	}
	walk(e)
	return strings.Join(strings.Fields(b.String()), " ")
}
