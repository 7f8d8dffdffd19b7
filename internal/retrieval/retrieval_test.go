package retrieval_test

import (
	"testing"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/retrieval"
)

func TestSourcesAsRetrieversWriteThem(t *testing.T) {
	for written, want := range map[string]string{
		`"Retry twice."`: `{"text":"Retry twice."}`,
		`{"id":null,"page_content":"Retry twice.","metadata":{"source":"a.md","title":"A"}}`: `{"title":"A","url":"a.md","text":"Retry twice."}`,
		`{"id":7,"content":"Retry twice.","score":0.5}`:                                      `{"id":"7","text":"Retry twice."}`,
		`{"url":"https://a.example"}`:                                                        `{"url":"https://a.example","text":"[no readable text]"}`,
	} {
		got := retrieval.Result([]gate.Source{retrieval.Read(result.ParseOrPlain(written))})
		if got != `{"sources":[`+want+`]}` {
			t.Errorf("%s is recorded as %s", written, got)
		}
	}
}
