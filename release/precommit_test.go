package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/need"
)

// hooksHome is where pre-commit builds the hooks, once for all tests.
var hooksHome = once("pre-commit", func(place) {})

// hooked returns a new repository in which the real pre-commit runs a hook.
func hooked(t *testing.T, hook string) place {
	need.Program(t, "pre-commit")
	p := temp(t).with("PRE_COMMIT_HOME=" + hooksHome(t).dir)
	var major, minor int
	if _, err := fmt.Sscanf(p.run("pre-commit", "--version"), "pre-commit %d.%d", &major, &minor); err == nil && major*100+minor < 302 {
		need.Found(t, "pre-commit", fmt.Errorf("version %d.%d is older than 3.2", major, minor))
	}
	p.git("init", "-q")
	p.write(".pre-commit-config.yaml", fmt.Sprintf("repos: [{repo: %q, rev: %s, hooks: [%s]}]\n", project(t).url(), testVersion, hook))
	p.run("pre-commit", "install")
	return p
}

// rejects tries a commit that the hook must stop, and returns what it said.
func (p place) rejects(args ...string) string {
	p.Helper()
	return p.exits(1, "git", append([]string{"commit", "-m", "change"}, args...)...)
}

func TestHookChecksWhatIsCommitted(t *testing.T) {
	p := hooked(t, "{id: sayswho}")
	p.commit("client.go", client, "guide.md", quoted, "other.txt", "")
	broken := strings.Replace(client, "= 3\n", "= 5\n", 1)

	// Only the source changes. With -a or a path, git gives the hook an index of its own.
	p.write("client.go", broken)
	contains(t, p.rejects("-a"), "guide.md:", "maxAttempts = 5")
	contains(t, p.rejects("client.go"), "guide.md:", "maxAttempts = 5")

	// A fault that is left out of the commit does not count.
	p.git("add", "client.go")
	p.write("other.txt", "edited")
	contains(t, p.git("commit", "-m", "change", "other.txt"), "Passed")

	// Nor does a repair that is left out.
	p.write("guide.md", strings.Replace(quoted, "= 3", "= 5", 1))
	contains(t, p.rejects(), "guide.md:")
	p.git("commit", "-a", "-m", "change")

	// A removal gives pre-commit no file to pass.
	p.git("rm", "-q", "client.go")
	contains(t, p.rejects(), "guide.md:")
	p.git("reset", "-q", "--hard")

	// In a linked worktree, git sets GIT_DIR too.
	linked := p
	linked.dir = t.TempDir()
	p.git("worktree", "add", "-q", linked.dir)
	linked.write("client.go", client)
	contains(t, linked.rejects("-a"), "guide.md:", "[changed]")
}

func TestHookSinceHeadForgivesOldFaults(t *testing.T) {
	p := hooked(t, "{id: sayswho, args: [--since, HEAD]}")
	p.with("SKIP=sayswho").commit("client.go", client, "old.md", wrong)
	p.commit("new.md", quoted)
	p.write("new.md", quoted+"\n> const timeoutSeconds = 3000\n> --- `client.go:5`\n")
	if said := p.rejects("-a"); !strings.Contains(said, "new.md:") || strings.Contains(said, "old.md") {
		t.Errorf("want only new.md in:\n%s", said)
	}
}

func TestFixHookNumbersForWhatIsStaged(t *testing.T) {
	p := hooked(t, "{id: sayswho-fix}")
	p.commit("client.go", client, "guide.md", cites)
	p.write("client.go", header+client)
	p.git("add", "client.go")
	p.write("client.go", header+client+"\nconst unstaged = true\n")
	contains(t, p.rejects(), "files were modified by this hook")
	contains(t, p.read("guide.md"), "`client.go:6`")
	contains(t, p.read("client.go"), "unstaged")
	p.git("add", "guide.md")
	p.git("commit", "-m", "change")

	p.write("client.go", header+"//\n"+client)
	p.rejects("-a")
	p.git("commit", "-a", "-m", "change")
	contains(t, p.git("show", "HEAD:guide.md"), "`client.go:7`")
}
