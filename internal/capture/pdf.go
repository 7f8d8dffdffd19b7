package capture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/textfile"
)

var (
	errNoPDFToText = errors.New("is a PDF, and reading one needs the pdftotext program, which is not on the PATH; " +
		"install Poppler (apt install poppler-utils, dnf install poppler-utils, brew install poppler, or scoop install poppler)")
	errScannedPDF = errors.New("is a PDF with no text, probably a scan; add a text layer first, for example with ocrmypdf")
)

// pdfText returns a PDF's text in reading order, with a form feed after each page.
func pdfText(ctx context.Context, data []byte) ([]byte, error) {
	program, err := exec.LookPath("pdftotext")
	if err != nil {
		return nil, errNoPDFToText
	}
	// A copy under a fixed name: the user's file name never reaches the command line.
	dir, err := os.MkdirTemp("", "sayswho-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := os.WriteFile(filepath.Join(dir, "in.pdf"), data, 0o600); err != nil {
		return nil, err
	}
	text, err := runPDFToText(ctx, program, dir)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(text) == "" {
		return nil, errScannedPDF
	}
	raw, err := runPDFToText(ctx, program, dir, "-raw")
	if err != nil {
		return nil, err
	}
	return restoreHyphens(text, raw), nil
}

func runPDFToText(ctx context.Context, program, dir string, options ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, totalTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, append(options, "-enc", "UTF-8", "-eol", "unix", "in.pdf", "-")...)
	cmd.Dir = dir
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return "", err
	}
	if err := cmd.Start(); err != nil {
		return "", fmt.Errorf("starting pdftotext: %w", err)
	}
	out, err := textfile.Source.ReadAll(stdout, 0)
	if err != nil {
		cancel()
		_ = cmd.Wait()
		return "", fmt.Errorf("its text: %w", err)
	}
	if err := cmd.Wait(); err != nil {
		if ctx.Err() != nil {
			return "", fmt.Errorf("running pdftotext: %w", ctx.Err())
		}
		// The last complaint is the fatal one.
		said := strings.TrimSpace(stderr.String())
		said = said[strings.LastIndexByte(said, '\n')+1:]
		return "", fmt.Errorf("pdftotext could not read it (%w): %s", err, said)
	}
	// A NUL, which fonts with broken tables yield, would make the capture binary.
	return strings.ReplaceAll(strings.ToValidUTF8(string(out), "\uFFFD"), "\x00", "\uFFFD"), nil
}

// restoreHyphens puts back the line-end hyphens that pdftotext drops when it
// writes in reading order, where "well-⏎kept" becomes "wellkept" and "10-⏎20"
// becomes "1020". Its raw output keeps them but may mix up columns, so it is
// used only to find the places.
func restoreHyphens(text, raw string) []byte {
	cuts := map[string]int{} // a line joined to the next line's first word → where they join
	longest, previous := 0, ""
	for line := range strings.Lines(raw) {
		line = strings.Trim(line, "\f\n")
		word, _, _ := strings.Cut(line, " ")
		if head, ok := strings.CutSuffix(previous, "-"); ok && head != "" && word != "" {
			cuts[head+word] = len(head)
			longest = max(longest, len(head+word))
		}
		previous = line
	}
	out := make([]byte, 0, len(text)+2*len(cuts))
	for line := range strings.Lines(text) {
		rest := strings.TrimLeft(line, "\f")
		out = append(out, line[:len(line)-len(rest)]...)
		for i := 0; i < len(rest) && i <= longest; i++ {
			if rest[i] != ' ' && rest[i] != '\n' {
				continue
			}
			if at, ok := cuts[rest[:i]]; ok {
				out = append(append(out, rest[:at]...), "-\n"...)
				rest, i = rest[at:], 0
			}
		}
		out = append(out, rest...)
	}
	return out
}
