package reading

import (
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// nearby takes lines that have no path of their own, to be given one once the whole
// paragraph is read. An answer has none: nothing that we filled in may make it pass.
func (s *scanner) nearby(list []spelling.Range, whole extent) int {
	if s.answer == nil {
		c := Citation{Ref: spelling.Ref{Lines: list, At: whole}, Kind: Nearby, AcceptedAt: extent{From: whole.To, To: whole.To}}
		s.found = append(s.found, c)
	}
	return whole.To
}

// continuation reads a code span such as `:40-44` or `L40`. whole includes its ticks.
func (s *scanner) continuation(content, whole extent) bool {
	const networking wordList = " port ports listen listens listening bind binds bound serve serves served localhost address proxy "
	list, marked := spelling.BareLines(s.text, content)
	if !marked {
		return false
	}
	single := len(list) == 1 && list[0].Start == list[0].End
	sentence := sentenceBefore(s.text[s.start:whole.From]) + sentenceAfter(s.text[whole.To:])
	isPort := s.text[content.From] == ':' && (networking.occursIn(sentence) || spelling.IsUsualPort(list[0].Start))
	isLevel := s.text[content.From] == 'L' && list[0].Start < 10 // an L2 cache
	if !single || !isPort && !isLevel {
		s.nearby(list, whole)
	}
	return true
}

// wordedLines reads "lines 3-9" where it points at them. "Around line 40" does not.
func (s *scanner) wordedLines(i int) int {
	list, end := spelling.WordedLines(s.text, i)
	if list == nil || isAlnum(at(s.text, i-1)) {
		return 0
	}
	before := strings.TrimRight(s.text[max(s.start, i-16):i], " \n*_")
	inSentence := wordList(" at on see ").has(leadOf(before)) && !namesOtherText(sentenceBefore(s.text[s.start:i])+sentenceAfter(s.text[end:]))
	if before == "" || strings.ContainsAny(before[len(before)-1:], "(|—") || inSentence {
		return s.nearby(list, extent{From: i, To: end})
	}
	return 0
}

// namesOtherText reports whether a sentence, outside its code spans, speaks of something else that has lines.
func namesOtherText(sentence string) bool {
	const texts wordList = " snippet example sample listing excerpt input output csv tsv json yaml payload traceback trace diff "
	return texts.occursIn(withoutCode(sentence))
}

// nameFiles gives a file to the lines of a paragraph that have none, and drops those for
// which no one file is named nearby. It returns the places that are left.
func (p *paragraph) nameFiles() []Citation {
	p.places = append(p.places, p.linesInColumns()...)
	slices.SortStableFunc(p.places, byPlace)
	for i := range p.places {
		c := &p.places[i]
		if c.Kind != Nearby {
			continue
		}
		c.Sureness = Guess
		if named, ok := p.fileNear(i); ok {
			// The path stands elsewhere, so it has no extent here, and is never rewritten from here.
			c.Path, c.Link, c.Version, c.Remote = named.Path, named.Link, named.Version, named.Remote
		}
	}
	return slices.DeleteFunc(p.places, func(c Citation) bool { return c.Kind == Nearby && c.Path == "" })
}

// fileNear returns the file that the ith place's lines are in: the one that their row or
// paragraph names, or else the subject of their section.
func (p *paragraph) fileNear(i int) (spelling.Ref, bool) {
	lines := p.places[i].At
	scope := extent{From: max(p.From, lines.From-maxLabel/2), To: lines.To + len(sentenceAfter(p.text[lines.To:p.To]))}
	if p.isRow(lines.From) {
		scope = p.rowAt(lines.From)
	}
	// A continuation goes with the reference before it, whatever else is named earlier.
	if i > 0 && p.text[lines.From] == '`' && p.places[i-1].Path != "" && p.places[i-1].At.From >= scope.From {
		if spelling.Files(p.text, extent{From: p.places[i-1].At.To, To: lines.From}) == nil {
			return p.places[i-1].Ref, true
		}
	}
	if spelling.Files(p.text, scope) == nil {
		return p.subjectAbove(scope.From)
	}
	named, ok := soleFile(p.text, scope)
	for _, other := range p.places[max(0, i-8):min(len(p.places), i+8)] {
		if other.Kind != Nearby && other.At.From <= named.At.From && named.At.To <= other.At.To {
			named = other.Ref // it may be pinned
		}
	}
	return named, ok && (named.At.From < lines.From || p.isRow(lines.From))
}

// subjectAbove returns the file that a section is about: that of the nearest line above
// which names any, if that is a heading or a label that names just one.
func (p *paragraph) subjectAbove(offset int) (spelling.Ref, bool) {
	const mostLines = 60
	own := p.text[lineStart(p.text, offset):lineEnd(p.text, offset)]
	end := offset
	for range mostLines {
		if end <= 0 {
			break
		}
		row := extent{From: lineStart(p.text, end), To: end}
		line := row.In(p.text)
		isHeading := strings.HasPrefix(line, "#")
		if spelling.Files(p.text, row) != nil {
			named, ok := soleFile(p.text, row)
			return named, ok && !strings.Contains(line, "://") && (isHeading || isLabel(line[:named.At.From-row.From], own))
		}
		if isHeading || isAdornment(strings.TrimSpace(line)) && fenceOf(line) == "" {
			break
		}
		end = row.From - 1
	}
	return spelling.Ref{}, false
}

// isLabel reports whether the text before a path on its line makes that file the subject of
// a later line. The subject of a list's item is not that of the next.
func isLabel(before, later string) bool {
	const labels wordList = " file location path module "
	words := slices.DeleteFunc(wordsOf(before), func(word string) bool { return strings.Trim(word, "0123456789") == "" })
	if len(words) == 1 && labels.has(words[0]) {
		return true
	}
	isItem := strings.ContainsAny(strings.TrimRight(before, "`*[ "), "-+.") || strings.HasPrefix(strings.TrimSpace(before), "* ")
	return len(words) == 0 && !strings.Contains(before, "|") && (!isItem || lines.Indent(later) > lines.Indent(before))
}

// linesInColumns takes the cells of a table's column of lines. Under "Lines", numbers may
// be counts, unless one of the cells has a range.
func (p *paragraph) linesInColumns() []Citation {
	titles, inTable := p.header()
	column := slices.IndexFunc(titles, isLinesTitle)
	if !inTable || column < 0 || p.answer != nil {
		return nil
	}
	var found []Citation
	areLines := !strings.EqualFold(strings.Trim(titles[column], " *_"), "lines")
	for _, row := range rowsOf(p.In(p.text)) {
		cells := strings.Split(row.In(p.In(p.text)), "|")
		if column >= len(cells) {
			continue
		}
		from := p.From + row.From + len(strings.Join(cells[:column], "|")) + min(column, 1)
		cell := trimmed(p.text, extent{From: from, To: from + len(cells[column])})
		content := cell
		if code, end, ok := codeSpan(p.text, cell.From); ok && end == cell.To {
			content = code
		}
		list, marked := spelling.BareLines(p.text, content)
		isRead := slices.ContainsFunc(p.places, func(c Citation) bool { return c.At.From < cell.To && cell.From < c.At.To })
		if list != nil && !isRead {
			areLines = areLines || marked || list[0].End > list[0].Start
			found = append(found, Citation{Ref: spelling.Ref{Lines: list, At: cell}, Kind: Nearby, AcceptedAt: extent{From: cell.To, To: cell.To}})
		}
	}
	if !areLines {
		return nil
	}
	return found
}

func isLinesTitle(title string) bool {
	return slices.Contains([]string{"line", "lines", "line(s)", "line range", "line numbers", "line number", "line no.", "line #"},
		strings.ToLower(strings.Trim(title, " *_")))
}

// mayHaveLinesColumn reports whether text has a cell whose title starts with "line".
func mayHaveLinesColumn(text string) bool {
	return each(text, '|', func(i int) bool {
		title := strings.TrimLeft(text[i+1:min(len(text), i+12)], " *_")
		return len(title) >= 4 && strings.EqualFold(title[:4], "line")
	})
}
