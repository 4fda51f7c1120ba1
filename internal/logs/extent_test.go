package logs

import (
	"errors"
	"testing"
)

func TestGrowthIsToldFromARewrite(t *testing.T) {
	first := longText(pageBytes, 1) + "2,0.1"
	earlier, err := textLog(first).Extend(t.Context(), Extent{})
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
		"changed and longer":     {longText(pageBytes, 1) + "3,0.125\n3,4\n", true},
	} {
		now, err := textLog(c.text).Extend(t.Context(), earlier)
		if _, rewritten := errors.AsType[*RewrittenError](err); rewritten != c.rewritten || !rewritten && now.Bytes != int64(len(c.text)) {
			t.Errorf("%s: got %+v, %v", name, now, err)
		}
	}
}

func TestScansSeeTheBytesThatWereExtended(t *testing.T) {
	l := New(changing(longText(10, 1), longText(20, 2)), xu)
	if _, err := l.Extend(t.Context(), Extent{}); err != nil {
		t.Fatal(err)
	}
	if _, _, err := describe(t.Context(), l); !errors.Is(err, errChanged) {
		t.Errorf("got %v, want an error that says it changed", err)
	}
}
