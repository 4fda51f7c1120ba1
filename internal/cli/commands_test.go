package cli

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// recode FROM TO COLUMN SCALE SHIFT ROW copies a log with a column scaled and shifted, from a row on.
func recode(ts *testscript.TestScript, _ bool, args []string) {
	number := func(text string) float64 {
		x, err := strconv.ParseFloat(text, 64)
		ts.Check(err)
		return x
	}
	lines := strings.Fields(ts.ReadFile(args[0]))
	column := slices.Index(strings.Split(lines[0], ","), args[2])
	for i := 1 + int(number(args[5])); i < len(lines); i++ {
		cells := strings.Split(lines[i], ",")
		cells[column] = fmt.Sprint(number(cells[column])*number(args[3]) + number(args[4]))
		lines[i] = strings.Join(cells, ",")
	}
	writeLines(ts, args[1], lines)
}

// split FROM TO copies a log as units of 100 rows, with the newest row first.
func split(ts *testscript.TestScript, _ bool, args []string) {
	lines := strings.Fields(ts.ReadFile(args[0]))
	lines[0] += ",unit"
	for i := range lines[1:] {
		lines[1+i] += fmt.Sprint(",", i/100)
	}
	slices.Reverse(lines[1:])
	writeLines(ts, args[1], lines)
}

// label FROM TO COLUMN ROWS VALUE… copies a log with a further column, which has each
// value in turn for that many rows.
func label(ts *testscript.TestScript, _ bool, args []string) {
	rows, err := strconv.Atoi(args[3])
	ts.Check(err)
	lines, values := strings.Fields(ts.ReadFile(args[0])), args[4:]
	lines[0] += "," + args[2]
	for i := range lines[1:] {
		lines[1+i] += "," + values[i/rows%len(values)]
	}
	writeLines(ts, args[1], lines)
}

func writeLines(ts *testscript.TestScript, name string, lines []string) {
	ts.Check(os.WriteFile(ts.MkAbs(name), []byte(strings.Join(lines, "\n")+"\n"), 0o600))
}

// same FILE checks that the last reports have the verdicts of those in a file.
func same(ts *testscript.TestScript, _ bool, args []string) {
	verdicts := regexp.MustCompile(`(?m)^\w.*, in PlanEvaluation .*$`)
	got, want := verdicts.FindAllString(ts.ReadFile("stdout"), -1), verdicts.FindAllString(ts.ReadFile(args[0]), -1)
	if len(want) == 0 || !slices.Equal(got, want) {
		ts.Fatalf("verdicts %q, want %q", got, want)
	}
}
