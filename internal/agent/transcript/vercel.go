package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// vercel reads the Vercel AI SDK: a result, one of its steps, a model's message or a UI message.
func vercel(b *Builder, v *rawjson.Value) bool {
	steps := v.Get("steps").Array()
	parts := v.Get("parts").Array()
	content := v.Get("content").Array()
	switch role := v.Str("role"); {
	case len(steps) > 0 && isVercelStep(steps[0]):
		// The response has the same calls again.
		b.EndRun()
		b.Prompt(v, v.Str("prompt"))
		b.envelope(v, "messages prompt steps")
	case isVercelStep(v) && v.Get("content") == nil:
		// Before version 5, a step has no list of parts.
		vercelParts(b, v, slices.Concat(v.Get("toolCalls").Array(), v.Get("toolResults").Array()))
		if len(v.Get("toolCalls").Array()) == 0 {
			b.Say(v, "", v.Str("text"))
		}
	case isVercelStep(v), slices.ContainsFunc(content, isVercelTool):
		vercelParts(b, v, content)
	case len(parts) == 0 && len(v.Get("toolInvocations").Array()) > 0:
		// Before UI messages had parts, their calls stood beside their words.
		for _, invocation := range v.Get("toolInvocations").Array() {
			vercelInvocation(b, invocation)
		}
		b.Say(v, "", v.Str("content"))
	case len(parts) == 0 || !isTyped(parts[0]):
		return false
	case role == "user":
		b.Prompt(v, textOf(parts))
		b.retrieveAny(v, attached(b, v.Get("parts")))
	case role == "assistant":
		vercelParts(b, v, parts)
	default:
		return false
	}
	return true
}

func isVercelStep(v *rawjson.Value) bool {
	return v.Get("finishReason") != nil && (v.Get("content").Kind() == '[' || v.Get("toolCalls") != nil)
}

func isVercelTool(part *rawjson.Value) bool { return part.Get("toolCallId") != nil }

func vercelParts(b *Builder, m *rawjson.Value, parts []*rawjson.Value) {
	var words []*rawjson.Value
	var sources []gate.Source
	waits := false
	for _, part := range parts {
		id := part.Str("toolCallId")
		switch kind := part.Str("type"); {
		case kind == "text":
			words = append(words, part)
			continue
		case strings.HasPrefix(kind, "source"):
			sources = append(sources, gate.Source{Title: part.Str("title"), URL: part.Str("url")})
			continue
		case part.Get("state") != nil && id != "":
			vercelInvocation(b, part)
		case kind == "tool-invocation":
			vercelInvocation(b, part.Get("toolInvocation"))
		case kind == "tool-call":
			b.Begin(part, m, id, part.Str("toolName"), part.First("input", "args"))
			waits = !part.True("providerExecuted")
		case kind == "tool-result" && !part.True("preliminary"):
			result, failed := vercelOutput(part, m.Get("role") != nil)
			b.End(part, id, part.Str("toolName"), result, failed)
		case kind == "tool-error":
			b.End(part, id, part.Str("toolName"), part.Get("error").Text(), true)
		default:
			continue
		}
		words = nil
	}
	if !waits {
		b.Say(m, "", PartsText(words, ""))
	}
	b.ground(m, sources)
}

// vercelOutput returns a tool's result. A message wraps it with its type, and a step does not.
func vercelOutput(part *rawjson.Value, isWrapped bool) (result string, failed bool) {
	output := part.Get("output")
	if output == nil || !isWrapped {
		return call.Content(cmp.Or(output, part.Get("result"))), part.True("isError")
	}
	switch output.Str("type") {
	case "text", "json":
		return output.Get("value").Text(), false
	case "content":
		return call.Parts(output.Get("value")), false
	case "error-text", "error-json", "execution-denied":
		return output.First("value", "reason").Text(), true
	}
	return output.Text(), false
}

// vercelInvocation reads the part of a UI message that has both a call and how it stands.
func vercelInvocation(b *Builder, part *rawjson.Value) {
	id := part.Str("toolCallId")
	tool := cmp.Or(part.Str("toolName"), strings.TrimPrefix(part.Str("type"), "tool-"))
	b.Begin(part, nil, id, tool, part.First("input", "args"))
	switch part.Str("state") {
	case "output-available", "result":
		if !part.True("preliminary") {
			b.End(part, id, tool, call.Content(part.First("output", "result")), false)
		}
	case "output-error", "output-denied":
		b.End(part, id, tool, part.Str("errorText"), true)
	}
}
