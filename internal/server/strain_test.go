package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
)

func TestAStalledUploadDelaysNobodyElse(t *testing.T) {
	h, g := start(t)
	start, end := `{"session":"s","tool":"t","result":"`+strings.Repeat("ab ", 300_000), `the end"}`
	var stalled []*io.PipeWriter
	statuses := make(chan int)
	for range 3 { // more than the memory that uploads share
		body, sender := io.Pipe()
		go func() { statuses <- post(h, "/v1/record", jsonType, body).Code }()
		_, _ = io.WriteString(sender, start)
		stalled = append(stalled, sender)
	}
	if w := post(h, "/v1/record", jsonType, strings.NewReader(start+end)); w.Code != http.StatusOK {
		t.Errorf("beside them: %d %.200s", w.Code, w.Body)
	}
	for _, sender := range stalled {
		_, _ = io.WriteString(sender, end)
		_ = sender.Close()
		if status := <-statuses; status != http.StatusOK {
			t.Errorf("one that went on: %d", status)
		}
	}
	calls, err := g.Invocations(t.Context(), gatekeeper.Filter{})
	if err != nil || len(calls) != 4 {
		t.Fatalf("%d calls, %v", len(calls), err)
	}
	for _, head := range calls {
		if v, _ := g.Invocation(t.Context(), head.ID); v.Result != strings.Repeat("ab ", 300_000)+"the end" {
			t.Errorf("%s did not arrive whole", v.ID)
		}
	}
}

func TestARequestIsAnsweredWhenItsTimeIsUp(t *testing.T) {
	s, _ := listening(t)
	s.Timeout = 10 * time.Millisecond
	answered := make(chan struct{})
	stopped := make(chan error)
	h := s.handle(route{http.MethodPost, "/", "", func(x *exchange) error {
		<-answered // a step that does not look at the time
		_, err := x.gate().Record(x.ctx, gate.Call{Tool: "t"})
		stopped <- err
		return reply(x, "too late")
	}})
	w := post(h, "/", jsonType, strings.NewReader("{}"))
	close(answered)
	if err := <-stopped; !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the work went on: %v", err)
	}
	if w.Code != http.StatusServiceUnavailable || !strings.Contains(w.Body.String(), `"code":"timeout"`) {
		t.Errorf("%d %s", w.Code, w.Body)
	}
}

func TestAnExportOutlastsItsExporter(t *testing.T) {
	s, g := listening(t)
	ctx, leave := context.WithCancel(t.Context())
	export := strings.NewReader(exportOf("s", `{"name":"execute_tool t"}`))
	body := io.MultiReader(export, readerFunc(func([]byte) (int, error) {
		leave()
		return 0, io.EOF
	}))
	s.handler().ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, http.MethodPost, "http://localhost"+tracesPath, body))
	if calls, err := g.Invocations(t.Context(), gatekeeper.Filter{Session: "s"}); err != nil || len(calls) != 1 {
		t.Errorf("recorded %v, %v", calls, err)
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
