package lsp

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/project"
)

// hoverLines is the most lines of one text that a hover shows.
const hoverLines = 30

// findingsOf returns what there is to say of a buffer, even if no survey has ended yet.
func (s *server) findingsOf(ctx context.Context, b *buffer) []cite.Finding {
	if c := b.in.checked[b.path]; c == nil || c.content != b.content {
		b.in.edited[b.path] = true
		s.recheck(ctx, b.in)
	}
	if c := b.in.checked[b.path]; c != nil {
		return c.findings
	}
	return nil
}

// findingsAt returns the findings on the citation at a position.
func (s *server) findingsAt(ctx context.Context, b *buffer, at protocol.Position) []*cite.Finding {
	offset := b.offsetOf(at)
	findings := s.findingsOf(ctx, b)
	var found []*cite.Finding
	for i := range findings {
		if from, to := b.extentOf(&findings[i]); from <= offset && offset <= to {
			found = append(found, &findings[i])
		}
	}
	return found
}

func (s *server) hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	b := s.use(params.TextDocument.URI)
	if b == nil {
		return nil, nil
	}
	findings := s.findingsAt(ctx, b, params.Position)
	if len(findings) == 0 {
		return b.citersHover(params.Position), nil
	}
	v, err := s.view(ctx, b.in)
	if err != nil {
		return nil, err
	}
	var parts []string
	for _, f := range findings {
		parts = append(parts, describe(ctx, v, f))
	}
	return &protocol.Hover{Contents: markdown(strings.Join(parts, "\n---\n\n")), Range: new(b.between(b.extentOf(findings[0])))}, nil
}

func markdown(text string) *protocol.MarkupContent {
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}
}

// describe gives the verdict on a citation, and its lines as they were and as they are.
func describe(ctx context.Context, v *project.View, f *cite.Finding) string {
	said := literal(cmp.Or(f.Message, f.Cited.String()+" holds")) + "\n"
	then := "Then"
	if d := f.Drift; d != nil && d.Since != "" {
		then = fmt.Sprintf("Then, at %.7s", d.Since)
	}
	switch d := f.Drift; {
	case f.Basis == cite.ByName:
	case f.Nearest != nil:
		said += block("Nearest, at "+f.Nearest.String(), f.Nearest.Path, f.Nearest.Text)
	case d != nil:
		said += block(then, f.Cited.Path, d.Was)
		if d.Path != "" {
			said += block("Now, at "+d.String(), d.Path, v.Text(ctx, cite.Pin{Path: d.Path}, d.Span()))
		}
	case f.Found != nil && f.Cited.Commit != "":
		said += block("Then, at "+f.Cited.Commit, f.Found.Path, v.Text(ctx, cite.Pin{Path: f.Found.Path, Commit: f.Cited.Commit}, f.Found.Span()))
	case f.Found != nil && f.Cited.Origin == "":
		said += block("Now, at "+f.Found.String(), f.Found.Path, v.Text(ctx, cite.Pin{Path: f.Found.Path}, f.Found.Span()))
	}
	return said
}

// block shows some lines of a file under a title, in a fence that they cannot close.
func block(title, file, text string) string {
	if text == "" {
		return ""
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	if len(lines) > hoverLines {
		lines = append(lines[:hoverLines], fmt.Sprintf("… %d more lines", len(lines)-hoverLines))
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	language := strings.Trim(path.Ext(file), ".")
	if strings.ContainsAny(language, "` \n") {
		language = ""
	}
	return fmt.Sprintf("\n%s:\n\n%s%s\n%s\n%s\n", literal(title), fence, language, strings.Join(lines, "\n"), fence)
}

// literal keeps a user's text from being read as Markdown.
func literal(text string) string {
	var b strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\`*_[]<>&~|", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

func (s *server) definition(ctx context.Context, params *protocol.DefinitionParams) ([]protocol.Location, error) {
	b := s.use(params.TextDocument.URI)
	if b == nil {
		return nil, nil
	}
	findings := s.findingsAt(ctx, b, params.Position)
	v, err := s.view(ctx, b.in)
	if err != nil {
		return nil, err
	}
	var locations []protocol.Location
	for _, f := range findings {
		places := project.PlacesNow(*f, true)
		if f.Nearest != nil && f.Cited.Origin == "" {
			places = []cite.Excerpt{*f.Nearest}
		}
		for _, place := range places {
			if t := b.in.textOf(ctx, v, place.Path); t.content != "" {
				locations = append(locations, protocol.Location{URI: b.in.uriOf(place.Path), Range: t.rangeOfLines(place.Span())})
			}
		}
	}
	return locations, nil
}
