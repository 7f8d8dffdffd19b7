// Package durable gives a file new content in one step. Once that is done it is
// on the disk; after an error or a crash the file is whole, either old or new.
// A file that was there keeps its permissions, and the next write of a file
// removes what a killed one left beside it.
//
// With [Lock], many processes take turns at reading and replacing one file.
package durable

import (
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
	path = target(path)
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

// Replace gives the file what fill writes.
func (f *File) Replace(fill func(io.Writer) error) error {
	dir, err := os.OpenRoot(filepath.Dir(f.path))
	if err != nil {
		return cause(err)
	}
	defer dir.Close()
	// One name for every writer, so that each clears up after a killed one.
	_, temp := Companions(filepath.Base(f.path))
	_ = dir.Remove(temp)
	return write{root: dir, name: filepath.Base(f.path), fill: fill}.through(temp)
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
