package result

import "testing"

func TestOneJSONBlockKeepsItsPathsAmongNotes(t *testing.T) {
	for _, c := range []struct{ first, second, want string }{
		{`{\"logs\":[1]}`, `a note`, `{"logs":[1],"sayswho_notes":"a note"}`},
		{`Found:`, `[{\"a\":1}]`, `[{"a":1},"Found:"]`},
		{`[1]`, ` `, `[1]`},
		{`[]`, `no rows`, "[]\nno rows"},
		{`7`, `rows`, "7\nrows"},
	} {
		raw := `[{"type":"text","text":"` + c.first + `"},{"type":"text","text":"` + c.second + `"}]`
		if got, err := Clean([]byte(raw), nil); err != nil || got.Root.Text() != c.want {
			t.Errorf("%s gave %q, %v; want %q", raw, got.Root.Text(), err, c.want)
		}
	}
}

func TestAnUnknownFieldDoesNotStopUnwrapping(t *testing.T) {
	const rows = `[{"type":"text","text":"hi","from":"ann"},{"type":"text","text":"bye","from":"bob"}]`
	for raw, want := range map[string]string{
		`[{"type":"text","text":"{\"a\":1}","mimeType":"application/json"}]`:        `{"a":1}`,
		`[{"type":"text","text":"[1]","x":1},{"type":"text","text":"[2]","x":2}]`:   `[[1],[2]]`,
		`[{"type":"text","text":"a","id":"1"},{"type":"text","text":"b","id":"2"}]`: "a\nb",
		`[{"type":"text","text":"a","x":1},{"type":"image","data":"AAAA"}]`:         "a",
		`{"content":` + rows + `}`: "hi\nbye",
		// These are a tool's own data, which only looks like blocks.
		rows: rows,
		`[{"type":"document","source":"a.pdf","page":3}]`: `[{"type":"document","source":"a.pdf","page":3}]`,
		`[{"type":"text","text":{"content":"a"}}]`:        `[{"type":"text","text":{"content":"a"}}]`,
	} {
		if got, err := Clean([]byte(raw), nil); err != nil || got.Root.Text() != want {
			t.Errorf("%s gave %q, %v; want %q", raw, got.Root.Text(), err, want)
		}
	}
}
