package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/need"
)

const (
	citedCode = "package client\n\nconst maxAttempts = 3\n\nfunc drainPool() {\n\tcloseEveryConnection()\n}\n"
	guide     = "# Guide\n\nSee `client.go:3`.\n\nAnd `client.go:6`.\n"
)

func editedProject(t *testing.T, files ...string) loop {
	l := newLoop(t)
	files = append([]string{"client.go", citedCode, "guide.md", guide}, files...)
	for i := 0; i < len(files); i += 2 {
		l.write(files[i], files[i+1])
	}
	l.git("", "init", "-q")
	l.git("", "add", ".")
	l.git("", "commit", "-qm", "Start")
	return l
}

func TestEditorChecksUnsavedText(t *testing.T) {
	e := editedProject(t).edit()
	e.open("guide.md", guide)
	e.sees("guide.md", "")
	e.change("guide.md", "\uFEFF"+strings.ReplaceAll(guide, "\n", "\r\n")+"\r\n😀 é `client.go:40`\r\n")
	e.sees("guide.md", "6:5-19 bad_range")
	e.tell("textDocument/didChange", fmt.Sprintf(`{"textDocument": {"uri": %s, "version": 99}, "contentChanges": [
		{"range": {"start": {"line": 6, "character": 16}, "end": {"line": 6, "character": 18}}, "text": "3"}]}`, e.uri("guide.md")))
	e.sees("guide.md", "")

	// A comment in a file that was never saved.
	e.open("new.go", "package client\n\n// As client.go:40 does.\n")
	e.sees("new.go", "2:6-18 bad_range")
	e.about("textDocument/didClose", "new.go")
	e.sees("new.go", "")
}

func TestEditorFollowsAnEditToTheCitedFile(t *testing.T) {
	e := editedProject(t, "2020-01-02-notes.md", guide).edit()
	e.open("client.go", citedCode)
	lenses := fmt.Sprintf(`{"textDocument": {"uri": %s}}`, e.uri("client.go"))
	e.mentions(e.call("textDocument/codeLens", lenses), `"cited by guide.md:3"`, `"cited by guide.md:5"`)

	// The document is not open.
	e.change("client.go", "// Package client dials.\n"+strings.Replace(citedCode, "= 3", "= 5", 1))
	e.sees("guide.md", "2:4-17 changed, 4:4-17 moved")
	e.mentions(e.at("references", "client.go", 6, 2), `guide.md"`, `"line":4`)
	e.mentions(e.at("hover", "client.go", 3, 2), "cited by guide.md:3")
	e.equal("references of an uncited line", e.at("references", "client.go", 0, 0), "[]")

	e.open("guide.md", guide)
	e.mentions(e.at("hover", "guide.md", 2, 8), "Then, at ", "const maxAttempts = 3", "Now, at client.go:4", "const maxAttempts = 5")
	e.mentions(e.at("definition", "guide.md", 4, 8), `client.go"`, `"line":6`)
	e.equal("the hover of plain words", e.at("hover", "guide.md", 0, 3), "null")

	e.mend("guide.md", 4, "Fix:")
	e.sees("guide.md", "2:4-17 changed")
	e.mend("guide.md", 2, "Accept")
	e.sees("guide.md", "")
	e.mentions(e.texts["guide.md"], "`client.go:4`<!-- sayswho:ok ", "And `client.go:7`.")
	e.equal("what is on the disk", e.git("", "status", "--porcelain"), "")

	// Closed unsaved, the code is as the disk has it.
	e.change("guide.md", guide)
	e.sees("guide.md", "2:4-17 changed, 4:4-17 moved")
	e.about("textDocument/didClose", "client.go")
	e.sees("guide.md", "")
}

func TestEditorNamesEachCitingLineOnceAndInOrder(t *testing.T) {
	e := editedProject(t).edit()
	e.open("client.go", citedCode)
	e.open("guide.md", "\nSee `client.go:3`."+strings.Repeat("\n", 8)+"Both `client.go:3` and `client.go:3-5`.\n")
	e.sees("guide.md", "")
	e.mentions(e.at("hover", "client.go", 2, 2), `"cited by guide.md:2, guide.md:10"`)
}

func TestEditorFixesOneLineOrAll(t *testing.T) {
	e := editedProject(t).edit()
	e.write("client.go", "// Package client dials.\n"+citedCode)
	e.open("guide.md", guide)
	above := e.call("textDocument/codeAction", fmt.Sprintf(`{"textDocument": {"uri": %s}, "context": {"diagnostics": [], "only": ["quickfix"]},
		"range": {"start": {"line": 1, "character": 0}, "end": {"line": 2, "character": 0}}}`, e.uri("guide.md")))
	e.equal("the fixes for the whole line above", above, "[]")
	e.mend("guide.md", 2, "Fix:")
	e.equal("the document", e.texts["guide.md"], strings.Replace(guide, ":3", ":4", 1))
	e.change("guide.md", guide)
	e.mend("guide.md", 2, "Fix all")
	e.equal("the document", e.texts["guide.md"], strings.NewReplacer(":3", ":4", ":6", ":7").Replace(guide))

	e.open("quote.md", "> const maxAttempts = 30\n> --- `client.go:4`\n")
	e.mend("quote.md", 1, "Requote")
	e.equal("the quote", e.texts["quote.md"], "> const maxAttempts = 3\n> --- `client.go:4`\n")
}

