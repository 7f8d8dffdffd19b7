package project

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/durable"
	"github.com/sayswho-dev/sayswho/internal/git"
)

// Ledger returns the claims ledger at path, which is absolute or relative to the
// root. If path is "", it is $CLAIMS_CATALOG, or else claims.json. Wherever the
// file is, its evidence is checked against this project.
func (p *Project) Ledger(path string) *catalog.Ledger {
	named := cmp.Or(path, p.catalog, os.Getenv("CLAIMS_CATALOG"))
	path = cmp.Or(named, "claims.json")
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.root, path)
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(dir, filepath.Base(path))
	}
	l := catalog.New(path, p.shown(path), p.look(path))
	l.Named = named != ""
	return l
}

// Auditor returns the name under which the present user records verdicts:
// $SAYSWHO_AUDITOR, else git's user.name, else the login.
func (p *Project) Auditor(ctx context.Context) string {
	name := os.Getenv("SAYSWHO_AUDITOR")
	if repo := git.Discover(p.root); name == "" && repo != nil {
		name = repo.Setting(ctx, "user.name")
	}
	return cmp.Or(name, os.Getenv("USER"), os.Getenv("LOGNAME"), os.Getenv("USERNAME"), "unknown")
}

// shown returns a path from the root, or as it is if it lies outside.
func (p *Project) shown(path string) string {
	if rel, err := filepath.Rel(p.root, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}

// look lends the resolver to a catalog. It must not see the catalog's own files,
// where every excerpt and every pattern would be found.
func (p *Project) look(file string) catalog.Look {
	if target, err := filepath.EvalSymlinks(file); err == nil {
		file = target
	}
	lock, temp := durable.Companions(file)
	return func(work func(catalog.Witness) error) error {
		return p.withWitness(func(w *witness) error {
			return p.withWitnessBy(p.config.Redactor.FirstEdition(), func(first *witness) error {
				w.files.Unsearched = append(w.files.Unsearched, p.shown(file), p.shown(lock), p.shown(temp), "claims.json")
				first.files.Unsearched = w.files.Unsearched
				w.firstEdition = first
				return work(ledgerWitness{w, p.config.Captures})
			})
		})
	}
}
