package catalog

import (
	"strings"
	"testing"
)

func TestASearchWarnsOfWhatPOSIXReadsOtherwise(t *testing.T) {
	for pattern, want := range map[string]string{
		`colou{,1}r`: "{,1}", `[ab]{,}`: "{,}", `a\{2,3\}`: `\{2,3\}`, `eval\|exec`: `\|`, `caf[[=e=]]`: "[=e=]", `a[[.-.]]b`: "[.-.]",
		`C:[\/]tmp`: `\/`, "\\`#!": "\\`",
		`colou\?r`: `\?`, `[0-9]\+`: `\+`, `\(ab\) c`: `\(`, `x\(ab\)*`: `\)`,
		`c\+\+`: "", `a \+ b`: "", `a\?\.b`: "", `^\+`: "", `eval\(x\)`: "", `a\\+`: "",
		`colou?r`: "", `a{0,1}`: "", `a\{,1}`: "", `[{,1}]`: "", `eval\(`: "", `a \| b`: "", `a\|\|b`: "", `[\w-]+`: "", `[[:digit:]]\.`: "",
		`\[=a=\]`: "", `a\\|b`: "", `\{\}`: "", `[\\/]`: "",
	} {
		got := (&Search{Pattern: pattern, Hits: new(0)}).Warning()
		if (got == "") != (want == "") || want != "" && !strings.Contains(got, "POSIX: "+want+" ") {
			t.Errorf("%s: got %q, want a warning of %q", pattern, got, want)
		}
		if got := (&Search{Pattern: pattern, Hits: new(1)}).Warning(); got != "" {
			t.Errorf("%s has a hit, and yet: %s", pattern, got)
		}
	}
}
