package sources

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAStampChangesWithEveryWriteAfterAReading(t *testing.T) {
	volume := t.TempDir()
	path := filepath.Join(volume, "log.csv")
	write := func(content string) {
		// Neither the size nor the time of modification gives the change away.
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil || os.Chtimes(path, time.Unix(1, 0), time.Unix(1, 0)) != nil {
			t.Fatal("cannot write", err)
		}
	}
	var untouched func() bool
	read := func() string {
		objects, err := Confined(volume, ".", "log.csv").List(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		file, err := objects[0].Open(t.Context())
		if err != nil || file.Close() != nil {
			t.Fatal("cannot open", err)
		}
		untouched = objects[0].Untouched
		return objects[0].Stamp
	}
	last := ""
	for _, content := range []string{"a", "b", "a", "b", "a"} {
		if write(content); last != "" && untouched() {
			t.Fatal("a file that was written is untouched")
		}
		now := read()
		if now == last || now != read() || !untouched() {
			t.Fatalf("the stamp was %q, then %q and %q", last, now, read())
		}
		last = now
	}
}
