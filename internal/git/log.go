package git

import (
	"context"
	"strings"
)

// revList feeds git a commit and paths on standard input, where neither can be
// taken for an option.
func (r *Repo) revList(ctx context.Context, from ID, paths []string, args ...string) (string, error) {
	cmd := r.command(ctx, nil, append(args, "--stdin")...)
	input := string(from) + "\n--\n"
	for _, p := range paths {
		if p != "" && !strings.ContainsAny(p, "\n\x00") {
			input += p + "\n"
		}
	}
	cmd.Stdin = strings.NewReader(input)
	return output(cmd)
}

// Touching lists the commits that changed path, from the given one backwards.
func (r *Repo) Touching(ctx context.Context, from ID, path string) ([]ID, error) {
	out, err := r.revList(ctx, from, []string{path}, "rev-list", "--full-history")
	var ids []ID
	for _, id := range fields(out, '\n') {
		ids = append(ids, ID(id))
	}
	return ids, err
}

// EverAdded returns those of paths that some ancestor of from, or from itself,
// has.
func (r *Repo) EverAdded(ctx context.Context, from ID, paths []string) ([]string, error) {
	out, err := r.revList(ctx, from, paths, "log", "-z", "--format=", "--name-only", "--diff-filter=A", "--root", "--full-history",
		"--no-renames", "--no-follow", "--no-show-signature", "--no-ext-diff", "--no-textconv", "--no-notes", "--no-relative")
	return fields(out, 0), err
}

// MergeBase returns the newest commit that both have in their history.
func (r *Repo) MergeBase(ctx context.Context, a, b ID) (Commit, error) {
	out, err := r.run(ctx, "merge-base", string(a), string(b))
	if err != nil {
		return Commit{}, ErrMissing
	}
	return r.Commit(strings.TrimSpace(out))
}
