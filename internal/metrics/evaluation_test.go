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

func TestAPlanThatACheckHoldsHasNoHeadroom(t *testing.T) {
	status := v1alpha1.PlanEvaluationStatus{
		Goal: v1alpha1.GoalMaximize, Tolerance: new(1.0), Difference: &v1alpha1.Interval{Lower: new(2.0)}, Checks: []v1alpha1.Check{{Holds: true, Upper: new(3.0)}},
	}
	if got := *headroomOf(status); got != -2 {
		t.Errorf("%g, want -2", got)
	}
	if status.Checks[0].Upper = nil; headroomOf(status) != nil {
		t.Error("headroom without a bound")
	}
}
