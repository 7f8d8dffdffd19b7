// Package names says whether a file has a name, whether it defines it, and which file a
// written path means. It does no I/O; package stale asks it about the tree and its history.
//
// The two questions lean opposite ways, so that a doubt ends in silence. Almost any use of
// a name shows that the project still has it. Only a definition shows that it ever did.
package names

import (
	"path"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/drift"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// A Search looks for many terms in one pass over a text. It is safe for concurrent use.
type Search struct {
	// needles are listed under the longest run of word bytes in each.
	needles map[string][]needle
	// lengths has, for each first byte, a bit for the length of each such run.
	lengths [256]uint64
}

// A needle is one way to write a term.
type needle struct {
	term   spelling.Term
	text   string
	offset int // of its longest run
}

// NewSearch returns a search for some distinct terms.
func NewSearch(terms []spelling.Term) *Search {
	s := &Search{needles: map[string][]needle{}}
	for _, term := range terms {
		for _, text := range spellings(term) {
			runs := strings.FieldsFunc(text, func(r rune) bool { return !isWordByte(byte(r)) })
			if len(runs) == 0 {
				continue
			}
			run := slices.MaxFunc(runs, func(a, b string) int { return len(a) - len(b) })
			s.needles[run] = append(s.needles[run], needle{term, text, strings.Index(text, run)})
			s.lengths[run[0]] |= 1 << (len(run) % 64)
		}
	}
	return s
}

// spellings returns the ways in which code may write a term. Libraries make flags of the
// names of fields, and variables of a prefix and a key.
func spellings(term spelling.Term) []string {
	list := []string{term.Word}
	switch term.Kind {
	case spelling.PathTerm:
		return []string{bare(term.Word)}
	case spelling.FlagTerm:
		name := strings.TrimPrefix(term.Word, "--")
		list = append(list, inEveryCase(name)...)
		for _, prefix := range []string{"no-", "with-", "without-", "enable-", "disable-"} {
			if rest, ok := strings.CutPrefix(name, prefix); ok {
				list = append(list, inEveryCase(rest)...)
			}
		}
	case spelling.VariableTerm:
		_, key, _ := strings.Cut(term.Word, "_")
		list = append(list, strings.ToLower(term.Word))
		if strings.Contains(key, "_") {
			list = append(list, key, strings.ToLower(key))
		}
	case spelling.IdentifierTerm:
		if strings.Contains(term.Word, "-") {
			list = append(list, strings.ReplaceAll(term.Word, "-", "_"))
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// inEveryCase writes dry-run also as dry_run, dryRun and DryRun.
func inEveryCase(name string) []string {
	if name == "" {
		return nil
	}
	var pascal string
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '-' }) {
		pascal += strings.ToUpper(word[:1]) + word[1:]
	}
	return []string{name, strings.ReplaceAll(name, "-", "_"), name[:1] + pascal[1:], pascal}
}

// MayUse reports whether a file is searched. What only documents say keeps no name alive.
func MayUse(file string) bool {
	isNotice := path.Ext(file) == "" && filekind.Of(file).IsProse() // README, NEWS
	return !reading.IsDocument(file) && !isNotice
}

// Used returns the terms that a file uses outside its comments, of those that are wanted.
func (s *Search) Used(path, text string, wanted func(spelling.Term) bool) []spelling.Term {
	var used []spelling.Term
	found := map[spelling.Term]bool{}
	runner := runnerOf(path)
	comments := sync.OnceValue(func() []drift.Comment { return commentsOf(path, text) })
	for end := 0; end < len(text); end++ {
		start := end
		for end < len(text) && isWordByte(text[end]) {
			end++
		}
		if s.lengths[text[start]]&(1<<((end-start)%64)) == 0 {
			continue
		}
		for _, n := range s.needles[text[start:end]] {
			switch at := start - n.offset; {
			case !standsAt(text, at, n.text, n.term.Kind):
			case n.term.Kind == spelling.ScriptTerm && n.term.Runner != runner:
			case n.term.Kind == spelling.PathTerm && !keepsPath(path, n.text):
			case !found[n.term] && wanted(n.term) && !inComment(comments(), at):
				used, found[n.term] = append(used, n.term), true
			}
		}
	}
	return used
}

// keepsPath reports whether a path in a file may be that of something made when the project runs.
// Tests make up files. Data that names a page or a program is a log, or a list of redirects.
func keepsPath(file, named string) bool {
	class := filekind.Of(named).Class
	return filekind.RoleOf(file) == filekind.Own && (filekind.Of(file).Class == filekind.Code || class != filekind.Code && class != filekind.Prose)
}

// commentsOf returns the comments of code. Those of settings often list what may be set.
func commentsOf(path, text string) []drift.Comment {
	if filekind.Of(path).Class != filekind.Code {
		return nil
	}
	return drift.Comments(path, text)
}

func inComment(comments []drift.Comment, at int) bool {
	i := sort.Search(len(comments), func(i int) bool { return comments[i].To > at })
	return i < len(comments) && comments[i].From <= at
}

// standsAt reports whether a word is at an offset, and is no part of a longer one.
func standsAt(text string, at int, word string, kind spelling.TermKind) bool {
	if at < 0 || !strings.HasPrefix(text[at:], word) {
		return false
	}
	joins := func(i int) bool {
		return i >= 0 && i < len(text) && (isWordByte(text[i]) || text[i] == '-' && kind != spelling.IdentifierTerm && kind != spelling.VariableTerm)
	}
	return !joins(at-1) && !joins(at+len(word))
}

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_'
}
