package names

import (
	"path"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/filekind"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// Paths is a set of files, with the folders above them.
type Paths struct {
	// files counts the files at or under each path.
	files map[string]int
	// byStem lists every path that was ever added, by its last part without the extension.
	byStem map[string][]string
}

// NewPaths returns the set of some files.
func NewPaths(files []string) *Paths {
	p := &Paths{files: make(map[string]int, len(files)), byStem: make(map[string][]string, len(files))}
	for _, file := range files {
		p.Add(file)
	}
	return p
}

// Add puts in a file that the set does not have.
func (p *Paths) Add(file string) { p.count(file, 1) }

// Remove takes out a file that the set has.
func (p *Paths) Remove(file string) { p.count(file, -1) }

func (p *Paths) count(name string, by int) {
	for ; name != "."; name = path.Dir(name) {
		if _, known := p.files[name]; !known {
			p.byStem[stem(name)] = append(p.byStem[stem(name)], name)
		}
		p.files[name] += by
	}
}

// Has reports whether a file or folder is in the set.
func (p *Paths) Has(name string) bool { return p.files[name] > 0 }

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// bare returns a written path without the dots and slashes at its ends.
func bare(written string) string {
	written = path.Clean(written)
	for strings.HasPrefix(written, "../") {
		written = written[len("../"):]
	}
	return written
}

func (p *Paths) endingIn(end string) []string {
	return slices.DeleteFunc(slices.Clone(p.byStem[stem(end)]), func(name string) bool {
		return !p.Has(name) || !strings.HasSuffix("/"+name, "/"+end)
	})
}

// MayHave reports whether anything in the set answers to a term: a path that ends as it
// does, a module or a template of that name, or a task or a command that is a file.
func (p *Paths) MayHave(term spelling.Term) bool {
	end := bare(term.Word)
	if term.Kind == spelling.ScriptTerm {
		if term.Runner != "mise" {
			return p.Has(end)
		}
		end = "tasks/" + strings.ReplaceAll(end, ":", "/")
	}
	return slices.ContainsFunc(slices.Concat(p.byStem[stem(end)], p.byStem[path.Base(end)]), func(name string) bool {
		fits := func(name string) bool {
			return strings.HasSuffix("/"+name, "/"+end) || term.Kind == spelling.ScriptTerm && strings.HasSuffix(name, end)
		}
		return p.Has(name) && (fits(name) || !strings.HasSuffix(term.Word, "/") && fits(strings.TrimSuffix(name, path.Ext(name))))
	})
}

// Meant returns the file or folder that a document in dir means by a path, or "" if that is not sure.
func (p *Paths) Meant(written, dir string) string {
	end := bare(written)
	isShort := !strings.Contains(end, "/")
	if isShort && filekind.IsEverywhere(end) {
		return ""
	}
	for _, exact := range []string{path.Join(dir, written), path.Clean(written)} {
		if p.Has(exact) {
			return exact
		}
	}
	// A short name such as config.json may be anybody's.
	if strings.HasPrefix(written, "../") || isShort && !spelling.IsCompound(stem(end)) {
		return ""
	}
	fits := p.endingIn(end)
	if len(fits) != 1 || !filekind.RoleOf(fits[0]).Maintained() || isSample(fits[0]) {
		return ""
	}
	return fits[0]
}
