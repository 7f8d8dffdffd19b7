package textfile

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// A Limit is a stated bound on the size of an input.
type Limit struct {
	What  string
	Bytes int64
}

// The limits on files.
var (
	Document = Limit{"document", 64 << 20}
	Source   = Limit{"source", 512 << 20}
)

// ErrTooLarge is the cause for input past a Limit.
var ErrTooLarge = errors.New("it is over the limit")

// ErrChanged is the cause for not replacing a file that somebody else wrote to.
var ErrChanged = errors.New("it changed after it was read")

// Check returns an error that names the limit if size is past it.
func (l Limit) Check(size int64) error {
	if size > l.Bytes {
		return fmt.Errorf("%w of %d MiB for a %s", ErrTooLarge, l.Bytes>>20, l.What)
	}
	return nil
}

// ReadAll reads r to its end, or to just past the limit.
func (l Limit) ReadAll(r io.Reader, sizeHint int64) ([]byte, error) {
	return l.readInto(make([]byte, 0, sizeHint+bytes.MinRead), r)
}

func (l Limit) readInto(buf []byte, r io.Reader) ([]byte, error) {
	all := bytes.NewBuffer(buf[:0])
	n, err := all.ReadFrom(io.LimitReader(r, l.Bytes+1))
	if err != nil {
		return nil, cause(err)
	}
	return all.Bytes(), l.Check(n)
}

// Read returns the bytes of a regular file under root. Its errors give only
// the cause: the caller names the file as the user did.
func Read(root *os.Root, name string, limit Limit) ([]byte, error) {
	return ReadInto(nil, root, name, limit)
}

// ReadInto is Read into the memory of buf, if that is large enough.
func ReadInto(buf []byte, root *os.Root, name string, limit Limit) ([]byte, error) {
	// Without O_NONBLOCK, opening a FIFO waits for a writer.
	f, err := root.OpenFile(filepath.FromSlash(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, cause(err)
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, cause(err)
	case info.IsDir():
		return nil, syscall.EISDIR
	case info.Mode()&fs.ModeNamedPipe != 0:
		return nil, errors.New("it is a named pipe (FIFO), not a regular file")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	}
	if err := limit.Check(info.Size()); err != nil {
		return nil, err
	}
	if room := int(info.Size()) + bytes.MinRead; cap(buf) < room {
		buf = make([]byte, 0, room)
	}
	return limit.readInto(buf, f)
}

// ReadPath is Read for a file that the user has placed outside any root.
func ReadPath(path string, limit Limit) ([]byte, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, cause(err)
	}
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return nil, cause(err)
	}
	defer root.Close()
	return Read(root, filepath.Base(path), limit)
}

func cause(err error) error {
	if errors.Is(err, syscall.ENOTDIR) {
		return fs.ErrNotExist
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}

// Replace gives a file new content in one step, if it still holds old. A crash
// leaves the old content or the new.
func Replace(root *os.Root, name string, old, content []byte) error {
	info, err := root.Stat(filepath.FromSlash(name))
	if err != nil {
		return cause(err)
	}
	return write(root, name, content, func(temp *os.File) error {
		if err := temp.Chmod(info.Mode().Perm()); err != nil {
			return err
		}
		// Compared last, to leave another writer the least time.
		now, err := Read(root, name, Limit{"file", int64(len(old))})
		if errors.Is(err, ErrTooLarge) || err == nil && !bytes.Equal(now, old) {
			return ErrChanged
		}
		return err
	})
}

// Create writes a file in one step.
func Create(root *os.Root, name string, content []byte) error {
	return write(root, name, content, func(*os.File) error { return nil })
}

// write renames a synced temporary file into place, if ready allows it.
func write(root *os.Root, name string, content []byte, ready func(temp *os.File) error) error {
	name = filepath.FromSlash(name)
	temp := filepath.Join(filepath.Dir(name), ".sayswho-"+rand.Text()+".tmp")
	f, err := root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return cause(err)
	}
	defer func() { _ = root.Remove(temp) }() // already gone once it is renamed
	if _, err = f.Write(content); err == nil {
		err = f.Sync()
	}
	if err == nil {
		err = ready(f)
	}
	if err = cmp.Or(err, f.Close()); err == nil {
		err = root.Rename(temp, name)
	}
	return cause(err)
}
