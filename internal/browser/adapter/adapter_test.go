package adapter

import (
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/evidence"
	"github.com/sayswho-dev/sayswho/internal/browser/page"
)

const typed = "hunter2hunter2"

// A widget is an element that each format can spell.
type widget struct {
	role, name string
	children   []widget
}

func randomWidgets(r *rand.Rand, depth int) []widget {
	names := []string{"Pay", "Pay", "a: b", `say "hi"`, "it's #1", "Größe <&>", "[x]", "Password"}
	list := make([]widget, 1+r.IntN(4))
	for i := range list {
		list[i] = widget{role: []string{"button", "link", "checkbox", "textbox", "region"}[r.IntN(5)], name: names[r.IntN(len(names))]}
		if list[i].role == "region" && depth < 3 {
			list[i].children = randomWidgets(r, depth+1)
		}
	}
	return list
}

func permuted(r *rand.Rand, list []widget) []widget {
	list = slices.Clone(list)
	r.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	for i := range list {
		list[i].children = permuted(r, list[i].children)
	}
	return list
}

func (w widget) value() string {
	if w.role == "textbox" {
		return typed
	}
	return ""
}

func quoted(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

func asARIA(list []widget, indent string) (text string) {
	for _, w := range list {
		text += indent + "- '" + strings.ReplaceAll(w.role+" "+quoted(w.name)+" [ref=e1]", "'", "''") + "': " + w.value() + "\n" + asARIA(w.children, indent+"  ")
	}
	return text
}

func asDevTools(list []widget, indent string) (text string) {
	for _, w := range list {
		text += fmt.Sprintf("%suid=1_1 %s \"%s\" focusable value=\"%s\"\n", indent, w.role, w.name, w.value()) + asDevTools(w.children, indent+"  ")
	}
	return text
}

func asHTML(list []widget) (text string) {
	for _, w := range list {
		text += fmt.Sprintf(`<div role=%s aria-label="%s">%s%s</div>`, w.role, html.EscapeString(w.name), w.value(), asHTML(w.children))
	}
	return text
}

func asNested(list []widget) string {
	var items []string
	for _, w := range list {
		items = append(items, fmt.Sprintf(`{"role":%q,"name":%s,"value":%q,"children":%s}`, w.role, quoted(w.name), w.value(), asNested(w.children)))
	}
	return "[" + strings.Join(items, ",") + "]"
}

// asAXNodes lists the nodes, each of which names its parent.
func asAXNodes(list []widget, parent string) (nodes []string) {
	for i, w := range list {
		id := fmt.Sprint(parent, ".", i)
		nodes = append(nodes, fmt.Sprintf(`{"nodeId":%q,"parentId":%q,"role":{"value":%q},"name":{"value":%s},"value":{"value":%q}}`, id, parent, w.role, quoted(w.name), w.value()))
		nodes = append(nodes, asAXNodes(w.children, id)...)
	}
	return nodes
}

func spellings(r *rand.Rand, list []widget) map[string]string {
	nodes := asAXNodes(list, "0")
	r.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	return map[string]string{
		"aria":           asARIA(list, ""),
		"playwright-mcp": "### Snapshot\n```yaml\n" + asARIA(list, "") + "```\n",
		"devtools-mcp":   "## Latest page snapshot\n" + asDevTools(list, ""),
		"tree":           `{"nodes":[` + strings.Join(nodes, ",") + "]}",
		"nested":         asNested(list),
		"html":           asHTML(list),
	}
}

func record(p *page.Page) (evidence.Record, error) {
	return p.Record(page.Facts{Origin: "https://shop.example", At: "2026-01-02T15:04:05Z"}, nil)
}

func mustRecord(t *testing.T, text string) evidence.Record {
	t.Helper()
	p, err := Read(text, Options{})
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	rec, err := record(p)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return rec
}

// Whatever the format and the order of siblings, one page gives one record.
func TestFormatAndOrderNeverShow(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 150 {
		list := randomWidgets(r, 0)
		want := mustRecord(t, asARIA(list, ""))
		if strings.Contains(fmt.Sprint(want), typed) || len(want.CandidateLocators) != len(asAXNodes(list, "")) {
			t.Fatalf("got %v from\n%s", want, asARIA(list, ""))
		}
		for format, text := range spellings(r, permuted(r, list)) {
			got := mustRecord(t, text)
			if got.Provenance, got.ObservationKind = want.Provenance, want.ObservationKind; !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: got\n%v\nwant\n%v\nfrom\n%s", format, got, want, text)
			}
		}
	}
}

func TestOrderOfStructuredDataNeverShows(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	parts := []string{
		`<script type="application/ld+json">{"name":"a","n":1}</script>`, `<script type="application/ld+json">[{"n":"one","name":["b"]}]</script>`,
		`<div itemscope><b itemprop="name n">c</b></div>`, `<div itemscope><b itemprop=name>d</b></div>`, `<div id=name>e</div>`, `<div id=total>f</div>`,
	}
	want := mustRecord(t, strings.Join(parts, ""))
	for range 50 {
		r.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
		if got := mustRecord(t, strings.Join(parts, "")); len(got.CandidateOutputs) != 6 || !reflect.DeepEqual(got, want) {
			t.Fatalf("got\n%v\nwant\n%v", got, want)
		}
	}
}

func TestOrdinaryPagesAreLeftAlone(t *testing.T) {
	for _, text := range []string{
		"- text: Password\n- text: Must have 8 characters\n- textbox \"Password\"\n- link \"Forgot password?\":\n  - /url: /help/forgot-password",
		"- spinbutton \"Quantity\": \"2\"\n- combobox \"Country\":\n  - option \"France\" [selected]\n- button \"Change password\" [disabled]",
		"- link \"Post\":\n  - /url: https://blog.example/2026/how-we-moved-to-http2?page=3#part-2",
		"- term: Order number\n- definition: A1234567\n- paragraph: Is 1+1=2?\n- text: getElementsByTagNameNS at 3f2a9c1e77b04c559d1e0a6b5c4d3e2f01234567",
		`<script type="application/ld+json">{"sku":"0446310786","address":{"postalCode":"SW1A1AA"},"identifier":"9780446310789"}</script>`,
	} {
		if rec := mustRecord(t, text); rec.RedactionStatus != evidence.RedactionNotRequired {
			t.Errorf("got %v", rec)
		}
	}
}

func TestLimits(t *testing.T) {
	var deep []widget
	for range page.MaxDepth + 1 {
		deep = []widget{{"region", "r", deep}}
	}
	for format, text := range spellings(rand.New(rand.NewPCG(0, 0)), deep) {
		if _, err := Read(text, Options{}); err == nil || !strings.Contains(err.Error(), "limit of 256 levels") {
			t.Errorf("%s: got %v", format, err)
		}
	}
	// The JSON does not end: it must be refused before all of it is read.
	for node, start := range map[string]string{"- /url: a\n": "", "<p>": "", "{},": `{"nodes":[`, `"",`: "["} {
		if _, err := Read(start+strings.Repeat(node, page.MaxNodes+1), Options{}); err == nil || !strings.Contains(err.Error(), "limit of 500000 nodes") {
			t.Errorf("%q: got %v", node, err)
		}
	}
}

// fuzz checks that whatever is read becomes a valid record, the same each time,
// and that a token gets into neither the record nor an error.
func fuzz(f *testing.F, format string, seeds ...string) {
	const token = " ghp_" + "R8tq2LmZx9Vb4Nk7Wd1Ys6Hc3Jf5Pg0AeUo2 "
	r := rand.New(rand.NewPCG(7, 8))
	for _, seed := range append(seeds, spellings(r, randomWidgets(r, 0))[format]) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(text, "Pay", token)
		var shown [2]string
		for i := range shown {
			p, err := Read(text, Options{})
			if shown[i] = fmt.Sprint(err); err == nil {
				rec, err := record(p)
				if err != nil {
					t.Fatal(err)
				}
				shown[i] = fmt.Sprint(rec)
			}
		}
		if shown[0] != shown[1] || strings.Contains(shown[0], token[1:]) {
			t.Fatalf("got\n%s\n%s", shown[0], shown[1])
		}
	})
}

