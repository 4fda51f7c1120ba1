package logs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// folder lists files in no order.
func folder(files map[string]string) Source {
	var objects []Object
	for name, text := range files {
		objects = append(objects, Held(name, []byte(text), time.Time{}))
	}
	return Of("logs/", objects...)
}

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return b.String()
}

func zstandard(text string) string {
	w, _ := zstd.NewWriter(nil)
	return string(w.EncodeAll([]byte(text), nil))
}

func TestARunContinuesAcrossObjects(t *testing.T) {
	got, summary, err := describe(t.Context(), New(folder(map[string]string{
		"part-2.csv": "x,u\n1.5,2\n", "part-9.tsv.gz": gzipped("U\tX\n4\t3"), "part-10": zstandard("Title\nx;u\n5,5;6\n"),
		"part-3.csv": "", "part-4.csv": "x,u\n",
	}), xu))
	if want := "starts 0.0@0 [1.5 2 3 4 5.5 6]"; got != want || err != nil || summary.Objects != 5 {
		t.Errorf("got %s, %+v, %v; want %s", got, summary, err, want)
	}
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

func TestManyRemoteObjectsAreDownloadedOnce(t *testing.T) {
	const count = 1500
	var opened atomic.Int64
	var objects []Object
	all := "x,u\n"
	for i := range count {
		row := fmt.Sprintf("%d,1\n", i)
		o := Held(fmt.Sprint(i, ".csv"), []byte("x,u\n"+row), time.Time{})
		open := o.Open
		o.Version, o.Open = "1", func(ctx context.Context) (io.ReadCloser, error) { opened.Add(1); return open(ctx) }
		objects, all = append(objects, o), all+row
	}
	slices.Reverse(objects)
	l := New(Of("logs/", objects...), xu)
	want, _, _ := describe(t.Context(), textLog(all))
	for range 2 {
		if got, _, err := describe(t.Context(), l); got != want || err != nil || opened.Load() != count {
			t.Errorf("got %.60s, %v after %d downloads; want %.60s after %d", got, err, opened.Load(), want, count)
		}
	}
}

func TestErrorsNameTheObjectAndItsOwnRow(t *testing.T) {
	for want, texts := range map[string][2]string{
		`b.csv, row 3, column "u": "?"`:                                    {"x,u\n1,1\n", "x,u\n1,1\n1,?\n"},
		`b.csv, row 2, column "time": has the same time as row 3 of a.csv`: {"time,x,u\n1,1,1\n2,1,1\n", "time,x,u\n2,1,1\n"},
		`b.csv, row 3, column "time": has the same time as row 2 of a.csv`: {"time,x,u\n1,1,1\n", "time,x,u\n2,1,1\n1,1,1\n"},
		`b.csv, row 1, column "unit": is in only one of this file and a.c`: {"unit,x,u\na,1,1\n", "x,u\n1,1\n"},
		`a.csv: ends in a line that may be cut short`:                      {"u,x\n1,1.25\n1,1.", "x,u\n1,1\n"},
	} {
		_, _, err := describe(t.Context(), New(folder(map[string]string{"a.csv": texts[0], "b.csv": texts[1]}), xu))
		if !errors.As(err, new(*InputError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAPartOfAnObjectGivesNoResult(t *testing.T) {
	text := longText(50, 1) + "2,3\n4,5\n"
	for _, whole := range []string{gzipped(text), zstandard(text)} {
		for end := 1; end < len(whole); end++ {
			if got, _, err := describe(t.Context(), textLog(whole[:end])); err == nil || end >= 4 && !errors.As(err, new(*UnavailableError)) {
				t.Errorf("%q cut at %d: got %s, %v", whole[:2], end, got, err)
			}
		}
	}
	short := Held("log.csv", []byte(text), time.Time{})
	short.Size++
	closed := Single("log.csv", func(context.Context) (io.ReadCloser, error) {
		return io.NopCloser(io.MultiReader(strings.NewReader(text), iotest.ErrReader(fmt.Errorf("connection: %w", io.EOF)))), nil
	})
	for _, source := range []Source{Of("log.csv", short), closed} {
		if _, _, err := describe(t.Context(), New(source, xu)); !errors.Is(err, errCutShort) {
			t.Errorf("got %v, want an error that says it was cut short", err)
		}
	}
}

func TestBombsAreRefused(t *testing.T) {
	for _, pack := range []func(string) string{gzipped, zstandard} {
		_, _, err := describe(t.Context(), textLog(pack("x,u\n"+strings.Repeat("\n", 3*freeExpansionBytes))))
		if !errors.As(err, new(*InputError)) || !strings.Contains(err.Error(), "times its compressed size") {
			t.Errorf("got %v, want the limit on expansion", err)
		}
	}
}

// A trap is a reader that panics.
type trap struct{}

func (trap) Read([]byte) (int, error) { panic("secret") }

func TestAPanicBecomesAnError(t *testing.T) {
	for _, rows := range []int{0, maxRowBytes} { // The second is met by the goroutine that reads ahead.
		_, _, err := describe(t.Context(), New(Single("log.csv", func(context.Context) (io.ReadCloser, error) {
			return io.NopCloser(io.MultiReader(strings.NewReader(longText(rows, 1)), trap{})), nil
		}), xu))
		if !errors.As(err, new(*InputError)) || strings.Contains(err.Error(), "secret") {
			t.Errorf("after %d rows: got %v", rows, err)
		}
	}
}

func TestNewAndLongerObjectsAreGrowth(t *testing.T) {
	first := map[string]string{}
	for i := range 1200 {
		first[fmt.Sprint("b", i)] = longText(1, i)
	}
	extend := func(files map[string]string, earlier Extent) (Extent, error) {
		var objects []Object
		for name, text := range files {
			modified := time.Unix(1, 0)
			if text != first[name] {
				modified = time.Unix(2, 0)
			}
			objects = append(objects, Held(name, []byte(text), modified))
		}
		return New(Of("logs/", objects...), xu).Extend(t.Context(), earlier)
	}
	earlier, err := extend(first, Extent{})
	if err != nil || len(earlier.Objects) > 4096 {
		t.Fatalf("got %d characters, %v", len(earlier.Objects), err)
	}
	for name, c := range map[string]struct {
		file, text string
		rewritten  bool
	}{
		"a new last":        {"c", "x,u\n1,1\n", false},
		"a new first":       {"a", "x,u\n1,1\n", false},
		"a longer one":      {"b1100", longText(2, 1100), false},
		"a changed new one": {"b1100", longText(2, 7), true},
		"a changed old one": {"b3", longText(1, 4), true},
		"a lost new one":    {"b1199", "", true},
		"a lost old one":    {"b0", "", true},
	} {
		files := maps.Clone(first)
		if files[c.file] = c.text; c.text == "" {
			delete(files, c.file)
		}
		now, err := extend(files, earlier)
		if errors.As(err, new(*RewrittenError)) != c.rewritten || !c.rewritten && now.Bytes <= earlier.Bytes {
			t.Errorf("%s: got %d bytes, %v", name, now.Bytes, err)
		}
		_, err = extend(files, Extent{Bytes: earlier.Bytes, Digest: earlier.Digest})
		if errors.As(err, new(*RewrittenError)) == (c.file == "c") {
			t.Errorf("%s, where only the end may grow: got %v", name, err)
		}
	}
}
