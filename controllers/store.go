package controllers

import (
	"context"
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/sources"
)

// A clusterStore is the assess.Store of one namespace: its objects, and its own
// folder of the log volume.
type clusterStore struct {
	// ConfigMaps and Secrets are read directly, so that the cache need not hold the content of all.
	cached, direct client.Reader
	logsDir        string
	allowed        []netip.Prefix
	namespace      string
}

func (s clusterStore) in(namespace string) clusterStore {
	s.namespace = namespace
	return s
}

// PlantModel implements assess.Store.
func (s clusterStore) PlantModel(ctx context.Context, name string) (*v1alpha1.PlantModel, error) {
	plant := &v1alpha1.PlantModel{}
	return plant, s.get(ctx, s.cached, name, plant)
}

// Plan implements assess.Store.
func (s clusterStore) Plan(ctx context.Context, name string) (*v1alpha1.Plan, error) {
	plan := &v1alpha1.Plan{}
	return plan, s.get(ctx, s.cached, name, plan)
}

// ConfigMap implements assess.Store.
func (s clusterStore) ConfigMap(ctx context.Context, name string) (*corev1.ConfigMap, error) {
	configMap := &corev1.ConfigMap{}
	return configMap, s.get(ctx, s.direct, name, configMap)
}

// Secret implements assess.Store. One without the label is as good as absent.
func (s clusterStore) Secret(ctx context.Context, name string) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	if err := s.get(ctx, s.direct, name, secret); err != nil {
		return nil, err
	}
	if secret.Labels[v1alpha1.SecretLabel] != "true" {
		return nil, assess.ErrNotFound
	}
	return secret, nil
}

// secretVersion changes with a labelled Secret, and is empty without one.
func (s clusterStore) secretVersion(ctx context.Context, ref *v1alpha1.Reference) (string, error) {
	if ref == nil {
		return "", nil
	}
	secret := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}}
	err := s.cached.Get(ctx, client.ObjectKey{Namespace: s.namespace, Name: ref.Name}, secret)
	return secret.ResourceVersion, client.IgnoreNotFound(err)
}

func (s clusterStore) get(ctx context.Context, from client.Reader, name string, into client.Object) error {
	err := from.Get(ctx, client.ObjectKey{Namespace: s.namespace, Name: name}, into)
	if apierrors.IsNotFound(err) {
		return assess.ErrNotFound
	}
	return err
}

// Network implements assess.Store.
func (s clusterStore) Network() sources.Network { return sources.Network{Allowed: s.allowed} }

// Path implements assess.Store.
func (s clusterStore) Path(path string) logs.Source {
	return sources.Confined(s.logsDir, s.namespace, path)
}
