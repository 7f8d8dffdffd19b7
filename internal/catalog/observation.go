package catalog

import (
	"path"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sayswho-dev/sayswho/cite"
)

// An Observation cites part of a page that a browser showed: an element, by its
// Role and Name, or else an Output.
type Observation struct {
	// Path is that of the file of observations, from the project's root.
	Path string `json:"path"`
	// Page is the address that was observed. A request may leave it out.
	Page    string         `json:"page,omitzero"`
	Role    string         `json:"role,omitzero"`
	Name    string         `json:"name,omitzero"`
	Output  string         `json:"output,omitzero"`
	Unknown jsontext.Value `json:",embed"`
}

func (o *Observation) citation(excerpt string) cite.Citation {
	return cite.Citation{
		Pin:   cite.Pin{Observation: o.Path, Origin: o.Page},
		Where: cite.Selector{Element: cite.Element{Role: o.Role, Name: o.Name, Output: o.Output}},
		Quote: excerpt,
	}
}

// tidy returns the parts of a request that are the caller's to give.
func (o *Observation) tidy(t *tidier, w Witness) *Observation {
	if o == nil {
		return nil
	}
	return &Observation{
		Path: path.Clean(w.Path(t.text("observation", o.Path))), Page: t.text("page", o.Page),
		Role: t.text("role", o.Role), Name: t.text("name", o.Name), Output: t.text("output", o.Output),
	}
}

// complete reports whether o names a file, and one thing in it.
func (o *Observation) complete() bool {
	return o.Path != "." && (o.Role+o.Name == "") != (o.Output == "")
}
