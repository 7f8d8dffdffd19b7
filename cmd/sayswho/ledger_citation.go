package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayswho-dev/sayswho/internal/catalog"
)

// placeFlags name some lines of a file.
type placeFlags struct {
	prefix                       string
	file, lines, anchor, excerpt string
}

func (f *placeFlags) register(cmd *cobra.Command, prefix, what string) {
	f.prefix = prefix
	flags := cmd.Flags()
	flags.StringVar(&f.file, prefix+"file", "", "the `PATH` of "+what+", from the root; PATH:A-B and PATH#Name work too")
	flags.StringVar(&f.lines, prefix+"lines", "", "the lines of that file, as `A-B`")
	flags.StringVar(&f.anchor, prefix+"anchor", "", "a heading or symbol of that file, by `NAME`")
	flags.StringVar(&f.excerpt, prefix+"excerpt", "", "the `WORDS` relied on, which must be there (- reads standard input)")
}

func (f *placeFlags) given(c ledgerCall) bool {
	return c.anyOf(f.prefix+"file", f.prefix+"lines", f.prefix+"anchor", f.prefix+"excerpt")
}

func (f *placeFlags) citation(c ledgerCall) (out *catalog.Citation, err error) {
	if !f.given(c) {
		return nil, nil
	}
	if f.excerpt == "" && c.anyOf(f.prefix+"excerpt") {
		return nil, usageError("--" + f.prefix + "excerpt must not be empty")
	}
	out = &catalog.Citation{Anchor: f.anchor, Excerpt: f.excerpt}
	if c.anyOf(f.prefix + "lines") {
		if out.Lines, err = catalog.ParseLines(f.lines); err != nil {
			return nil, usageError(err.Error())
		}
	}
	if f.file != "" {
		out.Path, err = c.narrow(out, f.file)
	}
	return out, err
}

// narrow returns the path in PATH, PATH:A-B or PATH#Name, and gives cited the rest.
func (c ledgerCall) narrow(cited *catalog.Citation, typed string) (string, error) {
	whole := c.fromRoot(c.project, typed)
	_, absent := os.Lstat(filepath.Join(c.project.Root(), whole))
	path, where, malformed := c.place(c.project, typed)
	switch {
	case absent == nil || malformed != nil:
		return whole, nil //nolint:nilerr // the resolver says if there is no such file
	case len(where.Lines) > 1:
		return "", usageError("evidence has one range of lines: record each by itself")
	case where.Lines != nil && cited.Lines != nil, where.Anchor != "" && cited.Anchor != "":
		return "", usageError("give the lines or the anchor once, not after the path too")
	case where.Lines != nil:
		cited.Lines = &catalog.Lines{Start: where.Lines[0].Start, End: where.Lines[0].End}
	}
	cited.Anchor = cmp.Or(cited.Anchor, where.Anchor)
	return path, nil
}

// citationFlags name anything that can be evidence.
type citationFlags struct {
	place                                   placeFlags
	search                                  catalog.Search
	hits                                    int
	page                                    observationFlags
	uri, capture, invocation, rawPath, note string
}

func (f *citationFlags) register(cmd *cobra.Command) {
	f.place.register(cmd, "", "a file to cite")
	flags := cmd.Flags()
	flags.StringVar(&f.search.Pattern, "search", "", "cite the lines that match a `REGEXP` in RE2 syntax; none is evidence of absence")
	flags.StringArrayVar(&f.search.Scope, "scope", nil, "search only this `PATH`; may be repeated")
	flags.BoolVarP(&f.search.IgnoreCase, "case-insensitive", "i", false, "search in any case")
	flags.IntVar(&f.hits, "hits", 0, "refuse unless the search finds `N` lines")
	flags.StringVar(&f.capture, "capture", "", "cite a capture, by its `PATH` or its sha256: digest")
	flags.StringVar(&f.uri, "uri", "", "cite a `URI`, which is kept but not checked")
	flags.StringVar(&f.invocation, "invocation", "", "cite the recorded tool call with this `ID`")
	flags.StringVar(&f.rawPath, "raw-path", "", "the `JSONPATH` within that call's result")
	f.page.register(cmd)
	flags.StringVar(&f.note, "note", "", "a `TEXT` to keep with the citation")
}

// citation returns nil if none of the flags was given.
func (f *citationFlags) citation(c ledgerCall) (*catalog.Citation, error) {
	out, err := f.place.citation(c)
	searches, observation := c.anyOf("search", "scope", "case-insensitive", "hits"), f.page.read(c)
	if err != nil || out == nil && !searches && observation == nil && !c.anyOf("capture", "uri", "invocation", "raw-path", "note") {
		return nil, err
	}
	if out == nil {
		out = &catalog.Citation{}
	}
	out.URI, out.Capture, out.Invocation, out.RawPath, out.Note = f.uri, f.capture, f.invocation, f.rawPath, f.note
	out.Observation = observation
	if f.capture != "" && !strings.HasPrefix(f.capture, "sha256:") {
		if out.Capture, err = c.narrow(out, f.capture); err != nil {
			return nil, err
		}
	}
	if searches {
		out.Search, f.search.Hits = &f.search, ifGiven(c, "hits", f.hits)
		for i, scope := range f.search.Scope {
			f.search.Scope[i] = c.fromRoot(c.project, scope)
		}
	}
	return out, nil
}

// observationFlags name part of a page in a file of observations.
type observationFlags struct{ cited catalog.Observation }

func (f *observationFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.cited.Path, "observation", "", "cite part of a page in the `FILE` that sayswho observe wrote")
	flags.StringVar(&f.cited.Role, "role", "", "the `ROLE` of the page's element")
	flags.StringVar(&f.cited.Name, "name", "", "the accessible `NAME` of the page's element")
	flags.StringVar(&f.cited.Output, "output", "", "the `KEY` of the page's output, instead of an element")
	decisionsFlag(cmd)
}

// read returns nil if none of the flags was given.
func (f *observationFlags) read(c ledgerCall) *catalog.Observation {
	if !c.anyOf("observation", "role", "name", "output") {
		return nil
	}
	cited := f.cited
	if cited.Path != "" {
		cited.Path = c.fromRoot(c.project, cited.Path)
	}
	return &cited
}
