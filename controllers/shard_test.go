package controllers_test

import (
	"context"
	"testing"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess/assesstest"
)

func TestAGateWithdrawsThePassOfAnEvaluationThatNoOperatorAnswers(t *testing.T) {
	n := newTenant(t)
	ours := labels.Set{"team": "water"}
	n.shard.Selector = ours.AsSelector()
	n.startOperator()
	e, plant, plan, logs := assesstest.Evaluation(), assesstest.Plant(), assesstest.Better(), assesstest.ConfigMap()
	e.Labels, e.Spec.RolloutRef = ours, &v1alpha1.RolloutRef{Name: "pump"}
	n.create(plant, plan, logs, assesstest.Logger(), e)
	awaitPasses := func(when string, passes int) {
		t.Helper()
		var gates v1alpha1.RolloutGateList
		n.until("the gate "+when, func(ctx context.Context) error {
			gates = v1alpha1.RolloutGateList{}
			return n.List(ctx, &gates)
		}, func() bool {
			return len(gates.Items) == 1 && len(gates.Items[0].Status.Allowed) == passes && len(gates.Items[0].Status.Held) == 1-passes
		})
	}
	awaitPasses("at first", 1)
	n.edit(e, func() { e.Labels = nil })

	n.edit(logs, func() { logs.Data["log.csv"] = assesstest.Log(100) })
	awaitPasses("with other logs", 0)
	n.edit(logs, func() { logs.Data = assesstest.ConfigMap().Data })
	awaitPasses("with the logs restored", 1)
	n.must(n.Delete(t.Context(), logs))
	awaitPasses("without logs", 0)
	n.create(assesstest.ConfigMap())
	awaitPasses("with the logs back", 1)
	n.edit(plant, func() { plant.Spec.Dynamics = assesstest.Dynamics() })
	awaitPasses("with another plant", 0)
	n.edit(plant, func() { plant.Spec.Dynamics = nil })
	awaitPasses("with the plant restored", 1)
	n.must(n.Delete(t.Context(), plan))
	awaitPasses("without the plan", 0)
	n.wantUntouched(e)
}
