// Command calibrate prints the tables of docs/calibration.md, and fails if a target is missed.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"time"

	"github.com/plangate/plangate/internal/calibration"
)

func main() {
	settings := calibration.Settings{TruthSteps: 400_000}
	flag.IntVar(&settings.Logs, "logs", 200, "logs for each row")
	flag.Uint64Var(&settings.FirstSeed, "seed", 0, "seed of each row's first log")
	only := flag.String("rows", "", "run only the rows whose \"loop/name\" matches this regular expression")
	all := flag.Bool("all", false, "run each row on every loop, as -rows does, and compare the methods alone on the first")
	plans := flag.Bool("plans", false, "show each plan's counts under the default, its failed checks and refusals, and one false pass")
	partitions := flag.Int("shards", 0, "judge the loops by the default alone, with each log shared among so many workers")
	timed := flag.Bool("time", false, "print each row's name and time to standard error as it finishes")
	flag.Parse()
	debug.SetGCPercent(800) // The heap is a few megabytes, and most of the time would go to collecting it.
	if err := run(settings, printer{plans: *plans, timed: *timed}, *only, *all, *partitions); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// A printer prints the chosen rows, and gathers the targets that they miss.
type printer struct {
	chosen       *regexp.Regexp
	plans, timed bool
	table        string
	misses       []error
}

func (p *printer) measure(table, name string, measure func() ([]calibration.Row, error)) error {
	if !p.chosen.MatchString(table + "/" + name) {
		return nil
	}
	start := time.Now()
	rows, err := measure()
	if err != nil {
		return err
	}
	if p.timed {
		fmt.Fprintf(os.Stderr, "%6.1f s  %s/%s\n", time.Since(start).Seconds(), table, name)
	}
	if table != p.table {
		p.table = table
		fmt.Printf("\n### The %s\n\n%s\n", table, calibration.Header)
	}
	for _, row := range rows {
		fmt.Println(row.Line())
	}
	for _, t := range rows[0].Tallies {
		if p.plans {
			explain(t)
		}
	}
	for _, miss := range calibration.Misses(rows, 0) {
		p.misses = append(p.misses, errors.New("missed: "+miss))
	}
	return nil
}

func explain(t calibration.Tally) {
	fmt.Printf("    %-14s true difference %+.3g: %d estimated, %d passed, %d covered", t.Plan, t.Difference, t.Estimated, t.Passed, t.Covered)
	for _, finding := range slices.Sorted(maps.Keys(t.Findings)) {
		fmt.Printf("; %s %d", finding, t.Findings[finding])
	}
	if fmt.Println(); t.FalsePass != "" {
		fmt.Println("        false pass at", t.FalsePass)
	}
}

func run(settings calibration.Settings, p printer, only string, all bool, partitions int) (err error) {
	if p.chosen, err = regexp.Compile(only); err != nil {
		return err
	}
	ctx := context.Background()
	scenarios := calibration.Dealt()
	if all || only != "" {
		scenarios = calibration.Table()
	}
	for _, s := range scenarios {
		s.Partitions = partitions
		// The targets for the exact model's half-width need the comparison.
		judges := s.Judges((all || s.Exact) && s.Loop.Name == calibration.Loops[0].Name && partitions == 0)
		if err == nil {
			err = p.measure(s.Loop.Name, s.Name, func() ([]calibration.Row, error) { return calibration.Measure(ctx, s, judges, settings) })
		}
	}
	for _, b := range calibration.Bandits() {
		if err == nil {
			err = p.measure("decisions", b.Name, func() ([]calibration.Row, error) {
				row, err := b.Measure(ctx, settings)
				return []calibration.Row{row}, err
			})
		}
	}
	return errors.Join(append(p.misses, err)...)
}
