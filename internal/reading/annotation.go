package reading

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/drift"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/spec"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// An Annotation is what a citation in duvet's form says besides its words:
//
//	target:  //= https://example.org/spec#section-2.1
//	keys:    //= type=test
//	words:   //# A sender MUST wait for a receipt.
type Annotation struct {
	// Source is a URL or a path, and Section what follows its "#".
	Source, Section string
	Type            spec.Type
	// Level is that of a requirement that it declares, if it gives one.
	Level                  spec.Level
	Reason, Feature, Issue string
	// Whole is all its lines. Body is those of its words, or in a TOML file their string.
	Whole, Body spelling.Extent
	// Mark opens each line of its words. It is "" in a TOML file.
	Mark string
}

// A Style is what duvet's config says of the annotations in a file.
type Style struct {
	// Meta opens the lines of the target and the keys, and Content those of the words.
	// Without them, the file is one of TOML entries.
	Meta, Content string
	// Type is that of an annotation which gives none.
	Type spec.Type
}

// Target returns the source with its section.
func (a *Annotation) Target() string {
	if a.Section == "" {
		return a.Source
	}
	return a.Source + "#" + a.Section
}

// Citing returns the citation that an annotation makes of some words, as if it had been read.
func (a *Annotation) Citing(quote string) Citation { return a.citation(extent{}, quote, "") }

