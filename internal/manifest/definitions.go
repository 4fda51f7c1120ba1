package manifest

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/config/crd"
	"github.com/plangate/plangate/internal/spelling"
)

// definitions holds the embedded CRDs by kind, and compiles each at its first use.
type definitions struct {
	crds     map[string]*apiextensionsv1.CustomResourceDefinition
	compiled map[string]*schema
}

// find returns the schema of one of plangate's kinds, and nil for another's kind.
// A type that was meant to be plangate's is an error, lest an evaluation go unseen.
func (d *definitions) find(t metav1.TypeMeta) (*schema, error) {
	if err := d.load(); err != nil {
		return nil, err
	}
	definition, known := d.crds[t.Kind]
	group, _, _ := strings.Cut(t.APIVersion, "/")
	_, nearGroup := spelling.Nearest(group, []string{v1alpha1.GroupVersion.Group, "plangate"})
	switch {
	case !nearGroup && (!known || t.Kind == "Plan" && strings.Contains(group, ".")): // Other projects have a Plan.
		return nil, nil
	case t.APIVersion != v1alpha1.GroupVersion.String():
		return nil, fmt.Errorf("apiVersion: is %q, but must be %s", t.APIVersion, v1alpha1.GroupVersion)
	case !known:
		return nil, fmt.Errorf("kind: must be one of %s", strings.Join(slices.Sorted(maps.Keys(d.crds)), ", "))
	}
	var err error
	if d.compiled[t.Kind] == nil {
		d.compiled[t.Kind], err = compile(definition.Spec.Versions[0].Schema.OpenAPIV3Schema)
	}
	return d.compiled[t.Kind], err
}

func (d *definitions) load() error {
	if d.crds != nil {
		return nil
	}
	d.crds, d.compiled = map[string]*apiextensionsv1.CustomResourceDefinition{}, map[string]*schema{}
	return fs.WalkDir(crd.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := crd.Files.ReadFile(name)
		if err != nil {
			return err
		}
		definition := new(apiextensionsv1.CustomResourceDefinition)
		err = yaml.Unmarshal(text, definition)
		d.crds[definition.Spec.Names.Kind] = definition
		return err
	})
}
