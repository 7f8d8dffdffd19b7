package capture

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/redact"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	s := httptest.NewServer(handler)
	t.Cleanup(s.Close)
	return s.URL
}

func withUser(address string) string {
	return strings.Replace(address, "//", "//alice:hunter2@", 1)
}

func TestURLFormats(t *testing.T) {
	for _, tt := range []struct {
		contentType, body, want string
		format                  Format
	}{
		{"text/html; charset=ISO-8859-1", "<p>caf\xe9", "café\n", HTML},
		{"text/plain; charset=ISO-8859-1", "caf\xe9\r\n", "café\r\n", Text},
		{"text/plain", "<html><p>source", "<html><p>source", Text},
		{"application/json", `{"a": 1}`, `{"a": 1}`, Text},
		{"application/octet-stream", "<p>a", "a\n", HTML},
	} {
		base := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", tt.contentType)
			_, _ = io.WriteString(w, tt.body)
		})
		r, err := URL(t.Context(), base+"/a.html", nil)
		if err != nil || string(r.Text) != tt.want || r.Format != tt.format {
			t.Errorf("%s: got %s %q, %v", tt.contentType, r.Format, r.Text, err)
		}
	}
}

func TestURLRedirectWithCredentials(t *testing.T) {
	base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "hunter2" {
			w.WriteHeader(http.StatusUnauthorized)
		} else if r.URL.Path == "/old" {
			http.Redirect(w, r, "/new?page=2&X-Amz-Signature=abc#top", http.StatusFound)
		} else {
			_, _ = io.WriteString(w, "here")
		}
	})
	r, err := URL(t.Context(), withUser(base)+"/old", nil)
	if want := base + "/new?page=2&X-Amz-Signature=REDACTED"; err != nil || r.URL != want || r.Name != "127-0-0-1-old" {
		t.Errorf("got %+v, %v; want URL %s", r, err, want)
	}
}

func TestURLIsRedactedLikeAnyOtherText(t *testing.T) {
	base := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "here") })
	rules, err := redact.New([]string{`acct-\d+`})
	if err != nil {
		t.Fatal(err)
	}
	const query = "/a?passwd=%s&key=%s&next=%%2Fb%%3Ftoken%%3D%s&for=%s&code=404&sort_key=name"
	r, err := URL(t.Context(), base+fmt.Sprintf(query, "x", "abc", "hunter2", "acct-7"), rules)
	want := base + fmt.Sprintf(query, "REDACTED", "REDACTED", "REDACTED", "REDACTED")
	if err != nil || r.URL != want {
		t.Errorf("got %s, %v; want %s", r.URL, err, want)
	}
}

func TestURLRefuses(t *testing.T) {
	base := withUser(serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/malformed":
			w.Header().Set("Location", "http://alice:hunter2@"+r.Host+"/%zz")
			w.WriteHeader(http.StatusFound)
		case "/large":
			w.Header().Set("Content-Length", strconv.FormatInt(textfile.Source.Bytes+1, 10))
		case "/short":
			w.Header().Set("Content-Length", "100")
			_, _ = io.WriteString(w, "cut")
		case "/brotli":
			w.Header().Set("Content-Encoding", "br")
		case "/part":
			w.WriteHeader(http.StatusPartialContent)
			_, _ = io.WriteString(w, "The first half")
		case "/empty":
		default:
			http.NotFound(w, r)
		}
	}))
	for address, want := range map[string]string{
		base + "/absent?access_token=hunter2":   "404 Not Found",
		base + "/loop":                          "more than 10 redirects",
		base + "/malformed":                     "malformed URL",
		base + "/large":                         "512 MiB",
		base + "/short":                         "unexpected EOF",
		base + "/brotli":                        `encoding "br"`,
		base + "/part":                          "206 Partial Content",
		base + "/empty":                         "no text",
		base + "/%zz":                           "malformed",
		strings.Replace(base, "http", "ftp", 1): "http:// or https://",
		"http://alice:hunter2@":                 "no host",
	} {
		_, err := URL(t.Context(), address, nil)
		wantError(t, err, want)
		if said := fmt.Sprint(err); strings.Contains(said, "alice") || strings.Contains(said, "hunter2") {
			t.Errorf("credentials in %q", said)
		}
	}
}

func TestLimitAppliesAfterDecompression(t *testing.T) {
	u, err := url.Parse(serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		z := gzip.NewWriter(w)
		_, _ = z.Write(make([]byte, 1<<20))
		_ = z.Close()
	}))
	if err != nil {
		t.Fatal(err)
	}
	if _, _, err := (Route{Limit: textfile.Limit{Bytes: 1<<20 - 1}}).download(t.Context(), u); !errors.Is(err, textfile.ErrTooLarge) {
		t.Errorf("over the limit: got %v", err)
	}
	if _, _, err := (Route{Limit: textfile.Limit{Bytes: 1 << 20}}).download(t.Context(), u); err != nil {
		t.Errorf("at the limit: %v", err)
	}
}

func TestURLStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	base := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	if _, err := URL(ctx, base, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
}
