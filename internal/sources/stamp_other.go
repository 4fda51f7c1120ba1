//go:build !linux

package sources

import (
	"io/fs"
	"time"
)

// stamp is empty, so a file is read again to see that it has not changed. Only the operator keeps sums, and it runs on Linux.
func stamp(fs.FileInfo) (string, time.Time) { return "", time.Time{} }
