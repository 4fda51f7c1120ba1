package logs

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/plangate/plangate/evaluation"
)

var xu = Columns{Observed: []string{"x"}, Actions: []string{"u"}}

// describe reads a log, and writes each block as "link unit.episode@tick values".
func describe(ctx context.Context, l *Log) (string, Summary, error) {
	var blocks []string
	summary, err := l.Read(ctx, func(log evaluation.Log) error {
		blocks = nil
		return log.Scan(ctx, func(b evaluation.Block) error {
			link := [...]string{evaluation.Starts: "starts", evaluation.Continues: "continues", evaluation.Resumes: "resumes"}[b.Link]
			blocks = append(blocks, fmt.Sprintf("%s %d.%d@%d %v", link, b.Unit, b.Episode, b.Tick, b.Values))
			return nil
		})
	})
	return strings.Join(blocks, "; "), summary, err
}

func textLog(text string) *Log { return New(Bytes("log.csv", []byte(text)), xu) }

func TestRowsAreCutIntoRuns(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"states come before actions": {"u,x\n1,2\n3,4\n", "starts 0.0@0 [2 1 4 3]"},
		"an empty cell breaks a run": {"x,u\n1,2\n,4\n5,6\n", "starts 0.0@0 [1 2]; resumes 0.0@2 [5 6]"},
		"no action ends a run":       {"x,u\n1,2\n3,\n5,6\n", "starts 0.0@0 [1 2 3 NaN]; resumes 0.0@2 [5 6]"},
		"a gap breaks a run": {"time,x,u\n10,1,1\n20,2,2\n30,3,3\n60,4,4\n",
			"starts 0.0@0 [1 1 2 2 3 3]; resumes 0.0@5 [4 4]"},
		"a row without time leaves a gap": {"time,x,u\n1,1,1\n2,2,2\n,3,3\n4,4,4\n",
			"starts 0.0@0 [1 1 2 2]; resumes 0.0@3 [4 4]"},
		"the step may jitter": {"time,x,u\n0,1,1\n1.1,2,2\n1.9,3,3\n3.05,4,4\n", "starts 0.0@0 [1 1 2 2 3 3 4 4]"},
		"units share the clock": {"unit,time,x,u\na,5,1,1\na,6,2,2\nb,7,3,3\nb,8,4,4\n",
			"starts 1.0@0 [1 1 2 2]; starts 2.0@2 [3 3 4 4]"},
		"without time each unit counts its rows": {"unit,episode,x,u\na,1,1,1\na,2,2,2\nb,1,3,3\n",
			"starts 1.1@0 [1 1]; starts 1.2@1 [2 2]; starts 2.3@0 [3 3]"},
		"an episode whose time restarts follows the last": {"episode,time,x,u\nz,0,1,1\nz,1,2,\na,0,3,3\na,1,4,4\na,3,5,\n",
			"starts 0.1@0 [1 1 2 NaN]; starts 0.2@2 [3 3 4 4]; resumes 0.2@5 [5 NaN]"},
		"episodes go by start time": {"episode,time,x,u\na,10,3,3\na,11,4,4\nb,0,1,1\nb,1,2,2\n",
			"starts 0.1@0 [1 1 2 2]; starts 0.2@10 [3 3 4 4]"},
		"interleaved units are sorted": {"unit,x,u\n10,3,3\n9,1,1\n10,4,4\n9,2,2\n",
			"starts 1.0@0 [1 1 2 2]; starts 2.0@0 [3 3 4 4]"},
		"interleaved episodes are sorted":                 {"episode,x,u\nb,1,1\na,3,3\nb,2,2\n", "starts 0.1@0 [1 1 2 2]; starts 0.2@2 [3 3]"},
		"an episode without its first row does not start": {"episode,x,u\na,1,1\nb,,2\nb,3,3\n", "starts 0.1@0 [1 1]; resumes 0.2@2 [3 3]"},
		"a last cell may be cut short":                    {"u,x\n2,1\n3,0.1", "starts 0.0@0 [1 2]"},
		"a last action may be cut short":                  {"x,u\n1,2\n3,1e-", "starts 0.0@0 [1 2 3 NaN]"},
		"a last action may be yet to come":                {"x,u,note\n1,2,a\n3,", "starts 0.0@0 [1 2 3 NaN]"},
		"a last line may be cut short":                    {"x,u\n1,2\n3e", "starts 0.0@0 [1 2]"},
	} {
		if got, _, err := describe(t.Context(), textLog(c.text)); got != c.want || err != nil {
			t.Errorf("%s:\n got %s, %v\nwant %s", name, got, err, c.want)
		}
	}
}

