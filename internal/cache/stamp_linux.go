package cache

import (
	"io/fs"
	"syscall"
	"time"
)

func identity(info fs.FileInfo) (inode uint64, changed time.Time, ok bool) {
	st, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return 0, changed, false
	}
	return st.Ino, time.Unix(st.Ctim.Unix()), true
}
