package redact

import "testing"

func TestSnapshotFields(t *testing.T) {
	for text, want := range map[string]string{
		"- textbox \"Old password\" [ref=e5]: two words\n- text: x":        "- textbox \"Old password\" [ref=e5]: [REDACTED]\n- text: x",
		`uid=1_2 textbox "API key" focusable value="a: b"`:                 `uid=1_2 textbox "API key" focusable value="[REDACTED]"`,
		`- textbox "Email": ada@example.org`:                               `- textbox "Email": [REDACTED]`,
		`- textbox [ref=e2]: typed`:                                        `- textbox [ref=e2]: [REDACTED]`,
		"- Page URL: https://u:pw1@a.test/c?k=one&n=2#t=x\n- /url: /a?b=c": "- Page URL: https://u:[REDACTED]@a.test/c?k=[REDACTED]&n=[REDACTED]#t=[REDACTED]\n- /url: /a?b=[REDACTED]",
		`the textbox "Password" says: too short`:                           `the textbox "Password" says: too short`,
	} {
		if got := new(Redactor).Text(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
