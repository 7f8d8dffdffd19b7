// Package mcp serves the ledger and the checker over the Model Context Protocol.
//
// It holds no rules: each tool turns its arguments into the call that the
// command line makes, and answers with the same JSON or the same refusal.
package mcp

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/project"
)

// Config says what a server serves.
type Config struct {
	// Root is the project's root. Catalog and Store are empty for the defaults,
	// and every path is absolute.
	Root, Catalog, Store string
	Version              string
	// Tools names those to offer, or groups of them. With none, all are.
	Tools                        []string
	HasLedger, HasSpecifications bool
}

// Serve answers requests until in ends.
func Serve(ctx context.Context, cfg Config, in io.Reader, out io.Writer) error {
	s := &server{Config: cfg}
	s.addWriters()
	s.addReaders()
	for i := range s.tools {
		s.tools[i].ofLedger = true
	}
	s.addCheckers()
	s.addCoverage()
	s.addGate()
	tools, err := s.chosen()
	if err != nil {
		return err
	}
	options := &sdk.ServerOptions{Instructions: instructionsFor(tools)}
	protocol := sdk.NewServer(&sdk.Implementation{Name: "sayswho", Version: cfg.Version}, options)
	for _, t := range tools {
		protocol.AddTool(t.Tool, t.handler)
	}
	return protocol.Run(ctx, stdio{in, out})
}

type server struct {
	Config
	tools []tool
}

// A call is one use of a tool.
type call struct {
	ctx     context.Context
	project *project.Project
	ledger  *catalog.Ledger
	// client is the name that the caller gave itself.
	client string
	// session is the agent's, if its host says.
	session string
	// warning goes with the answer.
	warning string
}

// common is the argument that every tool takes.
type common struct {
	Catalog *string `json:"catalog,omitzero" jsonschema:"Path of the ledger for this call, from the root. It must be in this repository or one of its worktrees. In a worktree, give that worktree's claims.json: files are then read from there too."`
}

func (c common) catalog() *string { return c.Catalog }

type arguments interface{ catalog() *string }

type access bool

const (
	reads  access = true
	writes access = false
)

// add registers a tool whose parameters are the fields of A.
func add[A arguments, R any](s *server, name string, mode access, description string, run func(*call, A) (R, error)) {
	schema := schemaFor[A]()
	t := tool{Tool: &sdk.Tool{
		Name: name, Description: description, InputSchema: schema,
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: mode == reads, DestructiveHint: new(name == "retire_claim"), OpenWorldHint: new(false)},
	}}
	t.handler = func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		args, err := decode[A](request.Params.Arguments, schema)
		if err != nil {
			return refusal(err), nil
		}
		c := &call{ctx: ctx}
		c.session, _ = request.Params.Meta["sessionId"].(string)
		if params := request.Session.InitializeParams(); params != nil && params.ClientInfo != nil {
			c.client = params.ClientInfo.Name
		}
		if c.project, c.ledger, err = s.open(ctx, args.catalog()); err != nil {
			return refusal(err), nil
		}
		result, err := run(c, args)
		if err != nil {
			return refusal(err), nil
		}
		if doubtful, ok := any(result).(interface{ Warning() string }); ok && mode == writes {
			c.warning = doubtful.Warning()
		}
		text, err := json.Marshal(result, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
		content := []sdk.Content{&sdk.TextContent{Text: string(text)}}
		if c.warning != "" {
			content = append(content, &sdk.TextContent{Text: "warning: " + c.warning})
		}
		return &sdk.CallToolResult{Content: content}, err
	}
	s.tools = append(s.tools, t)
}

// ask registers a tool that puts a question to the catalog.
func ask[A arguments, R any](s *server, name, description string, question func(context.Context, *catalog.Catalog, A) (R, error)) {
	add(s, name, reads, description, func(c *call, args A) (result R, err error) {
		claims, err := c.ledger.Read()
		if err != nil {
			return result, err
		}
		if err := claims.Err(); err != nil {
			c.warning = words(err)
		}
		return question(c.ctx, claims, args)
	})
}

func refusal(err error) *sdk.CallToolResult {
	return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: words(err)}}}
}

// words gives an error's message and hint, as the command line prints them.
func words(err error) string {
	hint := ""
	if e, ok := errors.AsType[*catalog.Error](err); ok {
		hint = e.Hint
	} else if e, ok := errors.AsType[*cite.Fault](err); ok {
		hint = e.Hint
	}
	return strings.TrimSuffix(err.Error()+"\nhint: "+hint, "\nhint: ")
}
