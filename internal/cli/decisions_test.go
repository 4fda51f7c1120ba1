package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// rows FILE HEADER COUNT ROW… writes a log with each row that many times, and # in it
// replaced by a number of its own. A \n in it parts rows that take turns.
func rows(ts *testscript.TestScript, _ bool, args []string) {
	lines := []string{args[1]}
	for pair := range slices.Chunk(args[2:], 2) {
		count, err := strconv.Atoi(pair[0])
		ts.Check(err)
		for range count {
			lines = append(lines, strings.NewReplacer("#", strconv.Itoa(len(lines)), `\n`, "\n").Replace(pair[1]))
		}
	}
	writeLines(ts, args[0], lines)
}

// numberAt follows keys into a JSON file.
func numberAt(ts *testscript.TestScript, file string, keys ...string) (number float64) {
	value := json.RawMessage(ts.ReadFile(file))
	for _, key := range keys {
		var object map[string]json.RawMessage
		ts.Check(json.Unmarshal(value, &object))
		if value = object[key]; value == nil {
			ts.Fatalf("%s has no %q", file, keys)
		}
	}
	ts.Check(json.Unmarshal(value, &number))
	return number
}

func wantStatus(ts *testscript.TestScript, path string, want float64) {
	if got := numberAt(ts, "stdout", strings.Split("status."+path, ".")...); !(math.Abs(got-want) <= 1e-9) {
		ts.Fatalf("%s is %.12g, want %.12g", path, got, want)
	}
}

// near PATH NUMBER checks a field of the last status to 1e-9. NUMBER may be a file with another status.
func near(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.ParseFloat(args[1], 64)
	if err != nil {
		want = numberAt(ts, args[1], strings.Split("status."+args[0], ".")...)
	}
	wantStatus(ts, args[0], want)
}

// reference MANIFEST LOG TOOL KEY=METHOD[:CLIP]… evaluates a shared log by each method, and
// checks the estimate against what expected.json has for that tool.
func reference(ts *testscript.TestScript, _ bool, args []string) {
	folder := ts.Getenv("DECISIONS")
	for _, each := range args[3:] {
		key, method, _ := strings.Cut(each, "=")
		edit(ts, false, []string{args[0], "reference.yaml", "log.csv", folder + "/" + args[1], "Auto", strings.Replace(method, ":", "\n  clip: ", 1)})
		_ = ts.Exec("plangate", "evaluate", "-f", "reference.yaml", "-o", "json") // Any verdict with an estimate will do.
		wantStatus(ts, "estimate.value", numberAt(ts, folder+"/expected.json", args[1], args[2], key))
	}
}

// table CSV FROM TO copies a manifest with a table in place of its scored column, from rows
// of action, position and probability.
func table(ts *testscript.TestScript, _ bool, args []string) {
	byPosition := map[string][]string{}
	for _, line := range strings.Fields(ts.ReadFile(args[0]))[1:] {
		cells := strings.Split(line, ",")
		byPosition[cells[1]] = append(byPosition[cells[1]], fmt.Sprintf("%q: %s", cells[0], cells[2]))
	}
	var entries []string
	for position, each := range byPosition {
		entries = append(entries, fmt.Sprintf("{when: {position: %q}, probabilities: {%s}}", position, strings.Join(each, ", ")))
	}
	edit(ts, false, []string{args[1], args[2], "probabilityColumn: target_prob", "table: [" + strings.Join(entries, ", ") + "]"})
}
