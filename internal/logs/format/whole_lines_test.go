package format_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/logs/logtest"
	"github.com/plangate/plangate/internal/logs/looplog"
	"github.com/plangate/plangate/internal/objects"
)

func TestALastLineWithoutItsEndWaitsOnlyInAFollowedLog(t *testing.T) {
	const one, two = "starts 0.0@0 [1 2]", "starts 0.0@0 [1 2 3 4]"
	const first, event = `{"x":1,"u":2}` + "\n", `{"_label_cost":0,"_label_probability":1,`
	// read and waiting are the blocks or the error, in a log that is read once and in one that is followed.
	for name, c := range map[string]struct {
		text, read, waiting string
		unfinished          int64
	}{
		"a whole row":             {"x,u\n1,2\n3,4", two, one, 1},
		"a quoted cell":           {"x,u\n1,2\n3,\"4\"", two, one, 1},
		"a cell of two lines":     {"x,u,note\n1,2,a\n3,4,\"b\nc\"", two, one, 1},
		"a stray quote above":     {"x,u,note\n1,2,\"a\n3,4,b\n5,6,c", "row 2: has a quote that does not close", "row 2: has a quote that does not close", 0},
		"an unwanted last cell":   {"x,u,note\n1,2,a\n3,4,b", two, one, 1},
		"an empty action":         {"x,u\n1,2\n3,", "starts 0.0@0 [1 2 3 NaN]", one, 1},
		"a part of a number":      {"x,u\n1,2\n3,1e-", `row 3, column "u": "1e-" is not a finite number`, one, 1},
		"a part of a row":         {"x,u\n1,2\n3", `row 3, column "u": has no cell`, one, 1},
		"an open quote":           {"x,u\n1,2\n3,\"4", "row 3: has a quote that does not close", one, 1},
		"the only row":            {"x,u\n1,2", one, "is empty but for one row, which has no line end", 0},
		"a part of the header":    {"x,", `column "u": is missing`, "is empty", 0},
		"spaces":                  {"x,u\n1,2\n  ", one, one, 0},
		"half of a CRLF":          {"x,u\r\n1,2\r\n3,4\r", two, two, 0},
		"bare carriage returns":   {"x,u\r1,2\r3,4", two, one, 1},
		"UTF-16":                  {"\xff\xfex\x00,\x00u\x00\n\x001\x00,\x002\x00\n\x003\x00,\x004\x00", two, one, 1},
		"a long line":             {"x,u,note\n1,2,a\n3,4," + strings.Repeat("b", format.MaxRowBytes/2), two, one, 1},
		"too long a line":         {"x,u\n1,2\n" + strings.Repeat("3", 2*format.MaxRowBytes), "row 3: is longer than", "row 3: is longer than", 0},
		"compressed":              {logtest.Gzipped("x,u\n1,2\n3,4"), two, two, 0},
		"a whole JSON object":     {first + `{"x":3,"u":4}`, two, one, 1},
		"a part of a JSON object": {first + `{"x":3,"u":4`, "row 2: ends before its JSON object does", one, 1},
		"a part of the first":     {`{"x":1,"u`, "row 1: ends before its JSON object does", "is empty but for one line", 0},
		"Vowpal Wabbit":           {event + first[1:] + event + `"x":3,"u":4}`, two, one, 1},
	} {
		source := objects.Bytes("log", []byte(c.text))
		check := func(columns looplog.Columns, want string, unfinished int64) {
			got, summary, err := logtest.Describe(t.Context(), looplog.New(source, columns))
			if err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) || summary.Skipped.Unfinished != unfinished {
				t.Errorf("%s, followed %t: got %s, %+v, %v; want %s and %d unfinished", name, columns.Followed, got, summary.Skipped, err, want, unfinished)
			}
		}
		check(logtest.XU, c.read, 0)
		check(logtest.Followed, c.waiting, c.unfinished)
	}
}

func TestAFollowedLogShowsOnlyWholeLinesWhereverItsWriterStops(t *testing.T) {
	text := logtest.LongText(objects.PeekBytes/4-4, 1) + "2.125,-3e-2\n4.5,6.75\n" // These lines lie across the end of a buffer.
	for end := len(text) - 22; end <= len(text); end++ {
		whole := text[:strings.LastIndexByte(text[:end], '\n')+1]
		want, _, _ := logtest.Describe(t.Context(), logtest.TextLog(whole))
		got, summary, err := logtest.Describe(t.Context(), looplog.New(objects.Bytes("log.csv", []byte(text[:end])), logtest.Followed))
		if got != want || err != nil || summary.Skipped.Unfinished != int64(min(1, end-len(whole))) {
			t.Errorf("ending in %q: got %+v, %v, or other blocks", text[end-12:end], summary, err)
		}
	}
}

func TestAFilesAgeAndSizeSayNothingOfItsLastLine(t *testing.T) {
	const text = "x,u\n1,0.125\n"
	for _, blank := range []int{0, 4096 - len(text) - len("3,0.1")} {
		for _, age := range []time.Duration{0, time.Hour} {
			path := filepath.Join(t.TempDir(), "log.csv")
			logtest.Must(t, os.WriteFile(path, []byte(text+strings.Repeat("\n", blank)+"3,0.1"), 0o600))
			logtest.Must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
			for kept, columns := range map[int64]looplog.Columns{2: logtest.XU, 1: logtest.Followed} {
				if _, summary, err := logtest.Describe(t.Context(), looplog.New(logtest.File(path), columns)); err != nil || summary.Kept != kept {
					t.Errorf("%d blank lines, %v old: got %+v, %v; want %d rows", blank, age, summary, err, kept)
				}
			}
		}
	}
}