func TestFilesAsPeopleSaveThemGiveTheCleanResult(t *testing.T) {
	const clean = "time,x,u\n0,1.5,-2\n1,0.25,4\n2,5,6\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	times := func(a, b, c string) string {
		return fmt.Sprintf("timestamp,x,u\n%s,1.5,-2\n%s,0.25,4\n%s,5,6\n", a, b, c)
	}
	for name, text := range map[string]string{
		"clean":             clean,
		"byte-order mark":   "\ufeff" + clean,
		"UTF-16":            utf16,
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(clean, "\n", "\r"),
		"minus sign":        strings.ReplaceAll(clean, "-", "−"),
		"gzip":              gzipped(clean),
		"zstd":              zstandard(clean),
		"decimal commas":    strings.NewReplacer(",", ";", ".", ",").Replace(clean),
		"tabs":              strings.ReplaceAll(clean, ",", "\t"),
		"spaces":            strings.ReplaceAll(clean, ",", " , "),
		"letter case":       strings.ToUpper(clean),
		"comment header":    "# " + clean,
		"title":             "Export of 5\" pipe, x\n\n" + clean,
		"blank rows":        strings.ReplaceAll(clean, "\n", "\n\n,,\n"),
		"quotes":            "\"time\",\"x\",\"u\"\n0,\"1,5\",-2\n1,\"0,25\",4\n2,5,\"6\"",
		"extra columns":     "time,x,u,note\n0,1.5,-2,\"a,\n\"\"b\"\"\"\n1,0.25,4,\xe9\n2,5,6,cu",
		"newest first":      "time,x,u\n2,5,6\n1,0.25,4\n0,1.5,-2\n",
		"RFC 3339":          times("2027-03-28T01:59:59+01:00", "2027-03-28T03:00:00+02:00", "2027-03-28T01:00:01.000Z"),
		"time with a space": times("2027-01-31 23:59:59", "2027-02-01 00:00:00", "2027-02-01 00:00:01+00"),
		"Unix seconds":      times("1798761600.1", "1798761601.1", "1798761602.1"),
		"Unix milliseconds": times("1798761600000", "1798761601000", "1798761602000"),
	} {
		got, summary, err := describe(t.Context(), textLog(text))
		if want := "starts 0.0@0 [1.5 -2 0.25 4 5 6]"; got != want || err != nil || summary.Step != 1 || summary.Read != 3 {
			t.Errorf("%s: got %s, %+v, %v; want %s, 3 rows and a step of 1", name, got, summary, err, want)
		}
	}
}

