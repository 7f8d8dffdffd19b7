package manual

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/need"
)

func TestTextStaysText(t *testing.T) {
	need.Program(t, "groff")
	for _, text := range []string{
		"<NAME> *.md **b** _a_ --flag $.logs[0] # a#b", ".sayswho/store.db", "...", "'quoted' `code` \"x\" ~/a ^b",
		`\fB eval\( C:\new \" 100%s`, "10–20 … 【F:a†L5】",
	} {
		cmd := &cobra.Command{
			Use: "tool " + text, Short: text, Long: "a\n" + text + "\n\n  " + text, Example: "  " + text,
			Run: func(*cobra.Command, []string) {},
		}
		cmd.Flags().Bool("flag", false, "`` "+text)
		dir := t.TempDir()
		if err := Write(dir, cmd, "2026-02-03"); err != nil {
			t.Fatal(err)
		}
		out, err := exec.Command("groff", "-man", "-Tutf8", "-P-cbou", "-rLL=200n", filepath.Join(dir, "tool.1")).CombinedOutput()
		if n := strings.Count(string(out), text); err != nil || n != 6 {
			t.Errorf("%q is shown %d times, want 6 (%v):\n%s", text, n, err, out)
		}
	}
}
