package quote

import (
	"slices"
	"unicode"
)

// deleted opens struck-out text in a capture. A bracket closes it.
const deleted = "[deleted: "

// A strike is the pair of marks around struck-out words. They are never cut,
// since the words must not read as if they stood.
type strike struct{ open, close region }

// tildeRun pairs the ~~ of Markdown.
func (m *markup) tildeRun(i int) int {
	run := region{i, i + runLength(m.text[i:])}
	switch {
	case m.syntax != Markdown || run.to-run.from != 2:
	case m.tildes != region{} && !unicode.IsSpace(lastRune(m.text[:i])):
		m.struck, m.tildes = append(m.struck, strike{m.tildes, run}), region{}
	case !unicode.IsSpace(firstRune(m.text[run.to:])):
		m.tildes = run
	}
	return run.to
}

// strikeTag pairs the tags that strike out. In plain text, <s> is as likely to
// start a model's sentence.
func (m *markup) strikeTag(tag region) {
	switch n := len(m.strikers); {
	case m.syntax < Markdown:
	case m.text[tag.from+1] != '/':
		m.strikers = append(m.strikers, tag)
	case n > 0:
		m.struck, m.strikers = append(m.struck, strike{m.strikers[n-1], tag}), m.strikers[:n-1]
	}
}

// struckOut returns the mark that strikes out a piece of chain, if no piece
// shows either mark of the pair.
func (s *Source) struckOut(chain []hit) string {
	for _, k := range s.struck {
		inside := func(h hit) bool { return k.open.to <= h.from && h.to <= k.close.from }
		marked := func(h hit) bool { return h.overlaps(k.open) || h.overlaps(k.close) }
		if slices.ContainsFunc(chain, inside) && !slices.ContainsFunc(chain, marked) {
			return s.raw[k.open.from:k.open.to]
		}
	}
	return ""
}
