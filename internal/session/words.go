package session

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/result"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// Shown returns the newest result or prompt that holds text, or nil.
func (s *Session) Shown(ctx context.Context, text string) *Call {
	return s.shownBy(ctx, text, func(*Call) bool { return true })
}

// Heard is Shown for words that the user, a program or a document gave. It passes over
// reads of source code, and the agent's own echo.
func (s *Session) Heard(ctx context.Context, text string) *Call {
	isCode := func(r Read) bool { return filekind.Of(r.Paths[0]).Class == filekind.Code }
	return s.shownBy(ctx, text, func(c *Call) bool {
		return !s.Wrote(&c.Invocation, text) && !slices.ContainsFunc(s.readsBy(ctx, c), isCode)
	})
}

func (s *Session) shownBy(ctx context.Context, text string, counts func(*Call) bool) *Call {
	words := sureWords(text)
	readings := []string{text}
	if last, _ := utf8.DecodeLastRuneInString(text); unicode.IsPunct(last) {
		readings = append(readings, `"`+text+`"`) // marks may have drawn in a full stop
	}
	for c := range s.seen(ctx) {
		lacking := slices.IndexFunc(words, func(word string) bool { return !strings.Contains(c.Result, word) })
		if lacking >= 0 {
			// What one result lacks, the next most likely lacks too.
			words[0], words[lacking] = words[lacking], words[0]
			continue
		}
		if !counts(c) {
			continue
		}
		for _, reading := range readings {
			if m := s.Finder.Find(c.Root, reading); m != nil && m.Negation == "" {
				return c
			}
		}
	}
	return nil
}

// Wrote reports whether a call's arguments hold text.
func (s *Session) Wrote(row *store.Invocation, text string) bool {
	return s.wrote(row, longestWord(text), text)
}

// WrittenBy returns the id of the latest call, c or an earlier one, whose arguments
// hold text, or "".
func (s *Session) WrittenBy(ctx context.Context, c *Call, text string) string {
	word := longestWord(text)
	rows := s.Rows(ctx)
	for i := len(rows) - 1; i >= 0; i-- {
		if rows[i].Seq <= c.Seq && s.wrote(&rows[i], word, text) {
			return rows[i].ID
		}
	}
	return ""
}

// HasWritten reports whether the arguments of any call hold text.
func (s *Session) HasWritten(ctx context.Context, text string) bool {
	word := longestWord(text)
	return slices.ContainsFunc(s.Rows(ctx), func(row store.Invocation) bool { return s.wrote(&row, word, text) })
}

// wrote takes a word of the text too, which spares most arguments from being parsed.
func (s *Session) wrote(row *store.Invocation, word, text string) bool {
	return strings.Contains(row.Arguments, word) && s.Finder.Find(s.argumentsOf(row), text) != nil
}

func (s *Session) argumentsOf(row *store.Invocation) *result.Node {
	if s.arguments[row.ID] == nil {
		s.arguments[row.ID] = result.ParseOrPlain(row.Arguments)
	}
	return s.arguments[row.ID]
}

// Ran reports whether text is the start of a command that the agent gave.
func (s *Session) Ran(ctx context.Context, text string) bool {
	word := longestWord(text)
	return slices.ContainsFunc(s.Rows(ctx), func(row store.Invocation) bool {
		return strings.Contains(row.Arguments, word) && strings.HasPrefix(s.request(&row), text)
	})
}

// Superseding returns the latest repeat of a call if that had another result, or nil.
func (s *Session) Superseding(ctx context.Context, c *Call) *Call {
	if c.Arguments == "" {
		return nil // nothing says that another call of the tool is the same
	}
	request := s.request(&c.Invocation)
	for _, row := range slices.Backward(s.Rows(ctx)) {
		if row.Seq <= c.Seq {
			break
		}
		if row.Tool != c.Tool || row.Format == store.None || s.request(&row) != request {
			continue
		}
		if later := s.Call(ctx, row.ID); later != nil && (later.Result != c.Result || later.Failed != c.Failed) {
			return later
		}
		break
	}
	return nil
}

// request returns what makes two calls of a tool the same. A shell's other arguments,
// such as a description, do not count.
func (s *Session) request(row *store.Invocation) string {
	if use := host.UseOf(row.Tool, row.Arguments); use.Action == host.Shell {
		return use.Command
	}
	arguments := s.argumentsOf(row)
	if arguments.Kind != result.Object {
		return row.Arguments
	}
	members := make([]string, len(arguments.Children))
	for i, m := range arguments.Children {
		members[i] = m.Key + ":" + m.JSON()
	}
	slices.Sort(members)
	return strings.Join(members, ",")
}

// plainWords lists the runs of ASCII letters and digits, which no fold or escape of ours changes.
func plainWords(text string) []string {
	parts := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return slices.DeleteFunc(strings.FieldsFunc(text, parts), func(word string) bool { return strings.Contains(text, `\`+word) })
}

func longestWord(text string) (longest string) {
	for _, word := range plainWords(text) {
		if len(word) > len(longest) {
			longest = word
		}
	}
	return longest
}

// sureWords lists words that any source of a text must have. Those in markup, or in a
// quoter's brackets, need not be there.
func sureWords(text string) []string {
	const most = 32
	if strings.ContainsAny(text, "[<&") {
		return []string{longestWord(text)}
	}
	words := plainWords(text)
	return words[:min(len(words), most)]
}
