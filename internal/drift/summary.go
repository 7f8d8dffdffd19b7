package drift

import (
	"hash/maphash"
	"strings"
	"sync"
)

// A Summary is what ranking needs of a file that may have received a span. It
// is safe for concurrent use, so one serves every span of a run.
type Summary struct {
	text    string
	rows    []rowHash
	letters func() string
}

type rowHash struct {
	hash uint64
	size int32
}

var rowSeed = maphash.MakeSeed()

func hashRow(text string) uint64 { return maphash.String(rowSeed, text) }

// Summarise prepares a file for ranking.
func Summarise(text string) *Summary {
	s := &Summary{text: text, rows: make([]rowHash, 0, countLines(text))}
	for line := range strings.SplitSeq(text, "\n") {
		if row := trim(line); row != "" {
			s.rows = append(s.rows, rowHash{hashRow(row), int32(len(row))})
		}
	}
	s.letters = sync.OnceValue(func() string { return string(letters(make([]byte, 0, len(text)), text)) })
	return s
}

// A Summariser is a Tree that keeps summaries from one span to the next.
type Summariser interface {
	// Summary is like Read, and returns the file as Summarise gives it.
	Summary(path string) (*Summary, error)
}

func summaryOf(tree Tree, path string) (*Summary, error) {
	if s, ok := tree.(Summariser); ok {
		return s.Summary(path)
	}
	text, err := tree.Read(path)
	return Summarise(text), err
}
