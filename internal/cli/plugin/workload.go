package plugin

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/gate"
)

// liveRevision returns the revision that the admission policy would take a change to start from.
// It reads the workload, since the gate's status falls behind while the operator is down.
func (c cluster) liveRevision(ctx context.Context, g *v1alpha1.RolloutGate) (string, error) {
	workload, _, err := gate.Read(g, func(kind gate.Kind, name string) (*unstructured.Unstructured, error) {
		answer := c.get(kind.Resource, name).AbsPath("/apis", kind.Group, kind.Version).Do(ctx)
		if err := answer.Error(); apierrors.IsNotFound(err) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		body, _ := answer.Raw()
		object := &unstructured.Unstructured{}
		return object, object.UnmarshalJSON(body)
	})
	if err == nil && !workload.Exists {
		return g.Status.Live, nil
	}
	return workload.Revision, err
}
