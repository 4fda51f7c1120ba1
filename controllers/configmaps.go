package controllers

import (
	"context"
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// keptConfigMaps bounds the logs in memory to as many MiB.
const keptConfigMaps = 32

// configMaps fetches the ConfigMaps that hold logs, and keeps those that were last used.
type configMaps struct {
	// versions says which version is the present one, and server has the content.
	versions, server client.Reader
	kept             *lru.Cache
}

func newConfigMaps(versions, server client.Reader) configMaps {
	return configMaps{versions, server, lru.New(keptConfigMaps)}
}

// latest returns a view that is never behind the API server.
func (c configMaps) latest() configMaps {
	c.versions = c.server
	return c
}

// get returns a ConfigMap that is shared, and must not be changed. All its content is in
// BinaryData, which is read without a copy.
func (c configMaps) get(ctx context.Context, key client.ObjectKey) (*corev1.ConfigMap, error) {
	if entry, ok := c.kept.Get(key); ok {
		kept := entry.(*corev1.ConfigMap)
		if version, err := versionOf(ctx, c.versions, "ConfigMap", key); err != nil || version == kept.ResourceVersion {
			return kept, err
		}
	}
	fetched := &corev1.ConfigMap{}
	if err := c.server.Get(ctx, key, fetched); err != nil {
		c.kept.Remove(key)
		return nil, err
	}
	content := map[string][]byte{}
	maps.Copy(content, fetched.BinaryData)
	for name, text := range fetched.Data {
		content[name] = []byte(text)
	}
	fetched.Annotations, fetched.Data, fetched.BinaryData = nil, nil, content
	c.kept.Add(key, fetched)
	return fetched, nil
}

// versionOf returns the version of a ConfigMap or a Secret, or "" if there is none.
func versionOf(ctx context.Context, reader client.Reader, kind string, key client.ObjectKey) (string, error) {
	object := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: kind}}
	err := reader.Get(ctx, key, object)
	return object.ResourceVersion, client.IgnoreNotFound(err)
}
