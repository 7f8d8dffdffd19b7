package catalog

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A Catalog is the ledger as it was read at one moment. It is safe for
// concurrent use, and the entries that it returns must not be changed.
type Catalog struct {
	name string
	look Look
	// absent means that there is no file yet.
	absent bool

	version    int
	sealFormat string
	nextClaim  counter
	nextItem   counter
	// claims are in order of id, and terms of name.
	claims, terms []*Entry
	unknown       []member

	byRef map[string]*Entry
	audit audit
}

// A counter has the next number of a series.
type counter struct {
	value int
	seal  *Seal
}

func (c *counter) take(s series) ID {
	c.value++
	return s.id(c.value - 1)
}

// A member is part of the top-level object.
type member struct {
	name  string
	value jsontext.Value
	line  int
}

func emptyCatalog(name string) *Catalog {
	return &Catalog{name: name, version: schemaVersion, nextClaim: counter{value: 1}, nextItem: counter{value: 1}, byRef: map[string]*Entry{}}
}

// Name returns what messages call the catalog.
func (c *Catalog) Name() string { return c.name }

// Entry returns the claim or term with exactly this id or name, or nil. Callers must not change it.
func (c *Catalog) Entry(ref string) *Entry { return c.byRef[ref] }

// Absent reports whether there is no file yet.
func (c *Catalog) Absent() bool { return c.absent }

// entries yields the claims and then the terms.
func (c *Catalog) entries() iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for _, list := range [][]*Entry{c.claims, c.terms} {
			for _, e := range list {
				if !yield(e) {
					return
				}
			}
		}
	}
}

func (c *Catalog) insert(e *Entry) {
	if c.byRef[e.Ref()] = e; !e.isTerm() {
		c.claims = append(c.claims, e)
		return
	}
	i, _ := slices.BinarySearchFunc(c.terms, e, func(a, b *Entry) int { return strings.Compare(a.Name, b.Name) })
	c.terms = slices.Insert(c.terms, i, e)
}

// find returns the claim with an id, or the term with a name.
func (c *Catalog) find(ref string) (*Entry, error) {
	id, isClaim := claimSeries.parse(ID(strings.TrimSpace(ref)))
	if e := c.byRef[string(id)]; e != nil {
		return e, nil
	}
	err := &Error{codeUnknownID, fmt.Sprintf("%s has no claim or term %q", c.name, ref), `"sayswho list" shows the claims, and "sayswho list --terms" the terms`}
	if isClaim {
		err.Message = fmt.Sprintf("%s has no claim %s", c.name, id)
	} else if owner, item := c.owner(id); owner != nil {
		err.Hint = fmt.Sprintf("%s is evidence of %s", item.ID, owner.Ref())
	}
	return nil, err
}

// owner returns the evidence with an id and the entry that has it, or nils.
func (c *Catalog) owner(ref ID) (*Entry, *Evidence) {
	if id, ok := evidenceSeries.parse(ref); ok {
		for e := range c.entries() {
			if item := e.evidence(id); item != nil {
				return e, item
			}
		}
	}
	return nil, nil
}

// findAny is find, but takes the id of evidence too, and then returns that.
func (c *Catalog) findAny(ref string) (*Entry, *Evidence, error) {
	if e, item := c.owner(ID(strings.TrimSpace(ref))); e != nil {
		return e, item, nil
	}
	e, err := c.find(ref)
	return e, nil, err
}

func (c *Catalog) parents(e *Entry) []*Entry {
	parents := make([]*Entry, len(e.DerivedFrom))
	for i, id := range e.DerivedFrom {
		parents[i] = c.byRef[string(id)]
	}
	return parents
}

// children maps each claim to those derived from it, retired or not.
func (c *Catalog) children() map[ID][]*Entry {
	children := map[ID][]*Entry{}
	for _, e := range c.claims {
		for _, parent := range e.DerivedFrom {
			children[parent] = append(children[parent], e)
		}
	}
	return children
}

func activeIDs(entries []*Entry) []ID {
	ids := []ID{}
	for _, e := range entries {
		if !e.retired() {
			ids = append(ids, e.ID)
		}
	}
	return ids
}

// cycle returns a chain of claims that derives from itself, or "".
func (c *Catalog) cycle() string {
	const entered, left = 1, 2
	state := map[*Entry]int{}
	var path []string
	var visit func(e *Entry) bool
	visit = func(e *Entry) bool {
		if len(e.DerivedFrom) == 0 || state[e] == left {
			return false
		}
		if path = append(path, e.Ref()); state[e] == entered {
			path = path[slices.Index(path, e.Ref()):]
			return true
		}
		if state[e] = entered; slices.ContainsFunc(c.parents(e), visit) {
			return true
		}
		state[e], path = left, path[:len(path)-1]
		return false
	}
	if slices.ContainsFunc(c.claims, visit) {
		return strings.Join(path, " → ")
	}
	return ""
}

// lineOf returns the line of the file at which a string in e first stands.
func (e *Entry) lineOf(text string) int {
	// A search that began with the quote would stop at every other string.
	for at := 1; at < len(e.stored); at++ {
		i := strings.Index(e.stored[at:], text+`"`)
		if i < 0 {
			break
		}
		if at += i; e.stored[at-1] == '"' {
			return e.line + strings.Count(e.stored[:at], "\n")
		}
	}
	return e.line
}
