package source

import (
	"path/filepath"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/spelling"
)

// LocalFolder is where a project keeps what belongs to one clone. Git ignores it.
const LocalFolder = ".sayswho"

// FetchedDir returns the bare repository that has what was fetched of another one, whether or
// not it exists. It is "" for an origin that cannot be a path.
func (s *shared) FetchedDir(origin string) string {
	name := strings.ReplaceAll(spelling.Identity(origin), ":", "_")
	if !Inside(name) || name == "." {
		return ""
	}
	return filepath.Join(s.Dir, LocalFolder, "sources", filepath.FromSlash(name)+".git")
}

// IsMapped reports whether the settings say where a repository is.
func (s *shared) IsMapped(origin string) bool {
	_, mapped := s.relocated[spelling.Identity(origin)]
	return mapped
}

// IsFetchable reports whether a revision of another repository is worth bringing. A branch is
// not: it has moved on since it was cited, and we could not tell what its author saw.
func IsFetchable(revision string) bool {
	return spelling.IsCommit(revision) || spelling.IsVersion(revision)
}
