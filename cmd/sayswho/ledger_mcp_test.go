package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// A toolClient is the SDK's client, talking to the real program.
type toolClient struct {
	ledgerDir
	*sdk.ClientSession
}

func newToolClient(t *testing.T) toolClient {
	d := newLedgerDir(t)
	d.must("git", "init", "-q")
	d.must("git", "add", "-A")
	d.must("git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-qm", "start")
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test-client", Version: "1"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: d.command("sayswho", "mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := session.Close(); err != nil {
			t.Errorf("the server did not end well: %v", err)
		}
	})
	return toolClient{d, session}
}

// use calls a tool, whose answer must have each of some texts.
func (c toolClient) use(refused bool, tool, args string, wants ...string) string {
	c.Helper()
	result, err := c.CallTool(c.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(args)})
	if err != nil {
		c.Fatalf("%s: %v", tool, err)
	}
	var texts []string
	for _, block := range result.Content {
		texts = append(texts, block.(*sdk.TextContent).Text)
	}
	text := strings.Join(texts, "\n")
	if result.IsError != refused || !refused && !json.Valid([]byte(texts[0])) {
		c.Fatalf("%s %s: refused is %v: %s", tool, args, result.IsError, text)
	}
	for _, want := range wants {
		if !strings.Contains(text, want) {
			c.Errorf("%s %s: no %s in %s", tool, args, want, text)
		}
	}
	return text
}

func (c toolClient) ok(tool, args string, wants ...string) string {
	c.Helper()
	return c.use(false, tool, args, wants...)
}

func (c toolClient) refused(tool, args string, wants ...string) string {
	c.Helper()
	before := c.catalog()
	text := c.use(true, tool, args, wants...)
	if !bytes.Equal(c.catalog(), before) {
		c.Errorf("%s %s was refused, but stored something", tool, args)
	}
	return text
}

func TestMCPListsItsTools(t *testing.T) {
	t.Parallel()
	c := newToolClient(t)
	// Each tool's required parameters, with a * for one that only reads.
	want := map[string]string{
		"add_claim": "statement kind level verification_method", "add_claims": "claims", "update_claim": "id", "retire_claim": "id reason",
		"add_evidence": "claim_id kind locator summary stance", "record_verdict": "claim_id verdict rationale auditor",
		"get_claim": "*id", "list_claims": "*", "trace": "*id", "audit_report": "*", "next_steps": "*", "recheck": "*",
		"ground": "statement", "define": "name definition", "why": "*id", "check": "*", "quote": "*path", "locate": "*path from",
		"gate": "answer", "next_requirements": "*",
	}
	list, err := c.ListTools(t.Context(), nil)
	if err != nil || len(list.Tools) != len(want) {
		t.Fatalf("%v, %v", list, err)
	}
	for _, tool := range list.Tools {
		var schema jsonschema.Schema
		text, _ := json.Marshal(tool.InputSchema)
		if err := json.Unmarshal(text, &schema); err != nil {
			t.Fatal(err)
		}
		required, reads := strings.CutPrefix(want[tool.Name], "*")
		if !slices.Equal(schema.Required, strings.Fields(required)) || tool.Annotations.ReadOnlyHint != reads || schema.Properties["catalog"] == nil {
			t.Errorf("%s: read-only is %v, and its schema %s", tool.Name, tool.Annotations.ReadOnlyHint, text)
		}
	}
}

