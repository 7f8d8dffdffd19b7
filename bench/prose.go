package main

import (
	"math/rand/v2"
	"strings"
)

// An author makes up text, the same for the same seed. Its words have Zipf's
// distribution, so that an index meets both very common and very rare ones.
type author struct {
	*rand.Rand
	vocabulary []string
	rank       *rand.Zipf
}

func newAuthor(seed uint64) *author {
	const size = 20_000
	a := &author{Rand: rand.New(rand.NewPCG(seed, 0))}
	// There are no negations, since a quote may not start right after one.
	a.vocabulary = strings.Fields("the of a to and in is that for it with as be on by this are or an from when each")
	for len(a.vocabulary) < size {
		a.vocabulary = append(a.vocabulary, a.coin())
	}
	a.rank = rand.NewZipf(a.Rand, 1.07, 2, size-1)
	return a
}

// between returns a number from low to high inclusive.
func (a *author) between(low, high int) int { return low + a.IntN(high-low+1) }

func pick[T any](a *author, from []T) T { return from[a.IntN(len(from))] }

// coin makes up a word.
func (a *author) coin() string {
	var word []byte
	for range a.between(2, 4) {
		word = append(word, pick(a, []byte("bcdfgklmnprstvz")), pick(a, []byte("aeiou")))
	}
	return string(word)
}

func (a *author) word() string { return a.vocabulary[a.rank.Uint64()] }

// phrase returns n words with no punctuation.
func (a *author) phrase(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = a.word()
	}
	return strings.Join(words, " ")
}

func (a *author) sentence() string {
	s := capitalize(a.phrase(a.between(5, 12)))
	if a.IntN(2) == 0 {
		s += ", " + a.phrase(a.between(4, 10))
	}
	return s + "."
}

// paragraph returns several sentences on one line.
func (a *author) paragraph() string {
	sentences := make([]string, a.between(3, 7))
	for i := range sentences {
		sentences[i] = a.sentence()
	}
	return strings.Join(sentences, " ")
}

// prose returns about size bytes of wrapped paragraphs.
func (a *author) prose(size int) string {
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(wrap(a.paragraph(), 72) + "\n\n")
	}
	return text.String()
}

func capitalize(s string) string { return strings.ToUpper(s[:1]) + s[1:] }

// wrap refills text to lines of at most width bytes.
func wrap(text string, width int) string {
	var out strings.Builder
	column := 0
	for word := range strings.FieldsSeq(text) {
		if column > 0 && column+1+len(word) > width {
			out.WriteByte('\n')
			column = 0
		} else if column > 0 {
			out.WriteByte(' ')
			column++
		}
		out.WriteString(word)
		column += len(word)
	}
	return out.String()
}
