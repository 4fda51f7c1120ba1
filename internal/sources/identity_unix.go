//go:build unix

package sources

import (
	"io/fs"
	"syscall"
)

// identity is the same under all names of a file, and seldom for two files.
func identity(info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }
