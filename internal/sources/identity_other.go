//go:build !unix

package sources

import "io/fs"

// identity is the same under all names of a file, and seldom for two files.
func identity(info fs.FileInfo) uint64 { return uint64(info.ModTime().UnixNano()) }
