package project

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/git"
	"github.com/sayswho-dev/sayswho/internal/redact"
	"github.com/sayswho-dev/sayswho/internal/source"
)

// A witness is the resolver over one state of the project, with every text
// redacted: what it returns may be stored. It is safe for concurrent use.
type witness struct {
	files    *source.Project
	resolver *cite.Resolver
	// firstEdition has the same texts as v0.1.0 redacted them. Only a ledger needs it.
	firstEdition *witness
}

func newWitness(files *source.Project) *witness {
	return &witness{files: files, resolver: cite.NewResolver(files.Open)}
}

func (p *Project) withWitness(work func(*witness) error) error {
	return p.withWitnessBy(p.config.Redactor, work)
}

func (p *Project) withWitnessBy(rules *redact.Redactor, work func(*witness) error) error {
	_, err := with(p, func(files *source.Project) (struct{}, error) {
		files.Redact = rules.Text
		return struct{}{}, work(newWitness(files))
	})
	return err
}

// asOf returns a ledger's witness as it was at a commit.
func (w *witness) asOf(commit git.Commit) *witness {
	then := newWitness(w.files.AsOf(commit))
	then.firstEdition = newWitness(w.firstEdition.files.AsOf(commit))
	return then
}

// Redact removes the secrets from text.
func (w *witness) Redact(text string) string { return w.files.Redact(text) }

// Record resolves c for storing, and notes the commit that is checked out.
func (w *witness) Record(ctx context.Context, c cite.Citation) (cite.Record, error) {
	c.Quote = w.Redact(strings.ReplaceAll(c.Quote, "\r\n", "\n"))
	if redact.Masked(c.Quote) && strings.TrimSpace(redact.Strip(c.Quote)) == "" {
		// It would match any other secret.
		return cite.Record{}, &cite.Fault{Reason: cite.EmptyQuote, Message: "the excerpt is only a secret, whose value is never checked", Hint: "give the words around it too"}
	}
	rec, err := w.resolver.Record(ctx, c)
	if err != nil || !c.Pin.Floats() || w.files.Repo == nil {
		return rec, err
	}
	head, _ := w.files.Revision("HEAD") // there is none before the first commit
	rec.Written, rec.Dirty = string(head.ID), head.ID == "" || w.files.Uncommitted(ctx, c)
	return rec, nil
}

// Recheck says what has become of a record. Its hash is of redacted text, so one
// that seems to have changed is also tried by the rules that may have made it.
func (w *witness) Recheck(ctx context.Context, rec cite.Record) (cite.Finding, error) {
	f, err := w.resolver.Recheck(ctx, rec)
	if err != nil || isIntact(f) {
		return f, err
	}
	if rec.Where.Element != (cite.Element{}) {
		// A page was redacted when it was observed, so it cannot be read by other rules.
		if d := f.Drift; d != nil && d.Status == cite.Changed && d.Text == w.Redact(rec.Quote) {
			f.Drift = &cite.Drift{Status: cite.Current}
			f.Message = ""
			f.Hint = ""
		}
		return f, nil
	}
	first, err := w.firstEdition.resolver.Recheck(ctx, rec)
	if err != nil || !isIntact(first) {
		return f, nil //nolint:nilerr // the first finding stands
	}
	if first.Found != nil {
		first.Found.Text = w.Redact(first.Found.Text)
	}
	if first.Drift != nil {
		first.Drift.Text = w.Redact(first.Drift.Text)
	}
	return first, nil
}

// isIntact reports whether the text of a record is still there, if perhaps elsewhere.
func isIntact(f cite.Finding) bool {
	return f.Outcome == cite.Match && (f.Drift == nil || f.Drift.Status == cite.Current || f.Drift.Status == cite.Moved)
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