func FuzzARIA(f *testing.F) {
	fuzz(f, "aria", "- link \"Pay\" [checked=mixed]:\n  - /url: //a:b@c/d;e?f=g#h\n  - text: |\n      Pay\n- row \"a b\":\n  - textbox: \"\\x41\"")
}

func FuzzPlaywrightMCP(f *testing.F) {
	fuzz(f, "playwright-mcp", "### Page\n- Page URL: https://a/?b=c\n- Page Title: Pay\n### Snapshot\n```yaml\n- webmcp tools\n  - x\n- text: <secret>a</secret>\n```")
}

func FuzzDevToolsMCP(f *testing.F) {
	fuzz(f, "devtools-mcp", "uid=1_0 RootWebArea \"Pay\" url=\"https://a/\"\n  uid=1_1 \"a\nb\"\n  uid=1_2 slider value=\"1\" valuemax=\"2\"")
}

func FuzzAXTree(f *testing.F) {
	fuzz(f, "tree", `[{"nodeId":1,"childIds":[2],"properties":[{"name":"url","value":{"value":"Pay"}}]},{"nodeId":2,"ignored":true}]`)
}

func FuzzNested(f *testing.F) {
	fuzz(f, "nested", `{"snapshot":{"role":"main","children":["Pay"]},"structuredData":[{"a":"Pay"}]}`, `{"content":[{"type":"text","text":"- text: Pay"}]}`)
}

func FuzzHTML(f *testing.F) {
	fuzz(f, "html", `<script type="application/ld+json">{"@graph":[{"Pay":[1,{"b":"Pay"}]}]}</script><p id=a itemscope itemref=a><a itemprop="b c" href=Pay>d</a><label>e<input value=f></label>`)
}

func TestAPlaywrightElementNamedByItsChildren(t *testing.T) {
	const playwright = `- link [ref=e3]:
  - /url: https://a.test/docs
  - img "Book" [ref=e4]
  - strong [ref=e5]: Read the docs
- button [ref=e6]:
  - generic [ref=e7]: Save
- button [ref=e8]
`
	const devTools = `uid=1_0 RootWebArea
  uid=1_1 link "Book Read the docs" url="https://a.test/docs"
    uid=1_2 image "Book"
    uid=1_3 StaticText "Read the docs"
  uid=1_4 button "Save"
  uid=1_5 button
`
	got, want := mustRecord(t, playwright).CandidateLocators, mustRecord(t, devTools).CandidateLocators
	if !slices.Equal(got, want) {
		t.Errorf("Playwright gives\n%+v\nand DevTools\n%+v", got, want)
	}
}

func TestAReceiptIsNoPartOfThePage(t *testing.T) {
	const receipt = "sayswho: inv_k3f9x2ab records take_snapshot `{\"verbose\":true}`; citable as `$`."
	for _, snapshot := range []string{"uid=1_0 RootWebArea\n  uid=1_1 button \"Pay\"", `- button "Pay"`} {
		want := mustRecord(t, snapshot).CandidateLocators
		blocks := `[{"type":"text","text":` + quoted(snapshot) + `},{"type":"text","text":` + quoted(receipt) + `}]`
		for _, text := range []string{snapshot + "\n" + receipt + "\n", snapshot + receipt, blocks} {
			if got := mustRecord(t, text).CandidateLocators; !slices.Equal(got, want) {
				t.Errorf("%s gives %+v, want %+v", text, got, want)
			}
		}
	}
}
