package controllers

import (
	"context"
	"encoding/json"
	"errors"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/gate"
)

// +kubebuilder:rbac:groups="",resources=configmaps,verbs=get;create

// publisher is the field manager that the admission policy expects of a published Plan.
const publisher = client.FieldOwner("plangate-publisher")

// copies reads what is stored under the revisions' names. Other gates are read past the
// cache, so that no two tie one name to different plans.
func (r *gateReconciler) copies(ctx context.Context, g *v1alpha1.RolloutGate, revisions []string) (map[string]gate.Copies, error) {
	var gates v1alpha1.RolloutGateList
	if err := r.server.List(ctx, &gates, client.InNamespace(g.Namespace)); err != nil {
		return nil, err
	}
	claims := map[string]v1alpha1.Digest{}
	for _, other := range gates.Items {
		for _, p := range other.Status.Published {
			if other.Name != g.Name {
				claims[p.Revision] = p.Digest
			}
		}
	}
	copies := map[string]gate.Copies{}
	for _, revision := range revisions {
		name := revision + v1alpha1.PublishedSuffix
		if len(validation.IsDNS1123Subdomain(name)) > 0 {
			continue
		}
		plan, planErr := find(ctx, r.client, g.Namespace, revision, &v1alpha1.Plan{})
		configMap, err := find(ctx, r.server, g.Namespace, name, &corev1.ConfigMap{})
		if err := errors.Join(planErr, err); err != nil {
			return nil, err
		}
		copies[revision] = gate.Copies{Plan: plan.Digest(), ConfigMap: publishedDigest(configMap), Claimed: claims[revision]}
	}
	return copies, nil
}

// publishedDigest returns the digest of the plan in a ConfigMap, or "" for nil. One that
// can be edited, or holds anything else, has the digest of no plan.
func publishedDigest(c *corev1.ConfigMap) v1alpha1.Digest {
	switch {
	case c == nil:
		return ""
	case c.Immutable == nil || !*c.Immutable || len(c.Data)+len(c.BinaryData) != 1:
		return v1alpha1.DigestOf(nil)
	default:
		return v1alpha1.DigestOf([]byte(c.Data[v1alpha1.PublishedKey]))
	}
}

// publish creates the ConfigMaps that the gate's stored status lists and the namespace
// lacks. They have no owner, so that a workload keeps its plan when plangate is removed.
func (r *gateReconciler) publish(ctx context.Context, g *v1alpha1.RolloutGate, copies map[string]gate.Copies) error {
	var errs []error
	for _, p := range g.Status.Published {
		if copies[p.Revision].ConfigMap != "" {
			continue
		}
		if err := r.publishPlan(ctx, g.Namespace, p); err != nil {
			r.recorder.Eventf(g, nil, corev1.EventTypeWarning, v1alpha1.ReasonPlanNotPublished, "Publish", "Could not publish Plan %s: %.512v", p.Revision, err)
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

func (r *gateReconciler) publishPlan(ctx context.Context, namespace string, p v1alpha1.Publication) error {
	plan, err := find(ctx, r.client, namespace, p.Revision, &v1alpha1.Plan{})
	if err != nil || plan.Digest() != p.Digest {
		return err
	}
	content, err := json.Marshal(plan.Spec)
	if err != nil {
		return err
	}
	configMap := &corev1.ConfigMap{Immutable: new(true), Data: map[string]string{v1alpha1.PublishedKey: string(content)}}
	configMap.Namespace, configMap.Name = namespace, p.Revision+v1alpha1.PublishedSuffix
	configMap.Labels = map[string]string{"app.kubernetes.io/managed-by": "plangate"}
	err = r.client.Create(ctx, configMap, publisher)
	if apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		return nil
	}
	return client.IgnoreAlreadyExists(err)
}
