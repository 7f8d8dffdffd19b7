package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/sayswho-dev/sayswho/check"
	"github.com/sayswho-dev/sayswho/internal/project"
)

// surveyLater puts off the survey of a workspace until the typing pauses.
func (s *server) surveyLater(w *workspace) {
	w.stopSurvey()
	w.needsSurvey = true
	s.idle.Reset(pause)
}

func (s *server) surveyAll(ctx context.Context) {
	for _, w := range s.workspaces {
		if w.needsSurvey {
			s.survey(ctx, w)
		}
	}
}

// survey checks all that the editor shows, in the background and against the project as it is now.
func (s *server) survey(ctx context.Context, w *workspace) {
	w.stopSurvey()
	w.needsSurvey = false
	if len(w.open) == 0 {
		s.forgetAllBut(w, nil)
		w.hold(nil)
		return
	}
	s.index(ctx, w)
	surveying, stop := context.WithCancel(ctx)
	w.stopSurvey = stop
	documents, texts := w.around(w.openFiles()), w.texts()
	s.inBackground(surveying, w.root, texts, documents, func(held *project.Held, report *check.Report) {
		if report == nil {
			return
		}
		w.hold(held)
		for path, now := range w.sort(ctx, held.View(ctx, texts), report, documents) {
			s.publish(w, path, now, false)
		}
		s.forgetAllBut(w, documents)
		if c := s.client.Workspace; c != nil && c.CodeLens != nil && isSet(c.CodeLens.RefreshSupport) {
			ask[struct{}](s, protocol.MethodWorkspaceCodeLensRefresh, nil)
		}
	})
}

// index finds out which saved documents cite which files, if that may have changed.
func (s *server) index(ctx context.Context, w *workspace) {
	if w.isIndexed || w.isIndexing {
		return
	}
	w.isIndexed, w.isIndexing = true, true
	s.inBackground(ctx, w.root, nil, nil, func(held *project.Held, report *check.Report) {
		w.isIndexing = false
		if report != nil {
			held.Close()
			w.citers = citersIn(report)
		}
		for path := range w.open {
			if slices.ContainsFunc(w.citers[path], func(document string) bool { return w.checked[document] == nil }) {
				w.edited[path] = true
			}
		}
		if len(w.edited) > 0 || !w.isIndexed {
			s.surveyLater(w) // one that is under way does not know of the new documents
		}
		s.recheckAll(ctx)
		for _, answer := range w.waiting {
			answer()
		}
		w.waiting = nil
	})
}

func citersIn(report *check.Report) map[string][]string {
	citers := map[string][]string{}
	for i := range report.Findings {
		f := &report.Findings[i]
		if isOfThePast(f) {
			continue
		}
		for _, path := range subjectsOf(f) {
			// The findings come by document.
			if known := citers[path]; len(known) == 0 || known[len(known)-1] != f.File {
				citers[strings.Clone(path)] = append(known, f.File)
			}
		}
	}
	return citers
}

// inBackground checks some documents, or with nil all but for their names, in a new state of a project.
// It then has adopt called among the messages, with the state to close. There is neither if the
// check failed or was stopped.
func (s *server) inBackground(ctx context.Context, root string, open map[string]string, documents []string,
	adopt func(*project.Held, *check.Report),
) {
	s.background.Go(func() {
		var held *project.Held
		var report *check.Report
		var err error
		defer func() {
			if fault := recover(); fault != nil {
				err = fmt.Errorf("internal error: %v", fault)
			}
			s.results <- func() {
				if err == nil && ctx.Err() == nil && report != nil {
					s.complained = ""
					adopt(held, report)
					return
				}
				if held != nil {
					held.Close()
				}
				if err != nil {
					s.complain(err)
				}
				adopt(nil, nil)
			}
		}()
		held, err = s.holdAnew(root)
		if err == nil && (documents != nil || held.InRepository()) {
			report, err = held.View(ctx, open).Check(ctx, documents, documents != nil)
		}
	})
}

// onceIndexed puts off a request about a file until the documents that cite it are known.
func (s *server) onceIndexed(answer handler) handler {
	return func(ctx context.Context, raw []byte, reply func([]byte, error)) {
		var params protocol.CodeLensParams
		_ = protocol.Unmarshal(raw, &params) // the handler says what is wrong with them
		b := s.buffers[string(params.TextDocument.URI)]
		if b == nil || !b.in.isIndexing {
			answer(ctx, raw, reply)
			return
		}
		b.in.waiting = append(b.in.waiting, func() { answer(ctx, raw, reply) })
	}
}
