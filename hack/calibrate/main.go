// Command calibrate prints the tables of docs/calibration.md, and fails if a target is missed.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime/debug"

	"github.com/plangate/plangate/internal/calibration"
)

func main() {
	settings := calibration.Settings{TruthSteps: 2_000_000}
	flag.IntVar(&settings.Logs, "logs", 500, "logs for each row")
	flag.Uint64Var(&settings.FirstSeed, "seed", 0, "seed of each row's first log")
	only := flag.String("rows", "", "run only the rows whose \"loop/name\" matches this regular expression")
	plans := flag.Bool("plans", false, "show the default's counts for each plan too")
	flag.Parse()
	debug.SetGCPercent(800) // The heap is a few megabytes, and most of the time would go to collecting it.
	if err := run(settings, *only, *plans); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(settings calibration.Settings, only string, plans bool) error {
	chosen, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	var misses []error
	for i, loop := range calibration.Loops {
		fmt.Printf("\n### The %s\n\n%s\n", loop.Name, calibration.Header)
		for _, s := range calibration.Scenarios(loop) {
			judges := s.Judges(i == 0)
			if len(judges) == 0 || !chosen.MatchString(loop.Name+"/"+s.Name) {
				continue
			}
			rows, err := calibration.Measure(context.Background(), s, judges, settings)
			if err != nil {
				return err
			}
			for _, row := range rows {
				fmt.Println(row.Line())
			}
			for _, t := range rows[0].Tallies {
				if plans {
					fmt.Printf("    %-12s true difference %+.3g: %d estimated, %d passed, %d covered\n", t.Plan, t.Difference, t.Estimated, t.Passed, t.Covered)
				}
			}
			for _, miss := range calibration.Misses(rows, 0) {
				misses = append(misses, errors.New("missed: "+miss))
			}
		}
	}
	return errors.Join(misses...)
}
