package cite

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/anchor"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/quote"
	"github.com/sayswho-dev/sayswho/internal/textfile"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// A Text is a text file as a Source. It is normalised and indexed once, however
// often it is cited, and is safe for concurrent use.
type Text struct {
	path, text string
	kind       Kind
	matcher    *quote.Source
	outline    func() *anchor.Outline
	valid      func() error
}

// NewText returns a source for the file at path, whose text has LF line ends.
// If kind is empty, the file's name decides it. Text that is not UTF-8 can be
// cited by line, but not quoted.
func NewText(path, text string, kind Kind) *Text {
	syntax := syntaxOf(path, kind)
	if kind = cmp.Or(kind, Code); syntax >= quote.Text {
		kind = Prose
	}
	return &Text{
		path: path, text: text, kind: kind, matcher: quote.New(text, syntax),
		outline: sync.OnceValue(func() *anchor.Outline { return anchor.Parse(path, text) }),
		valid:   sync.OnceValue(func() error { return textfile.Valid(text) }),
	}
}

func syntaxOf(name string, kind Kind) quote.Syntax {
	syntax := quote.SyntaxOf(filekind.Of(name))
	switch {
	case kind == Code && syntax != quote.Code:
		return quote.Verbatim
	case kind == Commented && syntax == quote.Code:
		return quote.Commented
	case kind == Prose && syntax == quote.Code:
		return quote.Text
	}
	return syntax
}

// Select returns one passage for each run of lines, or each definition of the
// anchor, or for the whole file.
func (t *Text) Select(_ context.Context, where Selector) ([]Passage, error) {
	spans := where.Lines
	switch {
	case where.JSONPath != "":
		return nil, &Fault{Malformed, t.path + " is a file, and a JSON path selects from a recorded result", "cite its lines"}
	case where.Anchor != "":
		var err error
		if spans, err = t.anchored(where.Anchor); err != nil {
			return nil, err
		}
	case len(spans) == 0:
		return []Passage{{At: Location{Path: t.path}, Text: t.text, Kind: t.kind, whole: t}}, nil
	}
	passages := make([]Passage, len(spans))
	table := t.matcher.Lines
	for i, s := range spans {
		at := Location{Path: t.path, Start: s.Start, End: s.End}
		switch {
		case s.Start < 1 || s.End < s.Start:
			return nil, &Fault{BadRange, t.path + ":" + s.String() + " is not a range of lines", "lines count from 1, and a range gives the lower number first"}
		case !lines.Span(s).Fits(table.Count()):
			return nil, &Fault{BadRange, fmt.Sprintf("%s is past the end of the file, which has %s", at, t.length()), "correct the line numbers"}
		}
		passages[i] = Passage{At: at, Text: table.Text(lines.Span(s)), Kind: t.kind, whole: t}
	}
	return passages, nil
}

// length says how many lines the file has, and why an editor may show more.
func (t *Text) length() string {
	count := wording.Count(t.matcher.Lines.Count(), "line")
	if strings.Contains(t.text, "\r") {
		return count + " (a carriage return by itself ends no line, here or in git)"
	}
	return count
}

func (t *Text) anchored(name string) ([]Span, error) {
	outline := t.outline()
	var spans []Span
	for _, def := range outline.Find(name) {
		spans = append(spans, Span{def.Start, def.End})
	}
	if len(spans) > 0 {
		return spans, nil
	}
	if outline.IsIETF() {
		if outline.Lacks(name) {
			return nil, &Fault{NotFound, fmt.Sprintf("%s has no section %q", t.path, name), "correct the section's number, or cite lines"}
		}
		return nil, &Fault{UnknownSource, fmt.Sprintf("cannot tell which part of %s is %s", t.path, name), "cite a section or lines instead"}
	}
	// Outside Go, an outline may miss a definition, so the name must be absent
	// altogether. In a document, only an id such as REQ-12 may be no heading's.
	last := strings.TrimSuffix(name[strings.LastIndexAny(name, ".:#/")+1:], "()")
	file := filekind.Of(t.path)
	unsure := !outline.Known() || file.Outline != filekind.GoOutline && len(t.matcher.Find(last, nil).Matches) > 0
	if file.IsProse() && outline.Known() && (!unsure || !strings.ContainsAny(name, "0123456789")) {
		return nil, &Fault{NotFound, fmt.Sprintf("%s has no heading %q", t.path, name), "correct the heading's name, or cite lines"}
	}
	if unsure {
		return nil, &Fault{UnknownSource, fmt.Sprintf("cannot tell where %s defines %s", t.path, name), "cite lines instead"}
	}
	return nil, &Fault{NotFound, fmt.Sprintf("%s does not define %s", t.path, name), "correct the name, or cite lines"}
}
