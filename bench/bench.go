package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A bench is what all suites share: the binary, a home of its own, and the report.
type bench struct {
	options
	report

	work   string   // holds everything that a run writes
	binary string   // the sayswho under test
	home   string   // stands in for the user's home, cache included
	env    []string // for every process but the compiler
}

func newBench(opts options) (*bench, error) {
	work, err := workFolder(opts.keep)
	if err != nil {
		return nil, err
	}
	b := &bench{options: opts, work: work, binary: filepath.Join(work, "sayswho"), home: filepath.Join(work, "home")}
	if runtime.GOOS == "windows" {
		b.binary += ".exe"
	}
	b.env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "GIT_") || strings.HasPrefix(v, "SAYSWHO_")
	})
	b.env = append(b.env,
		"HOME="+b.home,
		"XDG_CONFIG_HOME="+filepath.Join(b.home, ".config"),
		"XDG_CACHE_HOME="+filepath.Join(b.home, ".cache"),
		"LocalAppData="+filepath.Join(b.home, ".cache"),
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_ALLOW_PROTOCOL=", // a partial clone must not fetch what it lacks
	)
	return b, nil
}

func workFolder(keep string) (string, error) {
	if keep == "" {
		return os.MkdirTemp("", "sayswho-bench-")
	}
	if entries, _ := os.ReadDir(keep); len(entries) > 0 {
		return "", fmt.Errorf("-keep %s: the folder is not empty", keep)
	}
	if err := os.MkdirAll(keep, 0o755); err != nil {
		return "", err
	}
	return filepath.Abs(keep)
}

func (b *bench) close() {
	if b.keep == "" {
		_ = os.RemoveAll(b.work)
	}
}

func (b *bench) build() error {
	cmd := exec.Command("go", "build", "-o", b.binary, "github.com/sayswho-dev/sayswho/cmd/sayswho")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building sayswho: %w\n%s", err, out)
	}
	return nil
}

func (b *bench) runSuite(s suite) error {
	dir := filepath.Join(b.work, s.name)
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	if err := b.emptyCache(); err != nil {
		return err
	}
	return s.run(b, dir)
}

// emptyCache empties the whole home, since each system has its cache elsewhere.
func (b *bench) emptyCache() error {
	if err := os.RemoveAll(b.home); err != nil {
		return err
	}
	return os.Mkdir(b.home, 0o755)
}
