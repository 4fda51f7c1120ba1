package objects_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/logs/logtest"
	"github.com/plangate/plangate/internal/logs/looplog"
	"github.com/plangate/plangate/internal/objects"
)

// restingFile writes a file that seems to have been left alone since.
func restingFile(t *testing.T, path string, content []byte) {
	t.Helper()
	logtest.Must(t, os.WriteFile(path, content, 0o600))
	logtest.Must(t, os.Chtimes(path, logtest.EventsStart.AddDate(-10, 0, 0), logtest.EventsStart.AddDate(-10, 0, 0)))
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

const largeRows = objects.InMemoryBytes/16 + 100_000

func TestALocalParquetFileIsReadInPlace(t *testing.T) {
	content, path := logtest.NoisyParquet(t, largeRows, 1), filepath.Join(t.TempDir(), "log.parquet")
	restingFile(t, path, content)
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "absent"))
	var passed, rows int
	log := looplog.New(objects.Single(path, func(context.Context) (io.ReadCloser, error) {
		file, err := os.Open(path)
		return countedFile{file, &passed}, err
	}), logtest.XU)
	logtest.Must(t, scanning(t.Context(), 0, &rows)(log))
	if passed > len(content)/4 {
		t.Errorf("a scan that stopped at once passed over %d of %d bytes", passed, len(content))
	}
	passed = 0
	logtest.Must(t, log.Scan(t.Context(), func(evaluation.Block) error { return nil }))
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
	old := logtest.NoisyParquet(t, rows, 1)
	flipped := func(at int) []byte {
		content := slices.Clone(old)
		content[at] ^= 1
		return content
	}
	// Column u is the second half, so its start is decoded long before the digest's pass gets there.
	for name, content := range map[string][]byte{
		"rewritten":                   logtest.NoisyParquet(t, rows, 2),
		"truncated":                   old[:len(old)/3],
		"emptied":                     nil,
		"extended":                    slices.Concat(old, old),
		"changed where it is read":    flipped(1000),
		"changed where it is decoded": flipped(len(old)/2 + 10_000),
	} {
		for _, between := range []bool{false, true} {
			path := filepath.Join(t.TempDir(), "log.parquet")
			restingFile(t, path, old)
			_, err := logtest.Tuned(logtest.File(path), logtest.XU, logs.Tuning{Workers: 1}).Read(t.Context(), func(log evaluation.Log) error {
				changed := between
				if between {
					logtest.Must(t, scanning(t.Context(), 0, new(int))(log))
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
			if !errors.As(err, new(*objects.UnavailableError)) {
				t.Errorf("%s, between scans %v: got %v, want an UnavailableError", name, between, err)
			}
		}
	}
}

func TestARemoteParquetFileIsDownloadedOnce(t *testing.T) {
	content := logtest.NoisyParquet(t, largeRows, 1)
	for source, want := range map[string]int{"log.parquet": 1, "folder/": 2} { // A folder's file leaves the disk after a whole scan.
		o, downloads, rows := objects.Held("log.parquet", content, time.Time{}), 0, 0
		open := o.Open
		o.Version, o.Open = "1", func(ctx context.Context) (io.ReadCloser, error) { downloads++; return open(ctx) }
		_, err := logtest.Tuned(objects.Of(source, o), logtest.XU, logs.Tuning{Workers: 2, KeepBytes: 1 << 20}).Read(t.Context(), scanning(t.Context(), 2, &rows))
		if downloads != want || rows != 2*largeRows || err != nil {
			t.Errorf("%s: got %d rows, %v after %d downloads; want %d", source, rows, err, downloads, want)
		}
	}
}
