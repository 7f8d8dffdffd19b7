package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/need"
)

// withoutPrivilege returns a command that file permissions bind, even for root.
func (l loop) withoutPrivilege(args ...string) *exec.Cmd {
	plain := l.command(args...)
	if os.Geteuid() != 0 {
		return plain
	}
	need.Program(l, "setpriv")
	cmd := exec.Command("setpriv", append([]string{"--bounding-set=-dac_override", "--inh-caps=-dac_override", plain.Path}, args...)...)
	cmd.Dir, cmd.Env = plain.Dir, plain.Env
	return cmd
}

func TestAuditOpensAReadOnlyStore(t *testing.T) {
	l := newLoop(t)
	settled := firstID(l.via("", "", "up", 0, "record", "--session", "s", "--tool", "status"))
	// While the store is open, this call is in its log only.
	logged, err := l.gate().Record(l.Context(), gate.Call{Session: "s", Tool: "status", Result: []byte("down")})
	l.must(err)
	for _, c := range []struct {
		suffixes     []string
		file, folder os.FileMode
		want         string
	}{
		{[]string{""}, 0o444, 0o555, settled},
		{[]string{""}, 0o644, 0o555, settled},
		{[]string{""}, 0o444, 0o755, settled},
		{[]string{"", "-wal"}, 0o444, 0o555, logged[0].ID},
		{[]string{"", "-wal"}, 0o444, 0o755, logged[0].ID},
		{[]string{"", "-wal", "-shm"}, 0o444, 0o555, logged[0].ID},
	} {
		copied := l.elsewhere()
		folder := filepath.Join(copied.dir, ".sayswho")
		l.must(os.Mkdir(folder, 0o755))
		for _, suffix := range c.suffixes {
			content, err := os.ReadFile(filepath.Join(l.dir, ".sayswho", "store.db"+suffix))
			l.must(err)
			l.must(os.WriteFile(filepath.Join(folder, "store.db"+suffix), content, c.file))
		}
		l.must(os.Chmod(folder, c.folder))
		out, err := copied.withoutPrivilege("audit", "--invocations").CombinedOutput()
		l.must(os.Chmod(folder, 0o755))
		l.mentions(string(out), c.want)
		if left, _ := os.ReadDir(folder); err != nil || len(left) != len(c.suffixes) {
			t.Errorf("%+v: %v, and the folder has %v", c, err, left)
		}
	}
}
