package metrics

import (
	"testing"

	"github.com/plangate/plangate/api/v1alpha1"
)

func TestHeadroomIsMeasuredFromTheWorseBound(t *testing.T) {
	for goal, want := range map[v1alpha1.Goal]float64{"": -4, v1alpha1.GoalMinimize: -4, v1alpha1.GoalMaximize: 3} {
		status := v1alpha1.PlanEvaluationStatus{Goal: goal, Tolerance: new(1.0), Difference: &v1alpha1.Interval{Lower: new(2.0), Upper: new(5.0)}}
		if got := *headroomOf(status); got != want {
			t.Errorf("goal %q: %g, want %g", goal, got, want)
		}
		if status.Difference = (&v1alpha1.Interval{}); headroomOf(status) != nil {
			t.Errorf("goal %q: headroom without a bound", goal)
		}
	}
}