func TestMCPKeepsALedger(t *testing.T) {
	t.Parallel()
	c := newToolClient(t)
	const usual = `"kind":"functional","level":"unit","verification_method":"test"`
	c.ok("define", `{"name":"budget","definition":"Attempts for one request"}`, `"name":"budget"`)
	c.ok("add_claim", `{"statement":"Safe",`+usual+`,"source":"brief","source_anchor":{"path":"client.go","lines":{"start":1,"end":1}}}`, `"id":"CLM-0001"`, `"excerpt":"package client"`)
	c.refused("add_claims", `{"claims":[{"statement":"A",`+usual+`},{"statement":"B",`+usual+`,"derived_from":["@1"]}]}`, "claim @1")
	c.refused("add_claims", `{"claims":[]}`)
	c.ok("add_claims", `{"claims":[{"statement":"A",`+usual+`,"derived_from":["clm-1"]},{"statement":"B",`+usual+`,"derived_from":["@0"],"tags":["t"]}]}`, `"derived_from":["CLM-0002"]`)
	c.ok("update_claim", `{"id":"CLM-0003","statement":null,"tags":[],"integrity_level":4}`, `"statement":"B"`, `"tags":[]`)
	const evidence = `"claim_id":"CLM-0003","kind":"analysis","locator":"grep","summary":"none","stance":"supports"`
	c.refused("add_evidence", `{`+evidence+`,"anchor":{"search":{"pattern":"max","scope":["."],"hits":0}}}`, "finds 1")
	c.refused("add_evidence", `{`+evidence+`,"anchor":{}}`)
	c.ok("add_evidence", `{`+evidence+`,"anchor":{"search":{"pattern":"sleep","scope":["client.go"]}}}`, `"id":"EVD-0001"`, `"hits":0`)
	c.ok("record_verdict", `{"claim_id":"CLM-0003","verdict":"supported","rationale":"r","auditor":"a","evidence_ids":["EVD-0001"]}`, `"current_verdict":"supported"`)
	c.ok("ground", `{"statement":"Three","file":"client.go","lines":"3","terms":["budget"]}`, `"auditor":"test-client"`)
	c.ok("get_claim", `{"id":"CLM-0001"}`, `"children":["CLM-0002"]`)
	c.ok("list_claims", `{"verdict":"supported","text":"THREE"}`, `[{"id":"CLM-0004"`)
	c.ok("trace", `{"id":"CLM-0003","direction":"up"}`, `"depth":2`)
	c.ok("retire_claim", `{"id":"CLM-0002","reason":"Merged"}`, `"state":"retired"`)
	if text := c.ok("audit_report", `{"include_matrix":false}`, `"dangling_links":["CLM-0003"]`); strings.Contains(text, `"matrix"`) {
		t.Errorf("the matrix was not asked for: %s", text)
	}

	c.ok("quote", `{"path":"client.go","lines":{"start":3,"end":3}}`, `"markdown":"> const maxAttempts = 3`)
	c.refused("quote", `{"path":"client.go","text":"maxAttempts = 30"}`)
	c.ok("check", `{"text":"> maxAttempts = 30\n> --- `+"`client.go:3`"+`\n"}`, `"failed":true`)
	c.put("client.go", "package client\n\n// More.\nconst maxAttempts = 5\n")
	c.ok("locate", `{"path":"client.go","anchor":"maxAttempts","from":"HEAD"}`, `"status":"changed"`)
	c.ok("recheck", `{}`, `"checked":3,"current":2`, `"claim":"CLM-0004","role":"evidence"`)
	c.ok("next_steps", `{"limit":1}`, `"drifted":{"total":1`)

	// The command line gives the same answers, and the same refusals.
	var cli bytes.Buffer
	if err := json.Compact(&cli, []byte(c.must("sayswho", "why", "CLM-0004", "--json"))); err != nil || c.ok("why", `{"id":"CLM-0004"}`) != cli.String() {
		t.Errorf("the command line says %s (%v)", &cli, err)
	}
	said, _ := c.command("sayswho", "ground", "x", "--file", "client.go", "--excerpt", "maxAttempts = 7").CombinedOutput()
	if text := c.refused("ground", `{"statement":"x","file":"client.go","excerpt":"maxAttempts = 7"}`); !slices.Equal(strings.Fields("sayswho: "+text), strings.Fields(string(said))) {
		t.Errorf("the tool says %q, and the command line %q", text, said)
	}
	c.refused("add_claim", `{"statement":"x",`+usual+`,"tag":["t"]}`, `no parameter "tag"`)
	c.refused("add_claim", `{"statement":"x"}`, `"kind" is required`)
	c.refused("get_claim", `{"id":7}`, "wrong type")

	var schema jsonschema.Schema
	var file any
	if json.Unmarshal([]byte(c.must("sayswho", "schema")), &schema) != nil || json.Unmarshal(c.catalog(), &file) != nil {
		t.Fatal("the schema or the catalog is not JSON")
	}
	if resolved, err := schema.Resolve(nil); err != nil || resolved.Validate(file) != nil {
		t.Errorf("the catalog does not fit the schema: %v\n%s", err, c.catalog())
	}

	c.put("claims.json", strings.Replace(string(c.catalog()), "Safe", "Unsafe", 1))
	c.ok("list_claims", `{}`, "Unsafe", "warning: ", "seal is broken")
	c.refused("retire_claim", `{"id":"CLM-0001","reason":"r"}`, "seal is broken")
}

