package coverage

import (
	"cmp"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/anchor"
	"github.com/sayswho-dev/sayswho/internal/reading"
	"github.com/sayswho-dev/sayswho/internal/spec"
)

// A Group is the requirements under one label.
type Group struct {
	Label string
	// Section is set if they are those of one.
	Section      anchor.Section
	Requirements []*Requirement
}

// Sections groups the requirements of a specification by their sections, or by its chapters.
func (s *Specification) Sections(byChapter bool) []Group {
	var groups []Group
	chapters := s.chapters()
	for _, r := range s.Requirements {
		section, _ := s.Document.Outline.SectionAt(r.Start)
		for byChapter && len(chapters) > 0 && chapters[0].End < r.Start {
			chapters = chapters[1:]
		}
		if byChapter && len(chapters) > 0 && chapters[0].Start <= r.Start {
			section = chapters[0]
		}
		if len(groups) == 0 || groups[len(groups)-1].Section != section {
			label := strings.TrimSpace(section.Number + " " + section.Name)
			groups = append(groups, Group{Label: cmp.Or(label, "(above the first heading)"), Section: section})
		}
		last := &groups[len(groups)-1]
		last.Requirements = append(last.Requirements, r)
	}
	return groups
}

// chapters returns the sections of the outermost level that has more than a title.
func (s *Specification) chapters() []anchor.Section {
	if s.Document == nil {
		return nil
	}
	byLevel := map[int][]anchor.Section{}
	for _, section := range s.Document.Outline.Sections() {
		byLevel[section.Level] = append(byLevel[section.Level], section)
	}
	if len(byLevel[1]) > 1 {
		return byLevel[1]
	}
	return byLevel[2]
}

// Role says in a few words what a citation does.
func (c *Citation) Role() string {
	if c.Claim != "" {
		return c.Claim + ", " + strings.ReplaceAll(c.Verdict, "_", " ")
	}
	return string(c.Type)
}

// Annotation returns the comment that would say that some code meets a requirement.
func (g Gap) Annotation(style reading.Style) string {
	a := reading.Annotation{Source: g.Of.Source, Section: g.Anchor, Type: spec.Implementation}
	if g.Status == Implemented {
		a.Type = spec.Test
	}
	return reading.AnnotationText(style, a, g.Of.Document.Matcher.Passage(g.Places[0]))
}
