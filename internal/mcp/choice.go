package mcp

import (
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// A tool is one that the server could offer.
type tool struct {
	*sdk.Tool
	handler  sdk.ToolHandler
	ofLedger bool
}

// The names that stand for several tools.
const (
	allTools    = "all"
	ledgerTools = "ledger"
	// neededTools are gate and check, and those for a ledger or specifications that the project has.
	// A host sends its model every tool's description with every request.
	neededTools = "needed"
)

// A ChoiceError is a name in Config.Tools that stands for no tool.
type ChoiceError struct {
	Name  string
	Known []string
}

func (e *ChoiceError) Error() string {
	return fmt.Sprintf("there is no tool %q: name any of %s", e.Name, strings.Join(e.Known, ", "))
}

// chosen returns the tools that the configuration asks for.
func (s *server) chosen() ([]tool, error) {
	known := []string{allTools, neededTools, ledgerTools}
	for _, t := range s.tools {
		known = append(known, t.Name)
	}
	wanted := map[string]bool{allTools: len(s.Tools) == 0}
	for _, name := range s.Tools {
		if !slices.Contains(known, name) {
			return nil, &ChoiceError{name, known}
		}
		wanted[name] = true
	}
	if wanted[neededTools] {
		wanted["gate"] = true
		wanted["check"] = true
		wanted[ledgerTools] = wanted[ledgerTools] || s.HasLedger
		wanted["next_requirements"] = wanted["next_requirements"] || s.HasSpecifications
	}
	return slices.DeleteFunc(s.tools, func(t tool) bool {
		return !wanted[allTools] && !wanted[t.Name] && (!t.ofLedger || !wanted[ledgerTools])
	}), nil
}

// instructionsFor speaks only of tools that are offered.
func instructionsFor(tools []tool) string {
	lines := []string{"sayswho checks citations against this repository's files and recorded tool calls."}
	for _, advice := range []struct{ tool, text string }{
		{"ground", "It keeps a ledger of claims; never edit claims.json by hand. Use ground to record a claim with its evidence " +
			"in one step; an excerpt that is not in the file is refused."},
		{"next_steps", "Use next_steps to find open work."},
		{"next_requirements", "Use next_requirements to find what a specification asks that nothing covers yet."},
		{"why", "Use why to see what a claim rests on."},
		{"check", "Use check before handing over Markdown that cites files."},
		{"gate", "Use gate to check a draft answer."},
	} {
		if slices.ContainsFunc(tools, func(t tool) bool { return t.Name == advice.tool }) {
			lines = append(lines, advice.text)
		}
	}
	return strings.Join(append(lines, "A match shows that the words are there, not that they support the claim."), "\n")
}
