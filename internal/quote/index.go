package quote

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	gramSize = 8
	// A key this short is scanned, and so is a longer one the first few times.
	smallKey, scansBeforeIndex = 2048, 8
	// A needle with more candidates than this is scanned for: its grams are
	// too common to help.
	maxCandidates = 4096
)

// An index lists where 8-byte grams occur, for one offset in every stride.
// A needle is found by trying one of its own grams for each offset modulo the
// stride, so the index is small and quick to build.
type index struct {
	stride  int
	shift   uint
	buckets []int32 // the offsets of bucket h are offsets[buckets[h]:buckets[h+1]]
	offsets []int32
}

func newIndex(key string) *index {
	x := &index{stride: 4}
	if len(key) > 32<<20 {
		x.stride = 32
	}
	count := max(0, len(key)-gramSize+x.stride) / x.stride
	width := bits.Len(uint(count))
	x.shift = uint(64 - width)
	x.buckets = make([]int32, 1<<width+1)
	x.offsets = make([]int32, count)
	for i := range count {
		x.buckets[x.hash(key[i*x.stride:])]++
	}
	for h := 1; h < len(x.buckets); h++ {
		x.buckets[h] += x.buckets[h-1]
	}
	for i := count - 1; i >= 0; i-- {
		h := x.hash(key[i*x.stride:])
		x.buckets[h]--
		x.offsets[x.buckets[h]] = int32(i * x.stride)
	}
	return x
}

func (x *index) hash(s string) uint64 {
	_ = s[7]
	gram := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
	return gram * 0x9E3779B97F4A7C15 >> x.shift
}

// bucket returns offsets at which the first gram of s may occur.
func (x *index) bucket(s string) []int32 {
	h := x.hash(s)
	return x.offsets[x.buckets[h]:x.buckets[h+1]]
}

// find returns every offset of needle in key, in order. It reports false if
// the index cannot help.
func (x *index) find(key, needle string) ([]int, bool) {
	if len(needle) < gramSize+x.stride-1 {
		return nil, false
	}
	var found []int
	for first := range x.stride {
		rarest, skip := x.bucket(needle[first:]), first
		for i := first + x.stride; len(rarest) > 2 && i+gramSize <= len(needle); i += x.stride {
			if b := x.bucket(needle[i:]); len(b) < len(rarest) {
				rarest, skip = b, i
			}
		}
		if len(rarest) > maxCandidates {
			return nil, false
		}
		for _, offset := range rarest {
			if at := int(offset) - skip; at >= 0 && strings.HasPrefix(key[at:], needle) {
				found = append(found, at)
			}
		}
	}
	slices.Sort(found)
	return found, true
}

type lazyIndex struct {
	scans atomic.Int32
	once  sync.Once
	built *index
}

func (v *view) indexed() *index {
	v.index.once.Do(func() { v.index.built = newIndex(v.key) })
	return v.index.built
}

// occurrences yields each offset of needle within a region of the key.
func (v *view) occurrences(needle string, in region) iter.Seq[int] {
	return func(yield func(int) bool) {
		if in.to-in.from > smallKey && (v.index.scans.Load() >= scansBeforeIndex || v.index.scans.Add(1) >= scansBeforeIndex) {
			if found, ok := v.indexed().find(v.key, needle); ok {
				for _, at := range found {
					if at >= in.from && at+len(needle) <= in.to && !yield(at) {
						return
					}
				}
				return
			}
		}
		key := v.key[:in.to]
		for at, last := in.from, -len(needle); at < in.to; at, last = at+1, at {
			n := strings.Index(key[at:], needle)
			if at += n; n < 0 || !yield(at) {
				return
			}
			// Two that overlap by half give the needle's period, and then only the
			// new end of the next has to be compared.
			for period := at - last; 2*period <= len(needle) && strings.HasPrefix(key[at+len(needle):], needle[len(needle)-period:]); {
				if at += period; !yield(at) {
					return
				}
			}
		}
	}
}
