package catalog

import (
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
)

// A Sourced is a claim that cites the words from which it was made.
type Sourced struct {
	ID        ID
	Statement string
	// Line is where it starts in the catalog's file.
	Line   int
	Source cite.Citation
	Standing
	// Waiver is the reason for which it is waived, if it is.
	Waiver string
}

// Sourced lists the active claims that cite their source. It looks at no files.
func (c *Catalog) Sourced() []Sourced {
	var list []Sourced
	for _, e := range c.claims {
		source := e.source()
		if source == nil || e.retired() || e.tampered {
			continue
		}
		s := Sourced{ID: e.ID, Statement: e.Statement, Line: e.line, Source: source.asRecord().Citation, Standing: e.standing()}
		if s.Waived {
			s.Waiver = strings.TrimPrefix(e.current()[0].Rationale, waiver)
		}
		list = append(list, s)
	}
	return list
}
