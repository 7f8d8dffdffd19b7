package reading

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/sayswho-dev/sayswho/internal/callid"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// attributions takes a citation for each attribution, whose quote is the raw lines
// back to the attribution before it. It returns the rows after the last.
func (x *extractor) attributions(node *ast.Blockquote) []extent {
	rows := x.allRows(node)
	if rows[0].From < x.quoted {
		return nil
	}
	first, hiddenTo := 0, -1
	for i, row := range rows {
		if i <= hiddenTo {
			continue
		}
		if hiddenTo = x.hides(rows, i); hiddenTo > i {
			continue
		}
		ref, ok := x.attribution(rows, i)
		if !ok {
			continue
		}
		c := Citation{Ref: ref, Words: Words{Quote: x.quoteOf(rows[first:i]), Start: rows[first].From, Form: Block}}
		if c.Quote == "" && (ref.Doubtful || ref.Remote != nil) {
			continue
		}
		x.completeCall(&c, row)
		if x.naming == nil { // a scan for names only steps over a quote
			x.found = append(x.found, c)
		}
		x.noteComments(extent{From: rows[first].From, To: ref.At.To})
		x.note(extent{From: ref.At.To, To: row.To})
		first, x.quoted = i+1, row.To
	}
	return rows[first:]
}

// note reads what follows an attribution on its row.
func (x *extractor) note(rest extent) {
	x.depth++
	x.paragraph(rest)
	x.depth--
}

// allRows returns the lines of a block quote, with those that carry on a
// paragraph without a ">" of their own.
func (x *extractor) allRows(node ast.Node) []extent {
	rows := x.rows[node]
	last := node
	for last.HasChildren() && last.LastChild().Kind() != ast.KindText {
		last = last.LastChild()
	}
	end := rows[len(rows)-1].To
	if p, ok := last.(*ast.Paragraph); ok {
		end = max(end, x.extentOf(p.Source()).To-1)
	}
	for i := 0; i < len(rows); i++ {
		if next := rows[i].To + 1; next <= end && (i+1 == len(rows) || rows[i+1].From > lineEnd(x.text, next)) {
			row := extent{From: next, To: lineEnd(x.text, next)}
			row.From = row.To - len(strings.TrimLeft(row.In(x.text), "> \t"))
			rows = slices.Insert(rows, i+1, row)
		}
	}
	for len(rows) > 1 && closesCallout(rows[len(rows)-1].In(x.text)) && at(x.text, lineStart(x.text, rows[len(rows)-1].From)) != '>' {
		rows = rows[:len(rows)-1]
	}
	return rows
}

// closesCallout reports whether a line only ends what a site's generator opened, as
// ":::" and "</Callout>" do. CommonMark takes it for more of the paragraph above.
func closesCallout(line string) bool {
	return slices.ContainsFunc([]string{":::", "</", "{{< /", "{{% /", "{% end"}, func(mark string) bool { return strings.HasPrefix(line, mark) })
}

// hides returns the last row of a code fence or comment that opens at rows[i],
// or i. One that is never closed ends before the last row: a quote may well
// stop in the middle of one.
func (x *extractor) hides(rows []extent, i int) int {
	line := rows[i].In(x.text)
	fence := fenceOf(line)
	comment := strings.LastIndex(line, "<!--")
	if fence == "" && (comment < 0 || strings.Contains(line[comment:], "-->")) {
		return i
	}
	for j := i + 1; j < len(rows); j++ {
		if line := rows[j].In(x.text); fence != "" && closes(line, fence) || fence == "" && strings.Contains(line, "-->") {
			return j
		}
	}
	return max(i, len(rows)-2)
}

// fenceOf returns the ticks with which line opens a code fence, or "".
func fenceOf(line string) string {
	line = strings.TrimLeft(line, " \t")
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return line[:len(line)-len(info)]
}

func closes(line, fence string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == ""
}

// quoteOf joins rows into a quote. A fence around all of it is not part of it,
// and nor is an alert's [!NOTE] or a comment to sayswho.
func (x *extractor) quoteOf(rows []extent) string {
	lines := make([]string, 0, len(rows))
	for i, row := range rows {
		line := row.In(x.text)
		trimmed := strings.TrimSpace(line)
		alert := i == 0 && slices.Contains([]string{"[!NOTE]", "[!TIP]", "[!IMPORTANT]", "[!WARNING]", "[!CAUTION]", "[!QUOTE]"}, strings.ToUpper(trimmed[:min(len(trimmed), 16)]))
		if !alert && (trimmed != "" || len(lines) > 0) && !isDirective(trimmed) {
			lines = append(lines, line)
		}
	}
	for len(lines) > 0 && strings.TrimSpace(lines[len(lines)-1]) == "" {
		lines = lines[:len(lines)-1]
	}
	if len(lines) > 2 {
		fence := fenceOf(lines[0])
		if fence != "" && slices.IndexFunc(lines[1:], func(l string) bool { return closes(l, fence) }) == len(lines)-2 {
			lines = lines[1 : len(lines)-1]
		}
	}
	return strings.Join(lines, "\n")
}

// dash returns the length of the dash with which line opens an attribution, and
// of any emphasis before it. A formatter may have escaped it.
func dash(line string) int {
	bare := strings.TrimLeft(line, `*_\`)
	for _, d := range [...]string{"---", `-\-\-`, "--", "—", "–", "―", "&mdash;"} {
		if strings.HasPrefix(bare, d) {
			if next := at(bare, len(d)); next == ' ' || next == '\t' || next == '`' || next == '[' || next == 0xC2 {
				return len(line) - len(bare) + len(d)
			}
			break
		}
	}
	return 0
}

