package filekind

import (
	"cmp"
	"path"
	"strings"
	"sync"
)

// Of returns the kind of the file with the given name or path.
func Of(name string) Kind {
	base := strings.ToLower(baseName(name))
	if kind := table().find(base); kind != nil {
		return *kind
	}
	language := cmp.Or(strings.TrimPrefix(path.Ext(base), "."), base)
	return Kind{Language: language, Family: language, Syntax: plainLines("#", "//")}
}

// OfText is like Of, but knows a script that has no extension by its #! line.
func OfText(name, text string) Kind {
	first, _, _ := strings.Cut(text, "\n")
	command, isScript := strings.CutPrefix(first, "#!")
	if !isScript || path.Ext(baseName(name)) != "" {
		return Of(name)
	}
	for word := range strings.FieldsSeq(command) {
		program := strings.TrimRight(path.Base(word), "0123456789.")
		if kind := table().programs[program]; kind != nil {
			return *kind
		}
	}
	return Of(name)
}

// IsUsual reports whether a path ends in a usual name or extension for a text
// file, so that a word of that shape is unlikely to be anything else.
func IsUsual(name string) bool {
	base := baseName(name)
	ext := strings.ToLower(path.Ext(base))
	if len(ext) == len(base) {
		// Alone, an extension names a format and not a file.
		return table().usual[base]
	}
	return table().usual[base] || table().usual["*"+ext]
}

// IsWellKnown is like IsUsual, but also takes a whole name that could be another
// thing's, such as configure, NEWS or anything that ends in "file".
func IsWellKnown(name string) bool {
	base := baseName(name)
	return IsUsual(base) || table().rare[base] || len(base) > len("file") && strings.HasSuffix(base, "file")
}

func baseName(name string) string {
	name = strings.TrimRight(name, `/\`)
	return name[strings.LastIndexAny(name, `/\`)+1:]
}

// An index finds the rows of formats. Its keys are lower case, except in usual and rare.
type index struct {
	names      map[string]*Kind
	extensions map[string]*Kind
	patterns   map[string][]pattern // by the extension that they end in, if any
	programs   map[string]*Kind
	usual      map[string]bool // as the row spells them
	rare       map[string]bool // the same
}

type pattern struct {
	glob string
	kind *Kind
}

var table = sync.OnceValue(func() *index {
	x := &index{
		names:      map[string]*Kind{},
		extensions: make(map[string]*Kind, 256),
		patterns:   map[string][]pattern{},
		programs:   map[string]*Kind{},
		usual:      make(map[string]bool, 256),
		rare:       make(map[string]bool, 128),
	}
	for _, f := range formats() {
		x.add(f)
	}
	return x
})

func (x *index) add(f format) {
	kind := &Kind{
		Language: f.language,
		Family:   cmp.Or(f.family, f.language),
		Class:    f.class,
		Markup:   f.markup,
		Outline:  f.outline,
		Syntax:   f.syntax,
	}
	for glob := range strings.FieldsSeq(f.usual) {
		x.usual[glob] = true
		x.addName(strings.ToLower(glob), kind)
	}
	for glob := range strings.FieldsSeq(f.rare) {
		x.rare[glob] = true
		x.addName(strings.ToLower(glob), kind)
	}
	for program := range strings.FieldsSeq(f.programs) {
		x.programs[program] = kind
	}
}

func (x *index) addName(glob string, kind *Kind) {
	ext := path.Ext(glob)
	switch {
	case kind.Language == "":
	case !strings.Contains(glob, "*"):
		x.names[glob] = kind
	case glob == "*"+ext:
		x.extensions[ext] = kind
	default:
		x.patterns[ext] = append(x.patterns[ext], pattern{glob, kind})
	}
}

// find tries the ways of naming a file from the most exact to the least, so
// that requirements-dev.txt is not prose and Makefile.md is.
func (x *index) find(base string) *Kind {
	ext := path.Ext(base)
	if kind := cmp.Or(x.names[base], match(x.patterns[ext], base), x.extensions[ext]); kind != nil {
		return kind
	}
	return match(x.patterns[""], base)
}

func match(patterns []pattern, base string) *Kind {
	for _, p := range patterns {
		if ok, _ := path.Match(p.glob, base); ok {
			return p.kind
		}
	}
	return nil
}
