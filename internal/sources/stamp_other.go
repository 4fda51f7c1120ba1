//go:build !linux

package sources

import (
	"io/fs"
	"time"
)

// stamp is empty, so files are read each time. Only the operator keeps sums, and it runs on Linux.
func stamp(fs.FileInfo) (string, time.Time) { return "", time.Time{} }
