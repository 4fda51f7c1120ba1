package verdicts

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/gate"
)

// primarySuffix ends the names of Flagger's stable copies of a workload and of its ConfigMaps.
const primarySuffix = "-primary"

var canaryKind = schema.GroupVersionKind{Group: "flagger.app", Version: "v1beta1", Kind: "Canary"}

// askedByFlagger answers for the change from a Canary's primary workload to its target.
// The request's checksum is of no use: at confirm-rollout it is the previous revision's.
func (c Cluster) askedByFlagger(ctx context.Context, request *http.Request) (Answer, error) {
	var hook struct {
		Name      string `json:"name"`
		Namespace string `json:"namespace"`
	}
	if err := json.NewDecoder(request.Body).Decode(&hook); err != nil {
		return Answer{}, fmt.Errorf("read the request's body: %w", err)
	}
	if hook.Name == "" || hook.Namespace == "" {
		return Answer{}, errors.New("the request's body needs the name and the namespace of a Canary")
	}
	canary := &unstructured.Unstructured{}
	canary.SetGroupVersionKind(canaryKind)
	if err := c.Reader.Get(ctx, client.ObjectKey{Namespace: hook.Namespace, Name: hook.Name}, canary); err != nil {
		return Answer{}, err
	}
	target, _, err := unstructured.NestedStringMap(canary.Object, "spec", "targetRef")
	if err != nil {
		return Answer{}, err
	}
	g, err := c.gate(ctx, hook.Namespace, gate.Name(target["kind"], target["name"]))
	if err != nil {
		return Answer{}, err
	}
	from, noPrimary := c.primaryRevision(ctx, g)
	if g.Spec.PlanFrom.Published {
		var published bool
		if from, published = strings.CutSuffix(from, v1alpha1.PublishedSuffix); !published {
			from = ""
		}
	}
	candidate, noTarget := c.Workload(ctx, g)
	if err := errors.Join(noPrimary, noTarget); err != nil {
		return Answer{}, err
	}
	return c.answer(ctx, g, v1alpha1.Change{From: from, To: candidate.Revision})
}

// primaryRevision is what planFrom points to in the template that Flagger last promoted.
func (c Cluster) primaryRevision(ctx context.Context, g *v1alpha1.RolloutGate) (string, error) {
	ofPrimary := g.DeepCopy()
	ofPrimary.Spec.TargetRef.Name += primarySuffix
	ofPrimary.Spec.PlanFrom.Published = false // The name of Flagger's copy ends in its own suffix.
	primary, err := c.Workload(ctx, ofPrimary)
	if err != nil {
		return "", err
	}
	if !primary.Exists {
		return "", fmt.Errorf("%s %s does not exist: wait for Flagger to create it", g.Spec.TargetRef.Kind, ofPrimary.Spec.TargetRef.Name)
	}
	original, renamed := strings.CutSuffix(primary.Revision, primarySuffix)
	if !renamed || g.Spec.PlanFrom.Volume == "" {
		return primary.Revision, nil
	}
	mounted := &corev1.ConfigMap{}
	if err := c.Reader.Get(ctx, client.ObjectKey{Namespace: g.Namespace, Name: primary.Revision}, mounted); err != nil {
		return "", err
	}
	if owner := metav1.GetControllerOf(mounted); owner == nil || owner.Kind != canaryKind.Kind {
		return primary.Revision, nil
	}
	return original, nil
}
