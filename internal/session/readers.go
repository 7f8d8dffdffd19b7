package session

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/gutter"
	"github.com/sayswho-dev/sayswho/internal/lines"
	"github.com/sayswho-dev/sayswho/internal/shell"
)

// A listing is what a pipeline of plain readers prints.
type listing struct {
	files []string
	// spans are the lines that it has, in order, or nil if that is not known.
	spans []lines.Span
	// numbered is set if each line carries its number, and named if it may carry its path.
	numbered, named bool
}

// A reader changes a listing as its program would, and returns the files that the
// program names. It reports false if the program is asked for more than the text.
type reader func(l *listing, c shell.Command) (files []string, ok bool)

// readerOf is the list of plain readers. It returns nil for any other program.
func readerOf(program string) reader {
	switch program {
	case "cat", "bat", "batcat":
		return readCat
	case "nl":
		return readNl
	case "head":
		return readHead
	case "tail":
		return readTail
	case "sed":
		return readSed
	case "grep", "egrep", "fgrep", "rg":
		return readGrep
	case "git":
		return readGit
	}
	return nil
}

// listingOf returns what a pipeline prints, if it is made of plain readers alone.
func listingOf(step shell.Step) (listing, bool) {
	l := listing{spans: from(1)}
	for i, c := range step.Commands {
		read := readerOf(c.Program)
		if read == nil || c.Output != "" {
			return l, false
		}
		files, ok := read(&l, c)
		if c.Input != "" {
			files = append(files, c.Input)
		}
		if !ok || i > 0 && files != nil {
			return l, false
		}
		if i == 0 {
			l.files = files
		}
	}
	return l, true
}

// addNumbers numbers the lines, which is right only if they are all still there.
func (l *listing) addNumbers() bool {
	whole := !l.numbered && len(l.spans) == 1 && l.spans[0].Start == 1
	l.numbered = true
	return whole
}

// keep narrows a listing to some of its rows, which are in order and count from 1.
func (l *listing) keep(rows []lines.Span) {
	if len(l.spans) != 1 {
		l.spans = nil
		return
	}
	whole := l.spans[0]
	l.spans = nil
	for _, r := range rows {
		l.spans = append(l.spans, lines.Span{Start: whole.Start + r.Start - 1, End: min(whole.End, whole.Start+r.End-1)})
	}
}

func readCat(l *listing, c shell.Command) ([]string, bool) {
	o := c.Options()
	if c.Program == "cat" && o.Has("-n", "--number") {
		return o.Operands, o.Only("-n", "--number") && l.addNumbers()
	}
	return o.Operands, o.Only("-p", "--plain", "--paging")
}

func readNl(l *listing, c shell.Command) ([]string, bool) {
	o := c.Options("-b", "-w")
	// Without -ba, blank lines are not counted.
	return o.Operands, o.Only("-b", "-w") && o.Value("-b") == "a" && l.addNumbers()
}

func readHead(_ *listing, c shell.Command) ([]string, bool) {
	o := c.Options("-n", "--lines")
	return o.Operands, o.Only("-n", "--lines", "-#")
}

func readTail(l *listing, c shell.Command) ([]string, bool) {
	o := c.Options("-n", "--lines")
	digits, fromStart := strings.CutPrefix(o.Value("-n", "--lines"), "+")
	if first := lineNumber(digits); fromStart && first > 0 {
		l.keep(from(first))
	} else {
		l.spans = nil
	}
	return o.Operands, o.Only("-n", "--lines", "-#")
}

// readSed reads scripts that only print lines by number, as in sed -n '1,3p;50p'.
func readSed(l *listing, c shell.Command) ([]string, bool) {
	o := c.Options("-e")
	scripts, files := o.Flags["-e"], o.Operands
	if scripts == nil && files != nil {
		scripts, files = files[:1], files[1:]
	}
	var rows []lines.Span
	for command := range strings.SplitSeq(strings.TrimSuffix(strings.Join(scripts, ";"), ";"), ";") {
		address, prints := strings.CutSuffix(strings.TrimSpace(command), "p")
		first, last, _ := strings.Cut(address, ",")
		row := lines.Span{Start: lineNumber(first), End: lineNumber(cmp.Or(last, first))}
		if more, isCount := strings.CutPrefix(last, "+"); isCount {
			row.End = row.Start + lineNumber(more)
		} else if last == "$" {
			row.End = math.MaxInt32
		}
		if !prints || row.Start == 0 || row.End < row.Start || len(rows) > 0 && row.Start <= rows[len(rows)-1].End {
			return nil, false
		}
		rows = append(rows, row)
	}
	l.keep(rows)
	if len(files) == 0 {
		files = nil
	}
	return files, o.Has("-n") && o.Only("-n", "-e")
}

func lineNumber(digits string) int {
	n, _ := strconv.ParseUint(digits, 10, 30) // what is no number is 0
	if n >= 1<<30-1 {
		return 0
	}
	return int(n)
}

