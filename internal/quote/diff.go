package quote

import (
	"slices"
	"strings"
	"unicode"
)

// A Word is one word of a diff.
type Word struct {
	Text    string
	Spaced  bool // whitespace came before it
	Differs bool // the other text lacks it
}

// Diff splits two texts into words and marks those that they do not share.
// Differences that prose would fold are marked only when there are no others.
func Diff(a, b string) (left, right []Word) {
	left, right = diffWords(a), diffWords(b)
	if !markDiffering(left, right, looseKey) {
		markDiffering(left, right, func(word string) string { return word })
	}
	return left, right
}

// splitWords splits at whitespace, and around each character of a script that
// has no spaces.
func splitWords(text string) []region {
	var words []region
	open := false
	for i, r := range text {
		single := unspaced(r)
		if open && (single || unicode.IsSpace(r)) {
			words[len(words)-1].to, open = i, false
		}
		if single {
			words = append(words, region{i, i + len(string(r))})
		} else if !open && !unicode.IsSpace(r) {
			words, open = append(words, region{i, len(text)}), true
		}
	}
	return words
}

func diffWords(text string) []Word {
	_, furniture := pageCuts(text)
	var words []Word
	end := 0
	for _, r := range splitWords(text) {
		for len(furniture) > 0 && furniture[0].to <= r.from {
			furniture = furniture[1:]
		}
		if len(furniture) > 0 && furniture[0].from <= r.from {
			continue
		}
		if n := len(words); n > 0 && brokenWord(words[n-1].Text, text[end:r.from], text[r.from:]) {
			words[n-1].Text += text[r.from:r.to]
		} else {
			words = append(words, Word{Text: text[r.from:r.to], Spaced: n > 0 && r.from > end})
		}
		end = r.to
	}
	return words
}

func brokenWord(left, gap, right string) bool {
	stem, hyphen := strings.CutSuffix(left, "-")
	return hyphen && isWord(lastRune(stem)) && isWord(firstRune(right)) && strings.Contains(gap, "\n")
}

func looseKey(word string) string {
	if mayFold(word) {
		word = foldProse(word, nil).key
	}
	return strings.ReplaceAll(strings.ReplaceAll(word, "*", ""), "`", "")
}

// markDiffering marks the words outside a longest common subsequence, and
// reports whether there are any. Past the budget, all between the common start
// and the common end is marked.
func markDiffering(left, right []Word, key func(string) string) bool {
	keys := func(words []Word) []string {
		list := make([]string, len(words))
		for i, w := range words {
			list[i] = key(w.Text)
		}
		return list
	}
	a, b := keys(left), keys(right)
	if slices.Equal(a, b) {
		return false
	}
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b, left, right = a[1:], b[1:], left[1:], right[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	for i := range a {
		left[i].Differs = true
	}
	for j := range b {
		right[j].Differs = true
	}
	if len(a)*len(b) > maxCells {
		return true
	}
	width := len(b) + 1
	common := make([]uint16, (len(a)+1)*width)
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			if at := i*width + j; a[i] == b[j] {
				common[at] = common[at+width+1] + 1
			} else {
				common[at] = max(common[at+width], common[at+1])
			}
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] == b[j]:
			left[i].Differs, right[j].Differs = false, false
			i, j = i+1, j+1
		case common[(i+1)*width+j] >= common[i*width+j+1]:
			i++
		default:
			j++
		}
	}
	return true
}
