package drift

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

type files map[string]string

// unreadable is the text of a file that exists but cannot be read.
const unreadable = "\x00"

func (f files) read(path string) (string, error) {
	switch text, ok := f[path]; {
	case !ok:
		return "", fs.ErrNotExist
	case text == unreadable:
		return "", errors.New("blob is absent")
	default:
		return text, nil
	}
}

// A memTree is two versions in memory. It counts the calls made to it.
type memTree struct {
	old, now        files
	listErr         error
	reads, listings int
}

func (t *memTree) Read(path string) (string, error) {
	t.reads++
	return t.now.read(path)
}

func (t *memTree) ReadOld(path string) (string, error) { return t.old.read(path) }

func (t *memTree) Changes() ([]Change, error) {
	t.listings++
	var changes []Change
	for _, path := range slices.Sorted(maps.Keys(t.now)) {
		if was, ok := t.old[path]; !ok || was != t.now[path] {
			changes = append(changes, Change{NameOf(path), !ok})
		}
	}
	return changes, t.listErr
}

// unmark removes « and » from the files and returns the lines between them.
func unmark(marked files) (plain files, path string, span Span) {
	plain = files{}
	for name, text := range marked {
		if before, rest, ok := strings.Cut(text, "«"); ok {
			inside, after, _ := strings.Cut(rest, "»")
			path, text = name, before+inside+after
			span.Start = 1 + strings.Count(before, "\n")
			span.End = span.Start + strings.Count(inside, "\n")
		}
		plain[name] = text
	}
	return plain, path, span
}

func excerptOf(text string, span Span) string {
	return strings.Join(strings.Split(text, "\n")[span.Start-1:span.End], "\n") + "\n"
}
