package adapter

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/browser/page"
	"github.com/sayswho-dev/sayswho/internal/redact"
)

func isSection(line string) bool {
	switch name, ok := strings.CutPrefix(line, "### "); name {
	case "Error", "Result", "Ran Playwright code", "Open tabs", "Page", "Page state", "Modal state", "Snapshot", "Events", "Paused", "New console messages":
		return ok
	}
	return false
}

// playwrightMCP reads a response of the Playwright MCP server, or the last of
// several. Only the page and its snapshot are looked at: the other sections
// hold typed text and console messages.
func playwrightMCP(text string, opts Options) (*page.Page, error) {
	var url, title, section, link, tree string
	treeLine, offset, fence, failed := 0, 0, -1, false
	expected := false // a snapshot's heading has been passed
	number := 0
	for whole := range strings.Lines(text) {
		number, offset = number+1, offset+len(whole)
		line := strings.TrimRight(whole, " \t\n")
		switch {
		case fence >= 0:
			if line == "```" {
				tree, link, fence = text[fence:offset-len(whole)], "", -1
			}
		case strings.HasPrefix(line, "### "):
			section = line[len("### "):]
			expected, failed = section == "Snapshot", failed || section == "Error"
		case section != "" && section != "Page" && section != "Page state" && section != "Snapshot":
		case strings.HasPrefix(line, "- Page URL:"):
			url, title, treeLine, link = strings.TrimSpace(line[len("- Page URL:"):]), "", 0, ""
		case strings.HasPrefix(line, "- Page Title:"):
			title = line[len("- Page Title:"):]
		case strings.HasPrefix(line, "- Page Snapshot"):
			expected = true
		case expected && strings.HasPrefix(line, "```"):
			fence, treeLine = offset, number+1
		case strings.HasPrefix(line, "- [Snapshot](") && strings.HasSuffix(line, ")"):
			link = line[len("- [Snapshot](") : len(line)-1]
		}
	}
	switch {
	case fence >= 0:
		return nil, lineError(treeLine-1, errors.New("the snapshot that starts here is cut off"))
	case link != "":
		var err error
		if tree, err = linked(link, opts); err != nil {
			return nil, err
		}
		treeLine = 1
	case treeLine == 0 && failed:
		return nil, errors.New("the tool reported an error, and took no snapshot")
	case treeLine == 0:
		return nil, errors.New("the response has no snapshot; call browser_snapshot")
	}
	if strings.HasPrefix(tree, "- webmcp tools") {
		_, tree, _ = strings.Cut(tree, "\n")
		tools, rest := block(tree, 0)
		tree, treeLine = rest, treeLine+1+strings.Count(tools, "\n")
	}
	p, err := snapshot("playwright-mcp", withoutPlaceholders(tree), treeLine)
	if err != nil {
		return nil, err
	}
	p.URL, p.Title = withoutPlaceholders(url), withoutPlaceholders(title)
	return p, nil
}

func linked(path string, opts Options) (string, error) {
	if opts.Linked == nil {
		return "", errors.New("its snapshot is in a separate file; ask the tool for the snapshot itself")
	}
	text, err := opts.Linked(path)
	if err != nil {
		return "", fmt.Errorf("its snapshot is in a separate file, which cannot be read: %w", err)
	}
	return text, nil
}

// withoutPlaceholders puts our marker for the server's <secret>NAME</secret>.
func withoutPlaceholders(text string) string {
	parts := strings.Split(text, "<secret>")
	for i := 1; i < len(parts); i++ {
		if name, rest, ok := strings.Cut(parts[i], "</secret>"); ok && !strings.ContainsAny(name, "\n\"") {
			parts[i] = redact.Marker + rest
		} else {
			parts[i] = "<secret>" + parts[i]
		}
	}
	return strings.Join(parts, "")
}
