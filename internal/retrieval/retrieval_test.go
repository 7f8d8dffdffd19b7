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

// What is recorded of a list is found again, source for source.
func FuzzList(f *testing.F) {
	f.Add(`["a",{"page_content":"b","metadata":{"source":"https://a.example/?utm_source=x"}}]`)
	f.Add("{\"id\":1}\n{\"kwargs\":{\"text\":\"c\"}}")
	f.Add(`{"sources":[]}`)
	f.Fuzz(func(t *testing.T, text string) {
		sources, err := retrieval.List(text)
		if err != nil {
			return
		}
		found, ok := retrieval.In(retrieval.Tool, result.ParseOrPlain(retrieval.Result(sources)))
		if sources == nil || !ok || len(found) != len(sources) {
			t.Fatalf("%+v came back as %+v", sources, found)
		}
		for i, s := range sources {
			if retrieval.Key(found[i].URL) != retrieval.Key(s.URL) || found[i].Node != nil && found[i].Text != s.Text {
				t.Fatalf("%+v came back as %+v", s, found[i])
			}
		}
	})
}
