package server

import (
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/api"
	"github.com/sayswho-dev/sayswho/internal/retrieval"
)

// takeEvidence gives a request the sources and the response that came with an answer.
// They are recorded, so a token that may only have answers judged cannot bring them.
func (x *exchange) takeEvidence(a api.Answer, req *gate.Request) (err error) {
	switch {
	case a.Sources == nil && a.Response == nil:
		return nil
	case !allows(x.token, recording):
		return refusal(http.StatusForbidden, "forbidden", `"sources" and "response" are recorded, and the token lacks the scope record`).
			hint("use a token with --scope record,gate")
	case a.Unchecked != "":
		return malformed(`the body has "sources" or a "response", so it cannot be "unchecked"`)
	case a.Sources != nil && a.Sources.Kind() != '[' && a.Sources.Kind() != '{':
		return malformed(`"sources" must be an array`)
	case a.Sources != nil:
		req.Sources, err = retrieval.List(string(a.Sources))
	}
	req.Response = a.Response
	if a.Response.Kind() == '"' && err == nil {
		var text string
		err = json.Unmarshal(a.Response, &text, api.Lenient())
		req.Response = append([]byte{}, text...)
	}
	return err
}
