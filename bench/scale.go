package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

const scaleSource = "source.txt"

// A scaleInput is a repository with one source and one document that quotes it.
type scaleInput struct {
	name, source string
	quotes       []scaleQuote
}

// A scaleQuote is a quote, and where the source has it.
type scaleQuote struct {
	text string
	at   span
}

func (q scaleQuote) isAbsent() bool { return q.at == span{} }

func runScale(b *bench, dir string) error {
	a := newAuthor(1)
	small, large, huge := a.prose(400*kb), a.prose(4*mb), a.prose(5*mb)
	repeated := wrap(strings.Repeat("buffalo ", 5*mb/len("buffalo ")), 72) + "\n"
	herd := strings.Repeat("buffalo ", 2*kb/len("buffalo "))
	passage := strings.Fields(huge[len(huge)/2:][:2*kb])
	passage[len(passage)/2] = "bison"

	inputs := []scaleInput{
		{"10-quotes", small, trueQuotes(a, small, 10)},
		{"10000-quotes", small, trueQuotes(a, small, 10_000)},
		{"100000-quotes", large, trueQuotes(a, large, 100_000)},
		{"ordinary-miss", huge, absent(strings.Join(passage[1:len(passage)-1], " "))},
		// Both agree with the source everywhere, up to their last word. The
		// second is even a substring, and fails only for ending inside a word.
		{"repeated-word", repeated, absent(herd + "bison")},
		{"repeated-word-cut", repeated, absent(herd + "buff")},
	}
	for _, in := range inputs {
		if err := in.writeAndVerify(b, filepath.Join(dir, in.name)); err != nil {
			return fmt.Errorf("%s: %w", in.name, err)
		}
	}

	for _, format := range []string{"text", "json"} {
		var jobs []*job
		for _, in := range inputs {
			check := b.sayswho(filepath.Join(dir, in.name), "check", "--format", format)
			jobs = append(jobs, jobOf(check.exits(in.status())))
		}
		if err := b.measure(jobs...); err != nil {
			return err
		}
		few, many, tenfold, miss, repeatedMiss, cutMiss := jobs[0], jobs[1], jobs[2], jobs[3], jobs[4], jobs[5]
		b.ratio(format+": 10,000 quotes / 10 quotes, of 400 KB", many, few, 15)
		b.ratio(format+": 100,000 quotes of 4 MB / 10,000 of 400 KB", tenfold, many, 12)
		b.memory(format+": memory for 100,000 quotes of 4 MB", tenfold, 256*mb)
		b.ratio(format+": miss in 5 MB of one word / in prose", repeatedMiss, miss, 2)
		b.ratio(format+": the same, ending inside the word", cutMiss, miss, 2)
	}
	return nil
}

// status is the exit status that a check of the input must have.
func (in scaleInput) status() int {
	if slices.ContainsFunc(in.quotes, scaleQuote.isAbsent) {
		return 1
	}
	return 0
}

func (in scaleInput) writeAndVerify(b *bench, dir string) error {
	var doc strings.Builder
	for _, q := range in.quotes {
		doc.WriteString(blockQuote(q.text, scaleSource))
	}
	if err := b.commitFiles(dir, map[string]string{scaleSource: in.source, "quotes.md": doc.String()}); err != nil {
		return err
	}
	findings, err := b.findings(dir, len(in.quotes))
	if err != nil {
		return err
	}
	for i, q := range in.quotes {
		outcome, reason := "match", ""
		if q.isAbsent() {
			outcome, reason = "mismatch", "not_found"
		}
		if f := findings[i]; f.Outcome != outcome || f.Reason != reason || f.Found != q.at {
			return fmt.Errorf("%s:%d: got %s %q at %s, want %s %q at %s",
				f.File, f.Line, f.Outcome, f.Reason, f.Found, outcome, reason, q.at)
		}
	}
	return nil
}

func absent(text string) []scaleQuote { return []scaleQuote{{text: wrap(text, 60)}} }

// trueQuotes returns n rewrapped passages of source, each long enough to be unique.
func trueQuotes(a *author, source string, n int) []scaleQuote {
	var words []string
	var lineOf []int
	for i, line := range strings.Split(source, "\n") {
		for word := range strings.FieldsSeq(line) {
			words, lineOf = append(words, word), append(lineOf, i+1)
		}
	}
	quotes := make([]scaleQuote, n)
	for i := range quotes {
		length := a.between(12, 30)
		first := a.IntN(len(words) - length)
		quotes[i] = scaleQuote{
			text: wrap(strings.Join(words[first:first+length], " "), a.between(50, 100)),
			at:   span{scaleSource, lineOf[first], lineOf[first+length-1]},
		}
	}
	return quotes
}
