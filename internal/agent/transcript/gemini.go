package transcript

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/retrieval"
)

const codeTool = "code_execution"

// geminiContent reads a Content of the Gemini API. Its SDKs write keys in either case.
func geminiContent(b *Builder, v *rawjson.Value) bool {
	parts := v.Get("parts").Array()
	// Other formats have parts too, each of which names its type.
	if len(parts) == 0 || slices.ContainsFunc(parts, isTyped) {
		return false
	}
	var words []*rawjson.Value
	hasCall := false
	hasResult := false
	for _, part := range parts {
		use := part.First("functionCall", "function_call")
		response := part.First("functionResponse", "function_response")
		code := part.First("executableCode", "executable_code")
		outcome := part.First("codeExecutionResult", "code_execution_result")
		hosted := part.First("toolCall", "tool_call")
		switch {
		case hosted != nil:
			b.unseen(hosted, cmp.Or(strings.ToLower(hosted.First("toolType", "tool_type").Str()), result.UnknownTool), hosted.Get("args"))
		case use != nil:
			b.Begin(use, v, use.Str("id"), use.Str("name"), use.Get("args"))
			hasCall = true
		case response != nil:
			id := response.Str("id")
			if !b.Waits(id) {
				id = b.latestWaiting(response.Str("name")) // only one of the two may have an id
			}
			result, failed := FunctionResponse(response)
			b.End(response, id, response.Str("name"), result, failed)
			hasResult = true
		case code != nil:
			b.Begin(code, v, "", codeTool, code)
		case outcome != nil:
			b.End(outcome, "", codeTool, outcome.Str("output"), outcome.Str("outcome") != "OUTCOME_OK")
			words = nil
		default:
			words = append(words, part)
		}
	}
	switch {
	case hasCall: // its words are no answer
	case v.Str("role") == "model":
		b.Say(v, "", PartsText(words, ""))
	case hasResult:
		b.Context(v, "", PartsText(words, "\n"))
	default:
		b.Prompt(v, PartsText(words, "\n"))
		b.retrieveAny(v, geminiFiles(words))
	}
	return true
}

// FunctionResponse returns the result in that part of the Gemini API. By its convention,
// a response has the key "output" or "error", or else is the output itself.
func FunctionResponse(part *rawjson.Value) (result string, failed bool) {
	response := part.Get("response")
	failed = response.First("error") != nil
	if only := response.First("error", "output"); only != nil && len(response.Items()) == 1 {
		return call.Content(only), failed
	}
	return response.Text(), failed
}

// PartsText joins the text of parts of the Gemini API, less the model's thoughts.
func PartsText(parts []*rawjson.Value, joint string) string {
	var texts []string
	for _, part := range parts {
		if text := part.Str("text"); text != "" && !part.True("thought") {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, joint)
}

// geminiFiles returns the documents among the parts of a prompt.
func geminiFiles(parts []*rawjson.Value) []gate.Source {
	var sources []gate.Source
	for _, part := range parts {
		file := part.First("inlineData", "inline_data", "fileData", "file_data")
		class, _, _ := strings.Cut(file.First("mimeType", "mime_type").Str(), "/")
		if class != "text" && class != "application" {
			continue
		}
		s := gate.Source{ID: file.First("fileUri", "file_uri").Str(), Title: file.First("displayName", "display_name").Str()}
		if text, err := base64.StdEncoding.DecodeString(file.Str("data")); err == nil && class == "text" {
			s.Text = string(text)
		}
		sources = append(sources, s)
	}
	return sources
}

// geminiCandidate reads a reply with the chunks that ground it.
func geminiCandidate(b *Builder, v *rawjson.Value) bool {
	grounding := v.First("groundingMetadata", "grounding_metadata")
	if grounding == nil {
		return false
	}
	geminiContent(b, v.Get("content"))
	first := b.library.counts[chunks]
	var sources []gate.Source
	for _, chunk := range grounding.First("groundingChunks", "grounding_chunks").Array() {
		found := chunk.First("retrievedContext", "retrieved_context", "web", "maps")
		sources = append(sources, gate.Source{ID: b.library.next(chunks), Title: found.Str("title"), URL: found.Str("uri"), Text: found.Str("text")})
	}
	b.ground(grounding, sources)
	for _, support := range grounding.First("groundingSupports", "grounding_supports").Array() {
		var names []string
		for _, index := range support.First("groundingChunkIndices", "grounding_chunk_indices").Array() {
			names = append(names, nameIn(chunks, first+number(index)))
		}
		if names != nil {
			// A stream may have sent the chunks earlier.
			b.cite(support.Str("segment", "text"), retrieval.Citation{Names: names, Unsure: sources == nil})
		}
	}
	return true
}