// set takes one key and its value, and returns what is wrong with them, or "".
func (a *Annotation) set(key, value string) string {
	var err error
	switch key {
	case "source":
		a.Source, a.Section, _ = strings.Cut(value, "#")
	case "type":
		a.Type, err = spec.ParseType(value)
	case "level":
		if !strings.EqualFold(value, "auto") {
			a.Level, err = spec.ParseLevel(value)
		}
	case "reason":
		a.Reason = strings.TrimSpace(a.Reason + " " + strings.Join(strings.Fields(value), " "))
	case "feature":
		a.Feature = value
	case "tracking-issue":
		a.Issue = value
	case "format": // the text tells its own format
		if !slices.Contains([]string{"auto", "ietf", "markdown", "md"}, strings.ToLower(value)) {
			return fmt.Sprintf("%q is not a format: use ietf or markdown", value)
		}
	default:
		return fmt.Sprintf("%q is not a key: use source, type, level, format, reason, feature or tracking-issue", key)
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

// citation returns an annotation as a citation that is spelled at some place.
func (a *Annotation) citation(at extent, quote, fault string) Citation {
	c := Citation{Kind: Annotated, Annotation: a, Words: Words{Quote: quote, Start: a.Body.From, Form: Block}}
	if ref, ok := spelling.Target(a.Source, extent{To: len(a.Source)}); ok && ref.Remote != nil {
		c.Remote, c.Version, c.Path = ref.Remote, ref.Version, ref.Path
		a.Source = withoutCredentials(a.Source)
	} else {
		c.Path = strings.ReplaceAll(a.Source, `\`, "/")
	}
	c.At, c.Anchor, c.Malformed = at, a.Section, fault
	if a.Source == "" && fault == "" {
		c.Malformed = "the annotation names no specification"
	}
	if quote == "" && c.Malformed == "" {
		c.Form = Reference // it points at the heading
	}
	return c
}

func withoutCredentials(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	host, _, _ := strings.Cut(rest, "/")
	return scheme + "://" + rest[strings.LastIndexByte(host, '@')+1:]
}

// markBytes are those of which the marks of comments are made.
const markBytes = "/#*;%-!'@:(\" "

// styleOf returns the style of a line that may open an annotation. Without a config, any
// mark of a comment serves, with "=" after it.
func styleOf(line string, given []Style) (Style, bool) {
	for _, style := range given {
		if style.Meta != "" && strings.HasPrefix(line, style.Meta) {
			return style, true
		}
	}
	const longestMark = len("# //@")
	mark := line[:len(line)-len(strings.TrimLeft(line, markBytes))]
	if mark == "" || len(mark) > longestMark || at(line, len(mark)) != '=' || strings.ContainsAny(mark[len(mark)-1:], " :(\"") {
		return Style{}, false
	}
	return Style{Meta: mark + "=", Content: mark + "#"}, !isSwitchedOff(mark)
}

// isSwitchedOff reports whether a mark is that of an annotation which was commented out with its
// code, as in "// //". In "# //", the first part only makes a comment of another language's mark.
func isSwitchedOff(mark string) bool {
	outer, inner, isNested := strings.Cut(mark, " ")
	return strings.HasPrefix(mark, "////") || isNested && (outer == "//" || at(inner, 0) == at(outer, 0))
}

// contentMark returns the mark with which a line gives the words of an annotation. duvet
// sets up Python and Ruby with "##%", since "###" is common there.
func (s Style) contentMark(line string) (string, bool) {
	if strings.HasPrefix(line, s.Content) {
		return s.Content, true
	}
	other := strings.TrimSuffix(s.Meta, "=") + "%"
	return other, strings.HasPrefix(line, other)
}

// annotations returns those in the comments of a source file, in order.
func annotations(name, text string, styles []Style) []Citation {
	var found []Citation
	inComment := commentTester(name, text)
	for from := nextOpening(text, 0, styles); from < len(text); {
		end := lineEnd(text, from)
		line := strings.TrimLeft(text[from:end], " \t")
		if style, ok := styleOf(line, styles); ok {
			c, isOne := annotationAt(text, from, style)
			// The marks that the config names are read as duvet reads them, in strings too.
			if isOne && (slices.Contains(styles, style) || inComment(c.At.To-1)) {
				found = append(found, c)
			}
			end = lineEnd(text, c.Annotation.Whole.To)
		}
		from = nextOpening(text, min(len(text), end+1), styles)
	}
	return found
}

// nextOpening returns the start of the next line that may open an annotation, or the length
// of the text. from is the start of a line.
func nextOpening(text string, from int, styles []Style) int {
	if len(styles) > 0 {
		return from
	}
	for {
		n := strings.IndexByte(text[from:], '=')
		if n < 0 {
			return len(text)
		}
		from += n + 1
		if c := at(text, from-2); c != ' ' && strings.IndexByte(markBytes, c) >= 0 {
			return lineStart(text, from)
		}
	}
}

// annotationAt reads the lines from an offset that have a style's marks. It reports whether
// they are meant as an annotation: "//= require jquery" and "//=====" are not.
func annotationAt(text string, from int, style Style) (Citation, bool) {
	a := &Annotation{Type: cmp.Or(style.Type, spec.Implementation), Whole: extent{From: from, To: lineEnd(text, from)}}
	var first extent
	var words, keys []string
	fault, hasKey := "", false
	for from < len(text) {
		end, closes := endInComment(text, from, style)
		line := strings.TrimLeft(text[from:end], " \t")
		rest, isMeta := strings.CutPrefix(line, style.Meta)
		mark, isContent := style.contentMark(line)
		// One mark may start with the other, as "//@#" does with "//@".
		isContent = isContent && (!isMeta || len(mark) > len(style.Meta))
		if !isContent && (!isMeta || words != nil || drawsLine(rest)) {
			break
		}
		if isContent {
			if words == nil {
				a.Body.From, a.Mark = end-len(line), mark
			}
			a.Body.To = end
			words = append(words, strings.TrimSpace(line[len(mark):]))
		} else {
			key, value := cutKey(rest)
			if key == "source" && a.Section != "" && !hasKey {
				break // two targets in a row, each of which points at a heading
			}
			wrong := a.set(key, value)
			if key != "reason" && slices.Contains(keys, key) {
				wrong = fmt.Sprintf("the annotation gives its %s twice", key)
			}
			if keys == nil {
				first = extent{From: end - len(line), To: from + len(strings.TrimRight(text[from:end], " \t"))}
			}
			fault, keys = cmp.Or(fault, wrong), append(keys, key)
			hasKey = hasKey || key == "type" || key == "reason"
		}
		a.Whole.To, from = end, end+1
		if closes {
			break
		}
	}
	if words == nil {
		a.Body = extent{From: a.Whole.To, To: a.Whole.To}
	}
	isPlace := !strings.ContainsAny(a.Source, " \t") && (strings.Contains(a.Source, "://") || filekind.Of(a.Source).IsProse())
	isMeant := isPlace && (a.Section != "" || words != nil || hasKey) || words != nil && (hasKey || isSection(a.Section))
	return a.citation(first, strings.Trim(strings.Join(words, "\n"), "\n"), fault), isMeant && keys != nil
}

// endInComment returns the end of the line at an offset, less the mark that closes its block comment.
func endInComment(text string, from int, style Style) (end int, closes bool) {
	line := strings.TrimRight(text[from:lineEnd(text, from)], " \t")
	open, closes := strings.CutSuffix(line, " */")
	if !closes || !strings.Contains(style.Meta, "*") {
		return lineEnd(text, from), false
	}
	return from + len(open), true
}

func isSection(fragment string) bool { return fragment != "" && !strings.ContainsAny(fragment, " \t") }

// drawsLine reports whether the rest of a line only draws a line, or is blank.
func drawsLine(rest string) bool {
	return strings.HasPrefix(rest, "=") || strings.TrimSpace(rest) == ""
}

// cutKey reads "key=value". Anything else is the target, even a URL with "=" in it.
func cutKey(meta string) (key, value string) {
	key, value, ok := strings.Cut(meta, "=")
	if !ok || strings.Contains(key, "://") {
		return "source", strings.TrimSpace(meta)
	}
	return strings.TrimSpace(key), strings.TrimSpace(value)
}

// annotationsOf returns the annotations of any file. The second result is set for one of
// duvet's TOML files, whose comments are somebody else's words.
func annotationsOf(name, text string, styles []Style) (found []Citation, isEntries bool) {
	kind := filekind.Of(name)
	isDeclared := slices.ContainsFunc(styles, func(s Style) bool { return s.Meta == "" })
	switch {
	case kind.Language == "toml" && (isDeclared || hasEntries(text)):
		return entries(text), true
	case len(styles) > 0, !kind.IsProse() && path.Ext(name) != "", hasComments(kind):
		return annotations(name, text, styles), false
	}
	return nil, false
}

// withoutAnnotations blanks out the annotations of a text, so that their words are not read as its author's.
func withoutAnnotations(text string, found []Citation) string {
	if len(found) == 0 {
		return text
	}
	view := mask(text)
	for i := range found {
		view.blank(found[i].Annotation.Whole)
	}
	return string(view)
}

// commentTester returns a test for whether an offset is in a comment, and not in a string. It
// passes all of a file whose comments we cannot tell. The file is lexed once, and only if need be.
func commentTester(name, text string) func(offset int) bool {
	kind := filekind.Of(name)
	comments := sync.OnceValue(func() []drift.Comment { return drift.Comments(name, text) })
	return func(offset int) bool {
		if !hasComments(kind) || kind.Has(filekind.BareStrings) {
			return true
		}
		list := comments()
		i := sort.Search(len(list), func(i int) bool { return list[i].To > offset })
		return i < len(list) && list[i].From <= offset
	}
}
