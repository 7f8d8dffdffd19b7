package cache

import (
	"encoding/binary"
	"io/fs"
	"time"
)

// settling is longer than the coarsest tick of a file system's clock.
const settling = 3 * time.Second

// Stamp returns a value that differs once the file has been written to, even if
// its time was set back. It is "" where that is not sure: for a file so new that a
// second write could share its tick, and on a system that keeps no time of change.
func Stamp(info fs.FileInfo) string { return StampAt(info, time.Now()) }

// StampAt is Stamp for a file that was read at some time since the given one.
func StampAt(info fs.FileInfo, read time.Time) string {
	_, changed, ok := identity(info)
	if !ok || read.Sub(changed) < settling {
		return ""
	}
	return RawStamp(info)
}

// RawStamp is Stamp even where that is not sure. A file whose raw stamp differs has changed.
func RawStamp(info fs.FileInfo) string {
	inode, changed, _ := identity(info)
	stamp := make([]byte, 0, 32)
	for _, n := range []uint64{inode, uint64(changed.UnixNano()), uint64(info.ModTime().UnixNano()), uint64(info.Size())} {
		stamp = binary.BigEndian.AppendUint64(stamp, n)
	}
	return string(stamp)
}
