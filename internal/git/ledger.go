package git

import (
	"context"
	"path/filepath"
	"strconv"
	"strings"
)

// Setting returns a value of git's configuration, or "".
func (r *Repo) Setting(ctx context.Context, key string) string {
	out, _ := r.run(ctx, "config", "--get", key) // fails when it is not set
	return strings.TrimSpace(out)
}

// Configure sets a value in the repository's own configuration. It is the one
// write of this package, and is made only when the user asks for it.
func (r *Repo) Configure(ctx context.Context, key, value string) error {
	_, err := r.run(ctx, "config", "--local", "--replace-all", key, value)
	return err
}

// Attribute returns the value that .gitattributes gives a path.
func (r *Repo) Attribute(ctx context.Context, path, name string) string {
	out, _ := r.run(ctx, "check-attr", "-z", name, "--", path)
	if parts := fields(out, 0); len(parts) == 3 {
		return parts[2]
	}
	return ""
}

// StateDir returns the folder in which git keeps the state of a merge or a
// rebase in this working tree.
func (r *Repo) StateDir(ctx context.Context) (string, error) {
	out, err := r.run(ctx, "rev-parse", "--absolute-git-dir")
	return filepath.FromSlash(strings.TrimSuffix(out, "\n")), err
}

// Worktrees returns the top of each working tree of the repository.
func (r *Repo) Worktrees(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, "worktree", "list", "--porcelain")
	var tops []string
	for _, line := range fields(out, '\n') {
		if top, ok := strings.CutPrefix(line, "worktree "); ok {
			tops = append(tops, filepath.FromSlash(top))
		}
	}
	return tops, err
}

// Unmerged returns the base, ours and theirs of a path that is in conflict. Any
// of them may be "", and all are for a path that is not.
func (r *Repo) Unmerged(ctx context.Context, path string) (stages [3]ID, err error) {
	out, err := r.run(ctx, "ls-files", "-z", "--unmerged", "--", path)
	for _, line := range fields(out, 0) {
		if meta := strings.Fields(line); len(meta) > 3 {
			if n, _ := strconv.Atoi(meta[2]); 1 <= n && n <= len(stages) {
				stages[n-1] = ID(meta[1])
			}
		}
	}
	return stages, err
}

// Merges lists the merges that involved a change to path, the latest first.
func (r *Repo) Merges(ctx context.Context, from ID, path string) ([]ID, error) {
	return splitIDs(r.revList(ctx, from, []string{path}, "rev-list", "--merges", "--full-history", "--topo-order"))
}

// Introducing lists the commits, of any branch but not of HEAD, that give path
// a blob or take it away.
func (r *Repo) Introducing(ctx context.Context, blob ID, path string) ([]ID, error) {
	return splitIDs(r.run(ctx, "log", "--format=%H", "--no-patch", "--no-show-signature", "--no-follow", "--full-history",
		"--find-object="+string(blob), "--all", "--reflog", "--not", "HEAD", "--", path))
}

func splitIDs(out string, err error) ([]ID, error) {
	var ids []ID
	for _, id := range fields(out, '\n') {
		ids = append(ids, ID(id))
	}
	return ids, err
}
