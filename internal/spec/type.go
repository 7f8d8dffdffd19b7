package spec

import (
	"fmt"
	"strings"
)

// A Type says what a citation of a specification does for the words that it quotes.
type Type string

// The types that an annotation may have.
const (
	Implementation Type = "implementation"
	Test           Type = "test"
	// Implication is for what holds by construction, and so needs no test.
	Implication Type = "implication"
	Exception   Type = "exception"
	Todo        Type = "todo"
	// Declaration makes its words a requirement, though they may have no key word.
	Declaration Type = "spec"
)

// The types of other citations.
const (
	// Quotation is a quote in a document or an ordinary comment.
	Quotation Type = "document"
	// Claim is a claim of the ledger that has the words as its source.
	Claim Type = "claim"
)

// CoveringTypes lists the types whose quotes are added up: all but Declaration.
func CoveringTypes() []Type {
	return []Type{Implementation, Test, Implication, Exception, Todo, Quotation, Claim}
}

// ParseType reads the type of an annotation, in any case.
func ParseType(name string) (Type, error) {
	t := Type(strings.ToLower(name))
	switch t {
	case "citation":
		return Implementation, nil
	case Implementation, Test, Implication, Exception, Todo, Declaration:
		return t, nil
	}
	return "", fmt.Errorf("%q is not a type: use implementation, test, implication, exception, todo or spec", name)
}
