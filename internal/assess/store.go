package assess

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/objects"
	"github.com/plangate/plangate/internal/referents"
	"github.com/plangate/plangate/internal/sources"
)

// A Site is the way to one namespace's logs.
type Site interface {
	Secret(ctx context.Context, name string) (*corev1.Secret, error)
	// Network is the way to the servers that spec.logs names.
	Network() sources.Network
	// Path returns the source at a spec.logs.path, without opening it.
	Path(path string) objects.Source
}

// A Store holds what the evaluations of one namespace can refer to.
type Store interface {
	referents.Reader
	// LiveSince returns when the revision that an evaluation's pass replaces took the place of another, or nil.
	LiveSince(ctx context.Context, e *v1alpha1.PlanEvaluation) (*metav1.Time, error)
	Site
}

// Manifests is the Store of objects read from files, by name.
type Manifests struct {
	PlantModels map[string]*v1alpha1.PlantModel
	Plans       map[string]*v1alpha1.Plan
	ConfigMaps  map[string]*corev1.ConfigMap
	Secrets     map[string]*corev1.Secret
	// Dir is the folder of the evaluation's manifest, where a relative path starts.
	Dir string
}

// PlantModel implements Store.
func (m Manifests) PlantModel(_ context.Context, name string) (*v1alpha1.PlantModel, error) {
	return found(m.PlantModels[name])
}

// Plan implements Store.
func (m Manifests) Plan(_ context.Context, name string) (*v1alpha1.Plan, error) {
	return found(m.Plans[name])
}

// ConfigMap implements Store.
func (m Manifests) ConfigMap(_ context.Context, name string) (*corev1.ConfigMap, error) {
	return found(m.ConfigMaps[name])
}

// LiveSince implements Store. Only a gate would know.
func (Manifests) LiveSince(context.Context, *v1alpha1.PlanEvaluation) (*metav1.Time, error) {
	return nil, nil
}

// Secret implements Store.
func (m Manifests) Secret(_ context.Context, name string) (*corev1.Secret, error) {
	return found(m.Secrets[name])
}

// Network implements Store.
func (Manifests) Network() sources.Network { return sources.Network{Personal: true} }

// Path implements Store.
func (m Manifests) Path(path string) objects.Source { return sources.Path(m.Dir, path) }

func found[T v1alpha1.PlantModel | v1alpha1.Plan | corev1.ConfigMap | corev1.Secret](object *T) (*T, error) {
	if object == nil {
		return nil, referents.ErrNotFound
	}
	return object, nil
}
