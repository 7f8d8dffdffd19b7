package quote

import (
	"slices"
	"strings"
)

// A Setting says how a match stands in its lines of code. The zero value is
// whole lines that are in force, and is also the setting of all prose.
type Setting struct {
	// Partial means that more code shares its first or last line.
	Partial bool
	// Commented means that it starts inside a comment.
	Commented bool
}

// Alters reports whether words that stood as was mean something else as s: code
// was switched off, or whole lines grew. A comment may be refilled.
func (s Setting) Alters(was Setting) bool {
	return !was.Commented && (s.Commented || s.Partial && !was.Partial)
}

// lineComments open a comment that runs to the end of its line.
var lineComments = [...]string{"//", "#", "--", ";", "%", "/*", "<!--", "{#", "(*", "REM ", "' "}

// blockComments switch off the lines between them, when the first opens a line.
var blockComments = [...][2]string{
	{"/*", "*/"}, {"{/*", "*/"}, {"<!--", "-->"}, {"#if 0", "#e"}, {"=begin", "=end"},
	{"--[[", "]]"}, {"{-", "-}"}, {"<#", "#>"}, {`"""`, `"""`}, {"'''", "'''"},
}

// Setting returns the setting of a match that Find gave.
func (s *Source) Setting(m Match) Setting {
	if s.syntax != Code && s.syntax != Commented {
		return Setting{}
	}
	from, to := m.Pieces[0].From, m.Pieces[len(m.Pieces)-1].To
	before := strings.TrimSpace(s.lineBefore(from))
	// A separator or a remark that is added to a line leaves it as it was.
	after := strings.TrimLeft(s.lineAfter(to), ",; \t\r")
	remark := opensComment(after) && after[0] != '%' && !strings.HasPrefix(after, "' ")
	s.blocksOnce.Do(func() { s.blocks = blockRegions(s.raw) })
	_, inBlock := slices.BinarySearchFunc(s.blocks, from, func(r region, at int) int {
		if r.from <= at && at < r.to {
			return 0
		}
		return r.from - at
	})
	return Setting{
		Partial:   before != "" || after != "" && !remark,
		Commented: inBlock || opensComment(before) || strings.Contains(before, " // ") || strings.Contains(before, " # ") || isRemark(before+s.raw[from:to]),
	}
}

func opensComment(text string) bool {
	return slices.ContainsFunc(lineComments[:], func(mark string) bool { return strings.HasPrefix(text+" ", mark) })
}

// isRemark reports whether text is one line of words after a comment's mark.
func isRemark(text string) bool {
	mark, _, _ := strings.Cut(text, " ")
	return opensComment(text) && strings.Trim(mark, commentMarks+"!-") == "" && !strings.Contains(text, "\n")
}

// blockRegions returns the block comments of code, in order.
func blockRegions(code string) (blocks []region) {
	var unclosed [len(blockComments)]bool
	for at := 0; at < len(code); {
		line, _, _ := strings.Cut(code[at:], "\n")
		next := at + len(line) + 1
		for i, marks := range blockComments {
			open := blockOpening(line, marks)
			if open < 0 || unclosed[i] {
				continue
			}
			inside := at + open + len(marks[0])
			size := strings.Index(code[inside:], marks[1])
			if size < 0 {
				unclosed[i] = true
				continue
			}
			blocks = append(blocks, region{at + open, inside + size})
			next = inside + size + len(marks[1])
			break
		}
		at = next
	}
	return blocks
}

// blockOpening returns where a line opens a block, or -1. A mark that also closes
// is taken anywhere in a line, or the end of a string would seem to open one.
func blockOpening(line string, marks [2]string) int {
	if marks[0] == marks[1] {
		return strings.Index(line, marks[0])
	}
	if body := strings.TrimLeft(line, " \t"); strings.HasPrefix(body, marks[0]) {
		return len(line) - len(body)
	}
	return -1
}
