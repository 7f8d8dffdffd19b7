package transcript

import (
	"bytes"

	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// Prompts returns what the user wrote in a host's log. The log
// may be in use, so a line that does not parse is passed over.
func Prompts(log []byte) []string {
	var prompts []string
	for line := range bytes.Lines(log) {
		if !bytes.Contains(line, []byte(`"user"`)) {
			continue
		}
		v, _ := rawjson.Parse(line)
		row, _ := host.ReadRow(v)
		m := row.Prompt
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
