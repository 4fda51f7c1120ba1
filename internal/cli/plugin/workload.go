package plugin

import (
	"context"
	"encoding/json"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/gate"
)

// liveRevision returns the revision that the admission policy would take a change to start from.
// It reads the workload, since the gate's status falls behind while the operator is down.
func (c cluster) liveRevision(ctx context.Context, g *v1alpha1.RolloutGate) (string, error) {
	return c.revisionOf(ctx, g, g.Spec.TargetRef.Kind, g.Spec.TargetRef.Name)
}

func (c cluster) revisionOf(ctx context.Context, g *v1alpha1.RolloutGate, kind, name string) (string, error) {
	group := "/apis/apps/v1"
	if kind == "Rollout" {
		group = "/apis/argoproj.io/v1alpha1"
	}
	answer := c.get(strings.ToLower(kind)+"s", name).AbsPath(group).Do(ctx)
	switch err := answer.Error(); {
	case apierrors.IsNotFound(err):
		return g.Status.Live, nil
	case err != nil:
		return "", err
	}
	var workload struct {
		Spec struct {
			Template    corev1.PodTemplateSpec `json:"template"`
			WorkloadRef corev1.ObjectReference `json:"workloadRef"`
		} `json:"spec"`
	}
	body, _ := answer.Raw()
	if err := json.Unmarshal(body, &workload); err != nil {
		return "", err
	}
	if ref := workload.Spec.WorkloadRef; ref.Kind == "Deployment" {
		return c.revisionOf(ctx, g, ref.Kind, ref.Name)
	}
	return gate.Revision(g.Spec.PlanFrom, &workload.Spec.Template), nil
}
