package assess

import (
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/objects"
)

// leaveOutTraining starts the log of some jobs after the last row that any of their plans or baselines was fitted on.
// Plans that are compared must all be judged on the same rows. It changes the jobs' own copies of the spec.
func leaveOutTraining(jobs ...*Job) error {
	for _, of := range jobs {
		for _, plan := range []*v1alpha1.Plan{of.referents.Plan, of.referents.Baseline} {
			if plan == nil || plan.Spec.TrainedUntil == nil {
				continue
			}
			// A resource's times are whole seconds.
			start := metav1.NewTime(plan.Spec.TrainedUntil.UTC().Truncate(time.Second).Add(time.Second))
			if start.Year() < 1 || start.Year() > 9999 {
				return &specError{"Plan", plan.Name, "spec.trainedUntil", "is not within the years 1 to 9999 in UTC: write the time of the last row that it was fitted on"}
			}
			for _, j := range jobs {
				if from := j.evaluation.Spec.Logs; from.Since == nil || from.Since.Before(&start) {
					from.Since, j.trained = &start, plan
				}
			}
		}
	}
	return nil
}

// explainTraining restates a complaint about logs.since, if a plan's trainedUntil set that.
func (j *Job) explainTraining(err error) error {
	input, ok := errors.AsType[*objects.InputError](err)
	if !ok || !input.Window || j.trained == nil {
		return err
	}
	return &objects.InputError{Source: input.Source, Empty: input.Empty, Problem: fmt.Sprintf(
		"has no rows that are dated after %s, which is spec.trainedUntil of Plan %s: use rows that it was not fitted on, with a column of dates that logs.columns.time names",
		j.trained.Spec.TrainedUntil.UTC().Format(time.RFC3339), j.trained.Name)}
}
