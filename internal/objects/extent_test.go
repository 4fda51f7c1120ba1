package objects_test

import (
	"errors"
	"fmt"
	"maps"
	"testing"
	"time"

	"github.com/plangate/plangate/internal/logs/logtest"
	"github.com/plangate/plangate/internal/logs/looplog"
	"github.com/plangate/plangate/internal/objects"
)

func TestGrowthIsToldFromARewrite(t *testing.T) {
	first := logtest.LongText(objects.PageBytes, 1) + "2,0.1"
	earlier, err := logtest.TextLog(first).Extend(t.Context(), objects.Extent{})
	if err != nil || earlier.Bytes != int64(len(first)) {
		t.Fatalf("got %+v, %v", earlier, err)
	}
	for name, c := range map[string]struct {
		text      string
		rewritten bool
	}{
		"unchanged":              {first, false},
		"its last line finished": {first + "25\n3,4\n", false},
		"emptied":                {"", true},
		"cut":                    {first[:len(first)-1], true},
		"changed and longer":     {logtest.LongText(objects.PageBytes, 1) + "3,0.125\n3,4\n", true},
	} {
		now, err := logtest.TextLog(c.text).Extend(t.Context(), earlier)
		if _, rewritten := errors.AsType[*objects.RewrittenError](err); rewritten != c.rewritten || !rewritten && now.Bytes != int64(len(c.text)) {
			t.Errorf("%s: got %+v, %v", name, now, err)
		}
	}
}

func TestScansSeeTheBytesThatWereExtended(t *testing.T) {
	l := looplog.New(changing(logtest.LongText(10, 1), logtest.LongText(20, 2)), logtest.XU)
	if _, err := l.Extend(t.Context(), objects.Extent{}); err != nil {
		t.Fatal(err)
	}
	if _, _, err := logtest.Describe(t.Context(), l); !errors.Is(err, objects.ErrChanged) {
		t.Errorf("got %v, want an error that says it changed", err)
	}
}

func TestNewAndLongerObjectsAreGrowth(t *testing.T) {
	first := map[string]string{}
	for i := range 1200 {
		first[fmt.Sprint("b", i)] = logtest.LongText(1, i)
	}
	extend := func(files map[string]string, earlier objects.Extent) (objects.Extent, error) {
		var listed []objects.Object
		for name, text := range files {
			modified := time.Unix(1, 0)
			if text != first[name] {
				modified = time.Unix(2, 0)
			}
			listed = append(listed, objects.Held(name, []byte(text), modified))
		}
		return looplog.New(objects.Of("logs/", listed...), logtest.XU).Extend(t.Context(), earlier)
	}
	earlier, err := extend(first, objects.Extent{})
	if err != nil || len(earlier.Objects) > 4096 {
		t.Fatalf("got %d characters, %v", len(earlier.Objects), err)
	}
	for name, c := range map[string]struct {
		file, text string
		rewritten  bool
	}{
		"a new last":        {"c", "x,u\n1,1\n", false},
		"a new first":       {"a", "x,u\n1,1\n", false},
		"a longer one":      {"b1100", logtest.LongText(2, 1100), false},
		"a changed new one": {"b1100", logtest.LongText(2, 7), true},
		"a changed old one": {"b3", logtest.LongText(1, 4), true},
		"a lost new one":    {"b1199", "", true},
		"a lost old one":    {"b0", "", true},
	} {
		files := maps.Clone(first)
		if files[c.file] = c.text; c.text == "" {
			delete(files, c.file)
		}
		now, err := extend(files, earlier)
		if errors.As(err, new(*objects.RewrittenError)) != c.rewritten || !c.rewritten && now.Bytes <= earlier.Bytes {
			t.Errorf("%s: got %d bytes, %v", name, now.Bytes, err)
		}
		_, err = extend(files, objects.Extent{Bytes: earlier.Bytes, Digest: earlier.Digest})
		if errors.As(err, new(*objects.RewrittenError)) == (c.file == "c") {
			t.Errorf("%s, where only the end may grow: got %v", name, err)
		}
	}
}
