package main

import (
	"crypto/rand"
	"encoding/pem"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// A forge is a server of our own on loopback, with some texts and the repository acme/lib.
type forge struct {
	loop
	*httptest.Server
	lib      loop
	requests *atomic.Int64
}

const forgeSpec = "# Link\n\n## Retries\n\nA sender MUST NOT retry more than three times.\n"

func newForge(t *testing.T) forge {
	f := forge{loop: newLoop(t), requests: new(atomic.Int64)}
	root := t.TempDir()
	f.lib = loop{t, filepath.Join(root, "acme", "lib"), f.home}
	f.must(os.MkdirAll(filepath.Join(f.lib.dir, "src"), 0o777))
	f.lib.git("", "init", "-q")
	f.lib.git("", "config", "uploadpack.allowFilter", "true")
	git, err := exec.LookPath("git")
	f.must(err)

	mux := http.NewServeMux()
	mux.Handle("/acme/", &cgi.Handler{Path: git, Args: []string{"http-backend"}, Stderr: io.Discard, Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"}})
	mux.HandleFunc("/link.md", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, forgeSpec) })
	mux.HandleFunc("/huge.txt", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, strings.Repeat("words\n", 1<<18))
	})
	mux.HandleFunc("/portal.txt", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html><p>Please sign in.") })
	mux.HandleFunc("/slow.txt", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	mux.HandleFunc("/torn.txt", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		_, _ = io.WriteString(w, "half")
	})
	// This very server, by a name that is not allowed.
	mux.HandleFunc("/moved/", func(w http.ResponseWriter, r *http.Request) {
		to := "https://" + strings.Replace(r.Host, "127.0.0.1", "localhost", 1) + strings.Replace(r.RequestURI, "/moved/", "/acme/", 1)
		http.Redirect(w, r, to, http.StatusFound)
	})
	f.Server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.requests.Add(1)
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(f.Close)
	f.must(os.WriteFile(filepath.Join(f.home, "ca.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: f.Certificate().Raw}), 0o666))
	return f
}

// commit adds a file to acme/lib, and returns the commit.
func (f forge) commit(name, text string) string {
	f.lib.write(name, text)
	f.lib.git("", "add", "-A")
	f.lib.git("", "commit", "-qm", "edit")
	id, err := exec.Command("git", "-C", f.lib.dir, "rev-parse", "HEAD").Output()
	f.must(err)
	return strings.TrimSpace(string(id))
}

// expect runs the program, and compares its status and some of what it prints.
func (f forge) expect(status int, command string, wanted ...string) {
	f.Helper()
	cmd := f.command(strings.Fields(command)...)
	cmd.Env = append(cmd.Env, "SSL_CERT_FILE="+filepath.Join(f.home, "ca.pem"))
	out, _ := cmd.CombinedOutput()
	for _, want := range wanted {
		if !strings.Contains(string(out), want) || cmd.ProcessState.ExitCode() != status {
			f.Fatalf("%s: want status %d and %q, got %d and:\n%s", command, status, want, cmd.ProcessState.ExitCode(), out)
		}
	}
}

func (f forge) bytesUnder(dir string) (size int64) {
	_ = filepath.WalkDir(filepath.Join(f.dir, dir), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			info, _ := entry.Info()
			size += info.Size()
		}
		return err
	})
	return size
}

func noise(size int) string {
	bytes := make([]byte, size)
	rand.Read(bytes)
	return string(bytes)
}

func TestFetchBringsWhatIsCitedAndNoMore(t *testing.T) {
	f := newForge(t)
	f.commit("big.bin", noise(2<<20))
	first := f.commit("src/retry.go", "package lib\nconst tries = 3\n")
	f.lib.git("", "tag", "-a", "-m", "release", "v1.2.0")
	second := f.commit("src/retry.go", "package lib\n\nconst tries = 5\n")
	f.commit("src/retry.go", "package lib\n")
	link := func(revision, rest string) string {
		return fmt.Sprintf("%s/acme/lib/blob/%s/%s", f.URL, revision, rest)
	}
	f.write("doc.md", strings.Join([]string{
		"> const tries = 3\n> --- [it](" + link(first, "src/retry.go#L2") + ")",
		"[Later](" + link(second[:8], "src/retry.go#L3") + "), [released](" + link("v1.2.0", "src/retry.go#L2") + ").",
		"[A branch](" + link("main", "src/retry.go#L3") + ") has moved on.",
		"> A sender MUST NOT retry more than three times.\n> --- <" + f.URL + "/link.md>",
	}, "\n\n"))

	f.expect(0, "check", "5 unverified", "sayswho fetch")
	f.expect(2, "fetch", "refused "+f.URL+"/link.md: 127.0.0.1 is on this machine", "refused "+f.URL+"/acme/lib at v1.2.0")
	f.write("sayswho.toml", "[fetch]\nallow = [\"127.0.0.1\"]\n")
	f.expect(0, "fetch --dry-run", "would fetch "+f.URL+"/link.md into ", "would fetch "+f.URL+"/acme/lib at "+first[:7]+", 1 file")
	if n := f.requests.Load(); n > 0 {
		t.Fatalf("the server had %d requests before any was allowed", n)
	}

	// The file that nobody cites is over this limit.
	f.expect(0, "fetch --max-size 1", "fetched "+f.URL+"/link.md", "fetched "+f.URL+"/acme/lib at v1.2.0")
	f.expect(0, "fetch", "Nothing to fetch")
	before := f.requests.Load()
	f.expect(0, "check --json", `"match": 4`, `"unverified": 1`)
	if f.requests.Load() != before || f.bytesUnder(".sayswho") > 16<<10 {
		t.Errorf("check made %d requests, and %d bytes are kept", f.requests.Load()-before, f.bytesUnder(".sayswho"))
	}

	// Another file of a commit that is here must be brought too, and a false link is then found out.
	f.write("more.md", "["+"a]("+link(first, "big.bin#L1")+") [b]("+link(first, "src/retry.go#L90")+") [c]("+link(strings.Repeat("ab", 20), "a.go#L1")+")")
	f.expect(2, "fetch --max-size 1 more.md", "over the limit")
	f.expect(2, "fetch more.md", "fetched "+f.URL+"/acme/lib at "+first[:7], "failed "+f.URL+"/acme/lib at abababa", "fetching again is no use")
	f.expect(1, "check more.md", "past the end")
}

func TestFetchFromAServerWithNoFilters(t *testing.T) {
	f := newForge(t)
	f.lib.git("", "config", "uploadpack.allowFilter", "false")
	f.commit("big.bin", noise(64<<10))
	f.write("doc.md", "[it]("+f.URL+"/acme/lib/blob/"+f.commit("src/retry.go", "package lib\n")+"/src/retry.go#L1)")
	f.expect(0, "fetch --allow 127.0.0.1", "fetched")
	f.expect(0, "check", "1 match")
	if size := f.bytesUnder(".sayswho"); size > 16<<10 {
		t.Errorf("%d bytes are kept", size)
	}
}

func TestOneFailedDownloadLosesNoOther(t *testing.T) {
	f := newForge(t)
	doc := "[it](" + f.URL + "/moved/lib/blob/" + f.commit("a.go", "package lib\n") + "/a.go#L1)\n"
	for _, name := range []string{"link.md", "gone.txt", "huge.txt", "portal.txt", "torn.txt", "moved/link.md"} {
		doc += "\n> A sender MUST NOT retry\n> --- <" + f.URL + "/" + name + ">\n"
	}
	f.write("doc.md", doc)
	f.expect(2, "fetch --allow 127.0.0.1 --max-size 1", "fetched "+f.URL+"/link.md", "gone.txt: the server answered 404", "over the limit",
		"portal.txt: the server sent a web page", "torn.txt: reading the response",
		"refused "+f.URL+"/moved/link.md: localhost is on this machine", "refused "+f.URL+"/moved/lib at ")
	f.expect(2, "fetch --allow 127.0.0.1 --timeout 200ms "+f.URL+"/slow.txt", "time limit of 200ms")
	f.expect(2, "fetch --allow 127.0.0.1 "+strings.Replace(f.URL, "https", "http", 1)+"/plain.md", "not an https address")
	if size := f.bytesUnder(".duvet"); size != int64(len(forgeSpec)) {
		t.Errorf("%d bytes of specifications are kept", size)
	}
}