func TestEditorKeepsApartTwoBuffersOfOneFile(t *testing.T) {
	e := editedProject(t).edit()
	if err := os.Symlink("guide.md", filepath.Join(e.dir, "link.md")); err != nil {
		t.Skip(err)
	}
	const both = "2:4-17 moved, 4:4-17 moved"
	e.open("client.go", "// Package client dials.\n"+citedCode)
	e.sees("guide.md", both)
	e.open("link.md", guide)
	e.sees("link.md", both)
	e.sees("guide.md", "")

	unsaved := guide + "\nAn hour of work.\n"
	e.change("link.md", unsaved)
	e.open("guide.md", guide)
	e.mend("link.md", 2, "Fix:")
	e.equal("the buffer", e.texts["link.md"], strings.Replace(unsaved, ":3", ":4", 1))

	e.mend("guide.md", 4, "Fix:")
	e.equal("the other buffer", e.texts["guide.md"], strings.Replace(guide, ":6", ":7", 1))
	e.sees("guide.md", "2:4-17 moved")
	e.about("textDocument/didClose", "guide.md")
	e.sees("guide.md", "")
	e.sees("link.md", "4:4-17 moved")
}

func TestEditorFindsStaleNamesAndChangesOnTheDisk(t *testing.T) {
	const rules = "# Rules\n\nCall `drainPool()` last.\n"
	e := editedProject(t, "AGENTS.md", rules).edit()
	e.open("AGENTS.md", rules)
	e.sees("AGENTS.md", "")
	e.open("client.go", citedCode)
	e.change("client.go", strings.Replace(citedCode, "drainPool", "emptyPool", 1))
	e.sees("AGENTS.md", "2:5-18 changed")
	e.change("AGENTS.md", "\n"+rules)
	e.equal("a hover", e.at("hover", "AGENTS.md", 0, 0), "null")
	e.equal("the name while typing", e.diagnostics["AGENTS.md"], "3:5-18 changed.")

	e.write("sayswho.toml", "exclude = [")
	e.about("textDocument/didSave", "sayswho.toml")
	for !strings.Contains(e.shown, "sayswho.toml") {
		e.next("complaint")
	}
	e.write("sayswho.toml", `exclude = ["AGENTS.md"]`)
	e.about("textDocument/didSave", "sayswho.toml")
	e.sees("AGENTS.md", "")
}

func TestEditorCompletesAndQuotes(t *testing.T) {
	e := editedProject(t).edit()
	e.open("notes.md", "`cli\n[a](guide.md#\n`client.go#dr\nplain cli\n>\n")
	e.mentions(e.at("completion", "notes.md", 0, 4), `"newText":"client.go"`, `"start":{"line":0,"character":1}`)
	e.mentions(e.at("completion", "notes.md", 1, 13), `"newText":"guide"`)
	e.mentions(e.at("completion", "notes.md", 2, 13), `"newText":"drainPool"`, `"start":{"line":2,"character":11}`)
	e.mentions(e.at("completion", "notes.md", 3, 9), `"items":[]`)
	e.open("more.go", "package client\n\nvar s = `cli`\n\n// See `cli\n")
	e.mentions(e.at("completion", "more.go", 2, 12), `"items":[]`)
	e.mentions(e.at("completion", "more.go", 4, 11), `"newText":"client.go"`)

	e.open("client.go", citedCode)
	quote := func(from, to int) string {
		return e.call("workspace/executeCommand", fmt.Sprintf(`{"command": "sayswho.quote", "arguments": [{"uri": %s,
			"range": {"start": {"line": %d, "character": 0}, "end": {"line": %d, "character": 0}}}]}`, e.uri("client.go"), from, to))
	}
	e.mentions(quote(1, 2), "error: cannot quote that")
	e.mentions(quote(2, 3), "const maxAttempts = 3", "`client.go:3` @ ")
	e.mentions(e.at("completion", "notes.md", 4, 1), "const maxAttempts = 3")

	e.open("never-saved.md", "Words of a new file.\n")
	e.mentions(e.call("workspace/executeCommand", fmt.Sprintf(`{"command": "sayswho.quote", "arguments": [{"uri": %s,
		"range": {"start": {"line": 0, "character": 0}, "end": {"line": 1, "character": 0}}}]}`, e.uri("never-saved.md"))), "`never-saved.md:1`")
}

