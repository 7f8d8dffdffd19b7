//go:build !linux && !darwin

package cache

import (
	"io/fs"
	"time"
)

func identity(fs.FileInfo) (inode uint64, changed time.Time, ok bool) { return 0, changed, false }
