package v1alpha1

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "sigs.k8s.io/json"
)

// A FieldFault says what is wrong with the field at a path.
//
// +kubebuilder:object:generate=false
type FieldFault struct{ Path, Problem string }

// UnmarshalJSON decodes whatever the API server has stored. A schema lets through values that Go's
// types do not, such as 110.00000000000001 for an integer, and one error would end a list or a
// watch of every namespace. So a field that cannot be decoded is left out, and named in Undecodable.
// The other kinds need no such care: users write only texts, booleans and floats in them.
func (e *PlanEvaluation) UnmarshalJSON(text []byte) error {
	type plain PlanEvaluation
	e.Undecodable = FieldFault{}
	if kjson.UnmarshalCaseSensitivePreserveInts(text, (*plain)(e)) == nil {
		return nil
	}
	var outline struct {
		metav1.TypeMeta `json:",inline"`
		Metadata        metav1.ObjectMeta          `json:"metadata"`
		Spec            map[string]json.RawMessage `json:"spec"`
		Status          json.RawMessage            `json:"status"`
	}
	if err := kjson.UnmarshalCaseSensitivePreserveInts(text, &outline); err != nil {
		return err
	}
	*e = PlanEvaluation{TypeMeta: outline.TypeMeta, ObjectMeta: outline.Metadata}
	if kjson.UnmarshalCaseSensitivePreserveInts(outline.Status, &e.Status) != nil {
		e.Status = PlanEvaluationStatus{}
	}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(outline.Spec))) {
		field, err := json.Marshal(map[string]json.RawMessage{name: outline.Spec[name]})
		if err != nil {
			return err
		}
		if err := kjson.UnmarshalCaseSensitivePreserveInts(field, &e.Spec); err != nil {
			e.Undecodable = faultIn(name, err)
		}
	}
	return nil
}

func faultIn(name string, err error) FieldFault {
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
		return FieldFault{"spec." + mistyped.Field, "is the " + mistyped.Value + ", which is not an " + mistyped.Type.String()}
	}
	return FieldFault{"spec." + name, err.Error()}
}
