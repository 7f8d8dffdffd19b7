package textfile

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// ErrChanged is the cause for not replacing a file that somebody else wrote to.
var ErrChanged = errors.New("it changed after it was read")

// A Write gives a file new content in one step. Once it is done, that is on the
// disk; after an error or a crash, the file is whole, either old or new.
type Write struct {
	// Fill writes the content.
	Fill func(io.Writer) error
	// Temp names the file beside it that is filled first. By default it is random.
	Temp string
	// Ready, if set, may call the write off at the last moment.
	Ready func() error
}

// Create writes a file in one step.
func Create(root *os.Root, name string, content []byte) error {
	return Write{Fill: copyOf(content)}.To(root, name)
}

// Replace is Create for a file that must still hold old.
func Replace(root *os.Root, name string, old, content []byte) error {
	return Write{Fill: copyOf(content), Ready: func() error {
		now, err := Read(root, name, Limit{"file", int64(len(old))})
		if errors.Is(err, ErrTooLarge) || err == nil && !bytes.Equal(now, old) {
			return ErrChanged
		}
		return err
	}}.To(root, name)
}

func copyOf(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

// To does the write. A file that was there keeps its permissions.
func (w Write) To(root *os.Root, name string) error {
	name = filepath.FromSlash(name)
	temp := filepath.Join(filepath.Dir(name), cmp.Or(w.Temp, ".sayswho-"+rand.Text()+".tmp"))
	f, err := root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return cause(err)
	}
	old, _ := root.Stat(name) // there need be none
	if err = cmp.Or(w.fill(f, old), f.Close()); err == nil && w.Ready != nil {
		err = w.Ready()
	}
	if err == nil {
		err = rename(root, temp, name)
	}
	if err != nil {
		_ = root.Remove(temp)
		return cause(err)
	}
	// Not every system can sync a folder, and the file is in place either way.
	if dir, err := root.Open(filepath.Dir(name)); err == nil {
		_ = dir.Sync()
		dir.Close()
	}
	return nil
}

func (w Write) fill(temp *os.File, old fs.FileInfo) error {
	if old != nil {
		if err := temp.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	out := bufio.NewWriterSize(temp, 64<<10)
	if err := cmp.Or(w.Fill(out), out.Flush()); err != nil {
		return err
	}
	return temp.Sync()
}

// rename waits out readers on Windows, where an open file cannot be replaced.
func rename(root *os.Root, from, to string) error {
	err := root.Rename(from, to)
	for try := 0; runtime.GOOS == "windows" && errors.Is(err, fs.ErrPermission) && try < 100; try++ {
		time.Sleep(20 * time.Millisecond)
		err = root.Rename(from, to)
	}
	return err
}
