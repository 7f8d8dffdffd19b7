package reading

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/quote"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// A bond is how closely a phrase is tied to a place.
type bond uint8

const (
	// apart is in the same sentence or row, with other words between.
	apart bond = iota
	// linked has only words such as "in" or "says" between.
	linked
	// given is a cell of its own in the place's row, or has the place as its footnote.
	given
	// loose stands before its place, with "(see", "in" or a full stop between.
	loose
	// tight stands before its place, with only a bracket or a dash between.
	tight
)

// A tie is what is known of a phrase beside a place.
type tie struct {
	phrase
	bond bond
	// before is the text of the block that leads up to the phrase.
	before string
	// said is set if a verb of saying reports the phrase.
	said bool
	// shared is set if other places stand as near, so that the words may be theirs.
	shared bool
	// own is set for the phrase right before the place, and not for others of its list.
	own bool
}

// quotation decides whether the marks of a phrase are a quotation of a place, and
// how sure that is. No other code asks that question.
func quotation(text string, t tie, place *Citation) (w Words, ok bool) {
	w = Words{Quote: t.quote(text), Start: t.From, Form: Inline, Sureness: Guess, Negated: quote.EndsInNegation(strings.TrimRight(t.before, " \n>\u00A0*_"))}
	long, lead := isLong(w.Quote), leadOf(t.before)
	switch {
	case place.OfCall():
		// What a tool printed is often shown as code, but so is the command that ran it.
		marked := !t.code || t.said || place.Remote.JSONPath != ""
		if marked && t.bond != apart && (long || isExact(w.Quote) && place.Remote.JSONPath != "") {
			w.Sureness = Likely
		}
		return w, true
	case t.code:
		// People shorten the code that they cite.
		return w, t.said && long
	case lead == "no":
		return w, long // it says that the thing named is not there
	case t.own && place.Anchor == "" && (t.bond == tight || t.bond == loose && long):
		w.Sureness = Sure
		w.MayBeName = readsAsName(w.Quote, lead, t.bond == loose || t.shared)
	case t.bond == apart || t.shared:
		return w, long
	case t.said, t.bond == given && long:
		w.Sureness = Likely
	case !long:
		return w, t.bond == given || t.bond == tight
	default:
		w.Sureness, w.MayBeName = Likely, true
	}
	return w, true
}

// isLong reports whether text is more than a name or a term usually is.
func isLong(text string) bool {
	const words, characters = 3, 6
	unspaced := 0
	for _, r := range text {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			unspaced++
		}
	}
	return unspaced >= characters || len(strings.Fields(text)) >= words
}

// isExact reports whether text has figures or code in it, which nobody paraphrases.
func isExact(text string) bool { return strings.ContainsAny(text, "0123456789=()") }

// exactLeads start the words after which a phrase is meant word for word.
const exactLeads = "say said read stat writ wrot print log show report not claim quot return contain " +
	"mention declar warn err fail with messag line text comment output emit include has have that"

// readsAsName reports whether a phrase right before its reference may only be a
// name: no verb reports it, and it is short, loosely tied, or brought in as a name is.
func readsAsName(text, lead string, looselyTied bool) bool {
	reported := slices.ContainsFunc(strings.Fields(exactLeads), func(stem string) bool { return strings.HasPrefix(lead, stem) })
	switch {
	case reported, strings.HasSuffix(lead, ":"), isExact(text):
		return false
	case looselyTied, namingWords.has(lead):
		return true
	case lead == "see" || lead == "under":
		return unicode.IsUpper([]rune(strings.TrimSpace(text))[0])
	}
	isWord := len(lead) > 3 && strings.Trim(lead, "abcdefghijklmnopqrstuvwxyz") == ""
	return isWord && len(strings.Fields(text)) <= 3
}

// standsOut reports whether a phrase with no source is presented as someone's
// words. A code span with operators or flags is code or a command.
func (p phrase) standsOut(text string) bool {
	inner := p.inner.In(text)
	isCode := p.code && (strings.ContainsAny(inner, "=(){}|/$<>") || strings.Contains(inner, " -"))
	return isLong(inner) && !isCode
}

