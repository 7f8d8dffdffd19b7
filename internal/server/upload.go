package server

import (
	"bytes"
	"compress/gzip"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"os"
	"runtime"
	"strings"

	"golang.org/x/sync/semaphore"
)

// smallBody is the size that a body may have without waiting for room.
const smallBody = 64 << 10

// An upload is a body that has not been worked on yet. While it arrives it holds nothing
// that another request waits for, so a caller that stalls delays only itself.
type upload struct {
	size int64
	// chunks are its start. All but the first are lent from the memory that uploads share.
	chunks [][]byte
	memory *semaphore.Weighted
	lent   int64
	// file has the rest, if that memory ran out. The body is not redacted yet, so it is
	// encrypted with a key that is never written down.
	file    *os.File
	key     cipher.Block
	writing cipher.Stream
}

// errNoSpool wraps a failure to hold a body.
var errNoSpool = errors.New("cannot hold the body in a temporary file")

func (u *upload) Write(p []byte) (int, error) {
	u.size += int64(len(p))
	if u.file == nil && u.memory.TryAcquire(int64(len(p))) {
		u.lent += int64(len(p))
		u.chunks = append(u.chunks, bytes.Clone(p))
		return len(p), nil
	}
	var err error
	if u.file == nil {
		err = u.spill()
	}
	if err == nil {
		_, err = cipher.StreamWriter{S: u.writing, W: u.file}.Write(p)
	}
	if err != nil {
		return 0, errors.Join(errNoSpool, err)
	}
	return len(p), nil
}

func (u *upload) spill() (err error) {
	secret := make([]byte, 32)
	_, _ = rand.Read(secret) // it never fails
	if u.key, err = aes.NewCipher(secret); err != nil {
		return err
	}
	u.writing = u.keyStream()
	if u.file, err = os.CreateTemp("", "sayswho-upload-"); err != nil {
		return err
	}
	_ = os.Remove(u.file.Name()) // where an open file cannot be removed, discard does it
	return nil
}

// keyStream needs no nonce, since a key encrypts one file.
func (u *upload) keyStream() cipher.Stream { return cipher.NewCTR(u.key, make([]byte, aes.BlockSize)) }

// take returns all of it in one piece, and keeps nothing.
func (u *upload) take() ([]byte, error) {
	defer u.discard()
	if len(u.chunks) == 1 && u.file == nil {
		return u.chunks[0], nil
	}
	whole := make([]byte, 0, u.size)
	for _, chunk := range u.chunks {
		whole = append(whole, chunk...)
	}
	if u.file != nil {
		rest := whole[len(whole):u.size]
		if _, err := u.file.ReadAt(rest, 0); err != nil {
			return nil, errors.Join(errNoSpool, err)
		}
		u.keyStream().XORKeyStream(rest, rest)
	}
	return whole[:u.size], nil
}

func (u *upload) discard() {
	if u.lent > 0 {
		u.memory.Release(u.lent)
	}
	if u.file != nil {
		_ = u.file.Close()
		_ = os.Remove(u.file.Name())
	}
	*u = upload{size: u.size}
}

// receive reads the request's body, up to the limit both before and after gzip.
func (x *exchange) receive(w http.ResponseWriter) error {
	limit, flag := x.MaxBody, "--max-body"
	if x.request.URL.Path == tracesPath {
		limit, flag = x.MaxExport, "--max-export"
	}
	tooLarge := func() error {
		return refusal(http.StatusRequestEntityTooLarge, "too_large", "the body is too large: the limit is %d MiB", limit>>20).
			hint("send less at a time, or start the server with a larger " + flag)
	}
	if x.request.ContentLength > limit {
		// A client that is cut off while it sends sees a broken connection, and not why.
		if x.request.Header.Get("Expect") == "" {
			_, _ = io.CopyN(io.Discard, x.request.Body, 16*limit)
		}
		return tooLarge()
	}
	var in io.Reader = http.MaxBytesReader(w, x.request.Body, limit)
	var err error
	switch encoding := strings.ToLower(x.request.Header.Get("Content-Encoding")); encoding {
	case "", "identity":
	case "gzip":
		in, err = gzip.NewReader(in)
	default:
		return refusal(http.StatusUnsupportedMediaType, "bad_encoding", "the Content-Encoding %.40q is not gzip", encoding)
	}
	var start []byte
	if err == nil {
		start, err = io.ReadAll(io.LimitReader(in, smallBody+1))
	}
	x.upload = upload{size: int64(len(start)), chunks: [][]byte{start}, memory: x.arriving}
	if err == nil && len(start) > smallBody {
		_, err = io.Copy(&x.upload, io.LimitReader(in, limit+1-x.upload.size))
	}
	_, over := errors.AsType[*http.MaxBytesError](err)
	switch {
	case over, x.upload.size > limit:
		return tooLarge()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return refusal(http.StatusRequestTimeout, "timeout", "the body did not arrive within %v", x.Timeout)
	case err != nil && !errors.Is(err, errNoSpool):
		return malformed("cannot read the body: %v", err)
	}
	return err
}

// body returns the request's body, once there is room to work on it.
func (x *exchange) body() ([]byte, error) {
	if x.upload.size > smallBody {
		// An export may be larger than the room, and is worked on a part at a time.
		needed := min(x.upload.size, x.MaxBody)
		if err := x.room.Acquire(x.ctx, needed); err != nil {
			return nil, err
		}
		x.held = needed
	}
	return x.upload.take()
}

// release gives back all that the body holds.
func (x *exchange) release() {
	x.upload.discard()
	if x.held == 0 {
		return
	}
	if x.upload.size > x.MaxBody {
		runtime.GC() // or the next large export would be allocated beside this one
	}
	x.room.Release(x.held)
}
