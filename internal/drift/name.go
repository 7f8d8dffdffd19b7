package drift

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// A Name is a path, prepared for guessing from names alone where text went. Most files differ
// from each old version, so one Name should serve all the lists that have the file.
type Name struct {
	Path string

	stem, family string
	// bare is set if it has no extension.
	bare       bool
	words, dir sketch
}

// NameOf prepares a path.
func NameOf(file string) *Name {
	return &Name{
		Path: file, stem: stem(file), family: syntaxOf(file).family, bare: path.Ext(file) == "",
		words: newSketch(stem(file)), dir: newSketch(path.Dir(file)),
	}
}

func stem(file string) string {
	name := path.Base(file)
	return strings.TrimSuffix(name, path.Ext(name))
}

// rank returns the changed files that are in the old file's language, or could be that file
// renamed. As many as may be read come first, the nearest by name first. The rest are in no order.
func (t *Tracker) rank(file string, gone bool, changes []Change) []candidate {
	if len(changes) == 0 {
		return nil
	}
	if t.rankedOf == (ranking{file, &changes[0], gone}) {
		return t.ranked
	}
	t.rankedOf = ranking{file, &changes[0], gone}
	t.ranked = slices.Grow(t.ranked[:0], len(changes))
	old := NameOf(file)
	for _, c := range changes {
		isAlike := c.family == old.family || c.stem == old.stem
		mayBeRenamed := gone && c.Added && (old.bare || c.bare)
		if c.Path == file || !isAlike && !mayBeRenamed {
			continue
		}
		kinship := 0.5*old.words.likeness(&c.words) + 0.3*old.dir.likeness(&c.dir)
		if c.Added {
			kinship += 0.2
		}
		t.ranked = append(t.ranked, candidate{Change: c, kinship: kinship})
	}
	sortFirst(t.ranked, maxReads)
	return t.ranked
}

func byKinship(a, b candidate) int {
	if a.kinship == b.kinship {
		return strings.Compare(a.Path, b.Path)
	}
	return cmp.Compare(b.kinship, a.kinship)
}

// sortFirst brings the n nearest files to the front, in order.
func sortFirst(files []candidate, n int) {
	first := files[:min(n, len(files))]
	slices.SortFunc(first, byKinship)
	for i := n; i < len(files); i++ {
		c := files[i]
		if byKinship(c, first[n-1]) > 0 {
			continue
		}
		files[i] = first[n-1]
		at, _ := slices.BinarySearchFunc(first[:n-1], c, byKinship)
		copy(first[at+1:], first[at:])
		first[at] = c
	}
}
