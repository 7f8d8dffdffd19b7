package main

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
)

// duvetTypes are in the order of covered_by.
var duvetTypes = []string{"implementation", "test", "implication", "exception", "todo"}

// letters keeps the ASCII letters and digits of a text, so that how it was wrapped does not matter.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return r
	}, text)
}

// extracted reads one of the snapshots of duvet's own tests of extraction.
func extracted(snapshot string) []requirement {
	var list []requirement
	section := ""
	for line := range strings.Lines(snapshot) {
		value := strings.Trim(strings.TrimSpace(line), `",`)
		switch {
		case strings.HasPrefix(line, `        "`):
			section = value
		case strings.HasPrefix(line, "            level: "):
			list = append(list, requirement{Anchor: section, Level: strings.ToUpper(strings.TrimPrefix(value, "level: "))})
		case strings.HasPrefix(line, `                "`):
			list[len(list)-1].Text += value + " "
		}
	}
	return list
}

// A duvetSnapshot has the marked text of each section, by the letters of its specification's name and its id.
type duvetSnapshot map[[2]string]*markedText

// A markedText is letters, each with the labels that duvet gives it.
type markedText struct {
	letters string
	labels  [][]string
	// claimed is set for those that are part of one of our requirements.
	claimed []bool
}

func sectionKey(source, id string) [2]string {
	name := path.Base(source)
	return [2]string{strings.TrimSuffix(strings.TrimSuffix(name, ".txt"), ".html"), letters(id)}
}

// readSnapshot reads duvet's report of a project. duvet lists an RFC once for each of its addresses.
func readSnapshot(text string) duvetSnapshot {
	snapshot := duvetSnapshot{}
	var source string
	var section *markedText
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if rest, ok := strings.CutPrefix(line, "SPECIFICATION: "); ok {
			source = strings.TrimSuffix(rest[strings.LastIndexByte(rest, '(')+1:], ")")
		} else if strings.HasPrefix(line, "SECTION: ") {
			key := sectionKey(source, line[strings.LastIndex(line, "(#"):])
			if snapshot[key] == nil {
				snapshot[key] = &markedText{}
			}
			section = snapshot[key]
		} else if rest, ok := strings.CutPrefix(line, "TEXT["); ok {
			labels, words, _ := strings.Cut(rest, "]:")
			words = letters(words)
			section.letters += words
			section.labels = append(section.labels, slices.Repeat([][]string{strings.Split(labels, ",")}, len(words))...)
			section.claimed = append(section.claimed, make([]bool, len(words))...)
		}
	}
	return snapshot
}

// coveredBy returns the types that duvet gives every letter of one of our requirements.
func (s duvetSnapshot) coveredBy(source string, r requirement) []string {
	section, words := s[sectionKey(source, r.Anchor)], letters(r.Text)
	if section != nil && !strings.Contains(section.letters, words) {
		words = strings.TrimPrefix(words, "A") // a snapshot leaves out a run of one letter at the end of a line
	}
	covers := map[string]bool{}
	for from := 0; section != nil && strings.Contains(section.letters[from:], words); from += len(words) {
		from += strings.Index(section.letters[from:], words)
		for _, kind := range duvetTypes {
			lacks := func(labels []string) bool { return !slices.Contains(labels, kind) }
			covers[kind] = covers[kind] || !slices.ContainsFunc(section.labels[from:from+len(words)], lacks)
		}
		copy(section.claimed[from:], slices.Repeat([]bool{true}, len(words)))
	}
	return slices.DeleteFunc(slices.Clone(duvetTypes), func(kind string) bool { return !covers[kind] })
}

// unclaimed lists what duvet calls a requirement and covered, but is part of none of ours.
func (s duvetSnapshot) unclaimed() []string {
	var list []string
	for _, key := range slices.SortedFunc(maps.Keys(s), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		section := s[key]
		isLeft := func(i int) bool {
			return i < len(section.labels) && !section.claimed[i] && len(section.labels[i]) > 1 && section.labels[i][0][0] == '!'
		}
		for i := 0; i < len(section.labels); i++ {
			from := i
			for isLeft(i) {
				i++
			}
			// Less is the number or bullet of an item, which duvet takes for part of its sentence.
			if i-from > 3 {
				list = append(list, fmt.Sprintf("%s#%s: only duvet's: %.80s", key[0], key[1], section.letters[from:i]))
			}
		}
	}
	return list
}
