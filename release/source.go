package main

import (
	"archive/zip"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A source is what a release is made from.
type source struct {
	repo, commit string
	version      string
	date         time.Time
}

// semver is a version that Go accepts as a module's tag.
var semver = regexp.MustCompile(`^v(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(-[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?$`)

// identify returns the commit that is checked out in the current directory.
// It refuses uncommitted changes, which their author would expect to ship.
func identify(ctx context.Context, version string) (source, error) {
	if version != "" && !semver.MatchString(version) {
		return source{}, fmt.Errorf("-version takes vX.Y.Z or vX.Y.Z-rc.1, not %q", version)
	}
	var s source
	var err error
	if s.repo, err = s.git(ctx, "rev-parse", "--show-toplevel"); err != nil {
		return s, fmt.Errorf("a release is made in a clone of the repository: %w", err)
	}
	changes, err := s.git(ctx, "status", "--porcelain", "--untracked-files=normal")
	if err != nil {
		return s, err
	}
	if changes != "" {
		return s, fmt.Errorf("a release is made from a commit; commit or stash these changes:\n%s", changes)
	}
	head, err := s.git(ctx, "log", "-1", "--no-show-signature", "--format=%H %ct")
	if err != nil {
		return s, err
	}
	var seconds int64
	if _, err := fmt.Sscan(head, &s.commit, &seconds); err != nil {
		return s, fmt.Errorf("git log printed %q: %w", head, err)
	}
	s.date = time.Unix(seconds, 0).UTC()
	if s.version, err = s.name(ctx, version); err != nil {
		return s, err
	}
	if epoch := os.Getenv("SOURCE_DATE_EPOCH"); epoch != "" {
		seconds, err := strconv.ParseUint(epoch, 10, 32)
		if err != nil {
			return s, fmt.Errorf("SOURCE_DATE_EPOCH is seconds since 1970, not %q", epoch)
		}
		s.date = time.Unix(int64(seconds), 0).UTC()
	}
	return s, nil
}

// name returns the version that was asked for, or else the commit's own.
func (s source) name(ctx context.Context, asked string) (string, error) {
	if asked != "" {
		if at, err := s.git(ctx, "rev-parse", "--verify", "refs/tags/"+asked+"^{commit}"); err == nil && at != s.commit {
			return "", fmt.Errorf("%s is the tag of %.12s, but %.12s is checked out", asked, at, s.commit)
		}
		return asked, nil
	}
	listed, err := s.git(ctx, "for-each-ref", "--points-at", s.commit, "--format=%(refname:lstrip=2)", "refs/tags")
	if err != nil {
		return "", err
	}
	switch tags := slices.DeleteFunc(strings.Fields(listed), func(tag string) bool { return !semver.MatchString(tag) }); len(tags) {
	case 0:
		return fmt.Sprintf("v0.0.0-%s-%.12s", s.date.Format("20060102150405"), s.commit), nil
	case 1:
		return tags[0], nil
	default:
		return "", fmt.Errorf("the commit has the tags %s; choose one with -version", strings.Join(tags, " and "))
	}
}

// export writes the commit's files to dir. The working tree would not do: it
// may hold ignored files, and line ends that git converted.
func (s source) export(ctx context.Context, dir string) error {
	zipped := dir + ".zip"
	if _, err := s.git(ctx, "-c", "core.autocrlf=false", "-c", "core.eol=lf", "-c", "core.attributesFile=",
		"archive", "--format=zip", "-0", "-o", zipped, s.commit); err != nil {
		return err
	}
	r, err := zip.OpenReader(zipped)
	if err != nil {
		return err
	}
	defer r.Close()
	return os.CopyFS(dir, r)
}

func (s source) git(ctx context.Context, args ...string) (string, error) {
	out, err := output(ctx, s.repo, nil, "git", args...)
	return strings.TrimRight(string(out), "\n"), err
}

// output runs a program in dir. With a nil env it inherits the environment.
func output(ctx context.Context, dir string, env []string, program string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = dir, env, &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, strings.TrimSpace(stderr.String()))
	}
	return out, nil
}
