package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"

	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A source yields the JSON values of a file, and knows their lines. It reads a line at
// a time for as long as each holds whole values.
type source struct {
	in   *bufio.Reader
	skip func(cause error)

	// text holds the latest values. offset is a place in it, which is on this line.
	text         []byte
	offset, line int
}

func newSource(r io.Reader, skip func(error)) *source {
	return &source{in: bufio.NewReaderSize(textfile.UTF8Reader(r), 64<<10), skip: skip}
}

func (s *source) all() iter.Seq2[*rawjson.Value, error] {
	return func(yield func(*rawjson.Value, error) bool) {
		isLog := false
		empty := true
		for line := 1; ; line++ {
			text, err := s.in.ReadBytes('\n')
			if len(text) == 0 && errors.Is(err, io.EOF) {
				break
			}
			if err != nil && !errors.Is(err, io.EOF) {
				yield(nil, err)
				return
			}
			values, fault := rawjson.SequenceAt(text, line)
			if fault != nil && !isLog {
				// Either a value goes on over many lines, or this line of a log is torn.
				whole, err := s.withRest(text)
				if err != nil {
					yield(nil, err)
					return
				}
				rest := whole[len(text):]
				values, err = rawjson.SequenceAt(whole, line)
				switch {
				case err == nil:
					text = whole
					fault = nil
				case empty && !beginsWithRow(rest):
					yield(nil, err)
					return
				default:
					isLog = true
					s.in = bufio.NewReader(bytes.NewReader(rest))
				}
			}
			if fault != nil {
				s.skip(fault)
			}
			s.text, s.offset, s.line = text, 0, line
			for _, v := range values {
				empty = false
				if !yield(v, nil) {
					return
				}
			}
		}
		if empty && !isLog {
			yield(nil, errors.New("it is empty"))
		}
	}
}

// withRest returns text, and after it all that is yet to be read.
func (s *source) withRest(text []byte) ([]byte, error) {
	whole := bytes.NewBuffer(text)
	_, err := whole.ReadFrom(s.in)
	return whole.Bytes(), err
}

// beginsWithRow reports whether one of the first lines of a text is an object or a list
// that is not indented, as in a log.
func beginsWithRow(text []byte) bool {
	left := 20
	for line := range bytes.Lines(text) {
		if _, err := rawjson.Parse(line); err == nil && (line[0] == '{' || line[0] == '[') {
			return true
		}
		left--
		if left == 0 {
			break
		}
	}
	return false
}

// lineOf returns the line of a part of the latest values. Parts are asked for nearly in
// order, so it counts from the last.
func (s *source) lineOf(v *rawjson.Value) int {
	newline := []byte("\n")
	to := v.Offset()
	if to >= s.offset {
		s.line += bytes.Count(s.text[s.offset:to], newline)
	} else {
		s.line -= bytes.Count(s.text[to:s.offset], newline)
	}
	s.offset = to
	return s.line
}
