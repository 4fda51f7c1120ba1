package sources

import (
	"fmt"
	"io/fs"
	"syscall"
	"time"
)

// stamp changes with a file's content: no program can set the time at which its inode last changed. A
// file has none until its clock has moved on, since another write could get the same time.
func stamp(info fs.FileInfo) string {
	stat := info.Sys().(*syscall.Stat_t)
	changed, tick := time.Unix(stat.Ctim.Unix()), 20*time.Millisecond
	if changed.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	if time.Since(changed) < tick {
		return ""
	}
	return fmt.Sprint(stat.Ino, info.Size(), info.ModTime().UnixNano(), changed.UnixNano())
}
