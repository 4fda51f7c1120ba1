package cli

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plangate/plangate/internal/assess"
)

// A simulatedLog holds the flags that shape the log. With no units or episodes, it has no column for them.
type simulatedLog struct{ rows, episodes, units, decimals int }

func simulateCommand() *cobra.Command {
	var (
		paths       []string
		plant, plan string
		start       []float64
		seed        uint64
		log         simulatedLog
	)
	cmd := &cobra.Command{
		Use:     "simulate -f FILE|DIR|- --plant NAME --plan NAME --rows N",
		Short:   "Write the CSV log that a plan would make on a plant with stated dynamics",
		Example: "  plangate simulate -f plan.yaml --plant heater --plan heater-logger --rows 5000 > logs.csv",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case plant == "" || plan == "":
				return errors.New("name a PlantModel with --plant, and the Plan to run on it with --plan")
			case log.rows < 1:
				return errors.New("--rows must be at least 1")
			case log.episodes < 0 || log.units < 0:
				return errors.New("--episodes and --units cannot be negative")
			case log.decimals < -1 || log.decimals > 17:
				return errors.New("--decimals must be from 0 to 17, or -1 for every digit")
			}
			contents, err := readManifests(cmd.Context(), paths, cmd.InOrStdin())
			if err != nil {
				return err
			}
			stores := slices.Collect(maps.Values(contents.Namespaces))
			stores = slices.DeleteFunc(stores, func(m assess.Manifests) bool { return m.PlantModels[plant] == nil })
			if len(stores) != 1 {
				return fmt.Errorf("--plant: the manifests have %d PlantModels called %s, and must have one", len(stores), plant)
			}
			s, err := assess.Simulate(cmd.Context(), stores[0], plant, plan, start, rand.New(rand.NewPCG(seed, seed)))
			if err != nil {
				return err
			}
			return log.write(cmd.Context(), cmd.OutOrStdout(), s)
		},
	}
	addManifestFlag(cmd, &paths)
	flags := cmd.Flags()
	flags.StringVar(&plant, "plant", "", "the PlantModel, which must state its dynamics")
	flags.StringVar(&plan, "plan", "", "the Plan that runs on it")
	flags.IntVar(&log.rows, "rows", 0, "the rows of each run: of the log, of each unit or of each episode")
	flags.IntVar(&log.episodes, "episodes", 0, "the episodes of each unit, in a column called episode")
	flags.IntVar(&log.units, "units", 0, "the copies of the plant, in a column called unit")
	flags.Float64SliceVar(&start, "start", nil, "the states that each run starts from, in place of a draw from the steady state")
	flags.Uint64Var(&seed, "seed", 1, "the same seed gives the same log")
	flags.IntVar(&log.decimals, "decimals", -1, "the digits after the point, or -1 for every digit")
	return cmd
}

func (l simulatedLog) write(ctx context.Context, w io.Writer, s *assess.Simulation) error {
	header, err := l.header(s.Columns)
	if err != nil {
		return err
	}
	out := csv.NewWriter(w)
	err = out.Write(header)
	for unit := 0; unit < max(1, l.units) && err == nil; unit++ {
		for episode := 0; episode < max(1, l.episodes) && err == nil; episode++ {
			err = l.writeRun(ctx, out, s, unit, episode)
			s.Restart()
		}
	}
	out.Flush()
	return cmp.Or(err, out.Error())
}

func (l simulatedLog) header(columns []string) ([]string, error) {
	header := l.labelled([]string{"time"}, "unit", "episode")
	own := len(header)
	for i, name := range columns {
		trimmed := strings.TrimSpace(name)
		if slices.Contains(header[:own], trimmed) || slices.Contains(columns[:i], name) {
			return nil, fmt.Errorf("the PlantModel has a column called %q, as the log itself has; rename it", name)
		}
		if strings.IndexAny(trimmed, "=+-@") == 0 {
			name = "#" + name // A spreadsheet sees no formula, and the logs' reader skips the mark.
		}
		header = append(header, name)
	}
	return header, nil
}

// labelled appends the cells for the unit and the episode, where the log has them.
func (l simulatedLog) labelled(cells []string, unit, episode string) []string {
	if l.units > 0 {
		cells = append(cells, unit)
	}
	if l.episodes > 0 {
		cells = append(cells, episode)
	}
	return cells
}

func (l simulatedLog) writeRun(ctx context.Context, out *csv.Writer, s *assess.Simulation, unit, episode int) (err error) {
	cells := l.labelled([]string{""}, strconv.Itoa(unit+1), strconv.Itoa(unit*l.episodes+episode+1))
	labels := len(cells)
	var values []float64
	for row := 0; row < l.rows && err == nil; row++ {
		if ctx.Err() != nil {
			return errInterrupted
		}
		if values, err = s.Next(values[:0]); err != nil {
			return fmt.Errorf("at step %d: %w", row+1, err)
		}
		values, cells = s.AppendDither(values), cells[:labels]
		cells[0] = strconv.FormatFloat(float64(episode*l.rows+row)*float64(s.Step)/1e9, 'f', -1, 64)
		for _, x := range values {
			cells = append(cells, strconv.FormatFloat(x, 'f', l.decimals, 64))
		}
		err = out.Write(cells)
	}
	return err
}
