package drift

import "math/bits"

// A sketch is the set of a row's trigrams, hashed into a few words so that two
// rows compare in constant time. Case and whitespace are left out.
type sketch struct {
	set [4]uint64
	n   int32 // bits set
}

const (
	sketchBits  = 256
	sketchBytes = 240 // more would fill the set
	sketchBlock = 64  // rows sketched at a time
)

func newSketch(text string) sketch {
	var s sketch
	var gram uint32
	for i := range min(len(text), sketchBytes) {
		if c := text[i]; c > ' ' {
			gram = (gram<<8 | uint32(c|0x20)) & 0xffffff
			h := gram * 0x9e3779b1 >> 24
			s.set[h>>6] |= 1 << (h & 63)
		}
	}
	for _, w := range s.set {
		s.n += int32(bits.OnesCount64(w))
	}
	return s
}

func (s *sketch) shared(t *sketch) int32 {
	return int32(bits.OnesCount64(s.set[0]&t.set[0]) + bits.OnesCount64(s.set[1]&t.set[1]) +
		bits.OnesCount64(s.set[2]&t.set[2]) + bits.OnesCount64(s.set[3]&t.set[3]))
}

// likeness is the Dice coefficient of two sketches, less what they would share
// by chance: 1 for equal rows, near 0 for unrelated ones.
func (s *sketch) likeness(t *sketch) float32 {
	chance := s.n * t.n
	above := s.shared(t)*sketchBits - chance
	if above <= 0 {
		return 0
	}
	return float32(above) / float32((s.n+t.n)*sketchBits/2-chance)
}

// mayMatch reports whether sketches of m and n bits, which share some, may reach minLikeness. It needs no division.
func mayMatch(shared, m, n int32) bool {
	const percent = minLikeness*100 - 1
	return (shared*sketchBits-m*n)*100 > percent*((m+n)*sketchBits/2-m*n)
}

func (d *doc) sketch(row int) *sketch { return &d.sketchesFrom(row)[0] }

// sketchesFrom returns the sketches of a row and of the rest of its block.
func (d *doc) sketchesFrom(row int) []sketch {
	if d.sketches == nil {
		d.sketches = make([][]sketch, len(d.rows)/sketchBlock+1)
	}
	block := d.sketches[row/sketchBlock]
	if block == nil {
		lo := row - row%sketchBlock
		block = make([]sketch, min(sketchBlock, len(d.rows)-lo))
		for i := range block {
			block[i] = newSketch(d.rows[lo+i].text)
		}
		d.sketches[row/sketchBlock] = block
	}
	return block[row%sketchBlock:]
}

// bestLikeness returns how like a sketch the row of d is that is most like it.
func (d *doc) bestLikeness(to *sketch) (best float32) {
	for row := 0; row < len(d.rows); row += sketchBlock {
		block := d.sketchesFrom(row)
		for k := range block {
			if mayMatch(to.shared(&block[k]), to.n, block[k].n) {
				best = max(best, to.likeness(&block[k]))
			}
		}
	}
	return best
}
