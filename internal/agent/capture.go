package agent

import (
	"bytes"
	"fmt"
	"io"

	"github.com/sayswho-dev/sayswho/internal/result"
)

// keep is how much of each end of a stream is recorded. Both ends of both streams
// fit in a result, even with every byte escaped.
const keep = 2 << 20

// A capture is the start and the end of a stream.
type capture struct {
	kept    []byte
	dropped int
}

// pass copies a stream. If nobody reads it any more, the command finds that out
// just as it would without us.
func (c *capture) pass(to io.Writer, from io.ReadCloser) {
	_, _ = io.Copy(to, io.TeeReader(from, c))
	from.Close()
}

func (c *capture) Write(b []byte) (int, error) {
	if c.kept = append(c.kept, b...); len(c.kept) > 3*keep {
		c.trim()
	}
	return len(b), nil
}

func (c *capture) trim() {
	if extra := len(c.kept) - 2*keep; extra > 0 {
		c.kept, c.dropped = append(c.kept[:keep], c.kept[keep+extra:]...), c.dropped+extra
	}
}

// text cuts between lines, since half a number or half a secret reads as something else.
func (c *capture) text() string {
	if c.trim(); c.dropped == 0 {
		return result.Decode(c.kept)
	}
	head, tail, lineEnd, mark := c.kept[:keep], c.kept[keep:], "\n", ""
	if bytes.Contains(head, []byte("\r\x00\n\x00")) { // UTF-16, as Windows writes it
		lineEnd, mark = "\n\x00", "\xFF\xFE"
	}
	head = head[:bytes.LastIndex(head, []byte(lineEnd))+len(lineEnd)]
	_, tail, _ = bytes.Cut(tail, []byte(lineEnd))
	lost := c.dropped + len(c.kept) - len(head) - len(tail)
	return fmt.Sprintf("%s[%d bytes not recorded]\n%s", result.Decode(head), lost, result.Decode(append([]byte(mark), tail...)))
}
