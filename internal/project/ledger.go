package project

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/catalog"
	"github.com/sayswho-dev/sayswho/internal/durable"
	"github.com/sayswho-dev/sayswho/internal/git"
)

// Ledger returns the claims ledger at path, which is absolute or relative to the
// root. If path is "", it is $CLAIMS_CATALOG, or else claims.json. Wherever the
// file is, its evidence is checked against this project.
func (p *Project) Ledger(path string) *catalog.Ledger {
	named := cmp.Or(path, os.Getenv("CLAIMS_CATALOG"))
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
	return cmp.Or(name, os.Getenv("USER"), os.Getenv("USERNAME"), "unknown")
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
			w.Exclude(p.shown(file), p.shown(lock), p.shown(temp), "claims.json")
			return work(ledgerWitness{w, p.config.Captures})
		})
	}
}

// A ledgerWitness is a witness with the look-ups that a ledger adds.
type ledgerWitness struct {
	*witness
	captures string
}

func (w ledgerWitness) Head() string {
	if w.files.Repo == nil {
		return ""
	}
	head, _ := w.files.Revision("HEAD") // there is none before the first commit
	return string(head.ID)
}

// Path takes a backslash for Windows' separator, unless a file has it in its name.
func (w ledgerWitness) Path(typed string) string {
	if !strings.Contains(typed, `\`) {
		return typed
	}
	if _, err := w.files.Root.Lstat(typed); err == nil {
		return filepath.ToSlash(typed)
	}
	return strings.ReplaceAll(typed, `\`, "/")
}

func (w ledgerWitness) Capture(ref string) (cite.Pin, error) {
	if !strings.HasPrefix(ref, "sha256:") {
		digest, err := w.files.DigestOf(ref)
		return cite.Pin{Path: ref, Digest: digest}, err
	}
	entries, _ := fs.ReadDir(w.files.Root.FS(), w.captures) // no folder, no captures
	for _, entry := range entries {
		name := path.Join(w.captures, entry.Name())
		if digest, _ := w.files.DigestOf(name); digest == ref {
			return cite.Pin{Path: name, Digest: digest}, nil
		}
	}
	return cite.Pin{}, &cite.Fault{Reason: cite.WrongPin, Message: fmt.Sprintf("no file in %s has the digest %s", w.captures, ref), Hint: "give the path of the capture instead"}
}
