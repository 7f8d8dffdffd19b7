package transcript

import (
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/call"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
)

// geminiContent reads a Content of the Gemini API. Its SDKs write keys in either case.
func geminiContent(b *Builder, v *rawjson.Value) bool {
	parts := v.Get("parts").Array()
	// Other formats have parts too, each of which names its type.
	if len(parts) == 0 || slices.ContainsFunc(parts, func(part *rawjson.Value) bool { return part.Str("type") != "" }) {
		return false
	}
	const codeTool = "code_execution"
	var words []*rawjson.Value
	hasCall := false
	hasResult := false
	for _, part := range parts {
		use := part.First("functionCall", "function_call")
		response := part.First("functionResponse", "function_response")
		code := part.First("executableCode", "executable_code")
		outcome := part.First("codeExecutionResult", "code_execution_result")
		switch {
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
