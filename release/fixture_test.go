package main

import (
	"errors"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

const (
	testVersion = "v0.7.3"
	testDate    = "2026-02-03T23:30:00Z" // the next day in the east
)

var (
	host   = target{runtime.GOOS, runtime.GOARCH}
	shared string // a folder for what is made once
)

// TestMain gives the tests a home and a git of their own, but Go's usual caches.
// All builds are alike (no cgo, -trimpath), so each package is compiled once.
func TestMain(m *testing.M) {
	settings, err := exec.Command("go", append([]string{"env"}, fetching...)...).Output()
	if err != nil {
		log.Fatal(err)
	}
	for i, value := range strings.Split(string(settings), "\n")[:len(fetching)] {
		os.Setenv(fetching[i], value)
	}
	if shared, err = os.MkdirTemp("", "sayswho-release-test-"); err != nil {
		log.Fatal(err)
	}
	for _, v := range os.Environ() {
		name, _, _ := strings.Cut(v, "=")
		if slices.ContainsFunc([]string{"GIT", "XDG_", "SAYSWHO_", "CLAIMS_", "PRE_COMMIT", "SOURCE_DATE_EPOCH"}, func(p string) bool { return strings.HasPrefix(name, p) }) {
			os.Unsetenv(name)
		}
	}
	for name, value := range map[string]string{
		"HOME": shared, "GOENV": "off", "GOFLAGS": "-trimpath", "CGO_ENABLED": "0", "GOTOOLCHAIN": "local",
		"GIT_CONFIG_NOSYSTEM": "1", "GIT_ALLOW_PROTOCOL": "file", "GIT_COMMITTER_DATE": testDate,
	} {
		os.Setenv(name, value)
	}
	config := "[user]\nname = Test\nemail = test@example.org\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n"
	if err := os.WriteFile(filepath.Join(shared, ".gitconfig"), []byte(config), 0o666); err != nil {
		log.Fatal(err)
	}
	m.Run()
	os.RemoveAll(shared)
}

// A place is a folder to run programs in, with some more environment.
type place struct {
	*testing.T
	dir string
	env []string
}

func temp(t *testing.T) place { return place{T: t, dir: t.TempDir()} }

func (p place) path(names ...string) string {
	return filepath.Join(append([]string{p.dir}, names...)...)
}

func (p place) in(dir string) place {
	p.dir = p.path(dir)
	return p
}

func (p place) with(env ...string) place {
	p.env = slices.Concat(p.env, env)
	return p
}

func (p place) url() string { return "file://" + filepath.ToSlash(p.dir) }

func (p place) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// try returns all that a program printed, and its exit status.
func (p place) try(program string, args ...string) (string, int) {
	p.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = p.dir
	cmd.Env = append(cmd.Environ(), p.env...)
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		p.check(err)
	}
	return strings.TrimSpace(string(out)), cmd.ProcessState.ExitCode()
}

func (p place) exits(want int, program string, args ...string) string {
	p.Helper()
	out, status := p.try(program, args...)
	if status != want {
		p.Fatalf("%s %q: exit status %d, want %d\n%s", program, args, status, want, out)
	}
	return out
}

func (p place) run(program string, args ...string) string {
	p.Helper()
	return p.exits(0, program, args...)
}

func (p place) git(args ...string) string {
	p.Helper()
	return p.run("git", args...)
}

func (p place) write(name, content string) {
	p.Helper()
	p.check(os.MkdirAll(filepath.Dir(p.path(name)), 0o777))
	p.check(os.WriteFile(p.path(name), []byte(content), 0o666))
}

func (p place) read(name string) string {
	p.Helper()
	data, err := os.ReadFile(p.path(name))
	p.check(err)
	return string(data)
}

// commit writes pairs of a name and its content, commits all, and returns the id.
func (p place) commit(files ...string) string {
	p.Helper()
	for pair := range slices.Chunk(files, 2) {
		p.write(pair[0], pair[1])
	}
	p.git("init", "-q")
	p.git("add", "-A")
	p.git("commit", "-q", "--allow-empty", "-m", "change")
	return p.git("rev-parse", "HEAD")
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// once makes a folder for all tests, when the first one asks for it.
func once(name string, fill func(place)) func(*testing.T) place {
	var first sync.Once
	filled := false
	return func(t *testing.T) place {
		t.Helper()
		if testing.Short() || runtime.GOOS == "windows" || !slices.Contains(targets, host) {
			t.Skip("this builds the program: not with -short, and only on the Unix platforms of a release")
		}
		if _, err := os.Stat("../.git"); err != nil {
			t.Skip("this source tree has no .git, so there is no telling which files are the project's")
		}
		p := place{T: t, dir: filepath.Join(shared, name)}
		first.Do(func() {
			p.check(os.Mkdir(p.dir, 0o777))
			fill(p)
			filled = true
		})
		if !filled {
			t.Fatalf("an earlier test could not make the %s", name)
		}
		return p
	}
}

// project is a repository with the working tree as its one commit, tagged. So
// uncommitted changes are tested, and the real history is not needed.
var project = once("project", func(p place) {
	top, err := filepath.Abs("..")
	p.check(err)
	listing := place{T: p.T, dir: top}.git("-c", "safe.directory="+top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	for name := range strings.SplitSeq(listing, "\x00") {
		info, err := os.Lstat(filepath.Join(top, name))
		if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
			continue
		}
		p.write(name, place{T: p.T, dir: top}.read(name))
	}
	p.commit()
	p.git("tag", "-a", "-m", "release", testVersion)
})

// released has the release command, and in dist what it made of the project.
var released = once("release", func(p place) {
	project(p.T).run("go", "build", "-o", p.path("release"), "./release")
	project(p.T).run(p.path("release"), "-only", host.String(), "-out", p.path("dist"))
})

const (
	client = "package client\n\nconst maxAttempts = 3\n\nconst timeoutSeconds = 30\n"
	quoted = "> const maxAttempts = 3\n> --- `client.go:3`\n"
	wrong  = "> const maxAttempts = 30\n> --- `client.go:3`\n"
	cites  = "The timeout is set at `client.go:5`.\n"
	header = "// Package client sends requests.\n"
)

// works tries an installed program as its first user would, far from the source.
func works(t *testing.T, program string) {
	t.Helper()
	p := temp(t)
	if got := p.run(program, "--version"); got != "sayswho "+testVersion {
		t.Errorf("--version prints %q, want %s", got, testVersion)
	}
	p.commit("client.go", client, "guide.md", quoted)
	contains(t, p.run(program, "check"), "1 match")
	p.write("guide.md", wrong)
	contains(t, p.exits(1, program, "check"), "guide.md:", "[not_found]")
}
