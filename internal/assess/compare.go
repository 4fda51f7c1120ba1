package assess

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/logs"
)

// A Standing is one plan's report in a comparison.
type Standing struct {
	Plan string
	Report
}

// Rivals names the plans that e could ask about, but for its logger and its baseline.
func (m Manifests) Rivals(e *v1alpha1.PlanEvaluation) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.Plans)), func(name string) bool {
		is := func(ref *v1alpha1.Reference) bool { return ref != nil && ref.Name == name }
		return m.Plans[name].Decides() != (e.Spec.PlantRef.Name == "") || is(e.Spec.LoggerRef) || is(e.Spec.BaselineRef)
	})
}

// SharedConfidence is the level of each of so many intervals at which all hold at once with e's confidence.
func SharedConfidence(e *v1alpha1.PlanEvaluation, plans int) float64 {
	return 1 - (1-*e.Spec.Confidence)/float64(plans)
}

// Compare asks the question of e, which has its defaults, of one or more plans. It returns them
// best first, and those that are refused last.
func Compare(ctx context.Context, store Store, e *v1alpha1.PlanEvaluation, plans []string) ([]Standing, error) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	var jobs []*Job
	for _, plan := range plans {
		question := e.DeepCopy()
		question.Spec.PlanRef.Name, question.Spec.Confidence = plan, new(SharedConfidence(e, len(plans)))
		j, err := Resolve(ctx, store, question)
		if err == nil {
			j, err = j.connect(ctx)
		}
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, j)
	}
	compare := compareLoops
	if jobs[0].referents.Plan.Decides() {
		compare = compareDecisions
	}
	standings, err := compare(ctx, jobs)
	slices.SortStableFunc(standings, func(a, b Standing) int {
		return cmp.Or(cmp.Compare(a.loss(), b.loss()), cmp.Compare(a.Plan, b.Plan))
	})
	return standings, err
}

// loss is how much worse than the baseline the plan is estimated to be.
func (s Standing) loss() float64 {
	switch d := s.Status.Difference; {
	case d == nil:
		return math.Inf(1)
	case d.Value == nil:
		return math.MaxFloat64
	case s.Status.Goal == v1alpha1.GoalMaximize:
		return -*d.Value
	default:
		return *d.Value
	}
}

// compareLoops opens the log once, and shares its sums.
func compareLoops(ctx context.Context, jobs []*Job) ([]Standing, error) {
	results := make([]loop.Result, len(jobs))
	summary, err := logs.New(jobs[0].source, jobs[0].columns()).Read(ctx, func(log evaluation.Log) (err error) {
		var cache loop.Cache // A second call has the rows in another order.
		for i, j := range jobs {
			if results[i], err = cache.Evaluate(ctx, j.problem(), log); err != nil {
				return j.locate(err)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var standings []Standing
	for i, j := range jobs {
		if err := j.checkPeriods(summary.Step); err != nil {
			return nil, err
		}
		if results[i].Horizon != results[0].Horizon {
			return nil, &specError{"PlanEvaluation", j.evaluation.Name, "spec.horizon", fmt.Sprintf(
				"is needed to rank Plans %s and %s, whose costs are over different numbers of steps", jobs[0].referents.Plan.Name, j.referents.Plan.Name)}
		}
		standings = append(standings, Standing{j.referents.Plan.Name, j.evaluated(results[i], summary)})
	}
	return standings, nil
}
