package session

import (
	"context"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/shell"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// A Mention is a path that a result or a prompt has.
type Mention struct {
	Call *Call
	Path string
	// Lines are those that it points at, if it is in a traceback, a diagnostic or a
	// log's record of its caller, or if the user gave them. Prose points at none.
	Lines lines.Span
}

// Mentions yields the paths that end in base, the newest first. What sayswho printed
// has none, since it repeats the very references that are false.
func (s *Session) Mentions(ctx context.Context, base string) iter.Seq[Mention] {
	return func(yield func(Mention) bool) {
		for c := range s.seen(ctx) {
			if base == "" || !strings.Contains(c.Result, base) {
				continue
			}
			voice := voiceOf(c)
			if voice == ours {
				continue
			}
			for n := range texts(c.Root) {
				for m := range mentionsIn(c, n, base, voice) {
					if !yield(m) {
						return
					}
				}
			}
		}
	}
}

// A voice says who wrote a result.
type voice uint8

const (
	// program output points at lines where it has the shape of a traceback or a diagnostic.
	program voice = iota
	// user is a prompt, which points at lines however it spells them.
	user
	// hearsay is what people or models wrote: documents, commits, reviews, reports.
	hearsay
	ours
)

func voiceOf(c *Call) voice {
	use := host.UseOf(c.Tool, c.Arguments)
	isDocument := func(name string) bool {
		markup := filekind.Of(name).Markup
		return markup != filekind.NoMarkup && markup != filekind.PlainText // a log may be called .txt
	}
	switch {
	case c.Kind == store.Prompt:
		return user
	case strings.Contains(c.Tool, "sayswho"):
		return ours
	case use.Action == host.Subagent, use.Action == host.Edit, slices.ContainsFunc(use.Paths, isDocument):
		return hearsay
	}
	script, _ := shell.Parse(use.Command)
	retells, runs := false, false
	for _, step := range script.Steps {
		first := step.Commands[0]
		l, reads := listingOf(step)
		switch {
		case slices.ContainsFunc(step.Commands, runsUs):
			return ours
		case first.Program == "git", first.Program == "gh" && !slices.Contains(first.Args, "run"):
			retells = true
		case reads && slices.ContainsFunc(l.files, isDocument):
			retells = true
		case !isSilent(step) && !slices.Contains([]string{"ls", "echo", "printf", "pwd", "find", "wc"}, first.Program):
			runs = true
		}
	}
	if retells && !runs {
		return hearsay
	}
	return program
}

// runsUs reports whether a command runs sayswho, other than to wrap another command.
func runsUs(c shell.Command) bool {
	words := append([]string{c.Program}, c.Args...)
	i := slices.IndexFunc(words, func(word string) bool { return word == "sayswho" || strings.HasSuffix(word, "/sayswho") })
	return i >= 0 && i+1 < len(words) && words[i+1] != "run"
}

func mentionsIn(c *Call, n *result.Node, base string, v voice) iter.Seq[Mention] {
	const longest = 1024
	text := n.Value
	return func(yield func(Mention) bool) {
		for end := 0; ; {
			start := strings.Index(text[end:], base)
			if start < 0 {
				return
			}
			start += end
			end = start + len(base)
			before := text[max(0, start-longest):start]
			before = before[strings.LastIndexByte(before, '\n')+1:]
			after, _, _ := strings.Cut(text[end:min(len(text), end+longest)], "\n")
			if continuesName(after) || isComplaint(before+after) {
				continue
			}
			cut := strings.LastIndexAny(before, " \t\"'`([<=,:@") + 1
			m := Mention{Call: c, Path: strings.ReplaceAll(before[cut:], `\`, "/") + base}
			span, spelled := linesAfter(after)
			echoed := spelled != "" && strings.Contains(c.Arguments, base+spelled)
			switch {
			case v == hearsay, echoed:
			case spelled == "" && m.Path == text:
				m.Lines = lineBeside(n)
			case v == user, isFrame(before[:cut], after[len(spelled):]):
				m.Lines = span
			}
			if !yield(m) {
				return
			}
		}
	}
}

func continuesName(after string) bool {
	next := strings.ToLower(strings.TrimPrefix(after, "."))
	return next != "" && ('a' <= next[0] && next[0] <= 'z' || '0' <= next[0] && next[0] <= '9')
}

// linePointer is how compilers, tracebacks and people point into a file.
var linePointer = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^(?::|\\(|#L|[\"'`]?,? \\(?(?:at |on )?lines? )(\\d{1,7})(?:-L?(\\d{1,7}))?\\b")
})

// linesAfter reads the lines that follow a path, and returns their spelling too.
func linesAfter(text string) (span lines.Span, spelled string) {
	if text == "" {
		return span, ""
	}
	m := linePointer().FindStringSubmatch(text)
	if m == nil {
		return span, ""
	}
	return lines.Span{Start: lineNumber(m[1]), End: max(lineNumber(m[1]), lineNumber(m[2]))}, m[0]
}

// isFrame reports whether a place stands in its line as programs write one, and not as
// part of a sentence.
func isFrame(before, after string) bool {
	lead := strings.TrimLeft(before, " \t#0123456789")
	opens := func(mark string) bool { return strings.HasPrefix(lead, mark) }
	if lead == "" || slices.ContainsFunc([]string{"at ", "from ", "--> ", "::: ", `File "`, "❯ ", "0x"}, opens) {
		return true
	}
	isField := strings.HasSuffix(before, "=") || strings.HasSuffix(before, "\t") || strings.HasSuffix(before, `":"`)
	raised := strings.Contains(before, "panicked at") || strings.Contains(before, " in ") && strings.Contains(before, "rror")
	return isField || raised || after != "" && strings.IndexByte(":]", after[0]) >= 0
}

// lineBeside returns the line that a structured log or stack frame gives beside a path.
func lineBeside(path *result.Node) lines.Span {
	for _, key := range []string{"line", "lineno", "line_number", "lineNumber"} {
		if line := path.Sibling(key); line != nil {
			return lines.Span{Start: lineNumber(line.Value), End: lineNumber(line.Value)}
		}
	}
	return lines.Span{}
}

// Names reports whether the arguments of any call have a text, such as the project's root.
func (s *Session) Names(ctx context.Context, text string) bool {
	return slices.ContainsFunc(s.Rows(ctx), func(row store.Invocation) bool { return strings.Contains(row.Arguments, text) })
}

// DealtWith returns the newest call whose command, diff or other output names a file, or nil.
func (s *Session) DealtWith(ctx context.Context, file string) *Call {
	for c := range s.seen(ctx) {
		isNamed := strings.Contains(c.Arguments, file) || strings.Contains(c.Result, file)
		if isNamed && c.Kind != store.Prompt && host.UseOf(c.Tool, c.Arguments).Action != host.Read && voiceOf(c) != ours {
			return c
		}
	}
	return nil
}
