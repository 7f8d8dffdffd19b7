package session

import (
	"context"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/sayswho-dev/sayswho/internal/retrieval"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// A Source is a document or a chunk that a call retrieved.
type Source struct {
	retrieval.Recorded
	Call *Call
}

// Sources is what some calls retrieved.
type Sources struct {
	All []*Source
	// Lists has those of each call of [retrieval.Tool], the oldest first. An answer may cite them by number.
	Lists [][]*Source
	// Searched says that some call's sources are known, and Blind that some call's are not.
	Searched, Blind bool
	// Unlisted says that a provider searched, and so may have shown the model numbers of its own.
	Unlisted bool

	named, titled, inFile map[string][]*Source
	// stems has the ids without their digits, and extensions those of the files in inFile.
	stems, extensions map[string]bool
}

// Sources returns what the calls with some ids retrieved, or with none, all of the session's.
func (s *Session) Sources(ctx context.Context, ids []string) *Sources {
	found := &Sources{
		named: map[string][]*Source{}, titled: map[string][]*Source{}, inFile: map[string][]*Source{},
		stems: map[string]bool{}, extensions: map[string]bool{},
	}
	for _, row := range s.Rows(ctx) {
		if row.Kind != store.Tool || ids != nil && !slices.Contains(ids, row.ID) {
			continue
		}
		if !retrieval.Searches(row.Tool) {
			found.Blind = found.Blind || row.Format == store.None && !row.Failed
			continue
		}
		if c := s.Call(ctx, row.ID); c != nil {
			found.add(c)
		}
	}
	return found
}

func (s *Sources) add(c *Call) {
	recorded, ok := retrieval.In(c.Tool, c.Root)
	s.Searched = s.Searched || ok
	s.Blind = s.Blind || !ok && !c.Failed
	s.Unlisted = s.Unlisted || c.Tool != retrieval.Tool
	var list []*Source
	for _, r := range recorded {
		source := &Source{r, c}
		list = append(list, source)
		for _, name := range slices.Compact([]string{retrieval.Key(r.ID), retrieval.Key(r.URL)}) {
			s.named[name] = append(s.named[name], source)
		}
		title := retrieval.Key(r.Title)
		s.titled[title] = append(s.titled[title], source)
		s.stems[stemOf(r.ID)] = true
		s.addFile(source)
	}
	s.All = append(s.All, list...)
	if ok && c.Tool == retrieval.Tool {
		s.Lists = append(s.Lists, list)
	}
}

// addFile notes the file that a source is named after, if there is one.
func (s *Sources) addFile(source *Source) {
	for _, name := range []string{source.ID, source.Title, source.URL} {
		base := strings.ToLower(path.Base(name))
		if ext := path.Ext(base); len(ext) > 1 && unicode.IsLetter(rune(ext[1])) && !retrieval.IsURL(name) {
			s.inFile[base] = append(s.inFile[base], source)
			s.extensions[ext] = true
		}
	}
}

// Named returns the sources with an id or an address. The chunks of one document may share it.
func (s *Sources) Named(name string) []*Source {
	if name == "" {
		return nil
	}
	return s.named[retrieval.Key(name)]
}

// Titled returns the sources with a title, or the name of a file.
func (s *Sources) Titled(title string) []*Source {
	if title == "" {
		return nil
	}
	return s.titled[retrieval.Key(title)]
}

// InFile returns the sources that are named after a file. A model cites one without its folder.
func (s *Sources) InFile(name string) []*Source { return s.inFile[strings.ToLower(name)] }

// LooksLikeFile reports whether a name is that of a file of the same kind as a source.
func (s *Sources) LooksLikeFile(name string) bool {
	return !strings.ContainsAny(name, " ,;:*`") && s.extensions[strings.ToLower(path.Ext(name))]
}

// LooksLikeID reports whether a name differs from the id of a source only in its last digits.
func (s *Sources) LooksLikeID(name string) bool { return stemOf(name) != "" && s.stems[stemOf(name)] }

func stemOf(id string) string {
	if stem := strings.TrimRight(id, "0123456789"); stem != id {
		return strings.ToLower(stem)
	}
	return ""
}

// Spells returns the newest result or prompt that has text exactly as it is written, or nil.
func (s *Session) Spells(ctx context.Context, text string) *Call {
	for c := range s.seen(ctx) {
		if strings.Contains(c.Result, text) {
			return c
		}
	}
	return nil
}
