package reading

import "strings"

// BlockQuote writes quote and its attribution so that Extract reads both back
// whole. A quote that would be misread as it stands is put in a code fence.
func BlockQuote(quote, attribution string) string {
	plain := blockQuote(quote, attribution)
	if found := Extract("", plain); len(found) == 1 && found[0].Quote == quote && !found[0].Ignored {
		return plain
	}
	fence := "```"
	for strings.Contains(quote, fence) {
		fence += "`"
	}
	return blockQuote(fence+"\n"+quote+"\n"+fence, attribution)
}

func blockQuote(quote, attribution string) string {
	var b strings.Builder
	for line := range strings.SplitSeq(quote+"\n"+attribution, "\n") {
		if line == "" {
			b.WriteString(">\n")
		} else {
			b.WriteString("> " + line + "\n")
		}
	}
	return b.String()
}
