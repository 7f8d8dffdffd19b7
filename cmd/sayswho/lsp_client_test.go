package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// An editor is the client of a real language server.
type editor struct {
	loop
	server   *exec.Cmd
	input    io.WriteCloser
	messages chan jsonrpc2.Message
	texts    map[string]string
	serial   int
	// diagnostics has the last of each file, as "LINE:FROM-TO CODE", and shown every message for the user.
	diagnostics map[string]string
	shown       string
}

type pipes struct {
	io.Reader
	io.WriteCloser
}

func (l loop) edit() *editor {
	e := &editor{
		loop: l, server: l.command("lsp"), messages: make(chan jsonrpc2.Message, 1000),
		texts: map[string]string{}, diagnostics: map[string]string{},
	}
	output, err := e.server.StdoutPipe()
	l.must(err)
	e.input, err = e.server.StdinPipe()
	l.must(err)
	e.server.Stderr = os.Stderr
	l.must(e.server.Start())
	go func() {
		defer close(e.messages)
		stream := jsonrpc2.NewHeaderStream(pipes{output, e.input})
		for {
			m, _, err := stream.Read(context.Background())
			if err != nil {
				return
			}
			m, _ = jsonrpc2.DecodeMessage(jsonrpc2.AppendMessage(nil, m)) // the stream uses its memory again
			e.messages <- m
		}
	}()
	l.Cleanup(func() {
		_ = e.input.Close()
		_ = e.server.Wait()
	})
	e.call("initialize", `{"capabilities": {}}`)
	return e
}

func (e *editor) raw(body string) {
	_, err := fmt.Fprintf(e.input, "Content-Length: %d\r\n\r\n%s", len(body), body)
	e.must(err)
}

func (e *editor) tell(method, params string) {
	e.raw(fmt.Sprintf(`{"jsonrpc": "2.0", "method": %q, "params": %s}`, method, params))
}

// next takes in one message, and returns it if it is a response.
func (e *editor) next(waitingFor string) *jsonrpc2.Response {
	e.Helper()
	var m jsonrpc2.Message
	select {
	case m = <-e.messages:
	case <-time.After(time.Minute):
	}
	switch m := m.(type) {
	case nil:
		e.Fatalf("no %s came; the diagnostics are %q, and the user was shown %q", waitingFor, e.diagnostics, e.shown)
	case *jsonrpc2.Response:
		return m
	case *jsonrpc2.Notification:
		if m.Method() == protocol.MethodWindowShowMessage {
			e.shown += string(m.Params())
			break
		}
		var p protocol.PublishDiagnosticsParams
		e.must(protocol.Unmarshal(m.Params(), &p))
		var list []string
		for _, d := range p.Diagnostics {
			list = append(list, fmt.Sprintf("%d:%d-%d %v", d.Range.Start.Line, d.Range.Start.Character, d.Range.End.Character, d.Code))
		}
		e.diagnostics[filepath.Base(p.URI.FsPath())] = strings.Join(list, ", ") + "."
	}
	return nil
}

// call returns the result of a request, or the text of its error.
func (e *editor) call(method, params string) string {
	e.Helper()
	e.serial++
	e.raw(fmt.Sprintf(`{"jsonrpc": "2.0", "id": %d, "method": %q, "params": %s}`, e.serial, method, params))
	for {
		r := e.next("answer to " + method)
		switch {
		case r == nil || r.ID() != jsonrpc2.NewNumberID(int64(e.serial)):
		case r.Err() != nil:
			return "error: " + r.Err().Error()
		default:
			return string(r.Result())
		}
	}
}

func (e *editor) uri(name string) string {
	return jsonText(string(uri.File(filepath.Join(e.dir, name))))
}

func jsonText(text string) string {
	raw, _ := json.Marshal(text)
	return string(raw)
}

func (e *editor) open(name, text string) {
	e.texts[name] = text
	e.tell("textDocument/didOpen", fmt.Sprintf(`{"textDocument": {"uri": %s, "languageId": "", "version": 0, "text": %s}}`, e.uri(name), jsonText(text)))
}

func (e *editor) change(name, text string) {
	e.texts[name] = text
	e.serial++
	e.tell("textDocument/didChange",
		fmt.Sprintf(`{"textDocument": {"uri": %s, "version": %d}, "contentChanges": [{"text": %s}]}`, e.uri(name), e.serial, jsonText(text)))
}

func (e *editor) about(method, name string) {
	e.tell(method, fmt.Sprintf(`{"textDocument": {"uri": %s}}`, e.uri(name)))
}

// sees waits until a file has some diagnostics.
func (e *editor) sees(name, want string) {
	e.Helper()
	for e.diagnostics[name] != want+"." {
		e.next(fmt.Sprintf("%q for %s", want, name))
	}
}

func (e *editor) at(method, name string, line, character int) string {
	e.Helper()
	return e.call("textDocument/"+method,
		fmt.Sprintf(`{"textDocument": {"uri": %s}, "position": {"line": %d, "character": %d}, "context": {}}`, e.uri(name), line, character))
}

// afterEdit makes an edit to lines of ASCII text.
func afterEdit(text string, edit protocol.TextEdit) string {
	offset := func(p protocol.Position) int {
		return len(strings.Join(strings.SplitAfter(text, "\n")[:p.Line], "")) + int(p.Character)
	}
	return text[:offset(edit.Range.Start)] + edit.NewText + text[offset(edit.Range.End):]
}

// completed returns a text as the first offer at a place would leave it.
func (e *editor) completed(name string, line, character int) string {
	e.Helper()
	var list protocol.CompletionList
	e.must(protocol.Unmarshal([]byte(e.at("completion", name, line, character)), &list))
	text := e.texts[name]
	if len(list.Items) == 0 {
		return text
	}
	for _, later := range list.Items[0].AdditionalTextEdits {
		text = afterEdit(text, later)
	}
	return afterEdit(text, *list.Items[0].TextEdit.(*protocol.TextEdit))
}

// mend takes the action whose title starts with some words, among those for a line of ASCII text.
func (e *editor) mend(name string, line int, title string) {
	e.Helper()
	place := fmt.Sprintf(`{"line": %d, "character": 0}`, line)
	offered := e.call("textDocument/codeAction",
		fmt.Sprintf(`{"textDocument": {"uri": %s}, "range": {"start": %s, "end": %[2]s}, "context": {"diagnostics": []}}`, e.uri(name), place))
	var actions []protocol.CodeAction
	e.must(protocol.Unmarshal([]byte(offered), &actions))
	for _, action := range actions {
		if !strings.HasPrefix(action.Title, title) {
			continue
		}
		for _, edits := range action.Edit.Changes {
			e.change(name, afterEdit(e.texts[name], edits[0]))
		}
		return
	}
	e.Fatalf("no action %q in %s", title, offered)
}
