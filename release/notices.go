package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	licenceFile = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying)([._-]|$)`)
	noticeFile  = regexp.MustCompile(`(?i)^(notice|patents|copyright)([._-]|$)`)
)

// A component is somebody else's code in the program.
type component struct {
	root string
	// dirs are the folders of its linked packages, from root. One may have a
	// licence of its own, and so may a folder above it.
	dirs []string
}

// notices returns the licences of Go and of the modules that are linked for t.
func (b *builder) notices(ctx context.Context, t target) ([]byte, error) {
	listing, err := b.goCommand(ctx, t, "list", "-deps", "-json=ImportPath,Module", mainPackage)
	if err != nil {
		return nil, err
	}
	goLicence := b.goroot
	if _, err := os.Stat(filepath.Join(goLicence, "LICENSE")); err != nil {
		// Packagers move it. Go's own vendored modules have the same text.
		goLicence = filepath.Join(b.goroot, "src", "vendor", "golang.org", "x", "sys")
	}
	components := map[string]component{"Go " + strings.TrimPrefix(b.goVersion, "go"): {goLicence, []string{"."}}}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var pkg struct {
			ImportPath string
			Module     *struct {
				Path, Version, Dir string
				Main               bool
			}
		}
		if err := decoder.Decode(&pkg); err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		if m := pkg.Module; m != nil && !m.Main {
			name := m.Path + " " + m.Version
			components[name] = component{m.Dir, append(components[name].dirs, path.Join(".", strings.TrimPrefix(pkg.ImportPath, m.Path)))}
		}
	}

	text := []byte("sayswho includes the software below, under these terms.\n")
	rule := strings.Repeat("=", 80)
	for _, name := range slices.Sorted(maps.Keys(components)) {
		files, err := components[name].terms()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, f := range files {
			text = fmt.Appendf(text, "\n%s\n%s: %s\n%s\n\n%s\n", rule, name, f.name, rule, bytes.Trim(f.data, "\r\n"))
		}
	}
	return text, nil
}

// terms returns the licences and notices of c. Code with no licence must not ship.
func (c component) terms() ([]file, error) {
	dirs := map[string]bool{}
	for _, dir := range c.dirs {
		for ; !dirs[dir]; dir = path.Dir(dir) {
			dirs[dir] = true
		}
	}
	var names []string
	licensed := false
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		entries, err := os.ReadDir(filepath.Join(c.root, dir))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			name := entry.Name()
			if path.Ext(name) != ".go" && (licenceFile.MatchString(name) || noticeFile.MatchString(name)) {
				names = append(names, path.Join(dir, name))
				licensed = licensed || licenceFile.MatchString(name)
			}
		}
	}
	if !licensed {
		return nil, fmt.Errorf("there is no licence file in %s", c.root)
	}
	return read(c.root, names...)
}
