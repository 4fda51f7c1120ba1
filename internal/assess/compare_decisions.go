package assess

import (
	"context"
	"reflect"
	"slices"

	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/internal/logs"
)

// A sitting is the jobs that read the same columns, and so share a scan.
type sitting struct {
	columns logs.DecisionColumns
	jobs    []*Job
}

func compareDecisions(ctx context.Context, jobs []*Job) ([]Standing, error) {
	if j := jobs[0]; len(jobs) > 1 && j.evaluation.Spec.Logs.Columns.ModelValue != "" {
		return nil, &specError{"PlanEvaluation", j.evaluation.Name, "spec.logs.columns.modelValue",
			"is a model's value under one plan, and would be wrong for the others: to compare, remove it and modelReward"}
	}
	var standings []Standing
	for _, s := range seat(jobs) {
		results := make([]decision.Result, len(s.jobs))
		decisions := logs.NewDecisions(jobs[0].source, s.columns)
		summary, err := decisions.Read(ctx, func(decision.Log) error {
			return evaluateTogether(ctx, s.jobs, results, decisions)
		})
		if err != nil {
			return nil, err
		}
		for i, j := range s.jobs {
			standings = append(standings, Standing{j.referents.Plan.Name, j.decided(results[i], summary)})
		}
	}
	return standings, nil
}

func seat(jobs []*Job) (sittings []sitting) {
	for _, j := range jobs {
		columns := j.decisionColumns()
		at := slices.IndexFunc(sittings, func(s sitting) bool {
			s.columns.Actions, s.columns.Values = columns.Actions, columns.Values
			return reflect.DeepEqual(s.columns, columns)
		})
		if at < 0 {
			sittings = append(sittings, sitting{columns, []*Job{j}})
			continue
		}
		s := &sittings[at]
		s.jobs, s.columns.Actions = append(s.jobs, j), append(s.columns.Actions, columns.Actions...)
		for column, values := range columns.Values {
			s.columns.Values[column] = append(s.columns.Values[column], values...)
		}
	}
	return sittings
}

// evaluateTogether scans the log once: the first job's scan is the evaluation of the others, on a log
// that shows it their rows.
func evaluateTogether(ctx context.Context, jobs []*Job, results []decision.Result, log decision.BlockLog) (err error) {
	if len(jobs) == 0 {
		return log.ScanBlocks(ctx, false, func(*decision.Block) error { return nil })
	}
	own := func(err error) error {
		if NamesObject(err) {
			return err
		}
		return jobs[0].locate(err)
	}
	first := func(ctx context.Context, actions bool, visit func(*decision.Block) error) error {
		return evaluateTogether(ctx, jobs[1:], results[1:], logs.BlockScanner(func(ctx context.Context, theirs bool, others func(*decision.Block) error) error {
			return log.ScanBlocks(ctx, actions || theirs, func(b *decision.Block) error {
				if err := visit(b); err != nil {
					return own(err)
				}
				return others(b)
			})
		}))
	}
	results[0], err = decision.Evaluate(ctx, jobs[0].decisionProblem(), logs.BlockScanner(first))
	return own(err)
}
