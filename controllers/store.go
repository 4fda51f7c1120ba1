package controllers

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/logs"
)

// A clusterStore is the assess.Store of one namespace: its objects, and its own
// folder of the log volume.
type clusterStore struct {
	// ConfigMaps are read directly, so that the cache need not hold the content of all.
	cached, direct client.Reader
	logsDir        string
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

func (s clusterStore) get(ctx context.Context, from client.Reader, name string, into client.Object) error {
	err := from.Get(ctx, client.ObjectKey{Namespace: s.namespace, Name: name}, into)
	if apierrors.IsNotFound(err) {
		return assess.ErrNotFound
	}
	return err
}

// Path implements assess.Store.
func (s clusterStore) Path(path string) logs.Source {
	return logs.Single(path, func(context.Context) (io.ReadCloser, error) { return s.open(path) })
}

// open opens a regular file that lies, symbolic links followed, within the
// namespace's folder. Its errors reach status, and so leave out the volume's path.
func (s clusterStore) open(path string) (io.ReadCloser, error) {
	if !filepath.IsLocal(path) {
		return nil, &logs.InputError{Source: path, Problem: "must be relative to the namespace's folder of the log volume, and stay within it"}
	}
	if s.logsDir == "" {
		return nil, errors.New("the operator has no log volume: start it with --logs-dir, or use configMapRef")
	}
	folder, err := os.OpenRoot(filepath.Join(s.logsDir, s.namespace))
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return nil, fmt.Errorf("folder %s of the log volume: %w", s.namespace, err)
	}
	defer folder.Close()

	// Without O_NONBLOCK, opening a named pipe would hold a turn for ever.
	file, err := folder.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = &logs.InputError{Source: path, Problem: "is not a regular file"}
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
