package format_test

import (
	"strings"
	"testing"
	"time"

	"github.com/plangate/plangate/internal/logs/cells"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/logs/logtest"
	"github.com/plangate/plangate/internal/logs/looplog"
	"github.com/plangate/plangate/internal/logs/table"
	"github.com/plangate/plangate/internal/objects"
)

func TestOptionsSettleWhatAFileLeavesOpen(t *testing.T) {
	const (
		twice = "time,x,u\n0,1,1\n1,2,2\n2,4,4\n1,3,3\n"
		dated = "time,x,u\n01/02/2027 23:59,1,1\n2/2/2027 0:00,2,2\n"
	)
	window := format.Options{Since: time.Unix(1798761601, 0), Until: time.Unix(1798761603, 0)}
	for name, c := range map[string]struct {
		options    format.Options
		text, want string
		skipped    table.Skipped
	}{
		"rename": {format.Options{Rename: map[string]string{"x": "u", "u": "Valve (%)", "time": "t"}},
			"t,u,Valve (%),timestamp\n1,3,4,a\n0,1,2,b\n", "[1 2 3 4]", table.Skipped{}},
		"a renamed time is needed": {format.Options{Rename: map[string]string{"time": "t"}}, "x,u\n1,2\n", `column "t": is missing, and logs.columns.rename`, table.Skipped{}},
		"header":                   {format.Options{Header: []string{"u", "x"}}, "1,5;2\n3;4\n", "[2 1.5 4 3]", table.Skipped{}},
		"a header after all":       {format.Options{Header: []string{"u", "x"}}, "U,X\n1,2\n", "[2 1]", table.Skipped{}},
		"too short a header":       {format.Options{Header: []string{"u", "x"}}, "0,1,2\n", "has 3 cells in its first row, and logs.header names 2", table.Skipped{}},
		"no header":                {format.Options{}, "1,2\n", "logs.header", table.Skipped{}},
		"keep first":               {format.Options{Duplicates: format.KeepFirst}, twice, "[1 1 2 2 4 4]", table.Skipped{Duplicate: 1}},
		"keep last":                {format.Options{Duplicates: format.KeepLast}, twice, "[1 1 3 3 4 4]", table.Skipped{Duplicate: 1}},
		"keep neither":             {format.Options{}, twice, "logs.duplicates", table.Skipped{}},
		"day first":                {format.Options{DateOrder: cells.DayFirst, Since: time.Date(2027, 2, 2, 0, 0, 0, 0, time.UTC)}, dated, "[2 2]", table.Skipped{OutOfRange: 1}},
		"month first":              {format.Options{DateOrder: cells.MonthFirst, Until: time.Date(2027, 1, 3, 0, 0, 0, 0, time.UTC)}, dated, "[1 1]", table.Skipped{OutOfRange: 1}},
		"no order":                 {format.Options{}, dated, "logs.dateOrder", table.Skipped{}},
		"a window in milliseconds": {window, "time,x,u\n1798761600000,?,0\n1798761601000,1,1\n1798761602000,2,2\n1798761603000,3,3\n",
			"starts 0.0@0 [1 1 2 2]", table.Skipped{OutOfRange: 2}},
		"a window cuts an episode's start": {window, "episode,time,x,u\na,1798761600,0,0\na,1798761601,1,1\na,1798761602,2,2\n",
			"resumes 0.1@0 [1 1 2 2]", table.Skipped{OutOfRange: 1}},
		"an empty window":          {window, "time,x,u\n1798761600,1,1\n", "keep none of its 1 rows", table.Skipped{}},
		"a window on elapsed time": {window, "time,x,u\n5,1,1\n", "not a date", table.Skipped{}},
		"a window without time":    {window, "x,u\n1,1\n", "logs.columns.time", table.Skipped{}},
	} {
		columns := logtest.XU
		columns.Options = c.options
		got, summary, err := logtest.Describe(t.Context(), looplog.New(objects.Bytes("log.csv", []byte(c.text)), columns))
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) || summary.Skipped != c.skipped {
			t.Errorf("%s: got %s, %+v; want %s, %+v", name, got, summary.Skipped, c.want, c.skipped)
		}
	}
}

func TestNamedColumnsOutrankTheUsualNames(t *testing.T) {
	const text = "t,time,unit,u\n0,9,a,1\n1,8,a,2\n0,7,b,3\n"
	columns := looplog.Columns{Observed: []string{"time"}, Actions: []string{"u"}, Time: "t", Episode: "unit"}
	got, _, err := logtest.Describe(t.Context(), looplog.New(objects.Bytes("log.csv", []byte(text)), columns))
	if want := "starts 0.1@0 [9 1 8 2]; starts 0.2@2 [7 3]"; got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
