package reading

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxPhrase is the length in bytes of the longest text in quotation marks.
const maxPhrase = 2000

// A phrase is text that marks set off: quotation marks, or the ticks of a code span.
type phrase struct {
	// extent includes the marks, and inner does not.
	extent
	inner extent
	code  bool
}

// An opening is a quotation mark that is not closed yet.
type opening struct {
	mark rune
	extent
}

// phrasesIn returns the outermost phrases of a part of text, in order.
func phrasesIn(text string, part extent) []phrase {
	text = text[:part.To]
	var found []phrase
	var open []opening
	for i := part.From; i < part.To; {
		mark, size := utf8.DecodeRuneInString(text[i:])
		here := extent{From: i, To: i + size}
		switch {
		case mark == '\\' && at(text, i+1) < utf8.RuneSelf:
			here.To++
		case mark == '`':
			content, end, closed := codeSpan(text, i)
			here.To = end
			if closed && content.From < content.To {
				found = append(found, phrase{here, content, true})
			}
		case mark == '\'' && len(open) == 0:
			if marked, ok := inApostrophes(text, part.From, i); ok {
				found, here.To = append(found, marked), marked.To
			}
		case !strings.ContainsRune(quotationMarks, mark):
		case len(open) > 0 && closesPhrase(text, here, open[len(open)-1].mark):
			found = withPhrase(found, text, open[len(open)-1].extent, here)
			open = open[:len(open)-1]
		case opensPhrase(text, here):
			open = append(open, opening{mark, here})
		}
		i = here.To
	}
	return found
}

// inApostrophes reads a phrase in straight single marks. Those are apostrophes far more
// often, so they count only after a verb of saying.
func inApostrophes(text string, floor, i int) (phrase, bool) {
	if at(text, i-1) != ' ' || !sayingVerbs.has(strings.TrimRight(leadOf(text[floor:i]), ":,")) {
		return phrase{}, false
	}
	for end := i + 2; end < min(len(text), i+maxPhrase); end++ {
		if text[end] == '\'' && text[end-1] != ' ' && !isAlnum(at(text, end+1)) {
			return phrase{extent: extent{From: i, To: end + 1}, inner: extent{From: i + 1, To: end}}, true
		}
	}
	return phrase{}, false
}

// withPhrase adds the phrase between two marks, in place of those that it holds.
func withPhrase(found []phrase, text string, opener, closer extent) []phrase {
	inner := extent{From: opener.To, To: closer.From}
	if inner.To-inner.From > maxPhrase || strings.TrimSpace(inner.In(text)) == "" {
		return found
	}
	for len(found) > 0 && found[len(found)-1].From > opener.From {
		found = found[:len(found)-1]
	}
	return append(found, phrase{extent: extent{From: opener.From, To: closer.To}, inner: inner})
}

const quotationMarks = `"“”„‘’「」『』«»`

// closersOf returns the marks that may close an opening one. Models mix straight and curly marks.
func closersOf(opener rune) string {
	switch opener {
	case '"', '“', '”':
		return `"”`
	case '„':
		return `"”“`
	case '‘':
		return "’"
	case '「':
		return "」"
	case '『':
		return "』"
	case '«':
		return "»"
	}
	return ""
}

func closesPhrase(text string, mark extent, opener rune) bool {
	if !strings.Contains(closersOf(opener), mark.In(text)) {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(text[:mark.From])
	switch mark.In(text) {
	case `"`:
		// After a space or a bracket, it opens a quote inside the quote.
		opensInner := strings.ContainsRune("([{=", before) && isAlnum(at(text, mark.To))
		return !unicode.IsSpace(before) && !opensInner
	case "’":
		return !isAlnum(at(text, mark.To)) // else it is an apostrophe
	}
	return true
}

func opensPhrase(text string, mark extent) bool {
	opener, _ := utf8.DecodeRuneInString(mark.In(text))
	if opener != '"' && opener != '”' {
		return closersOf(opener) != ""
	}
	// These look the same at both ends, and stand for inches too. They open only a word.
	before := at(text, mark.From-1)
	return at(text, mark.To) > ' ' && !isAlnum(before) && !strings.ContainsRune(".,!?)`%", rune(before))
}

// quote returns the words of a phrase, without the marks of a block quote that it stands in.
func (p phrase) quote(text string) string {
	rows := strings.Split(p.inner.In(text), "\n")
	for i := 1; i < len(rows); i++ {
		rows[i] = strings.TrimLeft(rows[i], "> \t")
	}
	return strings.Join(rows, "\n")
}

// leadOf returns the last word of the text before a phrase, in lower case. "That" is
// passed over after a verb of saying.
func leadOf(before string) string {
	before = strings.TrimRight(before[max(0, len(before)-reach):], " \n>\u00A0*_")
	cut := strings.LastIndexAny(before, " \n") + 1
	lead := strings.ToLower(strings.TrimLeft(before[cut:], "*_"))
	if lead == "that" {
		if verb := leadOf(before[:cut]); sayingVerbs.has(verb) {
			return verb
		}
	}
	return lead
}
