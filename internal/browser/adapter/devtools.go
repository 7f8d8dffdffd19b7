package adapter

import (
	"errors"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/browser/page"
	"github.com/sayswho-dev/sayswho/internal/lines"
)

const (
	savedPrefix    = "Saved snapshot to "
	selectedSuffix = " [selected in the DevTools Elements panel]"
)

// The words that may follow a name.
const devToolsAttributes = " atomic autocomplete busy checkable checked description disableable disabled expandable expanded" +
	" focusable focused haspopup invalid keyshortcuts level live modal multiline multiselectable orientation pressed" +
	" readonly relevant required roledescription selectable selected url value valuemax valuemin valuetext "

func isUID(line string) bool {
	id, ok := strings.CutPrefix(line, "uid=")
	id, _, _ = strings.Cut(id, " ")
	return ok && id != "" && strings.Trim(id, "0123456789_") == ""
}

// devToolsMCP reads a response of chrome-devtools-mcp. It escapes neither quotes
// nor line breaks, so a node runs on to the next line that starts with a uid and
// is not part of a text that is still open.
func devToolsMCP(text string, opts Options) (*page.Page, error) {
	p := newPage("chrome-devtools-mcp")
	tree := newOutline(p.Root)
	start, startLine, number, offset := -1, 0, 0, 0
	finish := func() error {
		if start < 0 {
			return nil
		}
		if err := addDevToolsNode(p, tree, text[start:offset]); err != nil {
			return lineError(startLine, err)
		}
		return nil
	}
	quotes, open, rooted := 0, false, false
	for line := range strings.Lines(text) {
		number++
		trimmed := strings.TrimSpace(line)
		if path, ok := strings.CutPrefix(trimmed, savedPrefix); ok && start < 0 {
			saved, err := linked(strings.TrimSuffix(path, "."), opts)
			if err != nil {
				return nil, err
			}
			return devToolsMCP(saved, Options{})
		}
		// A page has one root, so another line at the margin is the page's own text.
		if isUID(trimmed) && !open && (!rooted || lines.Indent(line) > 0 || isRoot(trimmed)) {
			if err := finish(); err != nil {
				return nil, err
			}
			rooted = rooted || start < 0 && lines.Indent(line) == 0 && isRoot(trimmed)
			start, startLine, quotes = offset, number, 0
		} else if start >= 0 && quotes%2 == 0 && (strings.HasPrefix(line, "#") || strings.HasPrefix(line, "```")) {
			break // the next section
		}
		offset, quotes = offset+len(line), quotes+strings.Count(line, `"`)
		if start >= 0 && strings.Contains(line, `"`) {
			open = quotes%2 == 1 && !endsNode(trimmed, open)
		}
	}
	if start < 0 {
		return nil, errors.New("the response has no snapshot; call take_snapshot")
	}
	if open {
		return nil, lineError(startLine, errQuote)
	}
	return p, finish()
}

func isRoot(line string) bool {
	_, rest, _ := strings.Cut(line, " ")
	return strings.HasPrefix(rest, "RootWebArea")
}

// endsNode reports whether nothing but flags follows the last quote of a
// line. A line that looks like a node within an open text ends nothing.
func endsNode(line string, open bool) bool {
	last := strings.LastIndexByte(line, '"')
	if strings.HasSuffix(line[:last], " value=") || isUID(line) && (open || strings.Count(line, `"`) == 1) {
		return false
	}
	for flag := range strings.FieldsSeq(strings.TrimSuffix(line[last+1:], selectedSuffix)) {
		if !isRole(flag) {
			return false
		}
	}
	return true
}

func addDevToolsNode(p *page.Page, tree *outline, entry string) error {
	indent := lines.Indent(entry)
	parent, err := tree.parent(indent)
	if err != nil {
		return err
	}
	entry = strings.TrimSuffix(strings.TrimSpace(entry), selectedSuffix)
	_, entry, _ = strings.Cut(entry, " ")
	role := "StaticText"
	if !strings.HasPrefix(entry, `"`) {
		role, entry, _ = strings.Cut(entry, " ")
	}
	name := ""
	if strings.HasPrefix(entry, `"`) {
		end := nameEnd(entry)
		if end < 0 {
			return errQuote
		}
		name, entry = entry[1:end], entry[end+1:]
	}
	// Whatever a value holds, it must not be read as attributes.
	entry, value, _ := strings.Cut(" "+entry, ` value="`)
	if end := strings.LastIndex(value, `" valuemax="`); end >= 0 {
		value = value[:end]
	} else {
		value = value[:max(strings.LastIndexByte(value, '"'), 0)]
	}
	_, url, _ := strings.Cut(entry, ` url="`)
	url, _, _ = strings.Cut(url, `"`)
	n := chromeNode(role, name)
	if n == nil {
		return nil
	}
	if n.Document && parent == p.Root {
		p.URL, p.Title = url, name
	}
	if n.Value, n.URL = value, url; n.Role == page.TextRole {
		n = textBox(name)
	}
	for entry != "" {
		var word string
		word, entry, _ = strings.Cut(entry, " ")
		attribute, state, quoted := strings.Cut(word, `="`)
		if quoted && !strings.HasSuffix(state, `"`) {
			_, entry, _ = strings.Cut(entry, `"`)
		}
		n.SetState(strings.TrimSpace(attribute), strings.TrimSuffix(state, `"`))
	}
	tree.open(parent.Add(n), indent)
	return nil
}

// textBox holds a text by itself. This tool leaves out the boxes between texts,
// so neighbours may be far apart on the page.
func textBox(text string) *page.Node {
	n := &page.Node{Role: page.GenericRole}
	n.AddText(text)
	return n
}

// nameEnd finds the quote that closes the name which entry starts with: the
// first that an attribute follows, or else the last.
func nameEnd(entry string) int {
	last := -1
	for i := 1; i < len(entry); i++ {
		if entry[i] != '"' {
			continue
		}
		last = i
		if rest, ok := strings.CutPrefix(entry[i+1:], " "); ok {
			rest = rest[:min(len(rest), 32)] + " "
			if end := strings.IndexAny(rest, " =\n"); end > 0 && (strings.Contains(devToolsAttributes, " "+rest[:end]+" ") || strings.HasPrefix(rest[end:], `="`)) {
				break
			}
		}
	}
	return last
}
