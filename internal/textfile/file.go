package textfile

import (
	"bytes"
	"cmp"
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
	Document   = Limit{"document", 64 << 20}
	Source     = Limit{"source", 512 << 20}
	Transcript = Limit{"transcript", 512 << 20}
)

// ErrTooLarge is the cause for input past a Limit.
var ErrTooLarge = errors.New("it is over the limit")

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

// readInto fills buf and then further chunks, which are joined only at the end:
// an endless input takes no more memory than the limit.
func (l Limit) readInto(buf []byte, r io.Reader) ([]byte, error) {
	const largestChunk = 4 << 20
	var chunks [][]byte
	for total, buf := 0, buf[:0]; ; {
		n, err := r.Read(buf[len(buf):cap(buf)])
		buf, total = buf[:len(buf)+n], total+n
		switch err = cmp.Or(l.Check(int64(total)), err); {
		case errors.Is(err, io.EOF) && chunks == nil:
			return buf, nil
		case errors.Is(err, io.EOF):
			return bytes.Join(append(chunks, buf), nil), nil
		case err != nil:
			return nil, cause(err)
		case len(buf) == cap(buf):
			chunks, buf = append(chunks, buf), make([]byte, 0, min(total, largestChunk))
		}
	}
}

// Read returns the bytes of a regular file under root. Its errors give only
// the cause: the caller names the file as the user did.
func Read(root *os.Root, name string, limit Limit) ([]byte, error) {
	return ReadInto(nil, root, name, limit)
}

// ReadInto is Read into the memory of buf, if that is large enough.
func ReadInto(buf []byte, root *os.Root, name string, limit Limit) ([]byte, error) {
	f, size, err := open(root.OpenFile, filepath.FromSlash(name), limit)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if room := int(size) + bytes.MinRead; cap(buf) < room {
		buf = make([]byte, 0, room)
	}
	return limit.readInto(buf, f)
}

// OpenPath is ReadPath for a file that is read bit by bit. The caller closes it.
func OpenPath(path string, limit Limit) (*os.File, error) {
	f, _, err := open(os.OpenFile, path, limit)
	return f, err
}

// open opens a regular file within a limit, and returns its size.
func open(openFile func(string, int, fs.FileMode) (*os.File, error), name string, limit Limit) (*os.File, int64, error) {
	// Without O_NONBLOCK, opening a FIFO waits for a writer.
	f, err := openFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, cause(err)
	}
	info, err := f.Stat()
	switch {
	case err != nil:
		err = cause(err)
	case info.IsDir():
		err = syscall.EISDIR
	case info.Mode()&fs.ModeNamedPipe != 0:
		err = errors.New("it is a named pipe (FIFO), not a regular file")
	case !info.Mode().IsRegular():
		err = errors.New("it is not a regular file")
	default:
		err = limit.Check(info.Size())
	}
	if err != nil {
		f.Close()
		return nil, 0, err
	}
	return f, info.Size(), nil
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
