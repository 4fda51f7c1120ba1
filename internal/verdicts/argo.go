package verdicts

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/gate"
)

const (
	rolloutKind = "Rollout"
	hashLabel   = "rollouts-pod-template-hash"
)

// askedByArgo answers for the two ReplicaSets that an AnalysisRun was started for, so
// a later edit of the Rollout cannot lend it another revision's pass.
func (c Cluster) askedByArgo(ctx context.Context, request *http.Request) (Answer, error) {
	g, err := c.gate(ctx, request.PathValue("namespace"), gate.Name(rolloutKind, request.PathValue("rollout")))
	if err != nil {
		return Answer{}, err
	}
	var sets appsv1.ReplicaSetList
	if err := c.Reader.List(ctx, &sets, client.InNamespace(g.Namespace), client.HasLabels{hashLabel}); err != nil {
		return Answer{}, err
	}
	revisionOf := func(parameter string) (string, error) {
		hash := request.URL.Query().Get(parameter)
		for i := range sets.Items {
			set := &sets.Items[i]
			if owner := metav1.GetControllerOf(set); owner != nil && owner.Kind == rolloutKind && owner.Name == g.Spec.TargetRef.Name && set.Labels[hashLabel] == hash {
				return gate.Revision(g.Spec.PlanFrom, &set.Spec.Template), nil
			}
		}
		return "", fmt.Errorf("the query parameter %s, %.64q, is not the pod template hash of one of the Rollout's ReplicaSets", parameter, hash)
	}
	from, noStable := revisionOf("stable")
	to, noLatest := revisionOf("latest")
	if err := errors.Join(noStable, noLatest); err != nil {
		return Answer{}, err
	}
	if query := request.URL.Query(); query.Get("stable") == query.Get("latest") {
		return Answer{}, errors.New("stable and latest are one ReplicaSet: take them from the podTemplateHashValues Stable and Latest, in a canary's step")
	}
	return c.answer(ctx, g, v1alpha1.Change{From: from, To: to})
}
