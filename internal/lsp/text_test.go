package lsp

import (
	"bytes"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"pgregory.net/rapid"
)

func TestPlacesInUTF16(t *testing.T) {
	for _, tt := range []struct {
		content      string
		line, column int
		want         protocol.Position
	}{
		{"é😀 a.go:1", 1, 4, protocol.Position{Character: 4}},
		{"\uFEFFa.go:1", 1, 1, protocol.Position{Character: 1}},
		{"one\r\n😀😀x\r\n", 2, 3, protocol.Position{Line: 1, Character: 4}},
		{"one\rtwo\nthree", 1, 6, protocol.Position{Line: 1, Character: 1}},
		{"one\r\n", 1, 40, protocol.Position{Character: 3}},
		{"one", 7, 1, protocol.Position{Character: 3}},
	} {
		text := newText(tt.content)
		if got := text.position(text.offsetAt(tt.line, tt.column)); got != tt.want {
			t.Errorf("%d:%d of %q is %v, want %v", tt.line, tt.column, tt.content, got, tt.want)
		}
	}
}

func TestAnEditMakesTheOtherText(t *testing.T) {
	texts := rapid.StringOf(rapid.SampledFrom([]rune("ab\r\néè😀😁")))
	rapid.Check(t, func(t *rapid.T) {
		before, after := newText(texts.Draw(t, "before")), texts.Draw(t, "after")
		edit := before.editTo(after)
		got := before.content[:before.offsetOf(edit.Range.Start)] + edit.NewText + before.content[before.offsetOf(edit.Range.End):]
		if got != after {
			t.Fatalf("%+v gives %q", edit, got)
		}
	})
}

// Whatever came before it, a sound message that is far enough from a false length arrives.
func FuzzReceive(f *testing.F) {
	f.Add("Content-Length: 2\r\n\r\n{}}}")
	f.Add("Content-Length: 99999999999999\r\n\r\n")
	f.Add("content-length: x\n\nContent-Length: -1\r\n\r\n")
	f.Fuzz(func(t *testing.T, junk string) {
		arrivals := make(chan arrival)
		sound := "Content-Length: 33\r\n\r\n" + `{"jsonrpc":"2.0","method":"exit"}`
		go receive(bytes.NewReader([]byte(junk+sound)), arrivals)
		var last arrival
		for last = range arrivals { //nolint:revive // only the last matters
		}
		if last.message == nil && !strings.Contains(strings.ToLower(junk), "content-length:") && len(junk) < 4000 {
			t.Errorf("the message was lost: %v", last.err)
		}
	})
}
