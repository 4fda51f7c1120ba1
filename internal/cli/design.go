package cli

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/cli/exit"
	"github.com/plangate/plangate/internal/cli/terminal"
)

// A ditherRow is a loop.DitherLevel without the numbers that JSON cannot carry.
type ditherRow struct {
	Dither     float64  `json:"dither"`
	Cost       *float64 `json:"cost,omitempty"`
	Difference *float64 `json:"difference,omitempty"`
	Rows       int      `json:"rows,omitempty"`
	Reason     string   `json:"reason,omitempty"`
	Message    string   `json:"message,omitempty"`
}

func designCommand(result *exit.Outcome) *cobra.Command {
	var (
		flags   tableFlags
		dithers []float64
		logger  string
	)
	cmd := &cobra.Command{
		Use:   "design -f FILE|DIR|-",
		Short: "Show what each size of dither costs, and how many rows it needs for a verdict",
		Long: `Show what each size of dither costs, and how many rows it needs for a verdict.
It reads no logs, so the PlantModel needs dynamics and the PlanEvaluation a loggerRef, or --logger.`,
		Example: "  plangate design -f plan.yaml --dither 0.1,0.3,1",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			for _, dither := range dithers {
				if !(dither >= 0) || math.IsInf(dither*dither, 0) {
					return fmt.Errorf("--dither has %g, and takes standard deviations: finite, and 0 or more", dither)
				}
			}
			e, err := flags.find(cmd)
			if err != nil {
				return err
			}
			if logger != "" {
				e.Object.Spec.LoggerRef = &v1alpha1.Reference{Name: logger}
			}
			levels, err := assess.Design(cmd.Context(), e.Store, e.Object, dithers)
			if err != nil {
				return err
			}
			var rows []ditherRow
			*result = exit.Infeasible
			for _, level := range levels {
				if rows = append(rows, ditherRowOf(level)); level.Refusal == nil {
					*result = exit.Passed
				}
			}
			return flags.write(cmd.OutOrStdout(), rows, ditherSections(e.Object.Spec.PlanRef.Name, rows)...)
		},
	}
	flags.addFlags(cmd)
	cmd.Flags().Float64SliceVar(&dithers, "dither", nil, "the standard deviations to try on each action, in place of a range around the actions' spread")
	cmd.Flags().StringVar(&logger, "logger", "", "the Plan that would add the dither, in place of the evaluation's loggerRef")
	return cmd
}

func ditherRowOf(level loop.DitherLevel) ditherRow {
	known := func(x float64) *float64 {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return nil
		}
		return &x
	}
	row := ditherRow{Dither: level.Dither, Cost: known(level.Cost), Difference: known(level.Difference), Rows: level.Rows}
	if r := level.Refusal; r != nil {
		row.Reason, row.Message = string(r.Reason), r.Finding+" "+r.Remedy
	}
	return row
}

func ditherSections(plan string, rows []ditherRow) []terminal.Section {
	lines := []string{"dither\tits cost a step\tplan less baseline\trows for a verdict"}
	refusals := terminal.Section{Title: "Refused"}
	for _, row := range rows {
		needed := fmt.Sprint(row.Rows)
		if row.Reason != "" {
			needed = row.Reason
			refusals.Prose(fmt.Sprintf("At %g: %s", row.Dither, row.Message))
		} else if row.Rows == 0 {
			needed = "out of reach"
		}
		lines = append(lines, fmt.Sprintf("%g\t%s\t%s\t%s", row.Dither, terminal.Figure(row.Cost), terminal.Figure(row.Difference), needed))
	}
	return []terminal.Section{{Title: "Dither for evaluating plan " + plan, Lines: aligned(lines)}, refusals}
}
