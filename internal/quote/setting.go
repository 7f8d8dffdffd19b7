package quote

import (
	"slices"
	"sort"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/filekind"
)

// A Setting says how a match stands in its lines of code. The zero value is
// whole lines that are in force, and is also the setting of all prose.
type Setting struct {
	// Partial means that more code shares its first or last line.
	Partial bool
	// Commented means that it starts inside a comment.
	Commented bool
	// Opener is the mark that opens that comment, if it is on an earlier line.
	Opener string
}

// Alters reports whether words that stood as was mean something else as s: code
// was switched off, or whole lines grew. A comment may be refilled.
func (s Setting) Alters(was Setting) bool {
	return !was.Commented && (s.Commented || s.Partial && !was.Partial)
}

// Setting returns the setting of a match that Find gave, in a source that is
// written in the given language.
func (s *Source) Setting(m Match, language filekind.Syntax) Setting {
	if s.syntax != Code && s.syntax != Commented {
		return Setting{}
	}
	from, to := m.Pieces[0].From, m.Pieces[len(m.Pieces)-1].To
	before := strings.TrimSpace(s.lineBefore(from))
	// A separator or a remark that is added to a line leaves it as it was.
	after := strings.TrimLeft(s.lineAfter(to), ",; \t\r")
	remark := opensComment(after, language) || language.BlockComment.Open != "" && strings.HasPrefix(after, language.BlockComment.Open)
	quoted := s.raw[from:to]
	ofRemark := opensComment(quoted, language) && !strings.Contains(quoted, "\n")
	block, inBlock := s.blockAt(from, language)
	setting := Setting{
		Partial:   before != "" || after != "" && !remark,
		Commented: ofRemark || inBlock || hasComment(before, language),
	}
	if inBlock && s.Lines.At(block.from) < m.Lines.Start {
		setting.Opener = strings.TrimSpace(s.lineAfter(block.from))
	}
	return setting
}

func opensComment(text string, language filekind.Syntax) bool {
	return slices.ContainsFunc(language.LineComments, func(mark string) bool { return strings.HasPrefix(text, mark) })
}

// hasComment reports whether a comment opens at the start of a line, or after a space in it.
func hasComment(line string, language filekind.Syntax) bool {
	return slices.ContainsFunc(language.LineComments, func(mark string) bool {
		return strings.HasPrefix(line, mark) || strings.Contains(line+" ", " "+mark+" ")
	})
}

// blockAt returns the block comment that a raw offset lies in.
func (s *Source) blockAt(at int, language filekind.Syntax) (region, bool) {
	s.blocksOnce.Do(func() { s.blocks = blockRegions(s.raw, blockMarks(language)) })
	i := sort.Search(len(s.blocks), func(i int) bool { return s.blocks[i].to > at })
	if i == len(s.blocks) || at < s.blocks[i].from {
		return region{}, false
	}
	return s.blocks[i], true
}

// blockMarks returns the ways in which a language switches off several lines.
func blockMarks(language filekind.Syntax) (pairs []filekind.Pair) {
	if language.BlockComment.Open != "" {
		pairs = append(pairs, language.BlockComment)
	}
	if language.Has(filekind.Directives) {
		pairs = append(pairs, filekind.Pair{Open: "#if 0", Close: "#e"}) // #else, #elif or #endif
	}
	if language.Has(filekind.TripleQuotes) {
		pairs = append(pairs, filekind.Pair{Open: `"""`, Close: `"""`}, filekind.Pair{Open: "'''", Close: "'''"})
	}
	return pairs
}

// blockRegions returns the block comments of code, in order.
func blockRegions(code string, pairs []filekind.Pair) (blocks []region) {
	unclosed := make([]bool, len(pairs))
	for at := 0; at < len(code); {
		line, _, _ := strings.Cut(code[at:], "\n")
		next := at + len(line) + 1
		for i, marks := range pairs {
			open := blockOpening(line, marks)
			if open < 0 || unclosed[i] {
				continue
			}
			inside := at + open + len(marks.Open)
			size := strings.Index(code[inside:], marks.Close)
			if size < 0 {
				unclosed[i] = true
				continue
			}
			blocks = append(blocks, region{at + open, inside + size})
			next = inside + size + len(marks.Close)
			break
		}
		at = next
	}
	return blocks
}

// blockOpening returns where a line opens a block, or -1. A mark that also closes
// is taken anywhere in a line, or the end of a string would seem to open one.
func blockOpening(line string, marks filekind.Pair) int {
	if marks.Open == marks.Close {
		return strings.Index(line, marks.Open)
	}
	if body := strings.TrimLeft(line, " \t{"); strings.HasPrefix(body, marks.Open) {
		return len(line) - len(body)
	}
	return -1
}
