package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An Indexed is a path that git tracks.
type Indexed struct {
	Path string
	// Gitlink marks a submodule.
	Gitlink bool
	// Unwatched marks a file that git does not compare with the disk: one left
	// out of a sparse checkout, or assumed unchanged.
	Unwatched bool
}

// Files lists what git tracks, and the other files that it does not ignore. A
// nested repository is listed as a Gitlink.
func (r *Repo) Files(ctx context.Context) (tracked, others []Indexed, err error) {
	out, err := r.run(ctx, "ls-files", "-z", "-v", "--stage", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil, nil, err
	}
	for _, line := range fields(out, 0) {
		if name, untracked := strings.CutPrefix(line, "? "); untracked {
			name, nested := strings.CutSuffix(name, "/")
			others = append(others, Indexed{Path: name, Gitlink: nested})
			continue
		}
		// A path in conflict is listed once for each side.
		meta, name, _ := strings.Cut(line, "\t")
		if n := len(tracked); n == 0 || tracked[n-1].Path != name {
			tracked = append(tracked, Indexed{name, strings.HasPrefix(meta[1:], " 160000"), meta[0] == 'S' || meta[0] >= 'a'})
		}
	}
	return tracked, others, nil
}

// Dirty lists the paths that differ from HEAD or are new, but for ignored ones.
func (r *Repo) Dirty(ctx context.Context) ([]string, error) {
	off, err := r.filtersOff(ctx)
	if err != nil {
		return nil, err
	}
	out, err := output(r.command(ctx, off, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty"))
	var paths, modified []string
	for _, line := range fields(out, 0) {
		paths = append(paths, line[min(3, len(line)):])
		if name, ok := strings.CutPrefix(line, " M "); ok {
			modified = append(modified, name)
		}
	}
	same := r.smudged(ctx, modified)
	return slices.DeleteFunc(paths, func(name string) bool { return same[name] }), err
}

// filtersOff returns the settings under which comparing a file runs no clean filter, which
// is a program.
func (r *Repo) filtersOff(ctx context.Context) ([]setting, error) {
	keys, _ := r.run(ctx, "config", "-z", "--name-only", "--get-regexp", `^filter\.`) // fails when there are none
	var off []setting
	for _, key := range fields(keys, 0) {
		driver := key[:strings.LastIndexByte(key, '.')]
		off = append(off, setting{driver + ".clean", ""}, setting{driver + ".process", ""}, setting{driver + ".required", "false"})
		if !strings.Contains(driver, "=") {
			continue
		}
		value, _ := output(r.command(ctx, []setting{{key, ""}}, "config", "--get", key))
		if value != "\n" {
			return nil, fmt.Errorf("%s cannot be switched off under git before 2.31", driver)
		}
	}
	return off, nil
}

// Remotes returns the URL of each remote, by its name.
func (r *Repo) Remotes(ctx context.Context) map[string]string {
	out, _ := r.run(ctx, "config", "-z", "--get-regexp", `^remote\..*\.url$`) // fails when there are none
	remotes := map[string]string{}
	for _, item := range fields(out, 0) {
		key, url, _ := strings.Cut(item, "\n")
		remotes[strings.TrimSuffix(strings.TrimPrefix(key, "remote."), ".url")] = url
	}
	return remotes
}

// Refs returns a listing of every ref with its commit, and of the branch that is checked out.
func (r *Repo) Refs(ctx context.Context) string {
	out, _ := r.run(ctx, "for-each-ref", "--format=%(HEAD)%(objectname)%(refname)%(symref)")
	return out
}

// State returns a text that differs once HEAD, a ref, the index or the settings have changed,
// or objects have come or gone.
func (r *Repo) State(ctx context.Context) string {
	refs, _ := r.run(ctx, "show-ref", "--head") // fails when there are none
	objects, _ := r.run(ctx, "count-objects", "-v")
	state := refs + objects + r.Shallow(ctx)
	for _, name := range []string{"HEAD", "index", "config"} {
		if info, err := os.Stat(filepath.Join(r.commonDir(ctx), name)); err == nil {
			state += fmt.Sprintln(name, info.ModTime().UnixNano(), info.Size())
		}
	}
	return state
}

// Branches returns the names of the branch checked out and of each remote's
// default branch.
func (r *Repo) Branches(ctx context.Context) []string {
	out, _ := r.run(ctx, "for-each-ref", "--format=%(if)%(HEAD)%(then)%(refname:lstrip=2)%(else)%(symref:lstrip=3)%(end)", "refs/heads", "refs/remotes")
	return strings.Fields(out)
}

// Shallow returns the commits at which history is cut off, as git lists them,
// or "" for a full clone.
func (r *Repo) Shallow(ctx context.Context) string {
	list, _ := os.ReadFile(filepath.Join(r.commonDir(ctx), "shallow"))
	return string(list)
}

// Ignored returns those of some paths that git would ignore, whether or not they exist.
func (r *Repo) Ignored(ctx context.Context, paths []string) []string {
	cmd := r.command(ctx, nil, "check-ignore", "-z", "--stdin", "--no-index")
	// It takes no patterns, and refuses to be told so.
	cmd.Env = append(cmd.Env, "GIT_LITERAL_PATHSPECS=0")
	cmd.Stdin = strings.NewReader(strings.Join(paths, "\x00") + "\x00")
	out, _ := output(cmd) // fails when there are none
	return fields(out, 0)
}

// commonDir returns git's folder, which all working trees of the repository share.
func (r *Repo) commonDir(ctx context.Context) string {
	dir := filepath.Join(r.Dir, ".git")
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		return dir
	}
	dir, _ = r.facts.Get("common", func() (string, error) {
		out, _ := r.run(context.WithoutCancel(ctx), "rev-parse", "--git-common-dir")
		return filepath.FromSlash(strings.TrimSuffix(out, "\n")), nil
	})
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(r.Dir, dir)
}
