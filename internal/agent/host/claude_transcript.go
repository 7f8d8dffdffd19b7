package host

import (
	"cmp"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/agent/transcript"
)

func claudeTranscripts() Transcripts {
	return Transcripts{
		Folder:   ".claude",
		Variable: "CLAUDE_CONFIG_DIR",
		Patterns: []string{"projects/*/*.jsonl"},
		IsOf:     beganIn("cwd"),
		Beside: func(log string) (folder, subagents string) {
			return strings.TrimSuffix(log, ".jsonl"), "subagents/agent-*.jsonl"
		},
		reader: func() transcript.Reader { return transcript.ReaderFunc(claudeRow) },
	}
}

// claudeRow reads a row of Claude Code's log. Rows of many types hold copies of
// messages, so only the types that are known are read.
func claudeRow(b *transcript.Builder, row *rawjson.Value) bool {
	kind := row.Str("type")
	message := row.Get("message")
	session := row.First("sessionId", "session_id").Str()
	if kind == "" || message.Kind() != '{' && row.Get("sessionId") == nil {
		return false
	}
	isMessage := message.Kind() == '{' && (kind == "user" || kind == "assistant")
	if isMessage || row.Get("uuid") != nil {
		claudeSession(b, row, session)
	}
	if b.Again(row.Str("uuid")) {
		return true
	}
	b.Time = timeOf(row)
	switch {
	case isMessage:
		claudeMessage(b, row, message)
	case kind == "progress" && row.Str("data", "type") == "agent_progress":
		// Some versions log the calls of subagents here.
		if inner := row.Get("data", "message"); !b.Again(inner.Str("uuid")) {
			b.EndTurn()
			transcript.Calls(b, inner.Get("message"))
		}
	case message.Str("role") == "tool":
		// Another program's log may look like this one, and its calls must not go unnoticed.
		b.Skip(row, "a tool's message is in a row of a type that is not known")
	case kind == "attachment":
		claudeAttachment(b, row.Get("attachment"))
	case kind == "system" && listed("stop_hook_summary turn_duration", row.Str("subtype")):
		b.EndTurn()
	}
	return true
}

// claudeSession follows the session's id. A run that is resumed may go on under another.
func claudeSession(b *transcript.Builder, row *rawjson.Value, session string) {
	current := b.Run().Session
	if session == "" || session == current {
		return
	}
	if current != "" && !b.Met(row.Str("parentUuid")) {
		b.EndRun()
	}
	if b.Run().Session == "" {
		b.Run().Subagent = row.True("isSidechain")
		b.Run().Dir = row.Str("cwd")
	}
	b.Run().Session = session
}

func claudeMessage(b *transcript.Builder, row, message *rawjson.Value) {
	ofUser := row.Str("type") == "user"
	switch {
	case row.True("isSidechain") && !b.Run().Subagent:
		b.EndTurn()
		transcript.Calls(b, message)
	case message.Str("model") == "<synthetic>":
		// These are the host's words, as after an error.
	case row.True("isMeta") || row.True("isCompactSummary") || ofUser && b.Run().Subagent:
		// These are a hook's words, or a model's.
		transcript.Calls(b, message)
		b.EndTurn()
		b.Context(message, "", transcript.Words(message.Get("content")))
	case ofUser && strings.HasPrefix(transcript.Words(message.Get("content")), "[Request interrupted by user"):
		b.Unsay()
		transcript.Calls(b, message)
	default:
		transcript.Message(b, message)
	}
}

func claudeAttachment(b *transcript.Builder, a *rawjson.Value) {
	switch a.Str("type") {
	case "hook_additional_context":
		for _, text := range a.Get("content").Array() {
			b.Context(a, a.Str("toolUseID"), text.Str())
		}
	case "queued_command":
		b.Context(a, "", transcript.Words(a.Get("prompt")))
	case "session_context":
		b.Context(a, "", a.Str("context", "gitStatus"))
	case "file", "edited_text_file":
		b.Context(a, "", cmp.Or(a.Str("content", "file", "content"), a.Str("snippet")))
	}
}
