// Package git reads repositories through the git program.
//
// Only a [Remote] fetches, nothing prompts, and only Configure writes to a
// user's repository. Text from documents reaches git only on
// standard input, as a validated revision or a literal path, and the settings
// by which a repository could make git run a program are switched off. It needs
// git 2.18 or later.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/sayswho-dev/sayswho/internal/memo"
)

// A Repo is a repository. It is safe for concurrent use, and must be closed.
type Repo struct {
	// Dir is the top of the working tree, or the repository itself if it is bare.
	Dir  string
	Bare bool

	batch   batch
	trees   treeCache
	stock   stock
	commits memo.Map[string, Commit]
	facts   memo.Map[string, string] // what git was asked about the clone itself

	mu   sync.Mutex
	subs map[string]*Repo
}

// Open returns the repository whose top is exactly dir, or nil. It starts no
// process.
func Open(dir string) *Repo {
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	switch {
	case exists(".git"):
		return &Repo{Dir: dir}
	case exists("HEAD") && exists("objects") && exists("refs"):
		return &Repo{Dir: dir, Bare: true}
	}
	return nil
}

// Discover returns the repository that holds the absolute path dir, or nil.
func Discover(dir string) *Repo {
	for {
		if r := Open(dir); r != nil && (!r.Bare || filepath.Base(dir) != ".git") {
			return r
		}
		if dir == filepath.Dir(dir) {
			return nil
		}
		dir = filepath.Dir(dir)
	}
}

// Prefix returns the path of dir within r, with a final slash. It is "" at the
// top, and if r is nil.
func (r *Repo) Prefix(dir string) string {
	if r == nil || r.Dir == dir || r.Bare {
		return ""
	}
	return filepath.ToSlash(strings.TrimLeft(dir[len(r.Dir):], `/\`)) + "/"
}

// Submodule returns the repository checked out at path, or nil.
func (r *Repo) Submodule(path string) *Repo {
	r.mu.Lock()
	defer r.mu.Unlock()
	sub, ok := r.subs[path]
	if !ok && !r.Bare && filepath.IsLocal(path) {
		dir := filepath.Join(r.Dir, filepath.FromSlash(path))
		if resolved, err := filepath.EvalSymlinks(dir); err == nil && resolved == dir {
			sub = Open(dir)
		}
		if r.subs == nil {
			r.subs = map[string]*Repo{}
		}
		r.subs[path] = sub
	}
	return sub
}

// Close ends the processes that r started.
func (r *Repo) Close() {
	r.batch.stop(nil)
	r.stock.close()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, sub := range r.subs {
		if sub != nil {
			sub.Close()
		}
	}
}

type setting struct{ key, value string }

// oldestGit is the first version that has every option which this package uses.
const oldestGit = "2.18"

func (r *Repo) command(ctx context.Context, extra []setting, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git")
	cmd.Dir = r.Dir
	// A hook's GIT_DIR and the like would send git to another repository.
	// Configuration stays, since that is where safe.directory is set.
	for _, v := range os.Environ() {
		name, _, _ := strings.Cut(v, "=")
		if !strings.HasPrefix(name, "GIT_") || strings.HasPrefix(name, "GIT_CONFIG_") || name == "GIT_EXEC_PATH" {
			cmd.Env = append(cmd.Env, v)
		}
	}
	// Every git takes -c, but it cannot spell a key with "=". The environment can, from git 2.31 on.
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for _, s := range append(extra, setting{"core.fsmonitor", ""}, setting{"core.hooksPath", os.DevNull}) {
		if !strings.Contains(s.key, "=") {
			cmd.Args = append(cmd.Args, "-c", s.key+"="+s.value)
			continue
		}
		cmd.Env = append(cmd.Env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, s.value))
		count++
	}
	cmd.Args = append(cmd.Args, args...)
	cmd.Env = append(cmd.Env,
		"GIT_CONFIG_COUNT="+strconv.Itoa(count),
		"GIT_CONFIG_PARAMETERS=",
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(r.Dir),
		"GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1", "GIT_NO_REPLACE_OBJECTS=1",
		// A partial clone would otherwise fetch what it lacks. Older gits know only the second.
		"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none",
		"LC_ALL=C")
	return cmd
}

// output runs a command to its end. What it printed is returned with any error.
func output(cmd *exec.Cmd) (string, error) {
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if err == nil {
		return stdout.String(), nil
	}
	if exit, exited := errors.AsType[*exec.ExitError](err); exited && stderr.Len() > 0 {
		const badUsage = 129
		err = errors.New(firstLine(stderr.String()))
		if exit.ExitCode() == badUsage {
			err = fmt.Errorf("%w; sayswho needs git %s or later", err, oldestGit)
		}
	}
	args := cmd.Args[1:]
	for args[0] == "-c" {
		args = args[2:]
	}
	return stdout.String(), fmt.Errorf("git %s: %w", args[0], err)
}

func (r *Repo) run(ctx context.Context, args ...string) (string, error) {
	return output(r.command(ctx, nil, args...))
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimPrefix(line, "fatal: ")
}

// fields splits output whose items end in sep.
func fields(out string, sep rune) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == sep })
}
