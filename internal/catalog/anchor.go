package catalog

import (
	"strings"
)

// anchor returns c in the words of version 2, or nil if they cannot say it.
func (c *Citation) anchor() *Anchor {
	if c.Commit == "" {
		return nil
	}
	return c.looseAnchor()
}

// looseAnchor is anchor without the need for a commit.
func (c *Citation) looseAnchor() *Anchor {
	switch {
	case c.Search != nil:
		s := *c.Search
		if s.Commit, s.Dirty = c.Commit, c.Dirty; len(s.Scope) == 0 {
			s.Scope = []string{"."}
		}
		return &Anchor{Search: &s}
	case c.Path != "" && c.Capture == "":
		return &Anchor{File: &FileAnchor{Path: c.Path, Lines: c.Lines, Commit: c.Commit, Dirty: c.Dirty}}
	}
	return nil
}

func (c *Citation) fileAnchor() *FileAnchor {
	if a := c.anchor(); a != nil {
		return a.File
	}
	return nil
}

func (a *FileAnchor) citation() *Citation {
	return &Citation{Path: a.Path, Lines: a.Lines, Commit: a.Commit, Dirty: a.Dirty}
}

// cites returns what v cites in any version's words, or nil for free text.
func (v *Evidence) cites() *Citation {
	switch a := v.Anchor; {
	case v.Citation != nil:
		return v.Citation
	case a != nil && a.File != nil:
		return a.File.citation()
	case a != nil && a.Search != nil:
		return &Citation{Search: a.Search, Commit: a.Search.Commit, Dirty: a.Search.Dirty}
	case strings.Contains(v.Locator, "://") && isURI(v.Locator):
		return &Citation{URI: v.Locator}
	}
	return nil
}

// source returns where e says it was made, or nil.
func (e *Entry) source() *Citation {
	if e.SourceCitation == nil && e.SourceAnchor != nil {
		return e.SourceAnchor.citation()
	}
	return e.SourceCitation
}
