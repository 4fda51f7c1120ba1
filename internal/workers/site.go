package workers

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/plangate/plangate/internal/objects"
	"github.com/plangate/plangate/internal/referents"
	"github.com/plangate/plangate/internal/sources"
)

// A podSite is the assess.Site of a pod: its mounts, either of which may be absent, and the
// operator's own way out.
type podSite struct {
	credentials, claim string
	network            sources.Network
}

// Secret implements assess.Site. A pod has only the one that its evaluation names.
func (s podSite) Secret(context.Context, string) (*corev1.Secret, error) {
	if s.credentials == "" {
		return nil, referents.ErrNotFound
	}
	data, err := readSecret(s.credentials)
	return &corev1.Secret{Data: data}, err
}

// Network implements assess.Site.
func (s podSite) Network() sources.Network { return s.network }

// Path implements assess.Site.
func (s podSite) Path(path string) objects.Source {
	if s.claim == "" || !filepath.IsLocal(path) {
		return objects.Source{Name: path, List: func(context.Context) ([]objects.Object, error) {
			return nil, &objects.InputError{Source: path, Problem: "must be relative to the claim in spec.workers.claimRef, and stay within it"}
		}}
	}
	return sources.Confined(filepath.Dir(s.claim), filepath.Base(s.claim), path)
}

// readSecret reads a mounted Secret. Names that begin with two dots are the kubelet's own.
func readSecret(dir string) (map[string][]byte, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	data := map[string][]byte{}
	for _, entry := range entries {
		if key := entry.Name(); !strings.HasPrefix(key, "..") {
			if data[key], err = os.ReadFile(filepath.Join(dir, key)); err != nil {
				return nil, err
			}
		}
	}
	return data, nil
}
