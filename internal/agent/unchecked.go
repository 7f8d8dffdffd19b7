package agent

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/gatekeeper"
	"github.com/sayswho-dev/sayswho/internal/project"
	"github.com/sayswho-dev/sayswho/internal/store"
)

// A store that is locked or full cannot say that an answer went unchecked. So the hook
// leaves an empty file beside it before it begins on an answer, and removes the file once
// the store has a row. That needs no lock and no room for data, and outlives a kill.

const markInfix = ".unchecked-"

func markOf(p *project.Project, session string) string {
	return p.LocalStore() + markInfix + digest(session)[:16]
}

// markUnchecked does what it can. The user is warned of an answer that is not checked anyway.
func markUnchecked(p *project.Project, session string) {
	if p.MakeLocalFolder() == nil {
		_ = os.WriteFile(markOf(p, session), nil, 0o600)
	}
}

// NoteOutcome is for an answer that was put to the gate by other means than the hook. It
// leaves the mark if the store failed, and takes it away if the answer got a verdict.
func NoteOutcome(p *project.Project, session string, err error) {
	if _, ofStore := errors.AsType[*store.Error](err); ofStore {
		markUnchecked(p, session)
	} else if err == nil {
		unmark(p, session)
	}
}

func unmark(p *project.Project, session string) { _ = os.Remove(markOf(p, session)) }

// Unchecked returns the files which show that a session's last answer never reached the
// store. Of the filter, it heeds the session and the times.
func Unchecked(p *project.Project, f gatekeeper.Filter) ([]string, error) {
	dir, prefix := filepath.Split(p.LocalStore() + markInfix)
	if f.Session != "" {
		prefix = filepath.Base(markOf(p, f.Session))
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var marks []string
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		info, gone := entry.Info()
		if gone == nil && !info.ModTime().Before(f.Since) && (f.Until.IsZero() || info.ModTime().Before(f.Until)) {
			marks = append(marks, dir+entry.Name())
		}
	}
	return marks, err
}