func TestMCPKeepsToTheRepositoryAndItsWorktrees(t *testing.T) {
	t.Parallel()
	c := newToolClient(t)
	outside, worktree := t.TempDir(), filepath.Join(t.TempDir(), "tree")
	ground := func(catalog string) string {
		args, _ := json.Marshal(map[string]string{"statement": "s", "file": "client.go", "lines": "3", "catalog": catalog})
		return string(args)
	}
	bad := []string{"", filepath.Join(outside, "c.json"), "../c.json", ".git/c.json", "client.go"}
	if os.Symlink(outside, filepath.Join(c.dir, "link")) == nil && os.Symlink(filepath.Join(outside, "c.json"), filepath.Join(c.dir, "dangling.json")) == nil {
		bad = append(bad, "link/c.json", "link/new/c.json", "dangling.json")
	}
	for _, catalog := range bad {
		c.refused("ground", ground(catalog), "catalog")
	}
	c.refused("check", `{"paths":["../"]}`, "outside")
	if left, _ := os.ReadDir(outside); len(left) > 0 {
		t.Errorf("written outside: %v", left)
	}
	c.ok("ground", ground("audit/c.json"), `"id":"CLM-0001"`)

	c.must("git", "worktree", "add", "-q", worktree)
	ledgerDir{t, worktree}.put("client.go", "package client\n\nconst maxAttempts = 8\n")
	c.ok("ground", ground(filepath.Join(worktree, "claims.json")), "maxAttempts = 8")
	if text := c.ok("list_claims", `{}`); text != "[]" {
		t.Errorf("the main ledger has %s", text)
	}
}

