package git

import (
	"context"
	"slices"
	"strconv"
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
// has. With no paths, it returns all that any has.
func (r *Repo) EverAdded(ctx context.Context, from ID, paths []string) ([]string, error) {
	out, err := r.revList(ctx, from, paths, "log", "-z", "--format=", "--name-only", "--diff-filter=A", "--root", "--full-history", "-c",
		"--no-renames", "--no-follow", "--no-show-signature", "--no-ext-diff", "--no-textconv", "--no-notes")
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

// An Edit is what one commit did to one file. From or To is "" where there was no file.
type Edit struct {
	Commit, From, To ID
	Path             string
	// NewPath is where the file went, if the edit is a rename, and Likeness is how much of it was kept, in percent.
	NewPath  string
	Likeness int
}

// plainDiff keeps the user's settings from changing what a diff prints, or running a program.
func plainDiff(args ...string) []string {
	return append(args, "-z", "--raw", "--no-abbrev", "--no-ext-diff", "--no-textconv", "--no-color")
}

// Edits lists what commits did to the files at or under some paths, from the given commit
// back to a time, newest first. Merges are left out.
func (r *Repo) Edits(ctx context.Context, from ID, paths []string, until int64) ([]Edit, error) {
	out, err := r.revList(ctx, from, paths, plainDiff("log", "--format=%H", "--no-merges", "--no-renames", "--no-follow",
		"--no-show-signature", "--no-notes", "--max-age="+strconv.FormatInt(max(0, until), 10))...)
	return parseEdits(out), err
}

// Renames lists the files that some commits seem to have renamed.
func (r *Repo) Renames(ctx context.Context, commits []ID) ([]Edit, error) {
	var input strings.Builder
	for _, id := range commits {
		input.WriteString(string(id) + "\n")
	}
	cmd := r.command(ctx, nil, plainDiff("diff-tree", "--stdin", "-r", "-M", "--diff-filter=R")...)
	cmd.Stdin = strings.NewReader(input.String())
	out, err := output(cmd)
	return parseEdits(out), err
}

// parseEdits reads the ids of commits, each with the lines of its raw diff.
func parseEdits(out string) []Edit {
	var edits []Edit
	var commit ID
	blob := func(id string) ID {
		if strings.Trim(id, "0") == "" {
			return ""
		}
		return ID(id)
	}
	for parts := fields(out, 0); len(parts) > 0; parts = parts[1:] {
		meta := strings.Fields(parts[0]) // :mode mode blob blob status
		if len(meta) != 5 || len(parts) < 2 {
			commit = ID(strings.TrimSpace(parts[0]))
			continue
		}
		parts = parts[1:]
		e := Edit{Commit: commit, From: blob(meta[2]), To: blob(meta[3]), Path: parts[0]}
		if score, renamed := strings.CutPrefix(meta[4], "R"); renamed && len(parts) > 1 {
			parts = parts[1:]
			e.NewPath = parts[0]
			e.Likeness, _ = strconv.Atoi(score)
		}
		edits = append(edits, e)
	}
	return edits
}

// Unshared returns those of some commits that a clone of this project would lack: they are
// not in the history of HEAD, of a tag or of a remote's branch. Where there is no remote,
// every branch counts. A shallow clone cannot tell, and returns none.
func (r *Repo) Unshared(ctx context.Context, commits []ID) []ID {
	if r.Shallow(ctx) != "" {
		return nil
	}
	args := []string{"rev-list", "--stdin", "--not", "HEAD", "--tags", "--remotes"}
	if r.Bare || len(r.Remotes(ctx)) == 0 {
		args = append(args, "--branches")
	}
	var input strings.Builder
	for _, id := range commits {
		input.WriteString(string(id) + "\n")
	}
	cmd := r.command(ctx, nil, args...)
	cmd.Stdin = strings.NewReader(input.String())
	listed, _ := splitIDs(output(cmd))
	return slices.DeleteFunc(listed, func(id ID) bool { return !slices.Contains(commits, id) })
}
