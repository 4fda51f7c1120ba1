package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/gate"
)

// evaluationsOf lists the evaluations whose rolloutRef names a gate's workload.
func (c cluster) evaluationsOf(ctx context.Context, g *v1alpha1.RolloutGate) ([]v1alpha1.PlanEvaluation, error) {
	var all v1alpha1.PlanEvaluationList
	err := c.list(ctx, "planevaluations", &all)
	return slices.DeleteFunc(all.Items, func(e v1alpha1.PlanEvaluation) bool {
		ref := e.Spec.RolloutRef
		return ref == nil || gate.Name(ref.Kind, ref.Name) != gate.Target(g)
	}), err
}

// currentVerdict returns an evaluation's verdict if it is for the objects in the cluster now, or else "".
func (c cluster) currentVerdict(ctx context.Context, e *v1alpha1.PlanEvaluation) (v1alpha1.Verdict, error) {
	if e.Status.Verdict == "" || e.DeletionTimestamp != nil {
		return "", nil
	}
	var (
		now  v1alpha1.Referents
		errs [7]error
	)
	if name := e.Spec.PlantRef.Name; name != "" {
		now.Plant, errs[0] = fetchObject(ctx, c.get("plantmodels", name), &v1alpha1.PlantModel{})
	}
	now.Plan, errs[1] = c.plan(ctx, &e.Spec.PlanRef)
	now.Logger, errs[2] = c.plan(ctx, e.Spec.LoggerRef)
	now.Baseline, errs[3] = c.plan(ctx, e.Spec.BaselineRef)
	if ref := e.Spec.ConfigMapRef(); ref != nil && e.Spec.Interval == nil {
		now.ConfigMap, errs[4] = fetchObject(ctx, c.get("configmaps", ref.Name).AbsPath("/api/v1"), &corev1.ConfigMap{})
	}
	if ref := e.Spec.RolloutRef; ref != nil {
		var (
			from *v1alpha1.Plan
			g    *v1alpha1.RolloutGate
		)
		if len(validation.IsDNS1123Subdomain(e.Spec.From())) == 0 {
			from, errs[5] = c.plan(ctx, &v1alpha1.Reference{Name: e.Spec.From()})
		}
		g, errs[6] = c.gateOf(ctx, ref.Kind, ref.Name)
		now = now.Replacing(&e.Spec, from, cmp.Or(g, &v1alpha1.RolloutGate{}).Status.TenureOf(e.Spec.From()).Since)
	}
	if err := errors.Join(errs[:]...); err != nil {
		return "", err
	}
	return e.CurrentVerdict(now), nil
}

func (c cluster) plan(ctx context.Context, ref *v1alpha1.Reference) (*v1alpha1.Plan, error) {
	if ref == nil {
		return nil, nil
	}
	return fetchObject(ctx, c.get("plans", ref.Name), &v1alpha1.Plan{})
}
