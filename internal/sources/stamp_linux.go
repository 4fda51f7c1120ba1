package sources

import (
	"fmt"
	"io/fs"
	"syscall"
	"time"
)

// stamp changes with a file's content, since no program can set the time at which its inode last
// changed. It holds for what is read from the returned time on: until then, another write could get the same.
func stamp(info fs.FileInfo) (string, time.Time) {
	stat := info.Sys().(*syscall.Stat_t)
	changed, tick := time.Unix(stat.Ctim.Unix()), 20*time.Millisecond
	if changed.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	if time.Until(changed) > tick {
		return "", time.Time{} // The file server's clock is ahead.
	}
	return fmt.Sprint(stat.Ino, info.Size(), info.ModTime().UnixNano(), changed.UnixNano()), changed.Add(tick)
}
