// Package lsp is a language server over the same check as the command line's.
//
// One goroutine handles every message. After an edit it checks again only the documents that the
// edit bears on, in a project that it holds open. Once the typing pauses, a survey in the
// background reads the project anew and looks for stale names too.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/sayswho-dev/sayswho/internal/project"
)

// pause is how long after the last edit a survey starts.
const pause = 400 * time.Millisecond

// Config is what the command line says.
type Config struct {
	Version string
	// Root returns the root of the project that a folder is in, and Open opens a root.
	Root func(dir string) string
	Open func(root string) (*project.Project, error)
}

// ErrNoShutdown is the error of a session that was told to exit, and not first to shut down.
var ErrNoShutdown = errors.New("the editor sent exit without shutdown")

type server struct {
	Config
	out     io.Writer
	methods map[string]handler
	client  protocol.ClientCapabilities

	workspaces map[string]*workspace // by root
	buffers    map[string]*buffer    // by URI, as the editor spells it
	// quotation is the last that was made, which completion offers.
	quotation string
	// complained is the last fault that the user was shown.
	complained string
	calls      int64

	idle *time.Timer
	// Work in the background sends what is to be done with its result.
	results    chan func()
	background sync.WaitGroup

	isShutDown, hasExited bool
}

// A handler takes the parameters of a message. It calls reply once, perhaps later.
type handler func(ctx context.Context, params []byte, reply func(result []byte, err error))

// Serve speaks the Language Server Protocol until it is told to exit, or its input ends.
func Serve(ctx context.Context, cfg Config, in io.Reader, out io.Writer) error {
	s := &server{
		Config: cfg, out: out, workspaces: map[string]*workspace{}, buffers: map[string]*buffer{},
		idle: time.NewTimer(pause), results: make(chan func()),
	}
	s.route()
	ctx, cancel := context.WithCancel(ctx)
	defer s.close(cancel)
	arrivals := make(chan arrival, 64)
	go receive(in, arrivals)
	for !s.hasExited {
		select {
		case a, ok := <-arrivals:
			if !ok {
				return nil
			}
			s.handle(ctx, a)
		case adopt := <-s.results:
			s.guarded(adopt)
		case <-s.idle.C:
			s.surveyAll(ctx)
		case <-ctx.Done():
			return nil
		}
		if len(arrivals) == 0 { // else more edits are waiting
			s.guarded(func() { s.recheckAll(ctx) })
		}
	}
	if !s.isShutDown {
		return ErrNoShutdown
	}
	return nil
}

// close stops the work in the background, and lets go of every project.
func (s *server) close(cancel func()) {
	cancel()
	go func() {
		s.background.Wait()
		close(s.results)
	}()
	for adopt := range s.results {
		adopt()
	}
	for _, w := range s.workspaces {
		w.hold(nil)
	}
}

func (s *server) route() {
	s.methods = map[string]handler{
		protocol.MethodInitialize:                     request(s.initialize),
		protocol.MethodInitialized:                    notification(s.initialized),
		protocol.MethodShutdown:                       notification(func(context.Context, *struct{}) { s.isShutDown = true }),
		protocol.MethodExit:                           notification(func(context.Context, *struct{}) { s.hasExited = true }),
		protocol.MethodTextDocumentDidOpen:            notification(s.didOpen),
		protocol.MethodTextDocumentDidChange:          notification(s.didChange),
		protocol.MethodTextDocumentDidSave:            notification(s.diskChanged),
		protocol.MethodTextDocumentDidClose:           notification(s.didClose),
		protocol.MethodWorkspaceDidChangeWatchedFiles: notification(s.watchedChanged),
		protocol.MethodTextDocumentHover:              request(s.hover),
		protocol.MethodTextDocumentDefinition:         request(s.definition),
		protocol.MethodTextDocumentCompletion:         request(s.completion),
		protocol.MethodTextDocumentCodeAction:         request(s.codeActions),
		protocol.MethodWorkspaceExecuteCommand:        request(s.execute),
		protocol.MethodTextDocumentCodeLens:           s.onceIndexed(request(s.codeLenses)),
		protocol.MethodTextDocumentReferences:         s.onceIndexed(request(s.references)),
	}
}