// surenessOfPlace says whether a reference claims that its place exists. An example,
// a plan and a denial do not. before and after are the rest of its sentence.
func surenessOfPlace(name, before, after string) Sureness {
	lead, rest := wordsOf(strings.ToLower(before)), wordsOf(strings.ToLower(after))
	isSupposed := bringsInExample(lead) && startsWith(rest, "would")
	if isExample(name, lead) || isInSample(before) || isSupposed || isPlan(lead, rest) || isDenial(lead, rest) {
		return Guess
	}
	return Sure
}

// surenessOfKey doubts an anchor into settings. Any project has a package.json, so
// package.json#exports may well be the reader's.
func surenessOfKey(ref spelling.Ref) Sureness {
	switch {
	case ref.Anchor == "" || !isKeyed(filekind.Of(ref.Path)):
		return Sure
	case filekind.IsEverywhere(ref.Path) && !strings.ContainsAny(ref.Anchor, "./"):
		return Guess
	}
	return Likely
}

func isExample(name string, lead []string) bool {
	const (
		placeholders wordList = " foo bar baz file filename myfile my_file somefile some_file yourfile your_file example "
		ofForm       wordList = " reference references citation citations cite format formatted form syntax notation style spelling "
	)
	base := path.Base(name)
	if strings.Contains(name, "path/to/") || placeholders.has(strings.TrimSuffix(base, path.Ext(base))) {
		return true
	}
	if endsIn(lead, "like") {
		return !endsIn(lead, "it looks like", "seems like", "seem like", "sounds like", "feels like") && !startsWith(lead, "looks like")
	}
	// "Such as" brings in real places too, unless the sentence is about how to write one.
	instance := endsIn(lead, "as", "e g", "example", "instance", "format", "form")
	return instance && slices.ContainsFunc(lead, ofForm.has)
}

func bringsInExample(lead []string) bool { return endsIn(lead, "for example", "for instance", "e g") }

// isInSample reports whether the text before a place opens a sample of wording, as in: e.g., "See a.go:1".
func isInSample(before string) bool {
	lead, sample, opens := strings.Cut(before, `"`)
	return opens && !strings.Contains(sample, `"`) && bringsInExample(wordsOf(strings.ToLower(lead)))
}

func isPlan(lead, rest []string) bool {
	const (
		intending wordList = " will ll would d plan planned propose proposed proposal suggest should could next todo going let "
		making    wordList = " create creating add adding introduce extract move split "
	)
	if endsIn(lead, "create", "creating", "add", "adding", "a new", "new file", "new module", "new test") {
		return true
	}
	if slices.ContainsFunc(lead, intending.has) && slices.ContainsFunc(lead, making.has) {
		return true
	}
	return startsWith(rest, "new", "to be created", "to be added", "to be written", "will hold", "will contain", "would hold", "would contain")
}

func isDenial(lead, rest []string) bool {
	const filler wordList = " the a any that this which but it file path line reference "
	const citing wordList = " reference citation cited "
	if slices.ContainsFunc(lead, citing.has) && startsWith(rest, "was wrong", "was incorrect", "was a mistake", "was mistaken", "is wrong") {
		return true
	}
	for len(lead) > 0 && filler.has(lead[len(lead)-1]) {
		lead = lead[:len(lead)-1]
	}
	for len(rest) > 0 && filler.has(rest[0]) {
		rest = rest[1:]
	}
	return endsIn(lead, "not find", "t find", "cannot find", "unable to find", "failed to find", "not locate", "t locate",
		"not open", "t open", "is no", "s no", "no such", "wrong about", "wrongly cited", "mistakenly cited", "incorrectly cited") ||
		startsWith(rest, "does not exist", "doesn t exist", "did not exist", "didn t exist", "no longer exists", "never existed",
			"was not found", "wasn t found", "could not be found", "is not there", "isn t there", "is not in the", "isn t in the")
}

// endsIn reports whether words end in one of some runs of words.
func endsIn(words []string, runs ...string) bool {
	const longest = 3
	tail := " " + strings.Join(words[max(0, len(words)-longest):], " ")
	return slices.ContainsFunc(runs, func(run string) bool { return strings.HasSuffix(tail, " "+run) })
}

// startsWith reports whether words start with one of some runs of words.
func startsWith(words []string, runs ...string) bool {
	const longest = 4
	head := strings.Join(words[:min(len(words), longest)], " ") + " "
	return slices.ContainsFunc(runs, func(run string) bool { return strings.HasPrefix(head, run+" ") })
}
