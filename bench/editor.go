package main

import (
	"context"
	"errors"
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

// runEditor types into the document of the first repository whose count of findings is nearest to 100.
func runEditor(b *bench, dir string) error {
	if b.repos == "" {
		return skip("pass -repos, the folders of some clones")
	}
	origin, _, _ := strings.Cut(b.repos, ",")
	clone := filepath.Join(dir, "clone")
	if err := b.checkOutHead(origin, clone); err != nil {
		return err
	}
	document, citations, err := documentNear(b, clone, 100)
	if err != nil {
		return err
	}
	b.note("%s has %d citations", document, citations)
	repeat := jobOf(b.sayswho(clone, "check").exits(anyStatus))
	if err := b.measure(repeat); err != nil {
		return err
	}

	const warmUp, edits = 100, 1000
	var peaks []int64
	var took []time.Duration
	for _, count := range []int{warmUp, warmUp + edits} {
		var peak int64
		if took, peak, err = b.typeInto(filepath.Join(clone, document), count); err != nil {
			return err
		}
		peaks = append(peaks, peak)
	}
	b.ratio("an edit, to its diagnostics / a repeat check", &job{cost: cost{Wall: median(took)}}, repeat, 0.5)
	b.info("the slowest in a hundred", duration(took[len(took)*99/100]))
	const memory = "peak memory after 100 edits, and 1,000 more"
	if peaks[0] == 0 {
		b.info(memory, unmeasured)
		return nil
	}
	b.figure(memory, megabytes(peaks[0])+", "+megabytes(peaks[1]), "within a tenth", 10*peaks[1] <= 11*peaks[0])
	return nil
}

func documentNear(b *bench, dir string, want int) (document string, citations int, err error) {
	var report struct{ Findings []finding }
	if err := b.answer(b.sayswho(dir, "check", "--json").exits(anyStatus), &report); err != nil {
		return "", 0, err
	}
	judged := map[string]int{}
	for _, f := range report.Findings {
		if f.Drift.Status != "" {
			judged[f.File]++
		}
	}
	distance := func(n int) int { return max(n-want, want-n) }
	for _, f := range report.Findings {
		if document == "" || distance(judged[f.File]) < distance(citations) {
			document, citations = f.File, judged[f.File]
		}
	}
	if citations == 0 {
		return "", 0, errors.New("no citation there is followed")
	}
	return document, citations, nil
}

// typeInto has a new server take some edits, each of which adds a false quote or takes it
// away. It returns how long each took to show, and the server's peak memory.
func (b *bench) typeInto(file string, edits int) (took []time.Duration, peak int64, err error) {
	saved, err := os.ReadFile(file)
	if err != nil {
		return nil, 0, err
	}
	server := exec.Command(b.binary, "lsp")
	server.Env = b.env
	input, _ := server.StdinPipe() // they fail only once it has started
	output, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		return nil, 0, err
	}
	defer func() {
		_ = input.Close()
		err = errors.Join(err, server.Wait())
	}()
	c := client{jsonrpc2.NewHeaderStream(struct {
		io.Reader
		io.WriteCloser
	}{output, input}), uri.File(file)}

	text := string(saved)
	before, err := exchange(c, protocol.MethodTextDocumentDidOpen, 0, protocol.DidOpenTextDocumentParams{
		TextDocument: protocol.TextDocumentItem{URI: c.file, Text: text},
	})
	time.Sleep(2 * time.Second) // the author reads, and the server learns what cites the document
	for i := 1; i <= edits && err == nil; i++ {
		edited, want := fmt.Sprintf("%s\n\nEdit %d.\n", text, i), before+i%2
		if i%2 == 1 {
			edited += fmt.Sprintf("\n> no such words %d\n> --- `README.md:1`\n", i)
		}
		params := protocol.DidChangeTextDocumentParams{
			ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangeWholeDocument{Text: edited}},
		}
		params.TextDocument.URI, params.TextDocument.Version = c.file, int32(i)
		start := time.Now()
		var got int
		got, err = exchange(c, protocol.MethodTextDocumentDidChange, int32(i), params)
		took = append(took, time.Since(start))
		if err == nil && got != want {
			err = fmt.Errorf("edit %d has %d diagnostics, want %d", i, got, want)
		}
	}
	return took, runningPeak(server.Process.Pid), err
}

type client struct {
	jsonrpc2.Stream
	file uri.URI
}

// exchange sends a notification, and returns how many diagnostics come for a version of the client's file.
func exchange[P any](c client, method string, version int32, params P) (int, error) {
	raw, err := protocol.Marshal(params)
	if err == nil {
		_, err = c.Write(context.Background(), jsonrpc2.NewNotification(method, raw))
	}
	for err == nil {
		var m jsonrpc2.Message
		m, _, err = c.Read(context.Background())
		n, ok := m.(*jsonrpc2.Notification)
		var p protocol.PublishDiagnosticsParams
		if ok && protocol.Unmarshal(n.Params(), &p) == nil && p.URI == c.file && p.Version == protocol.NewOptional(version) {
			return len(p.Diagnostics), nil
		}
	}
	return 0, err
}
