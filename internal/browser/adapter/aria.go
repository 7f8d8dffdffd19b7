package adapter

import (
	"errors"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/internal/browser/page"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/redact"
)

var (
	errAlias  = errors.New("it has a YAML anchor or alias, which no snapshot uses")
	errQuote  = errors.New("a quoted text does not end, or has a bad escape")
	errNoItem = errors.New(`it is not an item of an ARIA snapshot, such as - button "Pay"`)
)

// snapshot reads Playwright's ARIA YAML, which starts at some line of its file.
//
// Playwright writes one item a line, and that subset is all that is read. A YAML
// library would hold several times the memory, and quote the text in its errors.
func snapshot(tool, text string, firstLine int) (*page.Page, error) {
	p := newPage(tool)
	tree := newOutline(p.Root)
	leafIndent := -1 // of the last line, if nothing can be nested in it
	for number := firstLine; text != ""; number++ {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		indent := lines.Indent(line)
		if line = strings.TrimSpace(line); isFiller(line) {
			continue
		}
		key, value, opens, err := splitItem(line)
		if err == nil && leafIndent >= 0 && indent > leafIndent {
			err = errors.New("it is indented under an item that takes no children")
		}
		if err != nil {
			return nil, lineError(number, err)
		}
		if value != "" && strings.Trim(value, "|>+-") == "" && strings.ContainsAny(value[:1], "|>") {
			value, text = block(text, indent)
			number += strings.Count(value, "\n")
		} else if value, err = scalar(value); err != nil {
			return nil, lineError(number, err)
		}
		if leafIndent = indent; opens {
			leafIndent = -1
		}
		if err := addItem(tree, indent, key, value); err != nil {
			return nil, lineError(number, err)
		}
	}
	p.Root.NameByContent()
	return p, nil
}

// isFiller reports whether a line is one that people and tools put around YAML.
func isFiller(line string) bool {
	return line == "" || line[0] == '#' || line == "---" || line == "..." || strings.HasPrefix(line, "```") || strings.HasPrefix(line, "%YAML")
}

// splitItem parts `- key: value`. opens is set for `- key:`.
func splitItem(line string) (key, value string, opens bool, err error) {
	item, ok := strings.CutPrefix(line, "- ")
	item = strings.TrimSpace(item)
	end := len(item)
	switch {
	case !ok && strings.Contains(line, ": &"), ok && strings.ContainsAny(item[:1], "&*"):
		return "", "", false, errAlias
	case !ok:
		return "", "", false, errNoItem
	case item[0] == '\'' || item[0] == '"':
		if end = quoteEnd(item); end < 0 {
			return "", "", false, errQuote
		}
		if key, err = scalar(item[:end]); err != nil {
			return "", "", false, err
		}
	default:
		from := 0 // a colon in the name is not the one
		if _, name, _ := strings.Cut(item, " "); strings.HasPrefix(name, `"`) && !strings.HasSuffix(item[:len(item)-len(name)], ": ") {
			from = len(item) - len(name) + max(quoteEnd(name), 0)
		}
		if at := strings.Index(item[from:]+" ", ": "); at >= 0 {
			end = from + at
		}
		key = item[:end]
	}
	value, ok = strings.CutPrefix(item[end:], ":")
	if !ok && value != "" {
		return "", "", false, errNoItem
	}
	value = uncommented(strings.TrimSpace(value))
	return key, value, ok && value == "", nil
}

// uncommented drops a comment after a value. Playwright quotes a text that looks
// like one. "Order #7" is kept, since whoever typed that meant no comment.
func uncommented(value string) string {
	from := 0
	if strings.HasPrefix(value, `"`) || strings.HasPrefix(value, "'") {
		from = max(quoteEnd(value), 0)
	}
	rest, _, _ := strings.Cut(value[from:], " # ")
	return strings.TrimSpace(value[:from] + rest)
}

// quoteEnd returns the length of the quoted text that s starts with, or -1.
func quoteEnd(s string) int {
	for i := 1; i < len(s); i++ {
		switch {
		case s[0] == '"' && s[i] == '\\', s[0] == '\'' && strings.HasPrefix(s[i:], "''"):
			i++
		case s[i] == s[0]:
			return i + 1
		}
	}
	return -1
}

func scalar(s string) (string, error) {
	switch {
	case s == "" || strings.HasPrefix(s, redact.Marker):
		return s, nil
	case s[0] == '&' || s[0] == '*':
		return "", errAlias
	case s[0] == '[' || s[0] == '{':
		return "", errors.New("it has a YAML list or mapping where text should be")
	case s[0] != '"' && s[0] != '\'':
		return s, nil
	case quoteEnd(s) != len(s):
		return "", errQuote
	case s[0] == '\'':
		return strings.ReplaceAll(s[1:len(s)-1], "''", "'"), nil
	case !strings.Contains(s, `\`):
		return s[1 : len(s)-1], nil
	}
	// Names have the escapes of JSON, and values also \xNN.
	var text string
	if json.Unmarshal([]byte(s), &text, jsontext.AllowInvalidUTF8(true)) == nil {
		return text, nil
	}
	var b strings.Builder
	for s = s[1 : len(s)-1]; s != ""; {
		r, _, rest, err := strconv.UnquoteChar(s, '"')
		if err != nil {
			return "", errQuote
		}
		b.WriteRune(r)
		s = rest
	}
	return b.String(), nil
}

// block splits off the lines that are indented deeper than indent.
func block(text string, indent int) (inner, rest string) {
	size := 0
	for line := range strings.Lines(text) {
		if lines.Indent(line) <= indent && strings.TrimSpace(line) != "" {
			break
		}
		size += len(line)
	}
	return text[:size], text[size:]
}

func addItem(tree *outline, indent int, key, value string) error {
	parent, err := tree.parent(indent)
	switch {
	case err != nil:
		return err
	case key == "/url":
		parent.URL = value
		return nil
	case strings.HasPrefix(key, "/"):
		return nil
	case key == page.TextRole:
		parent.AddText(value + " ")
		return nil
	}
	n, err := parseKey(key)
	if err != nil {
		return err
	}
	if n.Role == "slider" {
		n.Value = value
	} else if value != "" {
		n.AddText(value + " ")
	}
	tree.open(parent.Add(n), indent)
	return nil
}

// parseKey reads `role "name" [attribute] [attribute=value]`.
func parseKey(key string) (n *page.Node, err error) {
	role, rest, _ := strings.Cut(key, " ")
	if !isRole(role) {
		return nil, errNoItem
	}
	n = &page.Node{Role: role}
	switch rest = strings.TrimSpace(rest); {
	case strings.HasPrefix(rest, `"`):
		end := quoteEnd(rest)
		if end < 0 {
			return nil, errQuote
		}
		if n.Name, err = scalar(rest[:end]); err != nil {
			return nil, err
		}
		rest = rest[end:]
	case strings.HasPrefix(rest, "/"):
		// A template's pattern, or a name between slashes, which is not quoted.
		end := strings.LastIndexByte(rest, '/') + 1
		n.Name, rest = rest[:end], rest[end:]
	}
	for rest = strings.TrimSpace(rest); rest != ""; rest = strings.TrimSpace(rest) {
		attribute, after, closed := strings.Cut(rest[1:], "]")
		if rest[0] != '[' || !closed {
			return nil, errNoItem
		}
		name, value, _ := strings.Cut(attribute, "=")
		n.SetState(name, value)
		rest = after
	}
	return n, nil
}