func TestEditorCompletesALinkToAnAwkwardName(t *testing.T) {
	e := editedProject(t, "my plan (old).md", "# Goals\n").edit()
	const link = "[a](my%20plan%20%28old%29.md"
	e.open("notes.md", "[a](my)")
	e.equal("the path", e.completed("notes.md", 0, 6), link+")")
	e.change("notes.md", link+"#)")
	e.equal("the heading", e.completed("notes.md", 0, len(link)+1), link+"#goals)")
	e.change("notes.md", link+"#L9)")
	e.sees("notes.md", "0:0-32 bad_range")
}

func TestEditorFitsAQuoteToItsDocument(t *testing.T) {
	e := editedProject(t).edit()
	e.open("client.go", "\n"+citedCode)
	e.call("workspace/executeCommand", fmt.Sprintf(`{"command": "sayswho.quote", "arguments": [{"uri": %s,
		"range": {"start": {"line": 3, "character": 0}, "end": {"line": 4, "character": 0}}}]}`, e.uri("client.go")))
	const words, source = "> const maxAttempts = 3", "> --- `client.go:4`"
	for _, tt := range []struct{ before, after string }{
		{"A\r\n>\r\n", "A\r\n" + words + "\r\n" + source + "\r\n"},
		{"A\r\n>", "A\r\n" + words + "\r\n" + source + "\r\n"},
		{"A\n>\nB\n", "A\n" + words + "\n" + source + "\n\nB\n"},
		{"- A\n  >\n\nB\n", "- A\n  " + words + "\n  " + source + "\n\nB\n"},
		{"A\n> older words\n", "A\n> older words\n"},
	} {
		e.open("notes.md", tt.before)
		column := strings.Index(strings.Split(tt.before, "\n")[1], ">") + 1
		e.equal("the document", e.completed("notes.md", 1, column), tt.after)
	}
}

func TestEditorOutlivesBadInput(t *testing.T) {
	e := editedProject(t).edit()
	for _, junk := range []string{"garbage\r\n\r\n", "Content-Length: x\r\n\r\n{}", "Content-Length: 99999999999\r\n\r\n{}", "Content-Length: 2\r\n\r\n{}}}"} {
		_, err := io.WriteString(e.input, junk)
		e.must(err)
	}
	for _, body := range []string{"", "{", "[]", "null", `{"id": 1}`, `{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": 3}`} {
		e.raw(body)
	}
	e.mentions(e.call("no/such", "{}"), "error: ", "not found")
	e.mentions(e.call("textDocument/hover", `{"position": "here"}`), "error: ")
	e.equal("a hover of a file that is not open", e.at("hover", "guide.md", 2, 8), "null")
	e.tell("textDocument/didOpen", `{"textDocument": {"uri": "untitled:1", "text": "a.go:1"}}`)
	e.open("no/such/folder/binary.md", "\x00\x01")

	e.write("blob.bin", "\x00\x01\x02")
	e.open("guide.md", "> words\n> --- `blob.bin:1`\n\n`client.go:40`\n")
	e.at("hover", "guide.md", 900, 900)
	e.at("definition", "guide.md", 1, 8)
	e.mentions(e.diagnostics["guide.md"], "3:0-14 bad_range")
	e.equal("what the user was shown", e.shown, "")

	e.call("shutdown", "null")
	e.tell("exit", "null")
	e.must(e.server.Wait())
}

// The manual's own lines set Neovim up.
func TestNeovim(t *testing.T) {
	need.Program(t, "nvim")
	if exec.Command("nvim", "--clean", "--headless", "+lua os.exit(vim.lsp.enable and 0 or 1)").Run() != nil {
		need.Found(t, "nvim", fmt.Errorf("it is older than 0.11"))
	}
	l := editedProject(t)
	page, err := os.ReadFile("../../docs/editors.md")
	l.must(err)
	_, setUp, _ := strings.Cut(string(page), "```lua\n")
	setUp, _, _ = strings.Cut(setUp, "```")
	l.must(os.WriteFile(filepath.Join(l.home, "init.lua"), []byte(setUp), 0o666))
	story, err := filepath.Abs("testdata/neovim.lua")
	l.must(err)

	nvim := exec.CommandContext(t.Context(), "nvim", "--headless", "-n", "-u", filepath.Join(l.home, "init.lua"), "-l", story)
	nvim.Dir, nvim.Env = l.dir, l.command().Env
	out, err := nvim.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "all is well") {
		t.Fatalf("%v\n%s", err, out)
	}
	saved, err := os.ReadFile(filepath.Join(l.dir, "guide.md"))
	l.must(err)
	l.mentions(string(saved), "😀 See `client.go:4`.", "> const maxAttempts = 3\n> --- `client.go:4`")
}
