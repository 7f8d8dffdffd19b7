// Package durable lets many processes take turns at replacing one file.
package durable

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

// patience is how long a writer waits for its turn.
const patience = 2 * time.Minute

// A File is the sole right to replace a file. The system takes it back from a
// process that dies.
type File struct {
	path string
	lock *flock.Flock
}

// Companions returns the lock and the temporary file that stand beside path
// while it is being written.
func Companions(path string) (lock, temp string) {
	hidden := filepath.Join(filepath.Dir(path), "."+filepath.Base(path))
	return hidden + ".lock", hidden + ".tmp"
}

// Lock waits for the right to replace the file at path, which need not exist.
func Lock(ctx context.Context, path string) (*File, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	name, _ := Companions(path)
	if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("its lock %s is not a regular file", filepath.Base(name))
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("another process has held %s for %v", filepath.Base(name), patience))
	defer cancel()
	for {
		lock := flock.New(name, flock.SetPermissions(0o666))
		if _, err := lock.TryLockContext(ctx, 3*time.Millisecond); err != nil {
			return nil, cmp.Or(context.Cause(ctx), cause(err))
		}
		// The last holder removes the lock, and one on a removed file excludes nobody.
		held, err := lock.Stat()
		if named, gone := os.Stat(name); err == nil && gone == nil && os.SameFile(held, named) {
			return &File{path, lock}, nil
		}
		if err := cmp.Or(err, lock.Unlock()); err != nil {
			return nil, cause(err)
		}
	}
}

// Unlock gives up the right, and leaves no lock in the user's tree.
func (f *File) Unlock() {
	stuck := os.Remove(f.lock.Path()) != nil
	_ = f.lock.Unlock()
	if stuck && runtime.GOOS == "windows" {
		_ = os.Remove(f.lock.Path()) // succeeds only if nobody has it open
	}
}

// Replace gives the file what write writes. When it returns nil, that is on the
// disk; after an error or a crash, the file is whole, either old or new.
func (f *File) Replace(write func(io.Writer) error) error {
	// One name for every writer, so that each clears up after a killed one.
	_, name := Companions(f.path)
	_ = os.Remove(name)
	temp, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return cause(err)
	}
	if err = cmp.Or(f.fill(temp, write), temp.Close()); err == nil {
		err = rename(name, f.path)
	}
	if err != nil {
		_ = os.Remove(name)
		return cause(err)
	}
	// Not every system can sync a folder, and the file is in place either way.
	if dir, err := os.Open(filepath.Dir(f.path)); err == nil {
		_ = dir.Sync()
		dir.Close()
	}
	return nil
}

func (f *File) fill(temp *os.File, write func(io.Writer) error) error {
	if old, err := os.Stat(f.path); err == nil {
		if err := temp.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	out := bufio.NewWriterSize(temp, 256<<10)
	if err := cmp.Or(write(out), out.Flush()); err != nil {
		return err
	}
	return temp.Sync()
}

// rename waits out readers on Windows, where an open file cannot be replaced.
func rename(from, to string) error {
	err := os.Rename(from, to)
	for try := 0; runtime.GOOS == "windows" && errors.Is(err, fs.ErrPermission) && try < 100; try++ {
		time.Sleep(20 * time.Millisecond)
		err = os.Rename(from, to)
	}
	return err
}

// cause drops the name of a companion, which the user never gave.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