func request[P, R any](answer func(context.Context, *P) (R, error)) handler {
	return func(ctx context.Context, raw []byte, reply func([]byte, error)) {
		var params P
		if len(raw) > 0 {
			if err := protocol.Unmarshal(raw, &params); err != nil {
				reply(nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error()))
				return
			}
		}
		result, err := answer(ctx, &params)
		if err != nil {
			reply(nil, err)
			return
		}
		reply(protocol.Marshal(result))
	}
}

func notification[P any](take func(context.Context, *P)) handler {
	return request(func(ctx context.Context, params *P) (*struct{}, error) {
		take(ctx, params)
		return nil, nil
	})
}

func (s *server) handle(ctx context.Context, a arrival) {
	if a.err != nil {
		send(s.out, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, jsonrpc2.NewError(jsonrpc2.ParseError, a.err.Error())))
		return
	}
	switch m := a.message.(type) {
	case *jsonrpc2.Notification:
		if take := s.methods[m.Method()]; take != nil {
			s.guarded(func() { take(ctx, m.Params(), func([]byte, error) {}) })
		}
	case *jsonrpc2.Call:
		reply := func(result []byte, err error) { send(s.out, jsonrpc2.NewResponse(m.ID(), result, err)) }
		answer := s.methods[m.Method()]
		if answer == nil {
			reply(nil, jsonrpc2.ErrMethodNotFound)
			return
		}
		finished := s.guarded(func() {
			s.recheckAll(ctx)
			answer(ctx, m.Params(), reply)
		})
		if !finished {
			reply(nil, jsonrpc2.ErrInternal)
		}
	}
}

// guarded reports whether work ended without a panic. A fault of ours must not end the editor's session.
func (s *server) guarded(work func()) (finished bool) {
	defer func() {
		if fault := recover(); fault != nil {
			s.complain(fmt.Errorf("internal error: %v", fault))
		}
	}()
	work()
	return true
}

// complain shows the user a fault, but not the same one at every keystroke.
func (s *server) complain(err error) {
	if errors.Is(err, context.Canceled) || err.Error() == s.complained {
		return
	}
	s.complained = err.Error()
	s.show(protocol.MessageTypeError, err.Error())
}

func (s *server) show(kind protocol.MessageType, message string) {
	notify(s, protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: "sayswho: " + message})
}

func notify[P any](s *server, method string, params *P) {
	if raw, err := protocol.Marshal(params); err == nil {
		send(s.out, jsonrpc2.NewNotification(method, raw))
	}
}

// ask makes a request of the editor. Nothing depends on its answer.
func ask[P any](s *server, method string, params *P) {
	var raw []byte
	if params != nil {
		raw, _ = protocol.Marshal(params) // they are the library's own types
	}
	s.calls++
	send(s.out, jsonrpc2.NewCall(jsonrpc2.NewNumberID(s.calls), method, raw))
}

func (s *server) initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.client = params.Capabilities
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "sayswho", Version: protocol.NewOptional(s.Version)},
		Capabilities: protocol.ServerCapabilities{
			PositionEncoding: protocol.PositionEncodingKindUTF16,
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: protocol.Boolean(true),
			},
			HoverProvider:          protocol.Boolean(true),
			DefinitionProvider:     protocol.Boolean(true),
			ReferencesProvider:     protocol.Boolean(true),
			CodeActionProvider:     protocol.Boolean(true),
			CodeLensProvider:       &protocol.CodeLensOptions{},
			CompletionProvider:     &protocol.CompletionOptions{TriggerCharacters: []string{"/", "#", ">"}},
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: []string{quoteCommand, showCommand}},
		},
	}, nil
}

// initialized asks to be told of changes that other programs make, such as a checkout.
func (s *server) initialized(context.Context, *struct{}) {
	w := s.client.Workspace
	if w == nil || w.DidChangeWatchedFiles == nil || !isSet(w.DidChangeWatchedFiles.DynamicRegistration) {
		return
	}
	ask(s, protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{Registrations: []protocol.Registration{{
		ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles,
		RegisterOptions: []byte(`{"watchers": [{"globPattern": "**/*"}]}`),
	}}})
}

func isSet(capability *bool) bool { return capability != nil && *capability }
