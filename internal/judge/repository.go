package judge

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/git"
)

// MayHaveCommit reports whether the project's repository has a commit, or cannot tell.
// Where there is no repository, it has none.
func (h *Hearing) MayHaveCommit(hash string) bool {
	if h.judge == nil || h.judge.Repo == nil {
		return false
	}
	_, err := h.judge.Repo.Commit(hash)
	return !errors.Is(err, git.ErrMissing)
}

// IsScratch reports whether a path that the agent wrote to is no file of the project.
func (h *Hearing) IsScratch(ctx context.Context, name string) bool {
	if !path.IsAbs(name) {
		return false
	}
	if h.judge != nil {
		root := filepath.ToSlash(h.judge.Dir) + "/"
		if strings.HasPrefix(name, root) {
			return false
		}
		if h.session.Names(ctx, root) {
			return true
		}
	}
	// The record is of another machine, where the project may be anywhere but here.
	return path.Dir(name) == "/tmp" || strings.Contains(name, "/.claude/plans/")
}
