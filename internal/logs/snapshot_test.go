package logs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/plangate/plangate/evaluation"
)

func longText(rows, value int) string {
	return "x,u\n" + strings.Repeat(fmt.Sprintf("%d,0\n", value), rows)
}

// changing gives one text after another, and then the last for ever.
func changing(texts ...string) Source {
	opened := 0
	return Single("log.csv", func(context.Context) (io.ReadCloser, error) {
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
	old := longText(rows, 1)
	for name, source := range map[string]Source{
		"after the first look":      changing(old, longText(rows, 2)),
		"under the only whole scan": changing(old, old, longText(rows, 2)),
		"in its last row":           changing(old, old, longText(rows-1, 1)+"2,0\n"),
		"by cutting it":             changing(old, old, longText(rows/2, 1)),
	} {
		_, err := newTuned(source, xu, tuning{chunkBytes: 4096, workers: 2}).Read(t.Context(), scanning(t.Context(), 1, new(int)))
		if !errors.Is(err, errChanged) || !errors.As(err, new(*UnavailableError)) {
			t.Errorf("%s: got %v, want an UnavailableError that says it changed", name, err)
		}
	}
}

func TestRowsAppendedBetweenScansAreLeftOut(t *testing.T) {
	for _, rows := range []int{10, pageBytes/4 - 1, 30_000} { // The second ends with a page.
		seen := 0
		summary, err := New(changing(longText(rows, 1), longText(2*rows, 1)), xu).Read(t.Context(), scanning(t.Context(), 2, &seen))
		if err != nil || summary.Read != int64(rows) || seen != 2*rows {
			t.Errorf("%d rows: two scans saw %d, with %+v, %v", rows, seen, summary, err)
		}
	}
}

func TestASourceThatMayYetAppearIsNotBadInput(t *testing.T) {
	cut := Single("log.csv", func(context.Context) (io.ReadCloser, error) {
		return io.NopCloser(io.MultiReader(strings.NewReader(longText(400_000, 1)), iotest.ErrReader(io.ErrUnexpectedEOF))), nil
	})
	for cause, source := range map[error]Source{io.ErrUnexpectedEOF: cut, fs.ErrNotExist: File(filepath.Join(t.TempDir(), "log.csv"))} {
		_, err := New(source, xu).Read(t.Context(), scanning(t.Context(), 1, new(int)))
		if !errors.Is(err, cause) || !errors.As(err, new(*UnavailableError)) {
			t.Errorf("got %v, want an UnavailableError for %v", err, cause)
		}
	}
	if _, _, err := describe(t.Context(), New(File(t.TempDir()), xu)); !errors.As(err, new(*InputError)) {
		t.Errorf("a folder: got %v, want an InputError", err)
	}
}
