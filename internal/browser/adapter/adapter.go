// Package adapter reads what browser tools emit into a [page.Page].
//
// Its input may hold secrets, so an error gives a line number and a cause, and
// never any of the text.
package adapter

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/browser/page"
	"github.com/sayswho-dev/sayswho/internal/result"
)

// A Format is a kind of input.
type Format string

// The formats.
const (
	ARIA          Format = "aria"
	PlaywrightMCP Format = "playwright-mcp"
	DevToolsMCP   Format = "devtools-mcp"
	JSON          Format = "json"
	HTML          Format = "html"
)

// Options are the optional parts of reading.
type Options struct {
	// CSS has outputs to read from HTML.
	CSS []CSS
	// Linked returns the text of a snapshot that a response only links to.
	Linked func(path string) (string, error)
}

// Read parses text, which has LF line ends.
func Read(text string, opts Options) (*page.Page, error) {
	text = result.WithoutReceipts(text)
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("it is empty")
	}
	format := Detect(text)
	if len(opts.CSS) > 0 && format != HTML {
		return nil, errors.New("it is not HTML, which a CSS selector needs")
	}
	switch format {
	case ARIA:
		return snapshot("playwright", text, 1)
	case PlaywrightMCP:
		return playwrightMCP(text, opts)
	case DevToolsMCP:
		return devToolsMCP(text, opts)
	case JSON:
		return readJSON(text, opts)
	case HTML:
		return readHTML(text, opts.CSS)
	}
	return nil, errors.New("it is not an ARIA snapshot, a Playwright MCP or chrome-devtools-mcp response, a DevTools accessibility tree or HTML")
}

// Detect returns the format of text, or the zero value. The first line that is
// telling decides, since later ones may be the page's own words.
func Detect(text string) Format {
	switch start := strings.TrimSpace(text); start[:min(len(start), 1)] {
	case "<":
		return HTML
	case "{", "[", `"`:
		return JSON
	}
	preamble := false
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case isUID(line), strings.HasPrefix(line, savedPrefix):
			return DevToolsMCP
		case isSection(line), strings.HasPrefix(line, "- Page URL:"), strings.HasPrefix(line, "- Ran Playwright code"):
			return PlaywrightMCP
		case isFiller(line):
		case !preamble && (strings.HasPrefix(line, "- ") || strings.Contains(line, ": &")):
			return ARIA
		default:
			preamble = true
		}
	}
	return ""
}

func newPage(tool string) *page.Page {
	return &page.Page{Kind: evidence.ObservationA11ySnapshot, Provenance: evidence.Provenance{Tool: tool}, Root: &page.Node{Role: page.GenericRole}}
}

func lineError(number int, err error) error { return fmt.Errorf("line %d: %w", number, err) }

// An outline places indented lines in a tree.
type outline struct {
	budget  page.Budget
	nodes   []*page.Node
	indents []int
}

func newOutline(root *page.Node) *outline {
	return &outline{nodes: []*page.Node{root}, indents: []int{-1}}
}

// parent returns the node that a line with some indent belongs to.
func (o *outline) parent(indent int) (*page.Node, error) {
	n := len(o.nodes)
	for o.indents[n-1] >= indent {
		n--
	}
	o.nodes, o.indents = o.nodes[:n], o.indents[:n]
	return o.nodes[n-1], o.budget.Spend(n)
}

// open makes n the parent of the deeper lines that follow.
func (o *outline) open(n *page.Node, indent int) {
	o.nodes, o.indents = append(o.nodes, n), append(o.indents, indent)
}

// ariaRoles are known in any case, since Chromium and its clients have spelled
// them with capitals too.
const ariaRoles = " alert alertdialog article banner blockquote button cell checkbox columnheader combobox complementary" +
	" contentinfo definition dialog figure form grid gridcell group heading img link list listbox listitem log main menu" +
	" menubar menuitem menuitemcheckbox menuitemradio meter navigation option paragraph progressbar radio radiogroup region" +
	" row rowheader search searchbox slider spinbutton status switch tab table tablist tabpanel term textbox timer toolbar" +
	" tooltip tree treegrid treeitem "

// chromeNode returns a node for a role as Chromium spells it, or nil for one
// that only repeats or decorates its parent.
func chromeNode(role, name string) *page.Node {
	switch lower := strings.ToLower(role); lower {
	case "inlinetextbox", "listmarker":
		return nil
	case "rootwebarea", "webarea":
		return &page.Node{Role: page.GenericRole, Document: true}
	case "statictext":
		return &page.Node{Role: page.TextRole, Text: name}
	case "linebreak":
		return &page.Node{Role: page.TextRole, Text: " "}
	case "abbr", "ruby":
		return &page.Node{Role: page.InlineRole}
	case "image":
		role = "img"
	case "disclosuretriangle", "disclosuretrianglegrouped", "popupbutton", "togglebutton":
		role = "button"
	case "date", "datetime", "inputtime", "colorwell", "textfield":
		role = "textbox"
	case "menulistoption":
		role = "option"
	default:
		if lower != role && in(lower, ariaRoles) {
			role = lower
		}
	}
	// Chromium's own roles have capitals, and mean nothing to other tools.
	if !isRole(role) || role == "none" || role == "ignored" {
		return &page.Node{Role: page.GenericRole}
	}
	return &page.Node{Role: role, Name: name}
}

func isRole(word string) bool {
	return word != "" && len(word) <= 32 && word[0] != '-' && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz-") == ""
}
