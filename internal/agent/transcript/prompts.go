package transcript

import (
	"bytes"
	"cmp"

	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// Prompts returns what the user wrote in a log of Claude Code or Codex. The log
// may be in use, so a line that does not parse is passed over.
func Prompts(log []byte) []string {
	var prompts []string
	for line := range bytes.Lines(log) {
		if !bytes.Contains(line, []byte(`"user"`)) {
			continue
		}
		row, _ := rawjson.Parse(line)
		m := row.Get("message")
		if row.Str("type") == "response_item" {
			m = row.Get("payload")
		} else if row.Str("type") != "user" {
			continue
		}
		// These are a hook's words, or a model's.
		if cmp.Or(m.Str("role"), "user") != "user" || row.True("isMeta") || row.True("isCompactSummary") || row.True("isSidechain") {
			continue
		}
		if text := m.Str("content"); text != "" {
			prompts = append(prompts, text)
		}
		for _, block := range m.Get("content").Array() {
			if text := block.Str("text"); text != "" {
				prompts = append(prompts, text)
			}
		}
	}
	return prompts
}
