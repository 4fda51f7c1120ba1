package parquet_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	parquetgo "github.com/parquet-go/parquet-go"

	"github.com/plangate/plangate/internal/logs/logtest"
	"github.com/plangate/plangate/internal/objects"
)

// onDisk writes a file, and returns a snapshot that reads it in place.
func onDisk(t *testing.T, path string, file []byte) *objects.Snapshot {
	t.Helper()
	logtest.Must(t, os.WriteFile(path, file, 0o600))
	return objects.NewSnapshot(logtest.File(path), 0)
}

func flipped(file []byte, at int) []byte {
	file = slices.Clone(file)
	file[at] ^= 1
	return file
}

func TestOnlyASkippedRowGroupChangesTheKindOfDigest(t *testing.T) {
	file, some := hourly(t, func([]timed) {})
	all, followed := some, some
	all.Since, followed.Followed = logtest.EventsStart.Add(time.Hour), true
	path, whole := filepath.Join(t.TempDir(), "a.parquet"), fmt.Sprintf("sha256:%x", sha256.Sum256(file))
	if a, b := scanSnapshot(t, onDisk(t, path, file), all), scanSnapshot(t, onDisk(t, path, file), followed); a.digest != whole || b.digest != whole {
		t.Errorf("got %s with nothing skipped and %s when followed, want %s", a.digest, b.digest, whole)
	}
	snapshot, held := onDisk(t, path, file), scanFiles(t, map[string]string{"logs/a.parquet": string(file)}, some)
	for scan := range 2 {
		if got := scanSnapshot(t, snapshot, some); got.err != nil || got.digest == whole || got.digest != held.digest {
			t.Errorf("scan %d: got %s, %v, want %s", scan, got.digest, got.err, held.digest)
		}
	}
}

func TestTheSameDigestMeansTheSameRows(t *testing.T) {
	file, wanted := hourly(t, func([]timed) {})
	want, unnoticed := scanFiles(t, map[string]string{"logs/a.parquet": string(file)}, wanted), 0
	for at := 0; at < len(file); at += 7 {
		got := scanFiles(t, map[string]string{"logs/a.parquet": string(flipped(file, at))}, wanted)
		if got.digest != want.digest {
			continue
		}
		if unnoticed++; !reflect.DeepEqual(got.stats, want.stats) || !slices.Equal(got.rows, want.rows) {
			t.Fatalf("byte %d changes the rows, but not the digest", at)
		}
	}
	if unnoticed == 0 {
		t.Error("the skipped row groups are digested")
	}
}

func TestAChangeUnderAScanThatSkipsIsFound(t *testing.T) {
	const groupRows = 20_000
	type step struct {
		Time int64   `parquet:"time"`
		X    float64 `parquet:"x"`
		U    float64 `parquet:"u"`
	}
	steps := make([]step, 4*groupRows)
	for i := range steps {
		steps[i].Time = logtest.EventsStart.Unix() + int64(i)
	}
	file, wanted := logtest.AsParquet(t, steps, parquetgo.MaxRowsPerRowGroup(groupRows)), logtest.XU.Selection()
	wanted.Time, wanted.Since = "time", time.Unix(steps[2*groupRows].Time, 0)
	for name, c := range map[string]struct {
		at    int
		found bool
	}{"a skipped group": {len(file) * 3 / 8, false}, "a group that is read": {len(file) * 5 / 8, true}, "the footer": {len(file) - 20, true}} {
		path := filepath.Join(t.TempDir(), "a.parquet")
		snapshot := onDisk(t, path, file)
		logtest.Must(t, scanSnapshot(t, snapshot, wanted).err)
		logtest.Must(t, os.WriteFile(path, flipped(file, c.at), 0o600))
		for _, err := range []error{snapshot.Confirm(t.Context()), scanSnapshot(t, snapshot, wanted).err} {
			if errors.As(err, new(*objects.UnavailableError)) != c.found {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
}
