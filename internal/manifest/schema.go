package manifest

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	kjson "sigs.k8s.io/json"

	"github.com/plangate/plangate/internal/spelling"
)

// A schema is what the API server does to a new object of one kind.
type schema struct {
	structure *structuralschema.Structural
	values    validation.SchemaValidator
	rules     *cel.Validator
}

func compile(external *apiextensionsv1.JSONSchemaProps) (*schema, error) {
	var props apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(external, &props, nil); err != nil {
		return nil, err
	}
	structure, err := structuralschema.NewStructural(&props)
	if err != nil {
		return nil, err
	}
	values, _, err := validation.NewSchemaValidator(&props)
	if err != nil {
		return nil, err
	}
	return &schema{structure, values, cel.NewValidator(structure, true, celconfig.PerCallLimit)}, nil
}

// admit validates an object, and returns it with its defaults.
func (s *schema) admit(text []byte) ([]byte, error) {
	var u unstructured.Unstructured
	problems, err := kjson.UnmarshalStrict(text, &u.Object)
	if err != nil {
		return nil, err
	}
	for _, path := range pruning.PruneWithOptions(u.Object, s.structure, true, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}) {
		problems = append(problems, s.unknown(path))
	}
	if len(problems) > 0 {
		return nil, joinProblems(problems)
	}
	// A status in a manifest is ignored, so it can never pass for a verdict.
	delete(u.Object, "status")
	defaulting.PruneNonNullableNullsWithoutDefaults(u.Object, s.structure)
	defaulting.Default(u.Object, s.structure)

	faults := validation.ValidateCustomResource(nil, u.Object, s.values)
	faults = append(faults, listtype.ValidateListSetsAndMaps(nil, s.structure, u.Object)...)
	if len(faults) == 0 {
		faults, _ = s.rules.Validate(context.Background(), nil, s.structure, u.Object, nil, celconfig.RuntimeCELCostBudget)
	}
	if len(faults) > 0 {
		return nil, joinFields(faults)
	}
	return json.Marshal(u.Object)
}

// unknown describes a field that the schema lacks, with the one that was likely meant.
func (s *schema) unknown(path string) error {
	steps := strings.Split(path, ".")
	parent := *s.structure
	for _, step := range steps[:len(steps)-1] {
		name, _, _ := strings.Cut(step, "[")
		for parent = parent.Properties[name]; parent.Items != nil; {
			parent = *parent.Items
		}
	}
	if near, ok := spelling.Nearest(steps[len(steps)-1], slices.Sorted(maps.Keys(parent.Properties))); ok {
		return fmt.Errorf("unknown field %q; did you mean %q?", path, near)
	}
	return fmt.Errorf("unknown field %q", path)
}
