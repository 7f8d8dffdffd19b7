package gatekeeper

import (
	"cmp"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/result"
)

// A view is what one result or prompt showed of a file.
type view struct {
	// lines are those whose numbers are known.
	lines map[int]string
	// pointed are the lines that were named, as by a traceback.
	pointed []cite.Span
	// unnumbered is text from a call about the file.
	unnumbered string
	// named is set if the path occurs at all, and read if the call read the file.
	named, read bool
	// mixed is set if the call printed other files too, so that its text may be theirs.
	mixed bool
	// isOther reports whether a path that ends in the file's name is another file's.
	isOther func(seen string) bool
}

var (
	// numberedLine is how cat -n, grep -n and the hosts' readers start a line.
	numberedLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ *L?(\d{1,7})(?:\t|→|[:|-]| \||$)`) })
	// linesAfterPath is how compilers, tracebacks and people point into a file.
	linesAfterPath = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^(?::|\\(|#L|[\"'`]?,? \\(?(?:at |on )?lines? )(\\d{1,7})(?:-L?(\\d{1,7}))?\\b")
	})
	readerCommand = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(?:ba|z)?sh -l?c ['"]?)?(?:cd \S+ && )?(?:cat|nl|head|bat|git show|sed -n ['"]?(\d{1,7}),\S+) [^;&]*$`)
	})
	readerTool = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)read|view|open|(^|_)cat($|_)|get_?file`) })
)

func viewOf(c *call, name string, isOther func(string) bool) view {
	v := view{lines: map[int]string{}, isOther: isOther}
	arguments := argumentTree(c.Arguments)
	var written strings.Builder
	for n := range texts(arguments) {
		written.WriteString(n.Value + "\n")
	}
	asked := false
	for range v.afterPath(written.String(), name) {
		asked = true
	}
	command := shellCommand(arguments)
	first := firstLineRead(c, command, arguments)
	v.mixed = readsSeveral(command)
	v.read = asked && first > 0 && !c.Failed
	for n := range texts(c.root) {
		if asked && strings.Count(n.Value, "\n") < 2 && (strings.Contains(n.Value, "No such file") || strings.Contains(n.Value, "does not exist")) {
			return view{} // not every host says that a call failed
		}
		v.scanMentions(n.Value, name, written.String(), asked && c.Failed)
		if line := lineBeside(n); line > 0 && v.isPath(n.Value, name) && !asked {
			v.pointed = append(v.pointed, cite.Span{Start: line, End: line})
		}
		if file := n.Sibling("filePath"); n.Key == "content" && file != nil && v.isPath(file.Value, name) {
			v.read = true
			v.number(n.Value, max(1, atoi(n.Sibling("startLine").Text())))
		} else if asked && (n == c.root || slices.Contains([]string{"stdout", "output", "content", "text", "llmContent", "originalFile"}, n.Key)) {
			v.scanListing(n, first)
		}
	}
	v.named = v.named || v.read
	return v
}

// lineBeside returns the line that a structured log or stack frame gives beside a path, or 0.
func lineBeside(path *result.Node) int {
	for _, key := range []string{"line", "lineno", "line_number", "lineNumber"} {
		if line := path.Sibling(key); line != nil {
			return atoi(line.Value)
		}
	}
	return 0
}

// shellCommand returns the command that a call ran, or "".
func shellCommand(arguments *result.Node) string {
	command := cmp.Or(arguments.Member("command"), arguments.Member("cmd"))
	if command == nil || command.Text() == "view" {
		return ""
	}
	var words []string
	for n := range texts(command) {
		words = append(words, n.Value)
	}
	return strings.Join(words, " ")
}

// readsSeveral reports whether a command gives more than one file to cat and its like.
func readsSeveral(command string) bool {
	files := 0
	for part := range strings.FieldsFuncSeq(command, func(r rune) bool { return strings.ContainsRune(";&|\n", r) }) {
		words := strings.Fields(strings.NewReplacer("'", "", `"`, "").Replace(part))
		reader := slices.IndexFunc(words, func(w string) bool { return slices.Contains([]string{"cat", "nl", "head", "tail", "bat", "sed"}, w) })
		for _, w := range words[reader+1:] {
			if reader >= 0 && w[0] != '-' && !strings.ContainsAny(w, ",>") && strings.ContainsFunc(w, unicode.IsLetter) {
				files++
			}
		}
	}
	return files > 1
}

// firstLineRead returns the line at which a call began to read a file, or 0 if it
// is not known to be a plain read.
func firstLineRead(c *call, command string, arguments *result.Node) int {
	if command != "" {
		// After a pipe, only head leaves the lines where they were.
		_, filter, piped := strings.Cut(command, "|")
		keeps := !piped || strings.HasPrefix(strings.TrimSpace(filter), "head") && !strings.Contains(filter, "|")
		if m := readerCommand().FindStringSubmatch(command); m != nil && keeps && !readsSeveral(command) {
			return max(1, atoi(m[1]))
		}
		return 0
	}
	if !readerTool().MatchString(c.Tool) {
		return 0
	}
	return max(1, atoi(cmp.Or(arguments.Member("start_line"), arguments.Member("offset")).Text()))
}

