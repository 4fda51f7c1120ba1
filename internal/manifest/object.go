package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"
)

// An object is a document of known kind that is not yet validated.
type object struct {
	document
	metav1.TypeMeta
	file            *file
	namespace, name string
}

func (o object) String() string {
	if o.name == "" {
		return fmt.Sprintf("%s at line %d", o.Kind, o.line)
	}
	return o.Kind + " " + o.name
}

func (f *file) objects() ([]object, error) {
	documents, err := f.documents()
	if err != nil {
		return nil, err
	}
	var objects []object
	for _, d := range documents {
		if objects, err = f.appendObjects(objects, d); err != nil {
			return nil, fmt.Errorf("the document at line %d %w", d.line, err)
		}
	}
	return objects, nil
}

// appendObjects appends the object in a document, or the items of a list.
func (f *file) appendObjects(objects []object, d document) ([]object, error) {
	if string(d.json) == "null" {
		return objects, nil
	}
	var outline struct {
		metav1.TypeMeta `json:",inline"`
		Metadata        struct {
			Namespace string `json:"namespace"`
			Name      string `json:"name"`
		} `json:"metadata"`
		Items []json.RawMessage `json:"items"`
	}
	// A field of the wrong type stays empty here, and is named if the object is kept.
	err := kjson.UnmarshalCaseSensitivePreserveInts(d.json, &outline)
	if outline.APIVersion == "" || outline.Kind == "" {
		return nil, errors.New("is not a Kubernetes object: it needs the fields apiVersion and kind")
	}
	if !strings.HasSuffix(outline.Kind, "List") {
		return append(objects, object{d, outline.TypeMeta, f, outline.Metadata.Namespace, outline.Metadata.Name}), nil
	}
	for i := 0; i < len(outline.Items) && err == nil; i++ {
		d.json = outline.Items[i]
		if objects, err = f.appendObjects(objects, d); err != nil {
			return nil, fmt.Errorf("has items[%d], which %w", i, err)
		}
	}
	if err != nil {
		return nil, errors.New("is a list whose items or metadata have the wrong type")
	}
	return objects, nil
}

// decode fills in a typed object as if it had just been created.
func decode(text []byte, into metav1.Object) error {
	strict, err := kjson.UnmarshalStrict(text, into)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return errors.New(explainType(mistyped.Field, mistyped.Type.String(), mistyped.Value))
	} else if err != nil {
		return err
	}
	if len(strict) > 0 {
		return joinProblems(strict)
	}
	into.SetGeneration(1)
	// The namespace may be left to kubectl's context.
	return joinFields(apivalidation.ValidateObjectMetaAccessor(into, into.GetNamespace() != "", apivalidation.NameIsDNSSubdomain, field.NewPath("metadata")))
}
