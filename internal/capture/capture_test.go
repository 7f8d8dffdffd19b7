package capture

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/textfile"
)

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func TestFileKeepsText(t *testing.T) {
	for name, content := range map[string]string{
		"crlf.log":    "\x1b[31ma \r\nb",
		"bom.txt":     "\uFEFFé\n",
		"utf16le.txt": "\xff\xfea\x00\n\x00",
		"utf16be.txt": "\xfe\xff\x00a",
		"page.md":     "<html><b>a</b>",
		"about.txt":   "A PDF starts with %PDF-1.7.",
	} {
		r, err := File(t.Context(), writeFile(t, name, content))
		if err != nil || string(r.Text) != content || r.Format != Text || r.URL != "" {
			t.Errorf("%s: got %+v, %v", name, r, err)
		}
	}
}

func TestFileHTML(t *testing.T) {
	for _, name := range []string{"My Page.HTML", "my_page"} {
		r, err := File(t.Context(), writeFile(t, name, "<!DOCTYPE html><title> A\n&amp; B</title><p>Hi"))
		if err != nil || string(r.Text) != "Hi\n" || r.Format != HTML || r.Title != "A & B" || r.Name != "my-page" {
			t.Errorf("%s: got %+v, %v", name, r, err)
		}
	}
}

func TestFileRefuses(t *testing.T) {
	for _, tt := range []struct{ name, content, want string }{
		{"a.png", "\x89PNG\x00", "binary"},
		{"utf32.txt", "\xff\xfe\x00\x00a\x00\x00\x00", "binary"},
		{"unmarked.txt", "a\x00b\x00", "UTF-16 needs a byte order mark"},
		{"latin1.txt", "caf\xe9", "not UTF-8 (byte 0xE9 on line 1)"},
		{"image.html", "\x89PNG\x00", "binary"},
		{"empty.html", "", "no text"},
		{"empty.txt", "", "no text"},
		{"blank.txt", "\uFEFF \n", "no text"},
		{"app.html", "<script>run()</script>", "no text"},
	} {
		_, err := File(t.Context(), writeFile(t, tt.name, tt.content))
		wantError(t, err, tt.name, tt.want)
	}

	dir := t.TempDir()
	_, err := File(t.Context(), dir)
	wantError(t, err, dir, "directory")
	if _, err := File(t.Context(), filepath.Join(dir, "absent")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("absent file: got %v", err)
	}

	large := writeFile(t, "large.txt", "")
	if err := os.Truncate(large, textfile.Source.Bytes+1); err != nil {
		t.Fatal(err)
	}
	_, err = File(t.Context(), large)
	wantError(t, err, "large.txt", "512 MiB")
}

func TestFileRefusesFIFO(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fifo")
	if runtime.GOOS == "windows" || exec.CommandContext(t.Context(), "mkfifo", path).Run() != nil {
		t.Skip("cannot make a FIFO here")
	}
	_, err := File(t.Context(), path)
	wantError(t, err, path, "not a regular file")
}
