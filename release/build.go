package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

const mainPackage = "./cmd/sayswho"

// A builder makes the archives of one source.
type builder struct {
	source
	scratch, tree     string // tree has the commit's files
	goroot, goVersion string
	env               []string
	shared            []file // what every archive holds
}

// fetching are the settings of Go that say where things are kept and fetched
// from. Any other might change what is built, and is dropped.
var fetching = []string{
	"GOAUTH", "GOCACHE", "GOCACHEPROG", "GOINSECURE", "GOMODCACHE", "GONOPROXY", "GONOSUMDB",
	"GOPATH", "GOPRIVATE", "GOPROXY", "GOSUMDB", "GOTMPDIR", "GOVCS",
}

func newBuilder(ctx context.Context, src source, scratch string) (*builder, error) {
	b := &builder{source: src, scratch: scratch, tree: filepath.Join(scratch, "tree")}
	if err := src.export(ctx, b.tree); err != nil {
		return nil, err
	}
	out, err := output(ctx, src.repo, nil, "go", append([]string{"env", "-json", "GOROOT", "GOVERSION"}, fetching...)...)
	if err != nil {
		return nil, err
	}
	var settings map[string]string
	if err := json.Unmarshal(out, &settings); err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	b.goroot, b.goVersion = settings["GOROOT"], settings["GOVERSION"]
	b.env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GO") || strings.HasPrefix(v, "CGO_") })
	for _, name := range fetching {
		b.env = append(b.env, name+"="+settings[name])
	}
	// What "go env -w" saved holds even against an empty variable, so its file is turned off.
	b.env = append(b.env, "GOENV=off", "GOWORK=off", "GOTOOLCHAIN=local", "CGO_ENABLED=0")

	if b.shared, err = read(b.tree, "LICENSE", "README.md", "docs"); err != nil {
		return nil, err
	}
	generated, err := b.generate(ctx)
	b.shared = append(b.shared, generated...)
	return b, err
}

// generate returns the man pages and the completions. A build for this machine
// writes them, with a tag that the shipped one does not have.
func (b *builder) generate(ctx context.Context) ([]file, error) {
	program, err := b.compile(ctx, target{runtime.GOOS, runtime.GOARCH}, "man")
	if err != nil {
		return nil, err
	}
	none := []string{} // help must not show this machine's settings as defaults
	if _, err := output(ctx, b.scratch, none, program, "man", "man/man1", b.date.Format(time.DateOnly)); err != nil {
		return nil, err
	}
	files, err := read(b.scratch, "man")
	if err != nil {
		return nil, err
	}
	for shell, name := range map[string]string{"bash": "sayswho.bash", "zsh": "_sayswho", "fish": "sayswho.fish", "powershell": "sayswho.ps1"} {
		script, err := output(ctx, b.scratch, none, program, "completion", shell)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name: "completions/" + name, data: script})
	}
	return files, nil
}

func (b *builder) archive(ctx context.Context, t target) (file, error) {
	program, err := b.compile(ctx, t, "")
	if err != nil {
		return file{}, err
	}
	binary, err := os.ReadFile(program)
	if err != nil {
		return file{}, err
	}
	notices, err := b.notices(ctx, t)
	if err != nil {
		return file{}, err
	}
	return pack(t, b.version, b.date, slices.Concat(b.shared, []file{
		{name: filepath.Base(program), data: binary, executable: true},
		{name: "THIRD-PARTY-NOTICES.txt", data: notices},
	}))
}

// compile builds the program, and returns its path.
func (b *builder) compile(ctx context.Context, t target, tag string) (string, error) {
	program := filepath.Join(b.scratch, t.os+"-"+t.arch+tag, "sayswho")
	if t.os == "windows" {
		program += ".exe"
	}
	_, err := b.goCommand(ctx, t, "build", "-trimpath", "-buildvcs=false", "-tags="+tag,
		"-ldflags=-s -w -X main.version="+b.version, "-o", program, mainPackage)
	return program, err
}

func (b *builder) goCommand(ctx context.Context, t target, args ...string) ([]byte, error) {
	env := slices.Concat(b.env, []string{"GOOS=" + t.os, "GOARCH=" + t.arch})
	return output(ctx, b.tree, env, filepath.Join(b.goroot, "bin", "go"), args...)
}

// read returns the files at and under some paths of dir.
func read(dir string, paths ...string) (files []file, err error) {
	root := os.DirFS(dir)
	for _, path := range paths {
		err := fs.WalkDir(root, path, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := fs.ReadFile(root, name)
			files = append(files, file{name: name, data: data})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
