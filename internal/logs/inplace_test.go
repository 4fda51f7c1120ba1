package logs

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/plangate/plangate/evaluation"
)

// noisyParquet takes 16 bytes a row, whatever the seed.
func noisyParquet(t *testing.T, rows int, seed uint64) []byte {
	t.Helper()
	type step struct {
		X float64 `parquet:"x"`
		U float64 `parquet:"u"`
	}
	steps, random := make([]step, rows), rand.New(rand.NewPCG(seed, 0))
	for i := range steps {
		steps[i] = step{random.NormFloat64(), random.NormFloat64()}
	}
	return asParquet(t, steps)
}

// restingFile writes a file that seems to have been left alone since.
func restingFile(t *testing.T, path string, content []byte) {
	t.Helper()
	must(t, os.WriteFile(path, content, 0o600))
	must(t, os.Chtimes(path, eventsStart.AddDate(-10, 0, 0), eventsStart.AddDate(-10, 0, 0)))
}

// A countedFile counts what is read of it in order, as a watcher of progress does.
type countedFile struct {
	*os.File
	total *int
}

func (f countedFile) Read(p []byte) (int, error) {
	n, err := f.File.Read(p)
	*f.total += n
	return n, err
}

const largeRows = heldBytes/16 + 100_000

func TestALocalParquetFileIsReadInPlace(t *testing.T) {
	content, path := noisyParquet(t, largeRows, 1), filepath.Join(t.TempDir(), "log.parquet")
	restingFile(t, path, content)
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "absent"))
	var passed, rows int
	log := New(Single(path, func(context.Context) (io.ReadCloser, error) {
		file, err := os.Open(path)
		return countedFile{file, &passed}, err
	}), xu)
	must(t, scanning(t.Context(), 0, &rows)(log))
	if passed > len(content)/4 {
		t.Errorf("a scan that stopped at once passed over %d of %d bytes", passed, len(content))
	}
	passed = 0
	must(t, log.Scan(t.Context(), func(evaluation.Block) error { return nil }))
	if passed != len(content) {
		t.Errorf("a whole scan passed over %d of %d bytes", passed, len(content))
	}
	summary, err := log.Read(t.Context(), scanning(t.Context(), 1, &rows))
	if want := fmt.Sprintf("sha256:%x", sha256.Sum256(content)); summary.Digest != want || rows != largeRows || err != nil {
		t.Errorf("got %d rows, %+v, %v; want the digest %s", rows, summary, err, want)
	}
}

func TestAParquetFileThatChangesUnderItsReaderGivesNoResult(t *testing.T) {
	const rows = 200_000
	old := noisyParquet(t, rows, 1)
	flipped := func(at int) []byte {
		content := slices.Clone(old)
		content[at] ^= 1
		return content
	}
	// Column u is the second half, so its start is decoded long before the digest's pass gets there.
	for name, content := range map[string][]byte{
		"rewritten":                   noisyParquet(t, rows, 2),
		"truncated":                   old[:len(old)/3],
		"emptied":                     nil,
		"extended":                    slices.Concat(old, old),
		"changed where it is read":    flipped(1000),
		"changed where it is decoded": flipped(len(old)/2 + 10_000),
	} {
		for _, between := range []bool{false, true} {
			path := filepath.Join(t.TempDir(), "log.parquet")
			restingFile(t, path, old)
			_, err := newTuned(File(path), xu, tuning{workers: 1}).Read(t.Context(), func(log evaluation.Log) error {
				changed := between
				if between {
					must(t, scanning(t.Context(), 0, new(int))(log))
					restingFile(t, path, content)
				}
				return log.Scan(t.Context(), func(evaluation.Block) error {
					if !changed {
						restingFile(t, path, content)
					}
					changed = true
					return nil
				})
			})
			if !errors.As(err, new(*UnavailableError)) {
				t.Errorf("%s, between scans %v: got %v, want an UnavailableError", name, between, err)
			}
		}
	}
}

func TestAViewGivesTheFilesBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, size := range []int{1, pageBytes, pageBytes + 1, (nearPages + 3) * pageBytes} {
		content, path := make([]byte, size), filepath.Join(t.TempDir(), "log")
		for i := range content {
			content[i] = byte(random.Uint32())
		}
		restingFile(t, path, content)
		file, err := os.Open(path)
		must(t, err)
		v, err := (&pinned{Object: Object{Size: int64(size)}}).view(file)
		must(t, err)
		for range 500 {
			at := random.IntN(size)
			got := make([]byte, 1+random.IntN(min(size-at, 3*pageBytes)))
			if n, err := v.ReadAt(got, int64(at)); n != len(got) || err != nil || !slices.Equal(got, content[at:][:n]) {
				t.Fatalf("%d bytes at %d of %d: got %d, %v, or other bytes", len(got), at, size, n, err)
			}
		}
		must(t, file.Close())
	}
}

func TestAnObjectHasItsDigestOnceItsEndIsMet(t *testing.T) {
	content := []byte(longText(digestBytes, 1))
	o := &pinned{Object: Held("log.csv", content, time.Time{}), sum: sha256.New(), room: new(atomic.Int64)}
	check := func() {
		if got, want := digestOf(o.sum), fmt.Sprintf("sha256:%x", sha256.Sum256(content)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	must(t, o.fetch(t.Context(), func(r io.Reader) error { defer check(); return discard(r) }))
	check()
}

func TestARemoteParquetFileIsDownloadedOnce(t *testing.T) {
	content := noisyParquet(t, largeRows, 1)
	for source, want := range map[string]int{"log.parquet": 1, "folder/": 2} { // A folder's file leaves the disk after a whole scan.
		o, downloads, rows := Held("log.parquet", content, time.Time{}), 0, 0
		open := o.Open
		o.Version, o.Open = "1", func(ctx context.Context) (io.ReadCloser, error) { downloads++; return open(ctx) }
		_, err := newTuned(Of(source, o), xu, tuning{workers: 2, keepBytes: 1 << 20}).Read(t.Context(), scanning(t.Context(), 2, &rows))
		if downloads != want || rows != 2*largeRows || err != nil {
			t.Errorf("%s: got %d rows, %v after %d downloads; want %d", source, rows, err, downloads, want)
		}
	}
}
