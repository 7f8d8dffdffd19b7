package host

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/agent/transcript"
)

func geminiTranscripts() Transcripts {
	return Transcripts{
		Folder:   ".gemini",
		Variable: "GEMINI_CLI_HOME",
		IsHome:   true,
		Patterns: []string{"tmp/*/chats/session-*.jsonl", "tmp/*/chats/session-*.json", "tmp/*/chats/*/*.jsonl"},
		IsOf:     geminiIsOf,
		Parent:   geminiParent,
		reader:   func() transcript.Reader { return transcript.ReaderFunc(geminiRow) },
	}
}

// geminiIsOf looks at the folder above the logs, which names its project in a file. In
// earlier versions, its own name is a digest of the project's path.
func geminiIsOf(folder fs.FS, log, root string) bool {
	project, _, _ := strings.Cut(log, "/chats/")
	if dir, err := fs.ReadFile(folder, project+"/.project_root"); err == nil {
		return isWithin(strings.TrimSpace(string(dir)), root)
	}
	digest := sha256.Sum256([]byte(root))
	return path.Base(project) == hex.EncodeToString(digest[:])
}

// geminiParent goes by the folder of a subagent's log, which is named for the session.
func geminiParent(log string, first *rawjson.Value) string {
	if first.Str("kind") != "subagent" || first.Get("projectHash") == nil {
		return ""
	}
	return filepath.Base(filepath.Dir(log))
}

// geminiRow reads a row of Gemini CLI's log, or the one object of an earlier version.
// A message is written again whenever one of its calls moves on.
func geminiRow(b *transcript.Builder, row *rawjson.Value) bool {
	if row.Get("sessionId") != nil && row.Get("projectHash") != nil {
		if session := row.Str("sessionId"); session != b.Run().Session {
			b.EndRun()
			b.Run().Session = session
			b.Run().Subagent = row.Str("kind") == "subagent"
		}
		for _, message := range row.Get("messages").Array() {
			geminiRow(b, message)
		}
		return true
	}
	kind := row.Str("type")
	if row.Get("id") == nil || row.Get("role") != nil || kind != "user" && kind != "gemini" {
		return geminiEvent(b, row)
	}
	b.Time = timeOf(row)
	content := row.Get("content")
	text := content.Str() + transcript.PartsText(content.Array(), "\n")
	calls := row.Get("toolCalls").Array()
	for _, c := range calls {
		geminiCall(b, c)
	}
	switch {
	case len(calls) > 0 || text == "" || b.Again(row.Str("id")):
	case kind == "gemini":
		b.Say(row, "", text)
	default:
		b.Prompt(row, text)
	}
	return true
}

func geminiCall(b *transcript.Builder, c *rawjson.Value) {
	id := c.Str("id")
	tool := c.Str("name")
	if !b.Again("call " + id) {
		b.Begin(c, nil, id, tool, c.Get("args"))
	}
	parts := c.Get("result").Array()
	if len(parts) == 0 || !b.Waits(id) {
		return
	}
	text, failed := transcript.FunctionResponse(parts[0].Get("functionResponse"))
	text, context := cutHookContext(call.Lines(text, transcript.PartsText(parts[1:], "\n")))
	text, exited := geminiShown(tool, text)
	b.End(c, id, tool, text, failed || exited || c.Str("status") == "error")
	b.Context(c, id, context)
}

// cutHookContext parts a result from what hooks added to it.
func cutHookContext(text string) (result, context string) {
	at := strings.LastIndex(text, geminiContext[0])
	context, closed := strings.CutSuffix(text, geminiContext[1])
	if at < 0 || !closed {
		return text, ""
	}
	return strings.TrimSuffix(text[:at], "\n\n"), context[at+len(geminiContext[0]):]
}

// geminiContext is what stands around a hook's words.
var geminiContext = [2]string{"<hook_context>", "</hook_context>"}
