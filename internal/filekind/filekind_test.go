package filekind

import (
	"strings"
	"testing"
)

func TestOf(t *testing.T) {
	for name, want := range map[string]string{
		"docs/Guide.MD":          "markdown",
		".cursor/rules/go.mdc":   "markdown",
		`src\lib.rs`:             "rust",
		"LICENSE":                "text",
		"license.go":             "go",
		"notes.txt":              "text",
		"lib/CMakeLists.txt":     "cmake",
		"dev-requirements.txt":   "settings",
		"requirements.md":        "markdown",
		"requirements/notes.txt": "text",
		"Makefile.am":            "make",
		"Makefile.md":            "markdown",
		"photo.HEIC":             "heic",
		"v1.2/run":               "run",
		"":                       "",
	} {
		if got := Of(name).Language; got != want {
			t.Errorf("Of(%q) is %q, want %q", name, got, want)
		}
	}
}

func TestOfText(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"bin/sync", "#!/usr/bin/env python3.12\n", "python"},
		{"bin/news", "#!/bin/sh -e\n", "shell"},
		{"sync.rb", "#!/bin/sh\n", "ruby"},
		{"sync", "# python\n", "sync"},
	} {
		if got := OfText(c.name, c.text).Language; got != c.want {
			t.Errorf("OfText(%q, %q) is %q, want %q", c.name, c.text, got, c.want)
		}
	}
}

func TestIsUsual(t *testing.T) {
	for name := range strings.FieldsSeq("a.go A.GO justfile ci/Dockerfile .gitignore CMakeLists.txt .eslintrc.js") {
		if !IsUsual(name) {
			t.Errorf("%s is not usual", name)
		}
	}
	for name := range strings.FieldsSeq("docker/dockerfile reply.text example.com .go go redis license") {
		if IsUsual(name) {
			t.Errorf("%s is usual", name)
		}
	}
}

// A row that another hides, or that is prose by half, would set two readers at odds.
func TestRowsAgree(t *testing.T) {
	for _, f := range formats() {
		if (f.class == Prose) != (f.markup != NoMarkup) {
			t.Errorf("%s: prose, and only prose, has a markup", f.language)
		}
		for glob := range strings.FieldsSeq(f.usual + " " + f.rare) {
			if got := Of(strings.ReplaceAll(glob, "*", "x")).Language; got != f.language && f.language != "" {
				t.Errorf("%s is both %s and %s", glob, f.language, got)
			}
		}
		for glob := range strings.FieldsSeq(f.usual) {
			if !IsUsual(strings.ReplaceAll(glob, "*", "x")) {
				t.Errorf("%s: only a whole name or an extension can be usual", glob)
			}
		}
	}
}
