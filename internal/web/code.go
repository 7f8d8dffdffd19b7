package web

import (
	"maps"
	"slices"

	"github.com/sayswho-dev/sayswho/internal/coverage"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/internal/wording"
)

// codeBelow is how many lines are shown under a citation.
const codeBelow = 14

// A codeFile is the parts of a file that cite specifications, each with the code below it.
type codeFile struct {
	Path     string
	Excerpts [][]codeLine
}

type codeLine struct {
	Number int
	Text   string
	// Cites is set in a citation, and Linked on the line that stands for it.
	Cites, Linked bool
}

// citationsByFile returns all that a page of a report links to, but for claims.
func citationsByFile(specifications []specification) map[string][]*coverage.Citation {
	byFile := map[string][]*coverage.Citation{}
	add := func(citations []*coverage.Citation) {
		for _, c := range citations {
			if c.Claim == "" {
				byFile[c.File] = append(byFile[c.File], c)
			}
		}
	}
	for _, s := range specifications {
		add(s.Others)
		for _, r := range s.Requirements {
			add(r.Citations)
			add(r.Misquotes)
		}
	}
	return byFile
}

func newCodeFile(p *project.Project, citations []*coverage.Citation) codeFile {
	table := lines.NewTable(p.Redact(citations[0].Document))
	cites, linked := map[int]bool{}, map[int]bool{}
	var spans []lines.Span
	for _, c := range citations {
		linked[c.Line] = true
		for line := c.Lines.Start; line <= c.Lines.End; line++ {
			cites[line] = true
		}
		spans = append(spans, lines.Span{Start: c.Lines.Start, End: c.Lines.End + codeBelow})
	}
	file := codeFile{Path: citations[0].File}
	for _, span := range lines.Merge(spans) {
		var excerpt []codeLine
		for line := span.Start; line <= min(span.End, table.Count()); line++ {
			text := wording.Clip(table.Text(lines.Span{Start: line, End: line}), 400)
			excerpt = append(excerpt, codeLine{line, text, cites[line], linked[line]})
		}
		file.Excerpts = append(file.Excerpts, excerpt)
	}
	return file
}

func codeFiles(p *project.Project, specifications []specification) []codeFile {
	byFile := citationsByFile(specifications)
	var list []codeFile
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		list = append(list, newCodeFile(p, byFile[name]))
	}
	return list
}

func (r request) code() (page, error) {
	v, err := r.coverageView()
	if err != nil {
		return page{}, err
	}
	citations := citationsByFile(v.Rows)[r.PathValue("path")]
	if citations == nil {
		return page{}, notFound("No file of that name cites a specification.")
	}
	file := newCodeFile(r.site.Project, citations)
	return page{"code", file.Path, "coverage", file}, nil
}
