package git

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sayswho-dev/sayswho/internal/lfs"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// Content returns a file as a checkout would have it. For a pointer of Git LFS, that is
// the checked-out file or the object in the local store, whichever has the hash that the
// pointer names. If neither does, the error is lfs.ErrAbsent: git-lfs is never run.
func (p Place) Content(limit textfile.Limit) ([]byte, error) {
	raw, err := p.Repo.Blob(p.ID, limit)
	pointer, isPointer := lfs.Parse(raw)
	if !isPointer {
		return raw, err
	}
	if err := limit.Check(pointer.Size); err != nil {
		return nil, err
	}
	if raw, ok := readNamed(pointer, p.Repo.Dir, strings.TrimPrefix(p.Path, p.Mount), limit); ok {
		return raw, nil
	}
	if raw, ok := readNamed(pointer, p.Repo.lfsStore(), filepath.Join(pointer.OID[:2], pointer.OID[2:4], pointer.OID), limit); ok {
		return raw, nil
	}
	return nil, lfs.ErrAbsent
}

// readNamed returns a file under dir, if it is the one that a pointer names.
func readNamed(pointer lfs.Pointer, dir, name string, limit textfile.Limit) ([]byte, bool) {
	f, ok := openSized(dir, name, pointer.Size)
	if !ok {
		return nil, false
	}
	defer f.Close()
	raw, err := limit.ReadAll(f, pointer.Size)
	return raw, err == nil && pointer.Names(bytes.NewReader(raw))
}

// openSized opens a regular file under dir, if it has a given size.
func openSized(dir, name string, size int64) (*os.File, bool) {
	info, err := os.Lstat(filepath.Join(dir, name))
	if err != nil || !info.Mode().IsRegular() || info.Size() != size {
		return nil, false
	}
	f, err := os.OpenInRoot(dir, name)
	return f, err == nil
}

// lfsStore returns the folder in which Git LFS keeps the objects that it has here.
func (r *Repo) lfsStore() string {
	dir, _ := r.facts.Get("lfs", func() (string, error) {
		ctx := context.Background() // as with any object, the answer serves more than one request
		storage := r.Setting(ctx, "lfs.storage")
		if storage == "" {
			storage = "lfs"
		}
		if !filepath.IsAbs(storage) {
			storage = filepath.Join(r.commonDir(ctx), storage)
		}
		return filepath.Join(storage, "objects"), nil
	})
	return dir
}

// smudged returns those of some paths that differ from HEAD only in that Git LFS has
// put the content in place of the pointer. With its filter off, git cannot tell.
func (r *Repo) smudged(ctx context.Context, paths []string) map[string]bool {
	if len(paths) == 0 {
		return nil
	}
	cmd := r.command(ctx, nil, "check-attr", "-z", "--stdin", "filter")
	cmd.Stdin = strings.NewReader(strings.Join(paths, "\x00"))
	out, _ := output(cmd) // then they count as changed
	same := map[string]bool{}
	for answer := range slices.Chunk(strings.Split(out, "\x00"), 3) {
		if len(answer) == 3 && answer[2] == "lfs" {
			same[answer[0]] = r.hasContentOfHead(answer[0])
		}
	}
	return same
}

// hasContentOfHead reports whether a file on disk is the one to which HEAD has a pointer.
func (r *Repo) hasContentOfHead(name string) bool {
	head, err := r.Commit("HEAD")
	if err != nil {
		return false
	}
	place, err := r.Find(head, name)
	if err != nil {
		return false
	}
	raw, _ := place.Repo.Blob(place.ID, textfile.Limit{Bytes: lfs.MaxPointer})
	pointer, ok := lfs.Parse(raw)
	if !ok {
		return false
	}
	f, ok := openSized(r.Dir, name, pointer.Size)
	if !ok {
		return false
	}
	defer f.Close()
	return pointer.Names(f)
}
