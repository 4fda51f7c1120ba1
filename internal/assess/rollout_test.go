package assess

import (
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess/assesstest"
)

func gateAt(arrival v1alpha1.Arrival, history ...string) *v1alpha1.RolloutGate {
	enforced := []metav1.Condition{{Type: "Ready", Status: "True", Reason: "Enforced"}}
	return &v1alpha1.RolloutGate{Status: v1alpha1.RolloutGateStatus{Live: history[0], Arrival: arrival, History: history, Conditions: enforced}}
}

func TestReadyFollowsARefusedRevisionThroughItsOverride(t *testing.T) {
	s := newScene(t)
	s.Plans["v2"], s.e.Spec.RolloutRef = assesstest.Worse(), &v1alpha1.RolloutRef{Name: "pump"}
	s.e.Status = Evaluate(t.Context(), s, s.e).Status
	withOverride := func(from string) *v1alpha1.RolloutGate {
		g := gateAt(v1alpha1.ArrivalAdopted, "v1")
		g.Spec.Overrides = []v1alpha1.Override{{From: from, Revision: "v2", Reason: "flood"}}
		return g
	}
	for _, step := range []struct {
		name          string
		gate          *v1alpha1.RolloutGate
		state, reason string
		frozen        bool
	}{
		{"no gate", nil, "Stalled", "Unfavourable", false},
		{"override from elsewhere", withOverride("v0"), "Stalled", "Unfavourable", false},
		{"override", withOverride("v1"), "Ready", "Overridden", false},
		{"override removed", gateAt(v1alpha1.ArrivalAdopted, "v1"), "Stalled", "Unfavourable", false},
		{"live", gateAt(v1alpha1.ArrivalOverridden, "v2", "v1"), "Ready", "Overridden", true},
		{"replaced and dropped from the history", gateAt(v1alpha1.ArrivalPassed, "v3", "v1"), "Ready", "Overridden", true},
		{"gone back", gateAt(v1alpha1.ArrivalRestored, "v1"), "Stalled", "Unfavourable", false},
	} {
		t.Run(step.name, func(t *testing.T) {
			rollout := RolloutOf(s.e, step.gate)
			s.e.Status = rollout.Annotate(s.e.Status)
			wantState(t, s.e.Status, step.state, step.reason, "v2")
			if rollout.Frozen() != step.frozen || s.e.Status.Verdict != v1alpha1.VerdictUnfavourable {
				t.Errorf("frozen %v, verdict %q", rollout.Frozen(), s.e.Status.Verdict)
			}
		})
	}
}

func TestAChangedSpecIsEvaluatedThoughItsRevisionIsLive(t *testing.T) {
	s := newScene(t)
	s.e.Spec.RolloutRef = &v1alpha1.RolloutRef{Name: "pump"}
	s.e.Status = Evaluate(t.Context(), s, s.e).Status
	s.e.Generation++
	rollout := RolloutOf(s.e, gateAt(v1alpha1.ArrivalPassed, "v2", "v1"))
	if rollout.Frozen() {
		t.Error("the verdict for an older spec is frozen")
	}
	wantState(t, rollout.Annotate(s.job(t).Pending().Status), "Ready", "RolledOut", "v2")
}

func TestAnEvaluationSaysWhileItsGateHoldsNothing(t *testing.T) {
	s := newScene(t)
	s.e.Spec.RolloutRef = &v1alpha1.RolloutRef{Name: "pump"}
	g := gateAt(v1alpha1.ArrivalAdopted, "v1")
	g.Status.Conditions = []metav1.Condition{{Type: "Ready", Status: "False", Reason: "NotEnforced", Message: "No policy."}}
	status := RolloutOf(s.e, g).Annotate(s.job(t).Pending().Status)
	if c := meta.FindStatusCondition(status.Conditions, "Gated"); c == nil || c.Status != "False" || c.Reason != "NotEnforced" {
		t.Errorf("Gated is %+v", c)
	}
	g.Status.Conditions[0].Status = metav1.ConditionTrue
	if c := meta.FindStatusCondition(RolloutOf(s.e, g).Annotate(status).Conditions, "Gated"); c != nil {
		t.Errorf("Gated is still %+v", c)
	}
}
