package gate_test

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/gate"
)

func TestOnlyAVerdictForThePresentInputsIsEvidence(t *testing.T) {
	type inputs struct {
		e            *v1alpha1.PlanEvaluation
		plant        *v1alpha1.PlantModel
		plan, logger *v1alpha1.Plan
	}
	policy := func(offset float64) *v1alpha1.Plan {
		return &v1alpha1.Plan{Spec: v1alpha1.PlanSpec{Policy: &v1alpha1.Policy{Offset: v1alpha1.Vector{offset}}}}
	}
	for name, c := range map[string]struct {
		edit func(*inputs)
		want v1alpha1.Verdict
	}{
		"unchanged":         {func(*inputs) {}, favourable},
		"spec edited":       {func(in *inputs) { in.e.Generation++ }, pending},
		"plan replaced":     {func(in *inputs) { in.plan = policy(3) }, pending},
		"plan deleted":      {func(in *inputs) { in.plan = nil }, pending},
		"logger replaced":   {func(in *inputs) { in.logger = policy(3) }, pending},
		"plant edited":      {func(in *inputs) { in.plant.Spec.States = []string{"x"} }, pending},
		"being deleted":     {func(in *inputs) { in.e.DeletionTimestamp = new(metav1.Now()) }, pending},
		"Ready but refused": {func(in *inputs) { in.e.Status.Verdict = unfavourable }, unfavourable},
	} {
		in := inputs{&v1alpha1.PlanEvaluation{}, &v1alpha1.PlantModel{}, policy(1), policy(2)}
		in.e.Spec = v1alpha1.PlanEvaluationSpec{
			PlanRef: v1alpha1.Reference{Name: "b"}, LoggerRef: &v1alpha1.Reference{Name: "a"}, RolloutRef: &v1alpha1.RolloutRef{},
		}
		in.e.Status = v1alpha1.PlanEvaluationStatus{
			Verdict:    favourable,
			Inputs:     &v1alpha1.Inputs{Digests: v1alpha1.Digests{Plant: in.plant.Digest(), Plan: in.plan.Digest(), Logger: in.logger.Digest()}},
			Conditions: []metav1.Condition{{Type: v1alpha1.ConditionReady, Status: metav1.ConditionTrue}},
		}
		c.edit(&in)
		got := gate.EvidenceOf(in.e, v1alpha1.Referents{Plant: in.plant, Plan: in.plan, Logger: in.logger})
		if got.Verdict != c.want || got.Change != (v1alpha1.Change{From: "a", To: "b"}) {
			t.Errorf("%s: got %+v, want the verdict %q for a to b", name, got, c.want)
		}
	}
}

func TestARevisionStaysRolledOutWhileItIsInTheHistory(t *testing.T) {
	g := newGate()
	g.Status = v1alpha1.RolloutGateStatus{Live: "b", History: []string{"b", "a"}, Arrival: v1alpha1.ArrivalOverridden}
	for revision, want := range map[string]string{"a": v1alpha1.ReasonRolledOut, "b": v1alpha1.ReasonOverridden, "c": ""} {
		if got := gate.Outcome(g, revision); got != want {
			t.Errorf("%s: got %q, want %q", revision, got, want)
		}
	}
}

func TestAPercentageIsNoWayRoundAMaxTolerance(t *testing.T) {
	g := newGate()
	g.Spec.Require = []v1alpha1.Requirement{{Criterion: "cost", MaxTolerance: new(1.0)}}
	now := v1alpha1.Referents{Plant: &v1alpha1.PlantModel{}, Plan: &v1alpha1.Plan{}}
	e := &v1alpha1.PlanEvaluation{Spec: v1alpha1.PlanEvaluationSpec{
		TolerancePercent: new(0.5), RolloutRef: &v1alpha1.RolloutRef{From: "a", Revision: "b", Criterion: "cost"},
	}}
	for inForce, passes := range map[*float64]int{new(0.9): 1, new(1.1): 0, nil: 0} {
		e.Status = v1alpha1.PlanEvaluationStatus{Verdict: favourable, Tolerance: inForce, Inputs: &v1alpha1.Inputs{Digests: now.Digests(&e.Spec)}}
		status := gate.Status(g, gate.Workload{Exists: true, Revision: "a"}, []gate.Evidence{gate.EvidenceOf(e, now)})
		if len(status.Allowed) != passes {
			t.Errorf("got %+v, want %d passes", status, passes)
		}
	}
}
