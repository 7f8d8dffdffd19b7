// Package gutter tells the prefixes that tools put before lines from the lines'
// content: a diff's sign, the path and number of grep, the numbers of cat -n and
// of the hosts' read tools, and the columns of git blame.
//
// Of reads one line by its shape. Lines and Strip also weigh the lines around
// it, because the counts of du and the first column of a table look the same as
// line numbers, and are content.
package gutter

import "strings"

// A Kind is a family of prefixes.
type Kind uint8

// The kinds of prefix.
const (
	None     Kind = iota
	Numbered      // "    12\t", "12→", "L12:", "12 | ", and the "12:" or "13-" of grep -n
	Grep          // "path:12:" and "path-13-", or "path:" and "path-" without -n
	Blame         // "1a2b3c4d (Ann 2024-01-02 10:00:00 +0000 12) "
	Diff          // "+", "-" or " " in a hunk
)

// A Prefix is what a tool put before a line. The zero value is no prefix.
type Prefix struct {
	Kind Kind
	// Len is the length in bytes.
	Len int
	// Path is the file that the prefix names, or "".
	Path string
	// Number is the line's number in its file, or 0. A diff gives none.
	Number int
	// Sign is '+', '-' or ' ' for a line of a diff, and otherwise 0.
	Sign byte

	mark string // what follows the path or the number
	sure bool   // content hardly ever has this shape
}

const (
	maxDigits = 7
	maxPath   = 300
	catWidth  = 6 // cat -n and nl pad a number to this width
)

// Of returns the prefix that a line has by its shape alone. It suits a caller
// who knows that the lines are a listing. It finds no diff's sign, which only a
// hunk tells from a list's dash, and no path without a number.
func Of(line string) Prefix {
	p := shape(line)
	if p.Number == 0 {
		return Prefix{}
	}
	return p
}

// isIndentedText reports at a glance that a line has no prefix, as most lines of code have none.
func isIndentedText(line string) bool {
	i := 0
	for i < len(line) && line[i] == ' ' {
		i++
	}
	return i == len(line) || line[i] == '\t' || i > 0 && line[i] != 'L' && !isDigit(line[i])
}

func shape(line string) Prefix {
	if p := numbered(line); p.Kind != None {
		return p
	}
	if p := blamed(line); p.Kind != None {
		return p
	}
	return grepped(line)
}

// numberMarks are what may follow a line's number, longest first.
var numberMarks = [...]string{"\t", "→", ":", "-", " | ", " │ ", " |", " │", "| ", "|"}

func numbered(line string) Prefix {
	start := 0
	for start < len(line) && line[start] == ' ' {
		start++
	}
	lettered := strings.HasPrefix(line[start:], "L")
	if lettered {
		start++
	}
	number, end := numberAt(line, start)
	if number == 0 {
		return Prefix{}
	}
	p := Prefix{Kind: Numbered, Len: end, Number: number}
	rest := line[end:]
	if rest == "" && !lettered {
		return p // an empty line, whose tab was trimmed
	}
	for _, mark := range numberMarks {
		if strings.HasPrefix(rest, mark) {
			p.Len += len(mark)
			p.mark = strings.Trim(mark, " ")
			break
		}
	}
	// No time or ratio goes on as a date does, so one hit of grep -n in a log is enough.
	dated := p.mark == ":" && fits(line[p.Len:], "0000-00-00")
	if p.mark == "" || lettered && p.mark != ":" || !dated && opensTimeOrDate(line[start:]) {
		return Prefix{}
	}
	p.sure = lettered || dated || p.mark == "→" || p.mark == "\t" && start > 0 && end == catWidth
	return p
}

func opensTimeOrDate(s string) bool {
	return fits(s, "00:00") || fits(s, "0:00:00") || fits(s, "0000-00-00") || fits(s, "00-00-00")
}

// fits reports whether s starts with a pattern, in which 0 stands for any digit.
func fits(s, pattern string) bool {
	if len(s) < len(pattern) {
		return false
	}
	for i := range len(pattern) {
		if s[i] != pattern[i] && (pattern[i] != '0' || !isDigit(s[i])) {
			return false
		}
	}
	return true
}

// numberAt returns the line number that starts at s[i] and where it ends, or 0.
func numberAt(s string, i int) (number, end int) {
	for end = i; end < len(s) && isDigit(s[end]); end++ {
		if end-i == maxDigits {
			return 0, i
		}
		number = 10*number + int(s[end]-'0')
	}
	return number, end
}

// blamed reads a commit, perhaps a path, and the author, date and line in brackets.
func blamed(line string) Prefix {
	const shortestHash = 7
	rest := strings.TrimPrefix(line, "^")
	hash := 0
	for hash < len(rest) && isHex(rest[hash]) {
		hash++
	}
	if hash < shortestHash || hash > maxPath || !strings.HasPrefix(rest[hash:], " ") {
		return Prefix{}
	}
	columns, _, closed := strings.Cut(rest[hash:min(len(rest), maxPath)], ")")
	path, _, opened := strings.Cut(columns, "(")
	path = strings.TrimSpace(path)
	number, end := numberAt(columns, strings.LastIndexByte(columns, ' ')+1)
	if !closed || number == 0 || end < len(columns) {
		return Prefix{}
	}
	if !opened { // git blame -s
		path = strings.TrimSpace(strings.TrimRight(path, "0123456789"))
	}
	if strings.Contains(path, " ") {
		return Prefix{}
	}
	length := len(line) - len(rest) + hash + len(columns) + len(") ")
	return Prefix{Kind: Blame, Len: min(length, len(line)), Path: path, Number: number, sure: true}
}

// grepped reads the path that opens a line, and the number after it if there is one.
func grepped(line string) Prefix {
	var context Prefix
	for i := 0; i < min(len(line), maxPath); i++ {
		switch c := line[i]; c {
		case ' ', '\t', '"', '\'', '=', '{', ',', '<':
			return context
		case '-':
			if context.Kind == None {
				context = afterPath(line, i)
			}
		case ':':
			if i == 1 && strings.HasPrefix(line[i:], `:\`) { // a drive
				continue
			}
			if p := afterPath(line, i); p.Kind != None {
				p.sure = true
				return p
			}
			if context.Kind == None && isFileName(line[:i]) {
				return Prefix{Kind: Grep, Len: i + 1, Path: line[:i], mark: ":"}
			}
			return context
		}
	}
	return context
}

// afterPath reads ":12:" or "-13-" at line[i].
func afterPath(line string, i int) Prefix {
	number, end := numberAt(line, i+1)
	if number == 0 || end == len(line) || line[end] != line[i] {
		return Prefix{}
	}
	if path := line[:i]; isFileName(path) || isWord(path) {
		return Prefix{Kind: Grep, Len: end + 1, Path: path, Number: number, mark: line[i : i+1]}
	}
	return Prefix{}
}

// isFileName reports whether s has a folder or an extension.
func isFileName(s string) bool {
	for i := len(s) - 1; i >= 0; i-- {
		if s[i] == '.' || s[i] == '/' || s[i] == '\\' {
			return i+1 < len(s) && isLetter(s[i+1])
		}
	}
	return false
}

// isWord reports whether s is all letters, as Makefile is.
func isWord(s string) bool {
	for i := range len(s) {
		if !isLetter(s[i]) {
			return false
		}
	}
	return s != ""
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c >= 0x80 }
func isHex(c byte) bool    { return isDigit(c) || 'a' <= c && c <= 'f' }
