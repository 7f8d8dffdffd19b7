package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A pageFormat spells a page as groups of five nodes: a region that has a
// heading, a link with a parameter, a filled field and a button like all others.
type pageFormat struct{ name, start, group, between, end string }

const ariaGroup = `- region "Item %[1]d" [ref=e%[1]d]:
  - heading "Kettle %[1]d" [level=2]
  - link "Details %[1]d" [cursor=pointer]:
    - /url: /items/%[1]d?ticket=t%[1]d
  - textbox "Password %[1]d": hunter-%[1]d
  - button "Remove"
`

var pageFormats = []pageFormat{
	{name: "ARIA", group: ariaGroup},
	{name: "Playwright MCP", start: "### Snapshot\n```yaml\n", group: ariaGroup, end: "```\n"},
	{name: "devtools MCP", start: "## Latest page snapshot\n", group: `uid=1_%[1]d region "Item %[1]d"
  uid=2_%[1]d heading "Kettle %[1]d" level="2"
  uid=3_%[1]d link "Details %[1]d" url="https://shop.example/items/%[1]d?ticket=t%[1]d"
  uid=4_%[1]d textbox "Password %[1]d" focusable value="hunter-%[1]d"
  uid=5_%[1]d button "Remove"
`},
	{name: "DevTools tree", start: `{"nodes":[`, between: ",", end: "]}", group: strings.Join([]string{
		axNode("r", "region", "Item %[1]d", `"childIds":["h%[1]d","l%[1]d","t%[1]d","b%[1]d"]`),
		axNode("h", "heading", "Kettle %[1]d", `"properties":[{"name":"level","value":{"type":"integer","value":2}}]`),
		axNode("l", "link", "Details %[1]d", `"properties":[{"name":"url","value":{"type":"string","value":"https://shop.example/items/%[1]d?ticket=t%[1]d"}}]`),
		axNode("t", "textbox", "Password %[1]d", `"value":{"type":"string","value":"hunter-%[1]d"}`),
		axNode("b", "button", "Remove", `"childIds":[]`),
	}, ",")},
	{name: "HTML", start: "<!doctype html>", group: `<section aria-label="Item %[1]d"><h2>Kettle %[1]d</h2><a href="/items/%[1]d?ticket=t%[1]d">Details %[1]d</a>` +
		`<input type=password aria-label="Password %[1]d" value="hunter-%[1]d"><button>Remove</button></section>`},
}

func axNode(id, role, name, rest string) string {
	return `{"nodeId":"` + id + `%[1]d","ignored":false,"role":{"type":"role","value":"` + role + `"},"name":{"type":"computedString","value":"` + name +
		`","sources":[{"type":"relatedElement","attribute":"aria-labelledby"},{"type":"attribute","attribute":"aria-label"}]},` + rest + "}"
}

func runObserve(b *bench, dir string) error {
	for _, format := range pageFormats {
		var jobs []*job
		for _, nodes := range []int{5_000, 50_000} {
			observe, err := format.writeAndVerify(b, dir, nodes)
			if err != nil {
				return fmt.Errorf("%s: %w", format.name, err)
			}
			jobs = append(jobs, jobOf(observe))
		}
		if err := b.measure(jobs...); err != nil {
			return err
		}
		b.ratio(format.name+": 50,000 nodes / 5,000", jobs[1], jobs[0], 12)
		b.memory(format.name+": memory for 50,000 nodes", jobs[1], 256*mb)
	}
	return nil
}

// writeAndVerify returns the command that observes a page of some size.
func (f pageFormat) writeAndVerify(b *bench, dir string, nodes int) (command, error) {
	groups := make([]string, nodes/5)
	for i := range groups {
		groups[i] = fmt.Sprintf(f.group, i)
	}
	name := fmt.Sprint("page-", nodes)
	observe := b.sayswho(dir, "observe", name, "--origin", "https://shop.example", "--json")
	if err := os.WriteFile(filepath.Join(dir, name), []byte(f.start+strings.Join(groups, f.between)+f.end), 0o644); err != nil {
		return observe, err
	}
	out, err := b.output(observe)
	if err != nil {
		return observe, err
	}
	var records [1]struct {
		CandidateLocators []struct{}
		RedactedFields    []string
	}
	if err := json.Unmarshal(out, &records); err != nil {
		return observe, err
	}
	if rec := records[0]; len(rec.CandidateLocators) != nodes || len(rec.RedactedFields) != 2*len(groups) || strings.Contains(string(out), "hunter") {
		return observe, fmt.Errorf("%d nodes gave %d locators and %d redacted fields", nodes, len(rec.CandidateLocators), len(rec.RedactedFields))
	}
	return observe, nil
}
