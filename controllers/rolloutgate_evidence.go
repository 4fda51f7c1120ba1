package controllers

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/gate"
)

// A basis is the version of an evaluation and of each object that its evidence depends on.
type basis struct {
	evaluation, plant, configMap string
	plans                        [4]string
	liveSince                    metav1.Time
}

// findings holds the evidence of one gate's evaluations, by name. It spares a gate the
// digests of all its plans and logs whenever one evaluation has news.
type findings map[string]finding

type finding struct {
	basis    basis
	evidence gate.Evidence
}

// swapFindings stores those of a workload's gate, which may be nil, and returns the ones before.
func (r *gateReconciler) swapFindings(key client.ObjectKey, next findings) findings {
	r.mu.Lock()
	defer r.mu.Unlock()
	earlier := r.findings[key]
	if delete(r.findings, key); next != nil {
		r.findings[key] = next
	}
	return earlier
}

// evidence returns what a gate's evaluations say, and the findings to pass in next time.
func (r *gateReconciler) evidence(ctx context.Context, g *v1alpha1.RolloutGate, evaluations []v1alpha1.PlanEvaluation, earlier findings) ([]gate.Evidence, findings, error) {
	all, found := make([]gate.Evidence, len(evaluations)), make(findings, len(evaluations))
	for i := range evaluations {
		e := &evaluations[i]
		f, err := r.finding(ctx, g, e, earlier[e.Name])
		if err != nil {
			return nil, nil, err
		}
		all[i], found[e.Name] = f.evidence, f
	}
	return all, found, nil
}

func (r *gateReconciler) finding(ctx context.Context, g *v1alpha1.RolloutGate, e *v1alpha1.PlanEvaluation, earlier finding) (finding, error) {
	now, b, err := r.referents(ctx, e, g.Status.TenureOf(e.Spec.From()).Since)
	if err != nil {
		return finding{}, err
	}
	if ref := e.Spec.ConfigMapRef(); ref != nil && gate.ReadsConfigMap(e) {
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
func (r *gateReconciler) referents(ctx context.Context, e *v1alpha1.PlanEvaluation, since *metav1.Time) (v1alpha1.Referents, basis, error) {
	var (
		plant *v1alpha1.PlantModel
		plans [4]*v1alpha1.Plan
		errs  [5]error
	)
	b := basis{evaluation: e.ResourceVersion, liveSince: ptr.Deref(since, metav1.Time{})}
	for i, ref := range []*v1alpha1.Reference{&e.Spec.PlanRef, e.Spec.LoggerRef, e.Spec.BaselineRef, {Name: e.Spec.From()}} {
		if ref == nil {
			continue
		}
		if plans[i], errs[i] = find(ctx, r.client, e.Namespace, ref.Name, &v1alpha1.Plan{}, client.UnsafeDisableDeepCopy); plans[i] != nil {
			b.plans[i] = plans[i].ResourceVersion
		}
	}
	if name := e.Spec.PlantRef.Name; name != "" {
		if plant, errs[4] = find(ctx, r.client, e.Namespace, name, &v1alpha1.PlantModel{}, client.UnsafeDisableDeepCopy); plant != nil {
			b.plant = plant.ResourceVersion
		}
	}
	now := v1alpha1.Referents{Plant: plant, Plan: plans[0], Logger: plans[1], Baseline: plans[2]}
	return now.Replacing(&e.Spec, plans[3], since), b, errors.Join(errs[:]...)
}
