package reading

import (
	"iter"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// occurrences yields each offset of mark in text.
func occurrences(text, mark string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; ; i += len(mark) {
			n := strings.Index(text[i:], mark)
			i += n
			if n < 0 || !yield(i) {
				return
			}
		}
	}
}

// include makes the citation of a directive. markers, unless empty, are the texts that bound the
// regions which it takes. It reports false for a path that a variable or a server completes.
func include(ref spelling.Ref, whole extent, markers ...string) (Citation, bool) {
	ref.At = whole
	c := Citation{Ref: ref, Kind: Included}
	for _, marker := range markers {
		words := Words{Quote: marker, Start: whole.From, Form: Inline, Sureness: Likely}
		switch {
		case marker == "":
		case c.Form == Reference:
			c.Words = words
		default:
			c.Beside = append(c.Beside, words)
		}
	}
	if c.Form == Reference && isExample(ref.Path, nil) {
		c.Sureness = Guess
	}
	return c, ref.Path != "" && !strings.ContainsAny(ref.Path, "{}$*<> ") && !strings.HasPrefix(ref.Path, "http")
}

// markdownIncludes finds those of mdBook, MkDocs and MyST. The first two are replaced before
// a page is parsed, so they count in code blocks too.
func markdownIncludes(text string) []Citation {
	return slices.Concat(mdBookIncludes(text), snippetIncludes(text), literalIncludes(text, "{literalinclude} "))
}

