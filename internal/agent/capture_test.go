package agent

import (
	"strings"
	"testing"
)

func TestOutputIsReadInWindowsEncodings(t *testing.T) {
	const line = "the café is full\r\n"
	var wide string
	for _, r := range line {
		wide += string([]byte{byte(r), 0})
	}
	for name, form := range map[string]struct{ mark, line string }{
		"UTF-8 with a BOM": {"\uFEFF", line}, "UTF-16": {"\xFF\xFE", wide},
	} {
		for _, lines := range []int{1, 3 * keep / len(line)} {
			var c capture
			_, _ = c.Write([]byte(form.mark + strings.Repeat(form.line, lines)))
			text := c.text()
			rest := strings.ReplaceAll(text, line, "")
			if rest == text || (lines == 1) != (rest == "") || len(rest) > len("[99999999 bytes not recorded]\n") {
				t.Errorf("%s, %d lines: besides the lines there is %.80q", name, lines, rest)
			}
		}
	}
}
