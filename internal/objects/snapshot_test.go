package objects_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/logs/logtest"
	"github.com/plangate/plangate/internal/logs/looplog"
	"github.com/plangate/plangate/internal/objects"
)

// changing gives one text after another, and then the last for ever.
func changing(texts ...string) objects.Source {
	opened := 0
	return objects.Single("log.csv", func(context.Context) (io.ReadCloser, error) {
		opened++
		return io.NopCloser(strings.NewReader(texts[min(opened, len(texts))-1])), nil
	})
}

// scanning reads as an evaluation does: a first block, then the whole log some times.
func scanning(ctx context.Context, times int, rows *int) func(evaluation.Log) error {
	enough := errors.New("enough")
	return func(log evaluation.Log) error {
		if err := log.Scan(ctx, func(evaluation.Block) error { return enough }); !errors.Is(err, enough) {
			return err
		}
		for range times {
			if err := log.Scan(ctx, func(b evaluation.Block) error { *rows += len(b.Values) / 2; return nil }); err != nil {
				return err
			}
		}
		return nil
	}
}

func TestARewrittenSourceGivesNoResult(t *testing.T) {
	const rows = 400_000 // More than the first look reads ahead.
	old := logtest.LongText(rows, 1)
	for name, source := range map[string]objects.Source{
		"after the first look":      changing(old, logtest.LongText(rows, 2)),
		"under the only whole scan": changing(old, old, logtest.LongText(rows, 2)),
		"in its last row":           changing(old, old, logtest.LongText(rows-1, 1)+"2,0\n"),
		"by cutting it":             changing(old, old, logtest.LongText(rows/2, 1)),
	} {
		_, err := logtest.Tuned(source, logtest.XU, logs.Tuning{ChunkBytes: 4096, Workers: 2}).Read(t.Context(), scanning(t.Context(), 1, new(int)))
		if !errors.Is(err, objects.ErrChanged) || !errors.As(err, new(*objects.UnavailableError)) {
			t.Errorf("%s: got %v, want an UnavailableError that says it changed", name, err)
		}
	}
}

func TestRowsAppendedBetweenScansAreLeftOut(t *testing.T) {
	for _, rows := range []int{10, objects.PageBytes/4 - 1, 30_000} { // The second ends with a page.
		seen := 0
		summary, err := looplog.New(changing(logtest.LongText(rows, 1), logtest.LongText(2*rows, 1)), logtest.XU).Read(t.Context(), scanning(t.Context(), 2, &seen))
		if err != nil || summary.Read != int64(rows) || seen != 2*rows {
			t.Errorf("%d rows: two scans saw %d, with %+v, %v", rows, seen, summary, err)
		}
	}
}

func TestASourceThatMayYetAppearIsNotBadInput(t *testing.T) {
	cut := objects.Single("log.csv", func(context.Context) (io.ReadCloser, error) {
		return io.NopCloser(io.MultiReader(strings.NewReader(logtest.LongText(400_000, 1)), iotest.ErrReader(io.ErrUnexpectedEOF))), nil
	})
	for cause, source := range map[error]objects.Source{io.ErrUnexpectedEOF: cut, fs.ErrNotExist: logtest.File(filepath.Join(t.TempDir(), "log.csv"))} {
		_, err := looplog.New(source, logtest.XU).Read(t.Context(), scanning(t.Context(), 1, new(int)))
		if !errors.Is(err, cause) || !errors.As(err, new(*objects.UnavailableError)) {
			t.Errorf("got %v, want an UnavailableError for %v", err, cause)
		}
	}
	if _, _, err := logtest.Describe(t.Context(), looplog.New(logtest.File(t.TempDir()), logtest.XU)); !errors.As(err, new(*objects.InputError)) {
		t.Errorf("a folder: got %v, want an InputError", err)
	}
}

func TestManyRemoteObjectsAreDownloadedOnce(t *testing.T) {
	const count = 1500
	var opened atomic.Int64
	var listed []objects.Object
	all := "x,u\n"
	for i := range count {
		row := fmt.Sprintf("%d,1\n", i)
		o := objects.Held(fmt.Sprint(i, ".csv"), []byte("x,u\n"+row), time.Time{})
		open := o.Open
		o.Version, o.Open = "1", func(ctx context.Context) (io.ReadCloser, error) { opened.Add(1); return open(ctx) }
		listed, all = append(listed, o), all+row
	}
	slices.Reverse(listed)
	l := looplog.New(objects.Of("logs/", listed...), logtest.XU)
	want, _, _ := logtest.Describe(t.Context(), logtest.TextLog(all))
	for range 2 {
		if got, _, err := logtest.Describe(t.Context(), l); got != want || err != nil || opened.Load() != count {
			t.Errorf("got %.60s, %v after %d downloads; want %.60s after %d", got, err, opened.Load(), want, count)
		}
	}
}

func TestAPartOfAnObjectGivesNoResult(t *testing.T) {
	text := logtest.LongText(50, 1) + "2,3\n4,5\n"
	for _, whole := range []string{logtest.Gzipped(text), logtest.Zstandard(text)} {
		for end := 1; end < len(whole); end++ {
			if got, _, err := logtest.Describe(t.Context(), logtest.TextLog(whole[:end])); err == nil || end >= 4 && !errors.As(err, new(*objects.UnavailableError)) {
				t.Errorf("%q cut at %d: got %s, %v", whole[:2], end, got, err)
			}
		}
	}
	short := objects.Held("log.csv", []byte(text), time.Time{})
	short.Size++
	closed := objects.Single("log.csv", func(context.Context) (io.ReadCloser, error) {
		return io.NopCloser(io.MultiReader(strings.NewReader(text), iotest.ErrReader(fmt.Errorf("connection: %w", io.EOF)))), nil
	})
	for _, source := range []objects.Source{objects.Of("log.csv", short), closed} {
		if _, _, err := logtest.Describe(t.Context(), looplog.New(source, logtest.XU)); !errors.Is(err, objects.ErrCutShort) {
			t.Errorf("got %v, want an error that says it was cut short", err)
		}
	}
}

func TestBombsAreRefused(t *testing.T) {
	for _, pack := range []func(string) string{logtest.Gzipped, logtest.Zstandard} {
		_, _, err := logtest.Describe(t.Context(), logtest.TextLog(pack("x,u\n"+strings.Repeat("\n", 3*objects.FreeExpansionBytes))))
		if !errors.As(err, new(*objects.InputError)) || !strings.Contains(err.Error(), "times its compressed size") {
			t.Errorf("got %v, want the limit on expansion", err)
		}
	}
}

// A trap is a reader that panics.
type trap struct{}

func (trap) Read([]byte) (int, error) { panic("secret") }

func TestAPanicBecomesAnError(t *testing.T) {
	for _, rows := range []int{0, format.MaxRowBytes} { // The second is met by the goroutine that reads ahead.
		_, _, err := logtest.Describe(t.Context(), looplog.New(objects.Single("log.csv", func(context.Context) (io.ReadCloser, error) {
			return io.NopCloser(io.MultiReader(strings.NewReader(logtest.LongText(rows, 1)), trap{})), nil
		}), logtest.XU))
		if !errors.As(err, new(*objects.InputError)) || strings.Contains(err.Error(), "secret") {
			t.Errorf("after %d rows: got %v", rows, err)
		}
	}
}
