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
		summary, err := logs.NewDecisions(jobs[0].source, s.columns).Read(ctx, func(log decision.Log) error {
			return evaluateTogether(ctx, s.jobs, results, log)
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

// A scanner is a function as a decision.Log.
type scanner func(context.Context, func([]decision.Row) error) error

func (s scanner) Scan(ctx context.Context, visit func([]decision.Row) error) error {
	return s(ctx, visit)
}

// evaluateTogether scans the log once: the first job's scan is the evaluation of the others, on a log
// that shows it their rows.
func evaluateTogether(ctx context.Context, jobs []*Job, results []decision.Result, log decision.Log) (err error) {
	if len(jobs) == 0 {
		return log.Scan(ctx, func([]decision.Row) error { return nil })
	}
	own := func(err error) error {
		if NamesObject(err) {
			return err
		}
		return jobs[0].locate(err)
	}
	results[0], err = decision.Evaluate(ctx, jobs[0].decisionProblem(), scanner(func(ctx context.Context, first func([]decision.Row) error) error {
		return evaluateTogether(ctx, jobs[1:], results[1:], scanner(func(ctx context.Context, others func([]decision.Row) error) error {
			return log.Scan(ctx, func(rows []decision.Row) error {
				if err := first(rows); err != nil {
					return own(err)
				}
				return others(rows)
			})
		}))
	}))
	return own(err)
}
