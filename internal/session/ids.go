package session

import (
	"context"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// ShortestHash is the length to which git cuts a hash.
const ShortestHash = 7

// HasHash reports whether the record after some call has a commit's hash, in this length or another.
func (s *Session) HasHash(ctx context.Context, hash string, seq int64) bool {
	return s.hasAround(ctx, hash[:ShortestHash], func(c *Call, _, after string) bool {
		rest := hash[ShortestHash:]
		recorded := after[:len(after)-len(strings.TrimLeft(after, "0123456789abcdef"))]
		return c.Seq > seq && (strings.HasPrefix(recorded, rest) || strings.HasPrefix(rest, recorded))
	})
}

// HasRequest reports whether the record has a number as that of a pull request.
func (s *Session) HasRequest(ctx context.Context, number string) bool {
	isDigit := func(c byte) bool { return '0' <= c && c <= '9' }
	return s.hasAround(ctx, number, func(c *Call, before, after string) bool {
		if before != "" && isDigit(before[len(before)-1]) || after != "" && isDigit(after[0]) {
			return false
		}
		isMarked := slices.ContainsFunc([]string{"/", "#", "!", "PR ", "pr-"}, func(mark string) bool {
			return strings.HasSuffix(before, mark)
		})
		use := host.UseOf(c.Tool, c.Arguments)
		asksHost := slices.ContainsFunc([]string{"gh ", "glab ", "curl "}, func(program string) bool {
			return strings.Contains(use.Command, program)
		})
		return isMarked || asksHost || c.Kind == store.Prompt || use.Action == host.Unknown
	})
}

// hasAround reports whether any result, argument or prompt has a text in a place that
// fits. What sayswho printed does not count, since it repeats what was invented.
func (s *Session) hasAround(ctx context.Context, text string, fits func(c *Call, before, after string) bool) bool {
	for c := range s.seen(ctx) {
		for _, whole := range []string{c.Result, c.Arguments} {
			for from := 0; ; {
				at := strings.Index(whole[from:], text)
				if at < 0 {
					break
				}
				at += from
				from = at + len(text)
				if fits(c, whole[:at], whole[from:]) && voiceOf(c) != ours {
					return true
				}
			}
		}
	}
	return false
}
