package logs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestOptionsSettleWhatAFileLeavesOpen(t *testing.T) {
	const (
		twice = "time,x,u\n0,1,1\n1,2,2\n2,4,4\n1,3,3\n"
		dated = "time,x,u\n01/02/2027 23:59,1,1\n2/2/2027 0:00,2,2\n"
	)
	window := Options{Since: time.Unix(1798761601, 0), Until: time.Unix(1798761603, 0)}
	for name, c := range map[string]struct {
		options    Options
		text, want string
		skipped    Skipped
	}{
		"rename": {Options{Rename: map[string]string{"x": "u", "u": "Valve (%)", "time": "t"}},
			"t,u,Valve (%),timestamp\n1,3,4,a\n0,1,2,b\n", "[1 2 3 4]", Skipped{}},
		"a renamed time is needed": {Options{Rename: map[string]string{"time": "t"}}, "x,u\n1,2\n", `column "t": is missing, and logs.columns.rename`, Skipped{}},
		"header":                   {Options{Header: []string{"u", "x"}}, "1,5;2\n3;4\n", "[2 1.5 4 3]", Skipped{}},
		"a header after all":       {Options{Header: []string{"u", "x"}}, "U,X\n1,2\n", "[2 1]", Skipped{}},
		"too short a header":       {Options{Header: []string{"u", "x"}}, "0,1,2\n", "has 3 cells in its first row, and logs.header names 2", Skipped{}},
		"no header":                {Options{}, "1,2\n", "logs.header", Skipped{}},
		"keep first":               {Options{Duplicates: KeepFirst}, twice, "[1 1 2 2 4 4]", Skipped{Duplicate: 1}},
		"keep last":                {Options{Duplicates: KeepLast}, twice, "[1 1 3 3 4 4]", Skipped{Duplicate: 1}},
		"keep neither":             {Options{}, twice, "logs.duplicates", Skipped{}},
		"day first":                {Options{DateOrder: DayFirst, Since: time.Date(2027, 2, 2, 0, 0, 0, 0, time.UTC)}, dated, "[2 2]", Skipped{OutOfRange: 1}},
		"month first":              {Options{DateOrder: MonthFirst, Until: time.Date(2027, 1, 3, 0, 0, 0, 0, time.UTC)}, dated, "[1 1]", Skipped{OutOfRange: 1}},
		"no order":                 {Options{}, dated, "logs.dateOrder", Skipped{}},
		"a window in milliseconds": {window, "time,x,u\n1798761600000,?,0\n1798761601000,1,1\n1798761602000,2,2\n1798761603000,3,3\n",
			"starts 0.0@0 [1 1 2 2]", Skipped{OutOfRange: 2}},
		"a window cuts an episode's start": {window, "episode,time,x,u\na,1798761600,0,0\na,1798761601,1,1\na,1798761602,2,2\n",
			"resumes 0.1@0 [1 1 2 2]", Skipped{OutOfRange: 1}},
		"an empty window":          {window, "time,x,u\n1798761600,1,1\n", "keep none of its 1 rows", Skipped{}},
		"a window on elapsed time": {window, "time,x,u\n5,1,1\n", "not a date", Skipped{}},
		"a window without time":    {window, "x,u\n1,1\n", "logs.columns.time", Skipped{}},
	} {
		columns := xu
		columns.Options = c.options
		got, summary, err := describe(t.Context(), New(Bytes("log.csv", []byte(c.text)), columns))
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) || summary.Skipped != c.skipped {
			t.Errorf("%s: got %s, %+v; want %s, %+v", name, got, summary.Skipped, c.want, c.skipped)
		}
	}
}

func TestALastLineIsReadOnlyIfItLooksWhole(t *testing.T) {
	fixed := "u,x\n" + strings.Repeat("1,0.125\n1,-10.500\n", provingRows)
	ragged := fixed + "1,0.25\n"
	for name, c := range map[string]struct {
		text       string
		age        time.Duration
		unfinished int64
	}{
		"as long as all others":        {fixed + "1,7.375", 0, 0},
		"shorter than all others":      {fixed + "1,7.37", time.Hour, 1},
		"without its point":            {ragged + "1,3\n1,7", time.Hour, 1},
		"like some, just written":      {ragged + "1,7.37", -time.Hour, 1},
		"like some, long ago":          {ragged + "1,7.37", time.Hour, 0},
		"like some, at a buffer's end": {ragged + strings.Repeat("\n", flushBytes-len(ragged)-6) + "1,7.37", time.Hour, 1},
		"compressed":                   {gzipped(fixed + "1,7"), 0, 0},
	} {
		path := filepath.Join(t.TempDir(), "log.csv")
		if err := os.WriteFile(path, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-c.age)); err != nil {
			t.Fatal(err)
		}
		if _, summary, err := describe(t.Context(), New(File(path), xu)); err != nil || summary.Skipped.Unfinished != c.unfinished {
			t.Errorf("%s: got %+v, %v; want %d unfinished", name, summary.Skipped, err, c.unfinished)
		}
	}
}
