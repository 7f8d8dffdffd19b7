package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// readCases reads a file of JSON lines under the data folder. It returns a skip
// if there is none.
func readCases[T any](b *bench, name string) ([]T, error) {
	if b.data == "" {
		return nil, skip("pass -data, a folder that holds " + name)
	}
	f, err := os.Open(filepath.Join(b.data, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, skip(fmt.Sprintf("no %s in %s", name, b.data))
	} else if err != nil {
		return nil, err
	}
	defer f.Close()

	var cases []T
	for dec := json.NewDecoder(f); ; {
		var c T
		if err := dec.Decode(&c); errors.Is(err, io.EOF) {
			return cases, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s, case %d: %w", f.Name(), len(cases)+1, err)
		}
		cases = append(cases, c)
	}
}

// commitFiles makes dir a repository whose one commit has files, keyed by path.
func (b *bench) commitFiles(dir string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return b.runAll(
		git(dir, "init", "-q"),
		git(dir, "add", "."),
		git(dir, "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "commit", "-qm", "Add the input"),
	)
}
