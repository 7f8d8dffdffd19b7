package capture

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/internal/need"
)

// tinyPDF builds a PDF with the given pages of text.
func tinyPDF(pages ...string) string {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"}
	kids := ""
	for _, page := range pages {
		stream := "BT /F 12 Tf 14 TL 72 720 Td (" + strings.ReplaceAll(page, "\n", ") Tj T* (") + ") Tj ET"
		objects = append(objects,
			fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(stream), stream),
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>", len(objects)+1))
		kids += fmt.Sprintf("%d 0 R ", len(objects))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), kids)
	body, xref := "%PDF-1.4\n", fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		xref += fmt.Sprintf("%010d 00000 n \n", len(body))
		body += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", body, xref, len(objects)+1, len(body))
}

func TestPDF(t *testing.T) {
	need.Program(t, "pdftotext")
	const second = "The light is well-\nkept on days 10-\n20 of each month."
	// The name is an option of pdftotext, and does not say PDF.
	t.Chdir(filepath.Dir(writeFile(t, "-v", tinyPDF("The caf\\351 is open.", second))))
	r, err := File(t.Context(), "-v")
	if want := "The café is open.\n\n\f" + second + "\n\n\f"; err != nil || string(r.Text) != want || r.Format != PDF {
		t.Errorf("got %s %q, %v; want %q", r.Format, r.Text, err, want)
	}
}

func TestPDFRefuses(t *testing.T) {
	need.Program(t, "pdftotext")
	_, err := File(t.Context(), writeFile(t, "scan.pdf", tinyPDF("")))
	wantError(t, err, "scan.pdf", "no text")
	_, err = File(t.Context(), writeFile(t, "broken.pdf", "%PDF-1.4\nnothing"))
	wantError(t, err, "broken.pdf", "could not read")
}

func TestPDFWithoutPDFToText(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := File(t.Context(), writeFile(t, "a.pdf", tinyPDF("a")))
	wantError(t, err, "a.pdf", "pdftotext", "poppler-utils")
}

func TestRestoreHyphensOnlyWhereDropped(t *testing.T) {
	got := restoreHyphens("recover it\nwe recover\nrecovery\n", "recover it\nwe re-\ncover\nrecovery\n")
	if want := "recover it\nwe re-\ncover\nrecovery\n"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Hyphens are only added, and all come back where pdftotext joined two lines.
func FuzzRestoreHyphens(f *testing.F) {
	f.Add("a wellkept 1020 b\n\fc\n", "a well-\nkept 10-\n20 b\n\fc\n")
	f.Add("a-\n", "a--\n b\n")
	f.Add("abc\n", "a-\nb-\nc\n")
	f.Add("é-é\n", "é--\né\n-\n")
	bare := strings.NewReplacer("-", "", "\n", "").Replace
	f.Fuzz(func(t *testing.T, text, raw string) {
		got := string(restoreHyphens(text, raw))
		if added := strings.Count(got, "-\n") - strings.Count(text, "-\n"); bare(got) != bare(text) || len(got) != len(text)+2*added {
			t.Fatalf("%q became %q", text, got)
		}
		if utf8.ValidString(text) && utf8.ValidString(raw) && !utf8.ValidString(got) {
			t.Fatalf("a character of %q is cut in %q", text, got)
		}
		words := strings.FieldsFunc(raw, func(r rune) bool { return r < 'a' || r > 'z' })
		if len(words) > 1 {
			want := "1 " + words[0] + "-\n" + strings.Join(words[1:], " ") + "\n"
			if got := restoreHyphens(strings.Replace(want, "-\n", "", 1), want); string(got) != want {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
	})
}
