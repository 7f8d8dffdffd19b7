package lsp

import (
	"context"
	"errors"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/project"
)

// Each command takes one argument, a location.
const (
	quoteCommand = "sayswho.quote"
	showCommand  = "sayswho.show"
)

// fixAll is the kind of action that an editor may run on saving.
const fixAll = protocol.CodeActionKindSourceFixAll + ".sayswho"

func commandAt(title, name string, at protocol.Location) protocol.Command {
	argument, _ := protocol.Marshal(at) // it is the library's own type
	return protocol.Command{Title: title, Command: name, Arguments: []protocol.LSPAny{argument}}
}

func (s *server) codeActions(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CodeAction, error) {
	b := s.use(params.TextDocument.URI)
	if b == nil {
		return nil, nil
	}
	only := params.Context.Only
	wants := func(kind protocol.CodeActionKind) bool {
		return only == nil || slices.ContainsFunc(only, func(k protocol.CodeActionKind) bool { return strings.HasPrefix(string(kind), string(k)) })
	}
	lines := b.linesOf(b.offsetsOf(params.Range))
	faults := slices.DeleteFunc(slices.Clone(s.findingsOf(ctx, b)), func(f cite.Finding) bool { return !isFault(&f) })
	here := slices.DeleteFunc(slices.Clone(faults), func(f cite.Finding) bool { return f.Line < lines.Start || f.Line > lines.End })

	var actions []protocol.CodeAction
	offersAll := len(faults) > 0 && only != nil && wants(fixAll)
	if len(here) > 0 && wants(protocol.CodeActionKindQuickFix) || offersAll {
		b.in.hold(nil) // what is written must fit the disk as it is now
		v, err := s.view(ctx, b.in)
		if err != nil {
			return nil, err
		}
		if len(here) > 0 && wants(protocol.CodeActionKindQuickFix) {
			actions = s.remedies(ctx, v, b, here)
		}
		if offersAll || len(faults) > len(here) && wants(fixAll) {
			if after, ok := v.Mend(ctx, b.path, 0, project.Fix, hasName(faults)); ok {
				actions = append(actions, protocol.CodeAction{Title: "Fix all citations that moved", Kind: new(fixAll), Edit: s.editOf(b, after)})
			}
		}
	}
	if params.Range.Start != params.Range.End && only == nil {
		const title = "Make a quote of the selection"
		actions = append(actions, protocol.CodeAction{Title: title, Command: commandAt(title, quoteCommand, protocol.Location{URI: b.uri, Range: params.Range})})
	}
	return actions, nil
}

func hasName(findings []cite.Finding) bool {
	return slices.ContainsFunc(findings, func(f cite.Finding) bool { return f.Basis == cite.ByName })
}

// remedies returns what can be done about the first line that has any of some faults.
func (s *server) remedies(ctx context.Context, v *project.View, b *buffer, faults []cite.Finding) []protocol.CodeAction {
	line := faults[0].Line
	faults = slices.DeleteFunc(slices.Clone(faults), func(f cite.Finding) bool { return f.Line != line })
	var diagnostics []protocol.Diagnostic
	for i := range faults {
		diagnostics = append(diagnostics, b.diagnostic(&faults[i]))
	}
	onlyMoved := !slices.ContainsFunc(faults, func(f cite.Finding) bool { return f.Drift == nil || f.Drift.Status != cite.Moved })
	var actions []protocol.CodeAction
	for _, offer := range []struct {
		remedy project.Remedy
		title  string
	}{
		{project.Fix, "Fix: follow the text to where it is now"},
		{project.Accept, "Accept: I have reread the changed lines"},
		{project.Requote, "Requote: take the source's words"},
	} {
		if onlyMoved && offer.remedy != project.Fix {
			continue
		}
		if after, ok := v.Mend(ctx, b.path, line, offer.remedy, offer.remedy == project.Fix && hasName(faults)); ok {
			actions = append(actions, protocol.CodeAction{
				Title: offer.title, Kind: new(protocol.CodeActionKindQuickFix), Diagnostics: diagnostics,
				IsPreferred: new(offer.remedy == project.Fix), Edit: s.editOf(b, after),
			})
		}
	}
	return actions
}

// editOf makes a buffer into another text. An editor that can is to refuse it once the buffer has changed.
func (s *server) editOf(b *buffer, after string) *protocol.WorkspaceEdit {
	edit := b.editTo(after)
	if w := s.client.Workspace; w == nil || w.WorkspaceEdit == nil || !isSet(w.WorkspaceEdit.DocumentChanges) {
		return &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{b.uri: {edit}}}
	}
	change := protocol.TextDocumentEdit{Edits: []protocol.TextDocumentEditElement{&edit}}
	change.TextDocument.URI, change.TextDocument.Version = b.uri, new(b.version)
	return &protocol.WorkspaceEdit{DocumentChanges: []protocol.DocumentChange{&change}}
}

func (s *server) execute(ctx context.Context, params *protocol.ExecuteCommandParams) (*string, error) {
	var at protocol.Location
	if len(params.Arguments) != 1 || protocol.Unmarshal(params.Arguments[0], &at) != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, params.Command+` takes one argument: {"uri": …, "range": …}`)
	}
	switch params.Command {
	case quoteCommand:
		return s.quote(ctx, at)
	case showCommand:
		ask(s, protocol.MethodWindowShowDocument, &protocol.ShowDocumentParams{URI: at.URI, TakeFocus: new(true), Selection: &at.Range})
		return nil, nil
	}
	return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, "there is no command "+params.Command)
}

// quote makes a block quote of a selection. The protocol has no clipboard, so it is kept for completion.
func (s *server) quote(ctx context.Context, at protocol.Location) (*string, error) {
	b := s.use(at.URI)
	if b == nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, string(at.URI)+" is not open")
	}
	from, to := b.offsetsOf(at.Range)
	lines := b.linesOf(from, to)
	words := strings.TrimSpace(b.content[from:to])
	last := b.offsetAt(lines.End, 1)
	if words == strings.TrimSpace(b.content[b.offsetAt(lines.Start, 1):last+len(b.lineFrom(last))]) {
		words = "" // whole lines, which keep their indentation
	}
	v, err := s.view(ctx, b.in)
	if err != nil {
		return nil, err
	}
	q, err := v.Quote(ctx, b.path, lines, words)
	if q.Markdown == "" && q.Finding.Message != "" {
		err = errors.New(q.Finding.Message)
	}
	if err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), "cannot quote that: "+err.Error())
	}
	s.quotation = q.Markdown
	s.show(protocol.MessageTypeInfo, "the quote is ready: type > on a line of a document, and complete it")
	return &q.Markdown, nil
}
