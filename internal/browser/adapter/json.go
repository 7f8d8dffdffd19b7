package adapter

import (
	"cmp"
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/internal/browser/page"
	"github.com/sayswho-dev/sayswho/internal/result"
)

// An envelope is any of the JSON objects in which a page arrives.
type envelope struct {
	// A reply of JSON-RPC or of DevTools.
	Result *envelope `json:"result"`
	Nodes  []axNode  `json:"nodes"`
	// The result of an MCP tool.
	Content    jsontext.Value `json:"content"`
	Structured *envelope      `json:"structuredContent"`
	// A capture by a Playwright script.
	URL               string           `json:"url"`
	ObservedAt        string           `json:"observedAt"`
	ActionHint        string           `json:"actionHint"`
	PlaywrightVersion string           `json:"playwrightVersion"`
	ARIASnapshot      string           `json:"ariaSnapshot"`
	Snapshot          *treeNode        `json:"snapshot"`
	StructuredData    []jsontext.Value `json:"structuredData"`

	Role word `json:"role"`
}

// A treeNode is a node of a nested snapshot.
type treeNode struct {
	NodeID   word       `json:"nodeId"`
	Role     word       `json:"role"`
	Name     word       `json:"name"`
	Text     word       `json:"text"`
	Value    word       `json:"value"`
	URL      word       `json:"url"`
	Checked  word       `json:"checked"`
	Disabled word       `json:"disabled"`
	Expanded word       `json:"expanded"`
	Pressed  word       `json:"pressed"`
	Selected word       `json:"selected"`
	Children []treeNode `json:"children"`
}

// UnmarshalJSONFrom also takes a string, which is a run of text.
func (t *treeNode) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == '"' {
		t.Role = page.TextRole
		return t.Text.UnmarshalJSONFrom(dec)
	}
	type plain treeNode
	return json.UnmarshalDecode(dec, (*plain)(t))
}

var errNoPage = errors.New("it is JSON, but has no accessibility tree, snapshot or browser tool response")

func readJSON(text string, opts Options) (*page.Page, error) {
	switch strings.TrimSpace(text)[0] {
	case '"':
		var inner string
		if err := decode(text, &inner); err != nil {
			return nil, err
		}
		return Read(inner, opts)
	case '[':
		return readList(text, opts)
	}
	var e envelope
	if err := decode(text, &e); err != nil {
		return nil, err
	}
	if e.Role != "" {
		return readList("["+text+"]", opts)
	}
	return e.page(opts)
}

func readList(text string, opts Options) (*page.Page, error) {
	var list []treeNode
	err := decode(text, &list)
	switch {
	case err != nil:
		return nil, err
	case len(list) == 0:
		return nil, errNoPage
	case list[0].NodeID != "":
		var nodes []axNode
		if err := decode(text, &nodes); err != nil {
			return nil, err
		}
		return axTree(nodes)
	case list[0].Role != "":
		return nested("playwright", list)
	}
	return (&envelope{Content: jsontext.Value(text)}).page(opts)
}

// readContent reads the page that the text of MCP content blocks shows.
func readContent(content jsontext.Value, opts Options) (*page.Page, error) {
	list, err := result.Parse(string(content))
	if err != nil {
		return nil, errNoPage
	}
	texts, ok := result.Blocks(list)
	texts = result.Words(texts)
	if !ok || len(texts) == 0 {
		return nil, errNoPage
	}
	return Read(strings.ReplaceAll(strings.Join(texts, "\n"), "\r\n", "\n"), opts)
}

func (e *envelope) page(opts Options) (p *page.Page, err error) {
	switch {
	case e.Result != nil:
		return e.Result.page(opts)
	case e.Structured != nil && e.Structured.Snapshot != nil:
		return nested("chrome-devtools-mcp", []treeNode{*e.Structured.Snapshot})
	case e.Nodes != nil:
		p, err = axTree(e.Nodes)
	case e.ARIASnapshot != "":
		p, err = snapshot("playwright", e.ARIASnapshot, 1)
	case e.Snapshot != nil:
		p, err = nested("playwright", []treeNode{*e.Snapshot})
	default:
		return readContent(e.Content, opts)
	}
	if err != nil {
		return nil, err
	}
	p.URL, p.At, p.Action, p.Provenance.Version = cmp.Or(e.URL, p.URL), e.ObservedAt, e.ActionHint, e.PlaywrightVersion
	data := outputs{page: p}
	for _, document := range e.StructuredData {
		data.jsonLD(string(document))
	}
	return p, data.err
}

func nested(tool string, roots []treeNode) (*page.Page, error) {
	p := newPage(tool)
	if root := roots[0]; strings.EqualFold(string(root.Role), "RootWebArea") || strings.EqualFold(string(root.Role), "WebArea") {
		p.URL, p.Title = string(root.URL), string(root.Name)
	}
	err := addNested(p.Root, roots, new(page.Budget), 1)
	if tool == "playwright" {
		p.Root.NameByContent()
	}
	return p, err
}

func addNested(parent *page.Node, nodes []treeNode, budget *page.Budget, depth int) error {
	for _, from := range nodes {
		if err := budget.Spend(depth); err != nil {
			return err
		}
		n := chromeNode(string(from.Role), string(from.Name))
		switch {
		case from.Role == "":
			return errors.New("a node of its snapshot has no role")
		case n == nil:
			continue
		case n.Role == page.TextRole:
			parent.Add(textBox(string(cmp.Or(from.Text, from.Name))))
			continue
		case from.Text != "":
			n.AddText(string(from.Text) + " ")
		}
		n.Value, n.URL = string(from.Value), string(from.URL)
		for state, value := range map[string]word{"checked": from.Checked, "disabled": from.Disabled, "expanded": from.Expanded, "pressed": from.Pressed, "selected": from.Selected} {
			n.SetState(state, cmp.Or(string(value), "false"))
		}
		if err := addNested(parent.Add(n), from.Children, budget, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// decode unmarshals text. The library's own errors quote the input.
func decode[T any](text string, into *T) error {
	// Nodes are counted as they come, since each takes far more memory than its text.
	var budget page.Budget
	var over error
	count := func() error {
		over = budget.Spend(0)
		return cmp.Or(over, errors.ErrUnsupported) // which has the node read as usual
	}
	err := json.UnmarshalRead(strings.NewReader(text), into, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.WithUnmarshalers(json.JoinUnmarshalers(
		json.UnmarshalFromFunc(func(*jsontext.Decoder, *axNode) error { return count() }),
		json.UnmarshalFromFunc(func(*jsontext.Decoder, *treeNode) error { return count() }),
	)))
	if over != nil {
		return over
	}
	line := func(offset int64) int { return 1 + strings.Count(text[:min(int(offset), len(text))], "\n") }
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if strings.Contains(e.Err.Error(), "depth") {
			return new(page.Budget).Spend(page.MaxDepth + 1)
		}
		return lineError(line(e.ByteOffset), errors.New("the JSON is broken or cut off"))
	}
	if e, ok := errors.AsType[*json.SemanticError](err); ok {
		return lineError(line(e.ByteOffset), errNoPage)
	}
	if err != nil {
		return errors.New("the JSON is broken or cut off")
	}
	return nil
}
