package judge

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/anchor"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/memo"
	"github.com/sayswho-dev/sayswho/internal/reading"
)

// outlines holds the definitions in each version of a file.
type outlines = memo.Map[cite.Pin, *anchor.Outline]

// checkSymbol warns when the identifier named beside a reference is defined
// elsewhere in its file. Such a reference looks wrong from the start, so
// following its lines would only keep it wrong.
func (j *Judge) checkSymbol(ctx context.Context, it *Item, c cite.Citation, f *cite.Finding) {
	if it.Symbol == "" || it.Doc.Dated || it.Accepted != "" || len(it.Lines) != 1 || filekind.Of(c.Pin.Path).IsMarkdown() {
		return
	}
	if it.Kind == reading.Spelled && it.Sureness == reading.Guess {
		return // an example or a plan need not fit
	}
	then := c.Pin
	then.Commit = c.Written
	defs := j.definedElsewhere(ctx, then, it.Symbol, it.Lines[0].Span)
	if len(defs) == 0 {
		j.checkSpelledSymbol(ctx, it, c, f)
		return
	}
	if now := j.definedElsewhere(ctx, c.Pin, it.Symbol, it.Lines[0].Span); len(now) > 0 {
		defs = now
	} else if _, err := j.Resolver.Select(ctx, cite.Citation{Pin: c.Pin, Where: cite.Selector{Anchor: it.Symbol}}); err == nil {
		// It fits now: the document was ahead of the code.
		f.Drift, f.Hint = &cite.Drift{Status: cite.Unknown, Since: c.Written}, ""
		f.Message = fmt.Sprintf("%s is at %s now, but was not when this was written", it.Symbol, f.Cited)
		return
	}
	at := cite.Excerpt{Path: c.Pin.Path, Start: defs[0].Line, End: defs[0].Line}
	f.Reason, f.Candidates = cite.WrongSymbol, []cite.Candidate{{Excerpt: at}}
	f.Message = fmt.Sprintf("%s is defined at %s, not at %s", it.Symbol, at, f.Cited)
	f.Hint = fmt.Sprintf("correct the line, or cite `%s#%s`, which needs no line", it.Named.Path, strings.TrimSuffix(it.Symbol, "()"))
}

// checkSpelledSymbol warns when the file of path:symbol:line has never had that word.
func (j *Judge) checkSpelledSymbol(ctx context.Context, it *Item, c cite.Citation, f *cite.Finding) {
	if !it.SpellsSymbol {
		return
	}
	name := it.Symbol[strings.LastIndexByte(it.Symbol, '.')+1:]
	for _, commit := range []string{c.Written, ""} {
		whole, err := j.Resolver.Select(ctx, cite.Citation{Pin: cite.Pin{Path: c.Pin.Path, Commit: commit}})
		if err != nil || hasWord(whole[0].Text, name) {
			return
		}
	}
	f.Reason, f.Message, f.Hint = cite.WrongSymbol, c.Pin.Path+" has no "+it.Symbol, "correct the name"
}

// definedElsewhere returns the definitions of symbol in a file, unless the cited
// lines have to do with it: they lie in one, use it, or open what it belongs to.
func (j *Judge) definedElsewhere(ctx context.Context, pin cite.Pin, symbol string, cited lines.Span) []anchor.Def {
	whole, err := j.Resolver.Select(ctx, cite.Citation{Pin: pin})
	if err != nil {
		return nil
	}
	table := lines.NewTable(whole[0].Text)
	mentions := func(s lines.Span, name string) bool { return s.Fits(table.Count()) && hasWord(table.Text(s), name) }
	name := strings.TrimSuffix(symbol[strings.LastIndexAny(symbol, ".:#")+1:], "()")
	if mentions(cited, name) {
		return nil
	}
	defs := j.outlineOf(ctx, pin).FindAll(symbol)
	defines := func(s lines.Span) bool {
		return slices.ContainsFunc(defs, func(d anchor.Def) bool { return s.Overlaps(lines.Span{Start: d.Start, End: d.End}) })
	}
	for _, d := range defs {
		owner, _, member := strings.Cut(d.Name, ".")
		head := table.Text(lines.Span{Start: d.Line, End: d.Line})
		// A field or a variant is cited where it is used, under whatever name.
		if member && (d.End == d.Line && !strings.Contains(head, "(") || cited.Start < d.Start && opens(table, cited, owner)) {
			return nil
		}
	}
	// A call may be cited by the first line of its statement.
	for _, line := range []int{cited.Start - 2, cited.Start - 1, cited.End + 1, cited.End + 2} {
		if at := (lines.Span{Start: line, End: line}); defines(cited) || mentions(at, name) && !defines(at) {
			return nil
		}
	}
	return defs
}

// opens reports whether the cited lines start with the head of owner's block.
func opens(table lines.Table, cited lines.Span, owner string) bool {
	if cited.End = cited.Start; !cited.Fits(table.Count()) {
		return false
	}
	head := table.Text(cited)
	return hasWord(head, owner) && slices.ContainsFunc([]string{"impl", "class", "struct", "trait", "interface", "enum"}, func(keyword string) bool {
		return hasWord(head, keyword)
	})
}

func hasWord(text, word string) bool {
	return slices.Contains(strings.FieldsFunc(text, func(r rune) bool {
		return r != '_' && r != '$' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), word)
}
