package quote

import (
	"strings"
	"unicode"
)

// chineseNegation returns the negation that text ends with, unless that is the
// end of a question, a double negation or a word that negates nothing.
func chineseNegation(text string) string {
	if !unicode.Is(unicode.Han, lastRune(text)) {
		return ""
	}
	const (
		others = "不得不 不能不 无不 無不 莫不 怪不得 恨不得 巴不得 是不是 能不能 要不要 会不会 會不會 有没有 有沒有 " +
			"有无 有無 虚无 虛無 除非 无非 無非 莫非 是非 南非 北非 东非 東非 西非 中非 淹没 淹沒 沉没 沉沒 埋没 埋沒 吞没 吞沒 出没 出沒"
		negations = "没有 沒有 无法 無法 未能 不能 不是 不要 不会 不會 不得 不应 不應 不 未 没 沒 无 無 非 勿"
	)
	ending := func(words string) string {
		for word := range strings.SplitSeq(words, " ") {
			if strings.HasSuffix(text, word) {
				return word
			}
		}
		return ""
	}
	if ending(others) != "" {
		return ""
	}
	return ending(negations)
}

// joinedNegation returns the Chinese negation that touches the words at a raw
// offset. No edge of a word guards it: 可用 is in 不可用. With a space between,
// it is more often a value, as in 默认：无.
func (s *Source) joinedNegation(at int) string {
	if !unicode.Is(unicode.Han, firstRune(strings.TrimLeft(s.raw[at:], "*"))) {
		return ""
	}
	return chineseNegation(strings.TrimRight(s.raw[:at], "*"))
}

// negationBefore returns the words before raw offset at, if they end in a negation
// that reaches it in the same sentence.
func (s *Source) negationBefore(at int) string {
	if negation := s.joinedNegation(at); negation != "" {
		return negation
	}
	for _, v := range [...]*view{s.unprefixed, s.rendered(), s.plain} {
		if v == nil {
			continue
		}
		if end, exact := v.textAt(at); exact && !strings.HasPrefix(v.text[end:], barrier) || v == s.plain {
			return s.negationInView(v, end, at)
		}
	}
	return ""
}

// negationInView is negationBefore in a view, in whose text at is end.
func (s *Source) negationInView(v *view, end, at int) string {
	bang, ok := strings.CutSuffix(v.text[:end], "!")
	if ok && s.syntax == Code && isWord(firstRune(v.text[end:])) && strings.ContainsRune(" (", lastRune(bang)) {
		return "!"
	}
	before := strings.TrimRight(v.text[:end], "\"'`“‘*_")
	if !strings.HasSuffix(before, " ") {
		return ""
	}
	skip := " "
	if s.syntax == Code || s.syntax == Commented || s.syntax == Output && isRemark(strings.TrimSpace(s.lineBefore(at))) {
		skip += commentMarks
	}
	before = strings.TrimRight(before, skip)
	word, ok := reach(before, skip)
	if !ok {
		return ""
	}
	rest, negation := before[:word.from], before[word.from:word.to]
	if negation != "no" && strings.EqualFold(negation, "no") && standsForNumber(strings.TrimRight(rest, " "), v.text[word.to:]) {
		return ""
	}
	between := region{v.rawEnd(word.to), at}
	if s.sentenceStart(between) > between.from {
		return ""
	}
	// A line of code that is carried on by a comment may still end in a setting.
	inCode := s.syntax == Code || s.syntax == Commented || s.syntax == HTML
	if inCode && strings.TrimSpace(s.lineAfter(between.from)) == "" && isAnswer(strings.TrimSuffix(s.lineBefore(between.from), negation), negation, s.lineAfter(at)) {
		return ""
	}
	from := s.sentenceStart(region{max(0, between.from-200), between.from})
	sentence := region{from, v.rawEnd(len(before))}
	if s.syntax == Commented && v == s.plain && strings.Contains(s.raw[between.from:at], "\n") {
		// Prose that is wrapped outside a comment is not in the rendered view.
		return strings.ToValidUTF8(strings.Join(strings.Fields(s.raw[sentence.from:sentence.to]), " "), "")
	}
	return s.words(sentence)
}

// negationAfter returns the negation that opens what an ellipsis leaves out, if it
// belongs to the verb before that, as in "MUST ..." for "MUST NOT".
func (s *Source) negationAfter(gap region) string {
	_, verb := lastWord(s.raw[max(0, gap.from-16):gap.from])
	if !among(auxiliaries, verb) {
		return ""
	}
	ahead := s.raw[gap.from:min(gap.to, gap.from+80)]
	word := leadingNegation(ahead)
	if word == "" || s.sentenceStart(region{gap.from, gap.from + strings.Index(ahead, word)}) > gap.from {
		return ""
	}
	return word
}

// negationIn returns the part of a gap that lies in the sentence in which the
// quote resumes, if that part holds a negation.
func (s *Source) negationIn(gap region) string {
	start := s.sentenceStart(gap)
	// The items of a list carry on the sentence that ends in its colon.
	if colon := strings.LastIndex(s.raw[gap.from:start], ":\n"); colon >= 0 && s.syntax != Code && s.syntax != Commented && isList(s.raw[gap.from+colon+1:gap.to]) {
		if intro := s.words(region{s.sentenceStart(region{gap.from, gap.from + colon}), gap.from + colon}); hasNegation("", intro) {
			return intro
		}
	}
	kept := strings.TrimSpace(s.lineBefore(start))
	dropped := s.words(region{start, gap.to})
	if hasNegation(kept, dropped) || hasNegation(kept, strings.ReplaceAll(dropped, "- ", "")) {
		return dropped
	}
	if negation := s.joinedNegation(gap.to); len(negation) <= gap.to-gap.from {
		return negation
	}
	return ""
}

// isList reports whether text is only items of a list, the last perhaps just begun.
func isList(text string) bool {
	for line := range strings.Lines(text) {
		if line != "\n" && !strings.ContainsAny(line[:1], "-*+ \t0123456789") {
			return false
		}
	}
	return !strings.HasSuffix(text, "\n")
}

func (s *Source) words(raw region) string {
	v := s.rendered()
	r := v.textRegion(raw)
	return strings.ToValidUTF8(strings.TrimSpace(v.text[r.from:r.to]), "")
}
