package catalog

import "github.com/sayswho-dev/sayswho/cite"

// A Sourced is a claim that cites the words from which it was made.
type Sourced struct {
	ID ID
	// Line is where it starts in the catalog's file.
	Line   int
	Source cite.Citation
	Standing
}

// Sourced lists the active claims that cite their source. It looks at no files.
func (c *Catalog) Sourced() []Sourced {
	var list []Sourced
	for _, e := range c.claims {
		if source := e.source(); source != nil && !e.retired() && !e.tampered {
			list = append(list, Sourced{ID: e.ID, Line: e.line, Source: source.asRecord().Citation, Standing: e.standing()})
		}
	}
	return list
}
