package objects

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

func TestAnObjectsStampChangesWithItsLengthAndTimeUnderOneTag(t *testing.T) {
	// A URL's ETag is a Stamp, and that of S3 a Version.
	for _, tagged := range []Object{{Stamp: "1"}, {Version: "1"}} {
		stamp := func(size, modified int64) string {
			o := tagged
			o.Name, o.Size, o.Modified = "log.csv", size, time.Unix(modified, 0)
			listed, err := NewSnapshot(Of(o.Name, o), 0).List(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			return listed[0].Stamp
		}
		if first := stamp(10, 100); first == "" || first != stamp(10, 100) || first == stamp(11, 100) || first == stamp(10, 101) {
			t.Errorf("%+v: the stamp %q does not follow the length and the time", tagged, first)
		}
	}
}

func FuzzNames(f *testing.F) {
	f.Add("-1,5e3", "part-010")
	f.Add("2027-01-31 9:30 PM", "part-9")
	f.Fuzz(func(t *testing.T, a, b string) {
		if order := compareNames(a, b); order != -compareNames(b, a) || (order == 0) != (a == b) {
			t.Fatalf("%q and %q have no order", a, b)
		}
		if i := decodeInventory(a); len(i.open) > len(a) {
			t.Fatalf("%q holds %d objects", a, len(i.open))
		}
	})
}

func TestAViewGivesTheFilesBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, size := range []int{1, pageBytes, pageBytes + 1, (nearPages + 3) * pageBytes} {
		content, path := make([]byte, size), filepath.Join(t.TempDir(), "log")
		for i := range content {
			content[i] = byte(random.Uint32())
		}
		written := os.WriteFile(path, content, 0o600)
		file, err := os.Open(path)
		if err := cmp.Or(written, err); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = file.Close() })
		v, err := (&snapshotObject{Object: Object{Size: int64(size)}}).view(file)
		if err != nil {
			t.Fatal(err)
		}
		for range 500 {
			at := random.IntN(size)
			got := make([]byte, 1+random.IntN(min(size-at, 3*pageBytes)))
			if n, err := v.ReadAt(got, int64(at)); n != len(got) || err != nil || !slices.Equal(got, content[at:][:n]) {
				t.Fatalf("%d bytes at %d of %d: got %d, %v, or other bytes", len(got), at, size, n, err)
			}
		}
	}
}

func TestAnObjectHasItsDigestOnceItsEndIsMet(t *testing.T) {
	content := bytes.Repeat([]byte("1,0\n"), digestBytes+1)
	o := &snapshotObject{Object: Held("log.csv", content, time.Time{}), sum: sha256.New(), room: new(atomic.Int64)}
	check := func() {
		if got, want := digestOf(o.sum), fmt.Sprintf("sha256:%x", sha256.Sum256(content)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if err := o.fetch(t.Context(), func(r *originReader) error { defer check(); return discard(r) }); err != nil {
		t.Fatal(err)
	}
	check()
}

func TestNamesAreInNaturalOrder(t *testing.T) {
	want := []string{"", "a", "a01", "a1", "a1b", "a2", "a010", "a99999999999999999999", "b/9/z", "b/10/a"}
	for i, a := range want {
		for _, b := range want[i+1:] {
			if compareNames(a, b) >= 0 || compareNames(b, a) <= 0 {
				t.Errorf("%q is not before %q", a, b)
			}
		}
	}
}
