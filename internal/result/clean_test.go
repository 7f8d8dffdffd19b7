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
