package source

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// BaseNames is a set of the last parts of some paths.
type BaseNames map[string]bool

// Add puts in the last part of a path.
func (n BaseNames) Add(name string) { n[norm.NFC.String(path.Base(name))] = true }

// HasPartOf reports whether any part of a path is in the set. A folder counts, as it may be a link.
func (n BaseNames) HasPartOf(name string) bool {
	return slices.ContainsFunc(strings.Split(norm.NFC.String(name), "/"), func(part string) bool { return n[part] })
}
