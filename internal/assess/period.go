package assess

import (
	"fmt"
	"math"
	"time"

	"github.com/plangate/plangate/api/v1alpha1"
)

// periodJitter is the share of a plan's period by which the step may differ from it.
const periodJitter = 0.05

// checkPeriods compares each stated period with the logs' step, which is 0 in logs without time.
func (j *Job) checkPeriods(step float64) error {
	for _, plan := range []*v1alpha1.Plan{j.referents.Plan, j.referents.Baseline, j.referents.Logger} {
		if plan == nil || plan.Spec.Period == "" {
			continue
		}
		if problem := periodProblem(plan.Spec.Period, step, j.source.Name); problem != "" {
			return &specError{"Plan", plan.Name, "spec.period", problem}
		}
	}
	return nil
}

func periodProblem(stated string, step float64, source string) string {
	period, err := time.ParseDuration(stated)
	switch {
	case err != nil:
		return fmt.Sprintf("is %q, which is not a duration such as 15s", stated)
	case step == 0:
		return fmt.Sprintf("is %s, but %s has no time column to check that against: "+
			"name one in the evaluation's logs.columns.time, or use a Plan without a period", stated, source)
	case math.Abs(step-period.Seconds()) <= periodJitter*period.Seconds():
		return ""
	default:
		return fmt.Sprintf("is %s, but the step of %s is %.6gs, more than %g%% away, and gains for one step do not hold for another: "+
			"use logs taken every %[1]s or a plan made for their step; a time column of elapsed numbers must be in seconds",
			stated, source, step, 100*periodJitter)
	}
}
