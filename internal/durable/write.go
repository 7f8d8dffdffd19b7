package durable

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// ErrChanged is the cause for not replacing a file that somebody else wrote to.
var ErrChanged = errors.New("it changed after it was read")

// errSwept says that another writer took our temporary file for a leftover.
var errSwept = errors.New("other processes keep writing it")

// Create writes a file under root in one step.
func Create(root *os.Root, name string, content []byte) error {
	return write{root: root, name: name, fill: copyOf(content)}.unlocked()
}

// Replace is Create for a file that must still hold old.
func Replace(root *os.Root, name string, old, content []byte) error {
	unchanged := func() error {
		now, err := textfile.Read(root, name, textfile.Limit{What: "file", Bytes: int64(len(old))})
		if errors.Is(err, textfile.ErrTooLarge) || err == nil && !bytes.Equal(now, old) {
			return ErrChanged
		}
		return err
	}
	return write{root: root, name: name, fill: copyOf(content), ready: unchanged}.unlocked()
}

// WriteFile is Create for a path that is under no root. A symbolic link is
// followed, and a device or a pipe is simply written to.
func WriteFile(path string, content []byte) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return cause(os.WriteFile(path, content, 0o666))
	}
	path = target(path)
	dir, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return cause(err)
	}
	defer dir.Close()
	return Create(dir, filepath.Base(path), content)
}

// target returns where path leads, or path itself if nothing is there.
func target(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}
	return resolved
}

func copyOf(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

// A write gives a file new content in one step.
type write struct {
	root *os.Root
	name string
	fill func(io.Writer) error
	// ready, if set, may call the write off at the last moment.
	ready func() error
}

const (
	tempPrefix = ".sayswho-"
	tempSuffix = ".tmp"
	// abandonedAfter is far longer than any write takes.
	abandonedAfter = time.Hour
	maxTries       = 100
)

// unlocked does the write with no lock, so its temporary file needs a name of its own.
func (w write) unlocked() error {
	ofThisFile := fmt.Sprintf("%s%08x-", tempPrefix, crc32.ChecksumIEEE([]byte(filepath.Base(w.name))))
	w.sweep(ofThisFile)
	// Each writer sweeps only once, so trying again soon succeeds.
	for range maxTries {
		err := w.through(ofThisFile + rand.Text() + tempSuffix)
		if !errors.Is(err, errSwept) {
			return err
		}
	}
	return errSwept
}

// sweep removes what killed writers left in the folder: the temporary files with
// the given prefix, and any others that are old.
func (w write) sweep(prefix string) {
	dir, err := w.root.Open(filepath.Dir(w.name))
	if err != nil {
		return
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	for _, name := range names {
		if !strings.HasPrefix(name, tempPrefix) || !strings.HasSuffix(name, tempSuffix) {
			continue
		}
		temp := filepath.Join(filepath.Dir(w.name), name)
		info, err := w.root.Lstat(temp)
		if err == nil && (strings.HasPrefix(name, prefix) || time.Since(info.ModTime()) > abandonedAfter) {
			_ = w.root.Remove(temp)
		}
	}
}

// through fills a temporary file beside the real one, and renames it.
func (w write) through(tempName string) error {
	folder := filepath.Dir(w.name)
	temp := filepath.Join(folder, tempName)
	f, err := w.root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return cause(err)
	}
	err = cmp.Or(w.fillTemp(f), f.Close())
	if err == nil && w.ready != nil {
		err = w.ready()
	}
	if err == nil {
		err = w.rename(temp)
	}
	if err != nil {
		_ = w.root.Remove(temp)
		return cause(err)
	}
	// Not every system can sync a folder, and the file is in place either way.
	if dir, err := w.root.Open(folder); err == nil {
		_ = dir.Sync()
		dir.Close()
	}
	return nil
}

func (w write) fillTemp(temp *os.File) error {
	if old, err := w.root.Stat(w.name); err == nil {
		if err := temp.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	out := bufio.NewWriterSize(temp, 64<<10)
	if err := cmp.Or(w.fill(out), out.Flush()); err != nil {
		return err
	}
	return temp.Sync()
}

// rename waits out readers on Windows, where an open file cannot be replaced.
func (w write) rename(temp string) error {
	err := w.root.Rename(temp, w.name)
	for try := 0; runtime.GOOS == "windows" && errors.Is(err, fs.ErrPermission) && try < maxTries; try++ {
		time.Sleep(20 * time.Millisecond)
		err = w.root.Rename(temp, w.name)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return errSwept
	}
	return err
}
