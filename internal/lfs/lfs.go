// Package lfs reads the pointers that Git LFS commits in place of files. It does no I/O.
//
// A pointer has under 1024 bytes, in lines of a key and a value, the version first:
//
//	version https://git-lfs.github.com/spec/v1
//	oid sha256:4d7a214614ab2935c943f9e0ff69d22eadbb8f32b1258daaa5e2ca24d17e2393
//	size 12345
package lfs

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"strconv"
	"strings"
)

// ErrAbsent means that only the pointer to a file is here.
var ErrAbsent = errors.New("it is a pointer of Git LFS, and its content is not here")

// MaxPointer is the size in bytes that no pointer reaches.
const MaxPointer = 1024

// A Pointer names the content of a file.
type Pointer struct {
	// OID is its SHA-256, in hex.
	OID  string
	Size int64
}

// Parse reads the whole text of a file as a pointer.
func Parse[T string | []byte](file T) (Pointer, bool) {
	if len(file) >= MaxPointer {
		return Pointer{}, false
	}
	text := strings.TrimPrefix(string(file), "\uFEFF")
	if !strings.HasPrefix(text, "version https://git-lfs.github.com/spec/") && !strings.HasPrefix(text, "version https://hawser.github.com/spec/") {
		return Pointer{}, false
	}
	p := Pointer{Size: -1}
	for line := range strings.Lines(strings.TrimSpace(text)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case key == "oid":
			p.OID = strings.TrimPrefix(value, "sha256:")
		case key == "size":
			if size, err := strconv.ParseInt(value, 10, 64); err == nil {
				p.Size = size
			}
		case key != "version" && !strings.HasPrefix(key, "ext-"):
			return Pointer{}, false
		}
	}
	sum, err := hex.DecodeString(p.OID)
	return p, err == nil && len(sum) == sha256.Size && p.Size >= 0
}

// Names reports whether content is what p points to.
func (p Pointer) Names(content io.Reader) bool {
	h := sha256.New()
	_, err := io.Copy(h, io.LimitReader(content, p.Size+1))
	return err == nil && hex.EncodeToString(h.Sum(nil)) == p.OID
}