func readGrep(l *listing, c shell.Command) ([]string, bool) {
	o := c.Options("-e", "-f", "-m", "-A", "-B", "-C", "-g", "-t", "--glob", "--type", "--regexp", "--include", "--exclude", "--exclude-dir")
	files := o.Operands
	if !o.Has("-e", "-f", "--regexp") && files != nil {
		files = files[1:]
	}
	if len(files) == 0 {
		files = nil
	}
	// Each of these prints something other than whole lines under their own names.
	alters := o.Has("-o", "--only-matching", "-c", "--count", "-l", "-L", "-b", "-z", "--label", "--json", "--column", "--vimgrep", "--pre") ||
		c.Program == "rg" && o.Has("-r", "--replace")
	ok := !alters
	if o.Has("-n", "--line-number") {
		ok = ok && l.addNumbers()
		l.named = true
	}
	l.spans = nil
	return files, ok
}

func readGit(l *listing, c shell.Command) ([]string, bool) {
	args := slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool { return arg == "--no-pager" })
	switch {
	case len(args) == 2 && args[0] == "show":
		_, file, isFile := strings.Cut(args[1], ":")
		return []string{file}, isFile && file != "" && args[1][0] != '-'
	case len(args) > 0 && args[0] == "grep":
		_, ok := readGrep(l, shell.Command{Program: "grep", Args: args[1:]})
		return nil, ok
	}
	return nil, false
}

// reads gives the lines of a listing's output to their files.
func (l listing) reads(output string) []Read {
	if l.numbered && (l.named || len(l.files) == 1) {
		return l.numberedReads(output)
	}
	reads := make([]Read, len(l.files))
	for i, file := range l.files {
		reads[i] = Read{Paths: []string{file}, Mixed: len(l.files) > 1}
		if reads[i].Mixed || l.spans == nil {
			reads[i].Unnumbered = output
		} else {
			reads[i].Lines = number(output, l.spans)
		}
	}
	return reads
}

func (l listing) numberedReads(output string) []Read {
	var reads []Read
	byPath := map[string]map[int]string{}
	for row := range strings.Lines(output) {
		row = strings.TrimSuffix(row, "\n")
		prefix := gutter.Of(row)
		file := prefix.Path
		switch {
		case prefix.Kind == gutter.Numbered && len(l.files) == 1:
			file = l.files[0]
		case prefix.Kind != gutter.Grep || !l.named:
			continue
		}
		if byPath[file] == nil {
			byPath[file] = map[int]string{}
			reads = append(reads, Read{Paths: []string{file}, Lines: byPath[file]})
		}
		byPath[file][prefix.Number] = row[prefix.Len:]
	}
	return reads
}

// shellReads returns what a command line showed of files.
func (s *Session) shellReads(ctx context.Context, c *Call, use host.Use, output string) []Read {
	script, _ := shell.Parse(use.Command)
	if use.Dir == "" && script.Dir == "." {
		use.Dir = use.Cwd // it stood there before the command and after it
	}
	steps := slices.DeleteFunc(script.Steps, isSilent)
	onlyReads := !slices.ContainsFunc(steps, func(step shell.Step) bool {
		_, reads := listingOf(step)
		return !reads || step.Dir != steps[0].Dir
	})
	var all []Read
	for _, step := range steps {
		l, ok := listingOf(step)
		if !ok {
			continue
		}
		reads := l.reads(output)
		if len(steps) > 1 || step.Unsure {
			// Of what several steps print, only a line that names its file can be told apart.
			reads = nil
			if l.named && onlyReads {
				reads = listing{numbered: true, named: true}.reads(output)
			}
			for _, file := range l.files {
				reads = append(reads, Read{Paths: []string{file}, Unnumbered: output, Mixed: true})
			}
		}
		for _, read := range reads {
			file := shell.Within(step.Dir, read.Paths[0])
			read.Paths = []string{shell.Within(cmp.Or(use.Dir, "."), file)}
			if left := s.dirBefore(ctx, c); use.Dir == "" && shell.Within(left, file) != file {
				read.Paths = append(read.Paths, shell.Within(left, file))
			}
			all = append(all, read)
		}
	}
	return all
}

// isSilent reports whether a step prints nothing.
func isSilent(step shell.Step) bool {
	last := step.Commands[len(step.Commands)-1]
	return last.Output != "" || slices.Contains([]string{"true", ":", "set", "exit"}, last.Program)
}

// dirBefore returns the folder that earlier calls left the shell in, if it is one that
// lives on between calls. The record does not say whether it is.
func (s *Session) dirBefore(ctx context.Context, c *Call) string {
	if s.dirs == nil {
		s.dirs = map[string]string{}
		dir := "."
		for _, row := range s.Rows(ctx) {
			s.dirs[row.ID] = dir
			if strings.Contains(row.Arguments, "cd ") && !row.Failed {
				script, _ := shell.Parse(host.UseOf(row.Tool, row.Arguments).Command)
				dir = shell.Within(dir, script.Dir)
			}
		}
	}
	return s.dirs[c.ID]
}
