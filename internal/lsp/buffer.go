package lsp

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/sayswho-dev/sayswho/internal/source"
)

// A buffer is a file that the editor has open.
type buffer struct {
	*text
	uri     uri.URI
	version int32
	in      *workspace
	// path is from the root of the workspace.
	path string
}

// use returns the buffer that the user is working in, or nil if it is not open. Through a symbolic
// link one file can have two buffers, with different texts. The one in use stands for the file,
// or an action would put the other's text in its place.
func (s *server) use(at uri.URI) *buffer {
	b := s.buffers[string(at)]
	if b != nil && b.in.open[b.path] != b {
		b.in.open[b.path] = b
		b.in.edited[b.path] = true
		s.surveyLater(b.in)
	}
	return b
}

func (s *server) didOpen(ctx context.Context, params *protocol.DidOpenTextDocumentParams) {
	item := params.TextDocument
	if !item.URI.IsFile() {
		return
	}
	dir, name := locate(item.URI.FsPath())
	root := s.Root(dir)
	rel, err := filepath.Rel(root, name)
	if err != nil || !filepath.IsLocal(rel) {
		return
	}
	if s.workspaces[root] == nil {
		s.workspaces[root] = newWorkspace(root)
	}
	b := &buffer{text: newText(item.Text), uri: item.URI, version: item.Version, in: s.workspaces[root], path: filepath.ToSlash(rel)}
	s.buffers[string(b.uri)] = b
	b.in.open[b.path] = b
	s.survey(ctx, b.in)
}

// locate returns the nearest folder above a file that exists, and the file's path, both free of symbolic links.
func locate(file string) (dir, name string) {
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		return filepath.Dir(resolved), resolved
	}
	dir, rest := filepath.Dir(file), filepath.Base(file)
	for {
		_, absent := os.Stat(dir)
		if absent == nil || dir == filepath.Dir(dir) {
			break
		}
		dir, rest = filepath.Dir(dir), filepath.Join(filepath.Base(dir), rest)
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return dir, filepath.Join(dir, rest)
}

func (s *server) didChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) {
	b := s.use(params.TextDocument.URI)
	if b == nil {
		return
	}
	for _, change := range params.ContentChanges {
		switch c := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			b.text = newText(c.Text)
		case *protocol.TextDocumentContentChangePartial:
			from, to := b.offsetsOf(c.Range)
			b.text = newText(b.content[:from] + c.Text + b.content[to:])
		}
	}
	b.version = params.TextDocument.Version
	b.in.edited[b.path] = true
	s.surveyLater(b.in)
}

func (s *server) didClose(ctx context.Context, params *protocol.DidCloseTextDocumentParams) {
	b := s.buffers[string(params.TextDocument.URI)]
	if b == nil {
		return
	}
	delete(s.buffers, string(b.uri))
	if b.in.open[b.path] == b {
		delete(b.in.open, b.path)
		for _, twin := range s.buffers {
			if twin.in == b.in && twin.path == b.path {
				s.use(twin.uri)
			}
		}
	}
	s.survey(ctx, b.in)
}

func (s *server) diskChanged(context.Context, *struct{}) {
	for _, w := range s.workspaces {
		w.isIndexed = false
		s.surveyLater(w)
	}
}

func (s *server) watchedChanged(ctx context.Context, params *protocol.DidChangeWatchedFilesParams) {
	// Our own calls of git and our own store must not start a survey, which would make more of them.
	matters := func(e protocol.FileEvent) bool {
		name := e.URI.Path()
		return !strings.Contains(name, "/"+source.LocalFolder+"/") && (!strings.Contains(name, "/.git/") || strings.HasSuffix(name, "/HEAD"))
	}
	if slices.ContainsFunc(params.Changes, matters) {
		s.diskChanged(ctx, nil)
	}
}
