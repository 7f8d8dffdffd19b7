package redact

import (
	"strings"
	"sync"
)

// A cue says which rules could care about a word. Most words have none, and
// passing over those is what makes the scan fast.
type cue uint8

const (
	nameCue    cue = 1 << iota // it may be a telling name
	memberCue                  // it may be the key of a member that describes a value
	commandCue                 // it may be a program that takes a password
	typingCue                  // it may be a method that types into a field
	keywordCue                 // it may be one of keywords
)

// A trigram is three bytes of a word, in either case, at five bits each.
type trigram uint16

const trigrams = 1 << 15

func (t trigram) then(c byte) trigram { return (t<<5 | trigram(c&0x1f)) % trigrams }

// cues gives a word that has some trigram the cue of each list with a word that
// starts so. It errs only by giving too many.
var cues = sync.OnceValue(func() *[trigrams]cue {
	var table [trigrams]cue
	mark := func(c cue, words string) {
		for word := range strings.FieldsSeq(words) {
			var t trigram
			for i := range min(len(word), 3) {
				t = t.then(word[i])
			}
			table[t] |= c
		}
	}
	for before := range trigram(1 << 5) {
		table[before.then('p').then('w')] |= nameCue // too short a stem for a trigram of its own
	}
	mark(nameCue, tellingStems)
	mark(memberCue, namingKeys+targetKeys+markingKeys+cookieKeys+" type cookies ")
	mark(keywordCue, keywords)
	mark(typingCue, typingMethods)
	for _, c := range commands {
		mark(commandCue, c.programs)
	}
	return &table
})