func TestBadLogsNameThePlaceAndTheCause(t *testing.T) {
	var twoUnits strings.Builder
	for i := range 30 {
		fmt.Fprintf(&twoUnits, "%d,1,1\n%[1]d.01,2,2\n", i)
	}
	var manyUnits strings.Builder
	for i := range maxUnits + 1 {
		fmt.Fprintf(&manyUnits, "%d,1,1\n", i)
	}
	cases := map[string]string{
		"":                                 "log.csv: is empty",
		"x,u\n":                            "log.csv: is empty below its header",
		"x,u\n,1\n":                        `row 2, column "x": is empty, and every row has an empty cell`,
		"X (m),u\n1,2\n":                   `row 1, column "x": is missing; did you mean "X (m)"?`,
		"Title\na;u\n1;2\n":                `row 2, column "x": is missing; the header has "a", "u"`,
		"1,2\n3,4\n":                       "has no header",
		"x,u\r1,2\r\n":                     "bare carriage return",
		"PK\x03\x04\x00\x01":               "not UTF-8 text",
		"x,u,x\n1,2,3\n":                   `column "x": appears twice, as columns 1 and 3`,
		"time,timestamp,x,u\n1,1,1,1\n":    "logs.columns.time",
		"x,u\n1,2\n\n3\n":                  `row 4, column "u": has no cell`,
		"x,u\n1,2,3\n":                     `row 2, column "u": is not the last cell`,
		"x,u\n1,2\nx,u\n":                  "remove the repeated header",
		"x,u\n1,2\"\n3,4\n":                "row 2: has a quote inside a cell",
		"x,u\n1,\"2\n3,4\n5,6":             "row 2: has a quote that does not close",
		"x;u\n1,5;2\n1.234;2\n":            `row 2, column "x": has a comma in a number where row 3`,
		"x\tu\n1,234\t2\n":                 "decimals or thousands",
		"time,x,u\n01/02/2027,1,1\n":       "which is the day",
		"time,x,u\n2027-02-30,1,1\n":       `row 2, column "time": "2027-02-30" is not a time`,
		"time,x,u\n1,1,1\n1,2,2\n":         "row 3, column \"time\": has the same time as row 2; if they are of different units, name that column in logs.columns.unit",
		"time,x,u\n0,1,1\n1,1,1\n0,2,2\n":  "logs.columns.episode",
		"unit,x,u\na,1,1\n,2,2\n":          `row 3, column "unit": is empty`,
		"time,x,u\n" + twoUnits.String():   "no steady step",
		"unit,x,u\n" + manyUnits.String():  "limit of 100000 units",
		strings.Repeat("a", 2*maxRowBytes): "has no CSV header",

		"x,u\n" + strings.Repeat("1", 3*maxRowBytes):          "row 2: is longer than the limit",
		"x,u" + strings.Repeat(",", maxColumns) + "\n":        "the limit is 10000",
		"unit,x,u\n" + strings.Repeat("a", 257) + ",1,1\n":    "limit of 256 bytes",
		"x,u\n1,\"2\n" + strings.Repeat("3,4\n", maxRowBytes): "a quote that never closes",
	}
	for _, cell := range []string{"NaN", "inf", "-Infinity", "1e999", "1_0", "0x10", "-0X1p2", "high", "5%", "1.2.3"} {
		cases["x,u\n1,2\n3,"+cell+"\n"] = fmt.Sprintf(`log.csv, row 3, column "u": %q is not a finite number`, cell)
	}
	for text, want := range cases {
		_, _, err := describe(t.Context(), textLog(text))
		if input, ok := errors.AsType[*InputError](err); !ok || !strings.Contains(input.Error(), want) {
			t.Errorf("%s: got %v, want an InputError with %s", quote(text), err, want)
		}
	}
}

func TestNamedColumnsOutrankTheUsualNames(t *testing.T) {
	const text = "t,time,unit,u\n0,9,a,1\n1,8,a,2\n0,7,b,3\n"
	columns := Columns{Observed: []string{"time"}, Actions: []string{"u"}, Time: "t", Episode: "unit"}
	got, _, err := describe(t.Context(), New(Bytes("log.csv", []byte(text)), columns))
	if want := "starts 0.1@0 [9 1 8 2]; starts 0.2@2 [7 3]"; got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestSummaryAccountsForEveryRowEvenIfNoScanEnds(t *testing.T) {
	const text = "unit,time,x,u\na,0,1,1\nb,0,1,1\na,2,,1\na,4,1,1\na,10,1,1\na,,1,1\na,12,1"
	got, err := textLog(text).Read(t.Context(), func(evaluation.Log) error { return nil })
	want := Summary{Read: 7, Kept: 4, Skipped: Skipped{EmptyCell: 2, Unfinished: 1}, Gaps: 1, Units: 2, Step: 2, Sorted: true, Objects: 1,
		Digest: fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text)))}
	if got != want || err != nil {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestAFaultInTheLogOutranksACallerThatIgnoresIt(t *testing.T) {
	_, err := textLog("x,u\n1,NaN\n").Read(t.Context(), func(log evaluation.Log) error {
		_ = log.Scan(t.Context(), func(evaluation.Block) error { return nil })
		return nil
	})
	if !errors.As(err, new(*InputError)) {
		t.Errorf("got %v, want an InputError", err)
	}
}

func TestCancellingStopsAScan(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	l := newTuned(Bytes("log.csv", []byte(longText(1_000_000, 1))), xu, tuning{chunkBytes: 4096, workers: 2})
	if err := l.Scan(ctx, func(evaluation.Block) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
}
