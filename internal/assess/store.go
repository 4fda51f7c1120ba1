package assess

import (
	"context"
	"errors"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/logs"
)

// ErrNotFound is a Store's answer for an object that it does not have.
var ErrNotFound = errors.New("not found")

// A Store holds what the evaluations of one namespace can refer to.
type Store interface {
	PlantModel(ctx context.Context, name string) (*v1alpha1.PlantModel, error)
	Plan(ctx context.Context, name string) (*v1alpha1.Plan, error)
	ConfigMap(ctx context.Context, name string) (*corev1.ConfigMap, error)
	// Path returns the source at a spec.logs.path, without opening it.
	Path(path string) logs.Source
}

// Manifests is the Store of objects read from files, by name.
type Manifests struct {
	PlantModels map[string]*v1alpha1.PlantModel
	Plans       map[string]*v1alpha1.Plan
	ConfigMaps  map[string]*corev1.ConfigMap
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

// Path implements Store.
func (m Manifests) Path(path string) logs.Source {
	if !filepath.IsAbs(path) {
		path = filepath.Join(m.Dir, path)
	}
	return logs.File(path)
}

func found[T v1alpha1.PlantModel | v1alpha1.Plan | corev1.ConfigMap](object *T) (*T, error) {
	if object == nil {
		return nil, ErrNotFound
	}
	return object, nil
}
