package assess

import (
	"context"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation/loop"
)

// Design tries sizes of dither in place of that of e's logger, or a usual range if there are none. It reads no logs.
func Design(ctx context.Context, store Store, e *v1alpha1.PlanEvaluation, dithers []float64) ([]loop.DitherLevel, error) {
	j, err := resolve(ctx, store, e, nil)
	switch {
	case err != nil:
		return nil, err
	case j.referents.Plan.Decides():
		return nil, &specError{"PlanEvaluation", e.Name, "spec.planRef", "names a decision plan, which has no dither: plangate evaluate advises on its logs"}
	case e.Spec.Cost == nil:
		return nil, &specError{"PlanEvaluation", e.Name, "spec.cost", "is required to price a dither: set at least one of q, r, linear and rate"}
	case e.Spec.TolerancePercent != nil:
		return nil, &specError{"PlanEvaluation", e.Name, "spec.tolerancePercent", "is a share of a cost that changes with the dither: to design, state spec.tolerance in its place"}
	}
	p := j.problem()
	p.Context = nil // Simulated logs have none.
	levels, err := loop.Design(ctx, p, dithers, e.Spec.Tolerance)
	return levels, j.locate(err)
}
