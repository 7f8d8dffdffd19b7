package remote

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/store"
)

func TestOpenTakesPlainHTTPOnlyToLoopback(t *testing.T) {
	for location, ok := range map[string]bool{
		"https://gate.example/under/": true, "http://127.0.0.1:1": true, "http://[::1]:1": true, "http://localhost": true,
		"http://gate.example": false, "http://localhost.example": false, "http://192.0.2.1": false,
		"https://me:hunter2@gate.example": false, "https://": false, "https://gate.example?token=hunter2": false,
	} {
		if _, err := Open(location, ""); (err == nil) != ok || err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", location, err)
		}
	}
}

func TestAnotherServersReplyIsNoVerdict(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"a page":     func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") },
		"other JSON": func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"verdict":"PASS"}`) },
		"a redirect": func(w http.ResponseWriter, r *http.Request) {
			if http.Redirect(w, r, "/moved", http.StatusTemporaryRedirect); r.URL.Path == "/moved" {
				t.Error("the redirect was followed")
			}
		},
	} {
		server := httptest.NewServer(handler)
		s, _ := Open(server.URL, "")
		_, judged := s.Judge(t.Context(), store.Answer{Session: "s"})
		_, recorded := s.AddInvocations(t.Context(), []store.Invocation{{Tool: "t"}})
		if server.Close(); judged == nil || recorded == nil {
			t.Errorf("%s: %v, %v", name, judged, recorded)
		}
	}
}