func opensAttribution(line string) bool { return dash(line) > 0 }

// attribution reads the ith row as an attribution. "---" is meant for us; any
// other dash may open a name or an item of a list, and is held to more.
func (x *extractor) attribution(rows []extent, i int) (spelling.Ref, bool) {
	row, last := rows[i], i == len(rows)-1
	line := strings.TrimLeft(row.In(x.text), " \t")
	n := dash(line)
	if n == 0 || row.To-len(line)-row.From >= 4 {
		return spelling.Ref{}, false
	}
	ours := strings.HasSuffix(line[:n], "---")
	text := x.text[:row.To]
	start := row.To - len(strings.TrimLeft(line[n:], " \t\u00A0"))
	bare := strings.TrimLeft(text[start:], "*_")
	if lead, rest, _ := strings.Cut(bare, " "); last && slices.Contains([]string{"from", "source:"}, strings.ToLower(strings.Trim(lead, "*_"))) {
		bare = strings.TrimLeft(rest, "*_")
	}
	if strings.HasPrefix(bare, "`") || strings.HasPrefix(bare, "[") {
		start = row.To - len(bare)
	}
	ref, ok := x.attributedTo(text, start, last)
	if !ok {
		return ref, false
	}
	if list, end := spelling.WordLines(text, ref.At.To); list != nil && ref.Lines == nil {
		ref.Lines, ref.At.To = list, end
	}
	marks := row.To - len(strings.TrimLeft(text[ref.At.To:], "*_"))
	if version, end, ok := spelling.Version(text, marks); ok && (ours || at(text, end-1) == '`' || spelling.IsCommit(version)) {
		if ref.Version, ref.At.To = version, end; version == "" {
			ref.Malformed = "there is no version after the @"
		}
	}
	if ref.Lines != nil || ref.Version != "" || ours && text[start] == '`' {
		ref.Doubtful = false
	}
	if ours && text[start] == '`' {
		return ref, true
	}
	sentence := isAlnum(at(strings.TrimSpace(text[ref.At.To:]), 0))
	listed := !last || i == 0 || opensAttribution(rows[i-1].In(x.text)) || strings.HasSuffix(rows[i-1].In(x.text), ":")
	return ref, (ours || !sentence || !listed) && (ref.Link || ref.Remote != nil || ref.LooksLikePath())
}

func (x *extractor) attributedTo(text string, start int, last bool) (spelling.Ref, bool) {
	// The source may come after a name: — Ada Lovelace, [Notes](…)
	if n := strings.IndexAny(text[start:], "[`"); n > 0 && last && strings.HasSuffix(strings.TrimRight(text[start:start+n], " *_"), ",") {
		ref, ok := x.attributedTo(text, start+n, last)
		return ref, ok && (ref.Link || ref.Remote != nil || !ref.Doubtful)
	}
	if content, end, ok := codeSpan(text, start); ok {
		ref := spelling.Whole(text, content)
		if id := content.In(text); isInvocation(id) {
			ref = spelling.Ref{Remote: &spelling.Remote{Invocation: id}}
			if path, after, ok := codeSpan(text, end+1); ok && text[end] == ' ' && at(text, path.From) == '$' {
				ref.Remote.JSONPath, end = path.In(text), after
			}
		} else if isURL(id) {
			ref, _ = spelling.Target(text, content)
		}
		ref.At = extent{From: start, To: end}
		return ref, content.From < content.To
	}
	if at(text, start) == '[' {
		l, ok := parseLink(text, start)
		if !ok {
			l, ok = x.definedLink(text, start)
		}
		if !ok {
			return spelling.Ref{}, false
		}
		ref, ok := l.ref(x.whole)
		if l.target.From < start || l.target.To > len(text) {
			ref.Freeze() // the definition is fixed as a reference of its own
		}
		return ref, ok
	}
	if url, ok := bareURL(text, start); ok {
		ref, _ := spelling.Target(text, url)
		if text[start] == '<' {
			ref.At = extent{From: start, To: url.To + 1}
		}
		return ref, true
	}
	// A bare path must not be taken for a name, a site or a line of a diff.
	word, note, _ := strings.Cut(text[start:], " ")
	ref := spelling.Whole(text, extent{From: start, To: start + len(word)})
	ok := last && word != "" && !ref.Doubtful && ref.Malformed == "" && (note == "" || !isAlnum(note[0]))
	ref.Doubtful = true
	return ref, ok
}

func isInvocation(id string) bool {
	rest, ok := strings.CutPrefix(id, callid.Prefix)
	return ok && rest != "" && !strings.ContainsAny(rest, "./: ")
}

// definedLink reads [label][name], whose target is given elsewhere.
func (x *extractor) definedLink(text string, start int) (link, bool) {
	label, rest, ok := strings.Cut(text[start+1:], "][")
	name, _, closed := strings.Cut(rest, "]")
	definition := "\n[" + cmp.Or(name, label) + "]: "
	i := strings.Index(x.whole, definition)
	if !ok || !closed || i < 0 {
		return link{}, false
	}
	i += len(definition)
	target, _, _ := strings.Cut(x.whole[i:lineEnd(x.whole, i)], " ")
	return link{
		whole:  extent{From: start, To: start + len(label) + len(name) + len("[][]")},
		label:  extent{From: start + 1, To: start + 1 + len(label)},
		target: extent{From: i, To: i + len(target)},
	}, target != ""
}
