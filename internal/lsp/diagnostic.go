package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"github.com/sayswho-dev/sayswho/cite"
)

// publish keeps what was found in a document, and tells the editor if that is news or always is set.
func (s *server) publish(w *workspace, path string, now *checked, always bool) {
	b := w.open[path]
	params := protocol.PublishDiagnosticsParams{URI: w.uriOf(path), Diagnostics: []protocol.Diagnostic{}}
	if b != nil {
		params.Version = protocol.NewOptional(b.version)
	}
	open := w.openFiles()
	for i := range now.findings {
		// Of a document that is not open, only what an open file does to it is the user's business now.
		if f := &now.findings[i]; isFault(f) && (b != nil || isAbout(f, open)) {
			params.Diagnostics = append(params.Diagnostics, now.diagnostic(f))
		}
	}
	for _, p := range now.problems {
		if b != nil {
			where := now.rangeOfLines(cite.Span{Start: p.Line, End: p.Line})
			params.Diagnostics = append(params.Diagnostics, newDiagnostic(where, protocol.DiagnosticSeverityWarning, p.Message, p.Hint))
		}
	}

	raw, _ := protocol.Marshal(params.Diagnostics) // they are the library's own types
	now.published, now.uri = string(raw), params.URI
	was := w.checked[path]
	w.checked[path] = now
	if was != nil && was.uri != now.uri { // the editor now knows the file by another name
		s.retract(was)
		was = nil
	}
	isNews := was != nil && was.published != now.published || was == nil && (b != nil || len(params.Diagnostics) > 0)
	if always || isNews {
		notify(s, protocol.MethodTextDocumentPublishDiagnostics, &params)
	}
}

// forgetAllBut takes back the diagnostics of all other documents than some.
func (s *server) forgetAllBut(w *workspace, documents []string) {
	for path, c := range w.checked {
		if !slices.Contains(documents, path) {
			delete(w.checked, path)
			s.retract(c)
		}
	}
}

func (s *server) retract(c *checked) {
	notify(s, protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: c.uri, Diagnostics: []protocol.Diagnostic{}})
}

func isFault(f *cite.Finding) bool { return f.Level == cite.Error || f.Level == cite.Warning }

func (t *text) diagnostic(f *cite.Finding) protocol.Diagnostic {
	severity := protocol.DiagnosticSeverityWarning
	if f.Level == cite.Error {
		severity = protocol.DiagnosticSeverityError
	}
	d := newDiagnostic(t.between(t.extentOf(f)), severity, f.Message, f.Hint)
	d.Code = protocol.String(f.Code())
	return d
}

func newDiagnostic(where protocol.Range, severity protocol.DiagnosticSeverity, message, hint string) protocol.Diagnostic {
	if hint != "" {
		message += "\nhint: " + hint
	}
	return protocol.Diagnostic{Range: where, Severity: severity, Source: protocol.NewOptional("sayswho"), Message: protocol.String(message)}
}