const pipedGround = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"pipe","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"ground","arguments":{"statement":"s","file":"client.go"}}}
`

func TestMCPAnswersPipedRequests(t *testing.T) {
	t.Parallel()
	cmd := newLedgerDir(t).command("sayswho", "mcp")
	cmd.Stdin = strings.NewReader("\uFEFF" + pipedGround)
	if out, err := cmd.Output(); err != nil || bytes.Count(out, []byte("\n")) != 2 || !bytes.Contains(out, []byte("CLM-0001")) {
		t.Errorf("%v: %s", err, out)
	}
}

func TestMCPCitesAsTheCommandLineDoes(t *testing.T) {
	t.Parallel()
	c := newToolClient(t)
	c.ok("ground", `{"statement":"One line","file":".\\client.go","lines":{"start":3}}`, `"locator":"client.go:3"`)
	c.ok("quote", `{"path":"client.go","lines":{"start":3}}`, "maxAttempts")
	for _, lines := range []string{`{"end":3}`, `[3,4]`, `"three"`, `{"from":3}`} {
		c.refused("ground", `{"statement":"s","file":"client.go","lines":`+lines+`}`, `"lines" is given as {"start": 40, "end": 44}`)
	}
	const claim = `{"statement":"s","kind":"functional","level":"unit","verification_method":"test"`
	c.refused("add_claims", `{"claims":[`+claim+`},`+claim+`,"source_anchor":{"path":"client.go","excerpt":"absent"}}]}`, "claim @1: the quote is not in", "hint: ")
	c.refused("add_claims", `{"claims":[`+claim+`,"remarks":""}]}`, `no parameter "claims.0.remarks": it takes statement, kind`)
	c.ok("ground", `{"statement":"s","file":"client.go","lines":{"start":3.0,"end":"3"},"integrity_level":2.0}`, `"integrity_level":2,`, `"locator":"client.go:3"`)
	c.refused("next_steps", `{"limit":1.5}`, `"limit" has the wrong type`)
	c.ok("next_steps", `{"limit":null}`)
	c.refused("recheck", `{"catalog":"typo.json"}`, "there is no catalog at typo.json")

	c.put("page.yaml", "- button \"Pay\"\n")
	c.must("sayswho", "observe", "page.yaml", "--origin", "https://shop.example", "-o", "page.json")
	const pay = `"observation":{"path":"page.json","role":"button","name":"Pay"}`
	c.ok("ground", `{"statement":"It can be paid",`+pay+`}`, `"page":"https://shop.example"`)
	c.ok("add_evidence", `{"claim_id":"CLM-1","kind":"test","locator":"l","summary":"s","stance":"neutral","anchor":{`+pay+`}}`, `"role":"button"`)
	c.refused("ground", `{"statement":"s","observation":{"path":"page.json","role":"button","name":"Refund"}}`, `has no button "Refund"`)
}

func TestMCPAnswersAMalformedLineAndGoesOn(t *testing.T) {
	t.Parallel()
	bad := [][2]string{
		{"not JSON", `"id":null,"error":{"code":-32700`},
		{`{"jsonrpc":"2.0","id":7,`, `"id":null,"error":{"code":-32700`},
		{`{"id":"a","method":"ping"}`, `"id":"a","error":{"code":-32600`},
		{"[]", `"id":null,"error":{"code":-32600`},
		{"null", `"id":null,"error":{"code":-32600`},
		{`{"x":"` + strings.Repeat("x", 17<<20) + `"}`, "over the limit of 16 MiB"},
	}
	var in strings.Builder
	for _, c := range bad {
		in.WriteString(c[0] + "\r\n\n")
	}
	cmd := newLedgerDir(t).command("sayswho", "mcp")
	cmd.Stdin = strings.NewReader(in.String() + strings.TrimSpace(pipedGround))
	out, err := cmd.Output()
	answers := strings.Split(strings.TrimSpace(string(out)), "\n")
	if err != nil || len(answers) != len(bad)+2 || !bytes.Contains(out, []byte("CLM-0001")) {
		t.Fatalf("%v: %s", err, out)
	}
	for i, c := range bad {
		if !strings.Contains(answers[i], c[1]) || !json.Valid([]byte(answers[i])) {
			t.Errorf("answer %d is %s, want %s in it", i, answers[i], c[1])
		}
	}
}

func TestNextRequirements(t *testing.T) {
	t.Parallel()
	c := newToolClient(t)
	c.put("spec.md", "# Rules\n\nIt MAY log. It MUST wait. It MUST NOT retry.\n")
	c.ok("next_requirements", `{"specification":"spec.md","limit":1}`, `"text":"It MUST wait."`, `"more":2`,
		`"annotation":"//= spec.md#rules\n//# It MUST wait.\n"`)
	c.put("wait.go", "//= spec.md#rules\n//# It MUST wait.\n")
	c.ok("next_requirements", `{"level":"must"}`, `"open":[{"source":"spec.md"`, `"text":"It MUST NOT retry."`, `"more":0`, `"covered":1`)
	c.ok("next_requirements", `{"tested":true}`, `//= type=test`)
	c.refused("next_requirements", `{"level":"always"}`, "is not a level")
	c.ok("next_requirements", `{"specification":"../spec.md"}`, `"open":[]`, `"unverified":true`)
}
