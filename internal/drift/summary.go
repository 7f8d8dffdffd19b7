package drift

import (
	"cmp"
	"slices"
	"strings"
)

// A Summary is what ranking needs of a file that may have received a span, without its text.
// It is safe for concurrent use, so one serves every span of a run.
type Summary struct {
	size int
	// rows are in order of their hashes.
	rows    []rowHash
	letters string
	// sieve has a bit for each row, and for the gram that starts at every stride-th letter.
	// It says no to nearly all that the file lacks, without a search.
	sieve []uint64
}

// Any gram+stride-1 letters in a row hold a gram that the sieve has.
const gram, stride = 7, 4

func hashGram(letters string) uint32 {
	var word uint64
	for i := range gram {
		word = word<<8 | uint64(letters[i])
	}
	return uint32(word * 0x9e3779b97f4a7c15 >> 32)
}

// bit returns the word of the sieve for a hash, and its bit there.
func (s *Summary) bit(hash uint32) (*uint64, uint64) {
	return &s.sieve[uint64(hash)*uint64(len(s.sieve))>>32], 1 << (hash % 64)
}

func (s *Summary) admit(hash uint32) {
	word, bit := s.bit(hash)
	*word |= bit
}

func (s *Summary) admits(hash uint32) bool {
	word, bit := s.bit(hash)
	return *word&bit != 0
}

// A rowHash stands for a row. Two that collide only make a file seem a little more promising.
type rowHash struct {
	hash uint32
	size int32
}

// hashRow is FNV-1a. A seed that differed between runs could rank two files differently.
func hashRow(text string) uint32 {
	hash := uint32(2166136261)
	for i := range len(text) {
		hash = (hash ^ uint32(text[i])) * 16777619
	}
	return hash
}

// Summarise prepares a file for ranking.
func Summarise(text string) *Summary {
	s := &Summary{size: len(text), rows: make([]rowHash, 0, strings.Count(text, "\n")+1)}
	for line := range strings.SplitSeq(text, "\n") {
		if row := trim(line); row != "" {
			s.rows = append(s.rows, rowHash{hashRow(row), int32(len(row))})
		}
	}
	slices.SortFunc(s.rows, func(a, b rowHash) int { return cmp.Compare(a.hash, b.hash) })
	s.letters = string(letters(make([]byte, 0, len(text)), text))
	s.sieve = make([]uint64, len(s.letters)/32+1)
	for _, r := range s.rows {
		s.admit(r.hash)
	}
	for i := 0; i+gram <= len(s.letters); i += stride {
		s.admit(hashGram(s.letters[i:]))
	}
	return s
}

// Weight is about how many bytes s takes.
func (s *Summary) Weight() int { return 8*(cap(s.rows)+len(s.sieve)) + len(s.letters) }

func (s *Summary) has(hash uint32) bool {
	if !s.admits(hash) {
		return false
	}
	_, found := slices.BinarySearchFunc(s.rows, hash, func(r rowHash, hash uint32) int { return cmp.Compare(r.hash, hash) })
	return found
}

// hasLetters reports whether the file has some letters in a row, however they are laid out.
func (s *Summary) hasLetters(needle string) bool {
	for first := range stride {
		i := first
		for i+gram <= len(needle) && s.admits(hashGram(needle[i:])) {
			i += stride
		}
		if i+gram > len(needle) {
			return strings.Contains(s.letters, needle)
		}
	}
	return false
}

// sharedWith returns how much of their content two files have in common, from 0 to 1.
func (s *Summary) sharedWith(old *Summary) float32 {
	var shared, total, size int
	for _, r := range old.rows {
		size += int(r.size)
	}
	rest := old.rows
	for _, r := range s.rows {
		for len(rest) > 0 && rest[0].hash < r.hash {
			rest = rest[1:]
		}
		if len(rest) > 0 && rest[0].hash == r.hash {
			shared += int(r.size)
		}
		total += int(r.size)
	}
	return 2 * float32(min(shared, size)) / float32(max(size+total, 1))
}

// sharedWith is that of a summary, kept for the other spans of d.
func (d *doc) sharedWith(file *Summary) float32 {
	if d.summary == nil {
		d.summary = Summarise(d.text)
		d.shares = map[*Summary]float32{}
	}
	share, known := d.shares[file]
	if !known {
		share = file.sharedWith(d.summary)
		d.shares[file] = share
	}
	return share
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