// scanMentions reads the places where text names the file, grep's lines among them.
// A path in a complaint about it counts for nothing, nor a place that the agent wrote.
func (v *view) scanMentions(text, name, written string, complaint bool) {
	for rest := range v.afterPath(text, name) {
		v.named = v.named || !complaint
		if m := linesAfterPath().FindStringSubmatch(rest); m != nil && !strings.Contains(written, name+m[0]) {
			v.pointed = append(v.pointed, cite.Span{Start: atoi(m[1]), End: max(atoi(m[1]), atoi(m[2]))})
		}
		if rest == "" || rest[0] != ':' && rest[0] != '-' {
			continue
		}
		if digits, line, ok := strings.Cut(rest[1:], rest[:1]); ok && len(digits) < 8 && atoi(digits) > 0 && !strings.Contains(written, name+rest[:1]+digits) {
			v.lines[atoi(digits)] = line
		}
	}
}

// scanListing reads the output of a call about the file, with or without numbers.
func (v *view) scanListing(n *result.Node, first int) {
	numbered, total, last := map[int]string{}, 0, 0
	for row := range strings.Lines(n.Value) {
		total++
		if m := numberedLine().FindStringSubmatch(strings.TrimSuffix(row, "\n")); m != nil && atoi(m[1]) > last {
			last = atoi(m[1])
			numbered[last] = strings.TrimSuffix(row[len(m[0]):], "\n")
		}
	}
	switch {
	case 2*len(numbered) > total:
		maps.Copy(v.lines, numbered)
		return
	case n.Key == "originalFile":
		v.number(n.Value, 1)
	case v.read:
		v.number(n.Value, first)
	}
	v.unnumbered += n.Value + "\n"
}

func (v *view) number(text string, first int) {
	for row := range strings.Lines(text) {
		v.lines[first] = strings.TrimSuffix(row, "\n")
		first++
	}
}

// text returns the file as far as it was seen, with each line in its place.
func (v *view) text() string {
	const maxLine = 10_000_000
	var b strings.Builder
	at := 1
	for _, n := range slices.Sorted(maps.Keys(v.lines)) {
		if n > maxLine {
			break
		}
		if n > at {
			// No quote runs across what was not seen, but for an ellipsis.
			b.WriteString("\uFFFC" + strings.Repeat("\n", n-at))
		}
		b.WriteString(v.lines[n] + "\n")
		at = n + 1
	}
	return b.String()
}

// shows reports whether both ends of each span were seen or pointed at.
func (v *view) shows(spans []cite.Span) bool {
	known := func(line int) bool {
		_, ok := v.lines[line]
		return ok || slices.ContainsFunc(v.pointed, func(s cite.Span) bool { return s.Start <= line && line <= s.End })
	}
	return spans != nil && !slices.ContainsFunc(spans, func(s cite.Span) bool { return s.End < s.Start || !known(s.Start) || !known(s.End) })
}

// afterPath yields the rest of the line after each mention of a file in text.
func (v *view) afterPath(text, name string) iter.Seq[string] {
	base := name[strings.LastIndexAny(name, `/\`)+1:]
	return func(yield func(string) bool) {
		for at := 0; base != ""; {
			n := strings.Index(text[at:], base)
			if n < 0 {
				return
			}
			start := at + n
			at = start + len(base)
			before := text[max(0, start-1024):start]
			path := before[strings.LastIndexAny(before, " \t\n\"'`([<=,:@")+1:] + base
			rest, _, _ := strings.Cut(text[at:min(len(text), at+cite.MaxQuote)], "\n")
			longer := strings.TrimPrefix(rest, ".")
			if v.isPath(path, name) && (longer == "" || substance(longer[:1]) == 0) && !yield(rest) {
				return
			}
		}
	}
}

// isPath reports whether two paths may name one file: one ends with the other.
func (v *view) isPath(seen, cited string) bool {
	whole := func(path string) string {
		return "/" + strings.TrimLeft(strings.TrimPrefix(strings.ReplaceAll(path, `\`, "/"), "./"), "/")
	}
	seen, cited = whole(seen), whole(cited)
	// A bare name is no sight of a file in a folder that nobody showed.
	return strings.HasSuffix(seen, cited) && (seen == cited || !v.isOther(seen)) || strings.HasSuffix(cited, seen) && strings.Count(seen, "/") > 1
}

func atoi(digits string) int {
	n, _ := strconv.Atoi(digits) // what is no number is 0
	return n
}
