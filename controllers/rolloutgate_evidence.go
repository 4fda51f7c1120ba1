package controllers

import (
	"context"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/gate"
)

// A basis is the version of an evaluation and of each object that its evidence depends on.
type basis struct {
	evaluation, plant, configMap string
	plans                        [3]string
}

// findings holds the evidence of one gate's evaluations, by name. It spares a gate the
// digests of all its plans and logs whenever one evaluation has news.
type findings map[string]finding

type finding struct {
	basis    basis
	evidence gate.Evidence
}

// evidence returns what the evaluations say, and the findings to pass in next time.
func (r *gateReconciler) evidence(ctx context.Context, evaluations []v1alpha1.PlanEvaluation, earlier findings) ([]gate.Evidence, findings, error) {
	all, found := make([]gate.Evidence, len(evaluations)), make(findings, len(evaluations))
	for i := range evaluations {
		e := &evaluations[i]
		f, err := r.finding(ctx, e, earlier[e.Name])
		if err != nil {
			return nil, nil, err
		}
		all[i], found[e.Name] = f.evidence, f
	}
	return all, found, nil
}

func (r *gateReconciler) finding(ctx context.Context, e *v1alpha1.PlanEvaluation, earlier finding) (finding, error) {
	now, b, err := r.referents(ctx, e)
	if err != nil {
		return finding{}, err
	}
	if ref := e.Spec.ConfigMapRef(); ref != nil && e.Spec.Interval == nil && e.Status.Verdict != "" {
		key := client.ObjectKey{Namespace: e.Namespace, Name: ref.Name}
		if b.configMap, err = versionOf(ctx, r.client, "ConfigMap", key); err != nil || b == earlier.basis {
			return earlier, err
		}
		if now.ConfigMap, err = r.logs.latest().get(ctx, key); client.IgnoreNotFound(err) != nil {
			return finding{}, err
		}
		if b.configMap = ""; now.ConfigMap != nil {
			b.configMap = now.ConfigMap.ResourceVersion
		}
	}
	if b == earlier.basis {
		return earlier, nil
	}
	return finding{b, gate.EvidenceOf(e, now)}, nil
}

// referents returns e's plant and plans, which must not be changed, and their versions.
func (r *gateReconciler) referents(ctx context.Context, e *v1alpha1.PlanEvaluation) (v1alpha1.Referents, basis, error) {
	var (
		plant *v1alpha1.PlantModel
		plans [3]*v1alpha1.Plan
		errs  [4]error
	)
	b := basis{evaluation: e.ResourceVersion}
	for i, ref := range []*v1alpha1.Reference{&e.Spec.PlanRef, e.Spec.LoggerRef, e.Spec.BaselineRef} {
		if ref == nil {
			continue
		}
		if plans[i], errs[i] = find(ctx, r.client, e.Namespace, ref.Name, &v1alpha1.Plan{}, client.UnsafeDisableDeepCopy); plans[i] != nil {
			b.plans[i] = plans[i].ResourceVersion
		}
	}
	if name := e.Spec.PlantRef.Name; name != "" {
		if plant, errs[3] = find(ctx, r.client, e.Namespace, name, &v1alpha1.PlantModel{}, client.UnsafeDisableDeepCopy); plant != nil {
			b.plant = plant.ResourceVersion
		}
	}
	return v1alpha1.Referents{Plant: plant, Plan: plans[0], Logger: plans[1], Baseline: plans[2]}, b, errors.Join(errs[:]...)
}
