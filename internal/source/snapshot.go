package source

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/sayswho-dev/sayswho/cite"
	"github.com/sayswho-dev/sayswho/internal/lfs"
	"github.com/sayswho-dev/sayswho/internal/memo"
	"github.com/sayswho-dev/sayswho/internal/spec"
	"github.com/sayswho-dev/sayswho/internal/spelling"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A snapshot is the bytes of a file that is pinned by its digest.
type snapshot struct {
	raw    []byte
	digest string
	files  memo.Map[string, *file]
}

// A snapshotKey is a path under the root, or an absolute path that may be anywhere.
type snapshotKey struct {
	path    string
	outside bool
}

// Digest returns the pin of some bytes.
func Digest(raw []byte) string {
	sum := sha256.Sum256(raw)
	return "sha256:" + hex.EncodeToString(sum[:])
}

// placeOf returns where the bytes of pin should be on this machine.
func (s *shared) placeOf(pin cite.Pin) snapshotKey {
	for _, identity := range []string{pin.Digest, pin.Origin, pin.Path, path.Dir(pin.Path)} {
		if to, ok := s.relocated[spelling.Identity(identity)]; ok && identity != "" {
			if info, err := os.Stat(to); err == nil && info.IsDir() {
				to = filepath.Join(to, path.Base(pin.Path))
			}
			return snapshotKey{to, true}
		}
	}
	if to := s.mappedAs(pin.Origin); to != "" {
		return snapshotKey{to, true}
	}
	if pin.Declared {
		return snapshotKey{s.abs(pin.Path), true}
	}
	return snapshotKey{path: pin.Path}
}

func (s *shared) snapshot(key snapshotKey) (*snapshot, error) {
	return s.snapshots.Get(key, func() (_ *snapshot, err error) {
		var raw []byte
		if key.outside {
			s.Trail.Note(key.path)
			raw, err = textfile.ReadPath(key.path, textfile.Source)
		} else if key.path, err = s.Real(key.path); err == nil {
			raw, err = textfile.Read(s.Root, key.path, textfile.Source)
		}
		if _, isPointer := lfs.Parse(raw); isPointer {
			err = lfs.ErrAbsent
		}
		return &snapshot{raw: raw, digest: Digest(raw)}, err
	})
}

// DigestOf returns the digest of a file under the root.
func (s *shared) DigestOf(name string) (string, error) {
	snap, err := s.snapshot(snapshotKey{path: name})
	if err != nil {
		return "", explain(cite.Pin{Path: name}, err)
	}
	return snap.digest, nil
}

func (s *shared) openSnapshot(pin cite.Pin) (cite.Source, error) {
	key := s.placeOf(pin)
	if pin.Path == "" && !key.outside {
		return s.openPage(pin)
	}
	identity := pin.Origin
	if identity == "" {
		identity = pin.Path
	}
	snap, err := s.snapshot(key)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, &cite.Fault{Reason: cite.SourceUnavailable, Message: "the snapshot " + pin.Path + " is not here", Hint: s.absentHint(pin, key, identity)}
	case err != nil:
		return nil, explain(pin, err)
	case snap.digest != pin.Digest:
		return nil, snap.differs(pin, identity)
	}
	return s.openBytes(snap, pin, key)
}

func (s *shared) openBytes(snap *snapshot, pin cite.Pin, key snapshotKey) (cite.Source, error) {
	name := pin.Path
	if name == "" {
		name = filepath.Base(key.path)
	}
	f, err := snap.files.Get(name, func() (*file, error) { return s.decode(name, snap.raw) })
	if err != nil {
		return nil, explain(cite.Pin{Path: name}, err)
	}
	return f.as(pin.Kind), nil
}

// absentHint points out an ingest's bytes under another name. They are never
// used: a snapshot belongs to the ingest whose name it has.
func (s *shared) absentHint(pin cite.Pin, key snapshotKey, identity string) string {
	if dir := filepath.Dir(key.path); key.outside && filepath.Base(dir) == ".snapshots" {
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			if other, err := s.snapshot(snapshotKey{filepath.Join(dir, e.Name()), true}); err == nil && other.digest == pin.Digest {
				return fmt.Sprintf("%s has the pinned bytes; rename it to %s", e.Name(), path.Base(pin.Path))
			}
		}
	}
	return "restore it, or pass --source " + identity + "=PATH"
}

func (snap *snapshot) differs(pin cite.Pin, identity string) error {
	fault := &cite.Fault{
		Reason: cite.SourceUnavailable, Message: fmt.Sprintf("%s does not have the pinned digest %.19s", pin.Path, pin.Digest),
		Hint: "restore the pinned bytes, or pass --source " + identity + "=PATH",
	}
	lf := bytes.ReplaceAll(snap.raw, []byte("\r\n"), []byte("\n"))
	switch pin.Digest {
	case Digest(lf), Digest(bytes.ReplaceAll(lf, []byte("\n"), []byte("\r\n"))):
		fault.Message += ": its line endings were converted (CRLF and LF)"
		fault.Hint = "mark it -text in .gitattributes, and check it out again"
	case Digest(bytes.TrimPrefix(lf, []byte("\uFEFF"))):
		fault.Message += ": it was saved again with a byte order mark"
	}
	return fault
}

// openPage opens the local copy that a web address is mapped to.
func (s *shared) openPage(pin cite.Pin) (cite.Source, error) {
	key := s.placeOf(pin)
	if !key.outside && spec.IsIETF(pin.Origin) {
		return nil, NotKept(pin.Origin)
	}
	if !key.outside {
		return nil, &cite.Fault{
			Reason: cite.UnknownSource, Message: "there is no local copy of " + pin.Origin,
			Hint: "run sayswho capture on it, and cite the pin that this prints",
		}
	}
	snap, err := s.snapshot(key)
	if err != nil {
		return nil, &cite.Fault{Reason: cite.SourceUnavailable, Message: fmt.Sprintf("%s is mapped to %s, which cannot be read: %v", pin.Origin, key.path, err)}
	}
	return s.openBytes(snap, pin, key)
}
