package agent

import (
	"fmt"
	"io"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/textfile"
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

// trim drops the middle. It drops an even number of bytes, so that what follows
// is still in step if it is UTF-16.
func (c *capture) trim() {
	extra := (len(c.kept) - 2*keep) &^ 1
	if extra > 0 {
		c.kept = append(c.kept[:keep], c.kept[keep+extra:]...)
		c.dropped += extra
	}
}

// text cuts between lines, since half a number or half a secret reads as something else.
func (c *capture) text() string {
	c.trim()
	whole := textfile.UTF8(c.kept)
	if c.dropped == 0 {
		return whole
	}
	seam := min(len(textfile.UTF8(c.kept[:keep])), len(whole))
	head := whole[:strings.LastIndexByte(whole[:seam], '\n')+1]
	_, tail, _ := strings.Cut(whole[seam:], "\n")
	lost := c.dropped + len(whole) - len(head) - len(tail)
	return fmt.Sprintf("%s[%d bytes not recorded]\n%s", head, lost, tail)
}