// isShown reports whether the directive at an offset is escaped, or stands in a code span.
func isShown(text string, i int) bool {
	before := text[max(lineStart(text, i), i-maxLabel):i]
	return strings.HasSuffix(before, `\`) || strings.HasSuffix(before, ";") || strings.Count(before, "`")%2 == 1
}

func mdBookIncludes(text string) []Citation {
	var found []Citation
	for i := range occurrences(text, "{{#") {
		body, _, closed := strings.Cut(text[i:min(lineEnd(text, i), i+maxTarget)], "}}")
		words := strings.Fields(body[len("{{#"):])
		if !closed || len(words) < 2 || isShown(text, i) || !slices.Contains([]string{"include", "rustdoc_include", "playground"}, words[0]) {
			continue
		}
		from := i + strings.Index(body, words[0]) + len(words[0])
		from += strings.Index(text[from:], words[1])
		ref, region := spelling.Included(text, extent{From: from, To: from + len(words[1])})
		ref.Link = true
		if region != "" {
			region = "ANCHOR: " + region
		}
		if c, ok := include(ref, extent{From: i, To: i + len(body) + len("}}")}, region); ok {
			c.MayBeTight = true
			found = append(found, c)
		}
	}
	return found
}

func snippetIncludes(text string) []Citation {
	var found []Citation
	for i := range occurrences(text, "-8<-") {
		row := extent{From: lineStart(text, i), To: lineEnd(text, i)}
		rest := strings.TrimSpace(strings.TrimLeft(text[i+len("-8<-"):row.To], "-"))
		if strings.Trim(text[row.From:i], " \t->") != "" || len(rest) < 3 || rest[0] != rest[len(rest)-1] || rest[0] != '"' && rest[0] != '\'' {
			continue
		}
		from := i + strings.Index(text[i:], rest) + 1
		ref, region := spelling.Included(text, extent{From: from, To: from + len(rest) - 2})
		if region != "" {
			region = "[start:" + region + "]"
		}
		if c, ok := include(ref, extent{From: i, To: from + len(rest) - 1}, region); ok && rest[1] != ';' {
			found = append(found, c)
		}
	}
	return found
}

func sphinxIncludes(text string) []Citation { return literalIncludes(text, ".. literalinclude:: ") }

// literalIncludes finds Sphinx's directive, which mark opens, with the options below it.
func literalIncludes(text, mark string) []Citation {
	var found []Citation
	for i := range occurrences(text, mark) {
		if strings.Trim(text[lineStart(text, i):i], " \t`:") != "" {
			continue
		}
		whole := extent{From: i, To: lineEnd(text, i)}
		target := trimmed(text, extent{From: i + len(mark), To: whole.To})
		// A path that starts with a slash is from the folder of the documents, wherever that is.
		ref := spelling.Ref{Link: at(text, target.From) != '/'}
		ref.Path, ref.PathAt = strings.TrimPrefix(target.In(text), "/"), target
		var marker, closer string
		var listed []spelling.Range
		for whole.To < len(text) {
			row := trimmed(text, extent{From: whole.To + 1, To: lineEnd(text, whole.To+1)})
			key, value, isOption := strings.Cut(strings.TrimPrefix(row.In(text), ":"), ":")
			if !isOption || text[row.From] != ':' || key == "" {
				break
			}
			whole.To = lineEnd(text, row.To)
			switch given := trimmed(text, extent{From: row.To - len(value), To: row.To}); key {
			case "lines":
				listed = spelling.IncludedLines(text, given, "-")
			case "pyobject":
				ref.Anchor = given.In(text)
			case "start-after", "start-at":
				marker = given.In(text)
			case "end-before", "end-at":
				closer = given.In(text)
			}
		}
		if marker == "" && ref.Anchor == "" { // else the lines count from there
			ref.Lines = listed
		}
		if ref.Lines != nil {
			closer = "" // it stands after them
		}
		if c, ok := include(ref, whole, marker, closer); ok {
			found = append(found, c)
		}
	}
	return found
}

func asciiDocIncludes(text string) []Citation {
	var found []Citation
	for i := range occurrences(text, "include::") {
		whole := trimmed(text, extent{From: i, To: lineEnd(text, i)})
		target, options, opened := strings.Cut(whole.In(text)[len("include::"):], "[")
		if i != lineStart(text, i) || !opened || !strings.HasSuffix(options, "]") || strings.Contains(options, "optional") {
			continue
		}
		ref := spelling.Ref{Link: true}
		ref.Path, ref.PathAt = target, extent{From: i + len("include::"), To: i + len("include::") + len(target)}
		list := extent{From: ref.PathAt.To + 1, To: whole.To - 1}
		ref.Lines = spelling.IncludedLines(text, attributeOf(text, list, "lines"), "..")
		var markers []string
		tags := attributeOf(text, list, "tag").In(text) + ";" + attributeOf(text, list, "tags").In(text)
		for tag := range strings.FieldsFuncSeq(tags, func(r rune) bool { return r == ';' || r == ',' || r == ' ' }) {
			if ref.Lines == nil && !strings.ContainsAny(tag, "*!{'") {
				markers = append(markers, "tag::"+tag+"[]")
			}
		}
		completed, isCompleted := withAttribute(text[:i], target)
		if isCompleted {
			ref.Path, ref.PathAt = completed, extent{} // it is not spelled here, so it is never rewritten
		}
		if c, ok := include(ref, whole, markers...); ok {
			if isCompleted {
				c.Sureness = Guess // a build may give the attribute another value
			}
			found = append(found, c)
		}
	}
	return found
}

// withAttribute completes a target that starts with an attribute, if the text above sets it.
func withAttribute(above, target string) (string, bool) {
	name, rest, ok := strings.Cut(target, "}")
	if !ok || !strings.HasPrefix(name, "{") {
		return "", false
	}
	entry := ":" + name[1:] + ": "
	i := strings.LastIndex(above, entry)
	if i < 0 || i != lineStart(above, i) {
		return "", false
	}
	return strings.TrimSpace(above[i+len(entry):lineEnd(above, i)]) + rest, true
}

// attributeOf returns the value of an attribute in AsciiDoc's list, where commas part them.
func attributeOf(text string, list extent, name string) extent {
	i := strings.Index(","+strings.ReplaceAll(list.In(text), " ", ","), ","+name+"=")
	if i < 0 {
		return extent{}
	}
	from, end := list.From+i+len(name+"="), ","
	if text[from] == '"' {
		from, end = from+1, `"`
	}
	value, _, _ := strings.Cut(text[from:max(from, list.To)], end)
	return extent{From: from, To: from + len(value)}
}

// trimmed returns a part of text without the space at its ends.
func trimmed(text string, part extent) extent {
	part.From += lines.Indent(part.In(text))
	part.To = part.From + len(strings.TrimRight(part.In(text), " \t"))
	return part
}

// addIncludes puts the includes of the text in place of whatever else was read in them.
func (x *extractor) addIncludes() {
	if x.includes == nil {
		return
	}
	includes := x.includes(x.whole)
	slices.SortFunc(includes, byPlace)
	x.found = slices.DeleteFunc(x.found, func(c Citation) bool {
		i, _ := slices.BinarySearchFunc(includes, c.At.From, func(in Citation, from int) int { return in.At.To - from - 1 })
		inQuote := c.Form == Block || c.Form == Fence
		return i < len(includes) && (includes[i].At.From <= c.At.From || inQuote && c.Kind == Copied && includes[i].At.From < c.Start+len(c.Quote))
	})
	x.found = append(x.found, includes...)
}

func byPlace(a, b Citation) int { return a.At.From - b.At.From }
