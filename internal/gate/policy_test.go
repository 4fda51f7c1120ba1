package gate_test

import (
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/plangate/plangate/api/v1alpha1"
)

// An admitter runs the shipped policy's expressions as the API server does. old is nil for a creation.
type admitter func(g *v1alpha1.RolloutGate, old, next *appsv1.Deployment) bool

func newAdmitter(t *testing.T) admitter {
	t.Helper()
	p := shipped[policy](t, "policy.yaml")
	compiler, err := cel.NewCompositedCompiler(environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()))
	if err != nil {
		t.Fatal(err)
	}
	declared := cel.OptionalVariableDeclarations{HasParams: true}
	for _, v := range p.Spec.Variables {
		compiler.CompileAndStoreVariable(&validating.Variable{Name: v.Name, Expression: v.Expression}, declared, environment.StoredExpressions)
	}
	validation := compiler.CompileCondition([]cel.ExpressionAccessor{&validating.ValidationCondition{Expression: p.Spec.Validations[0].Expression}}, declared, environment.StoredExpressions)
	kind, resource := appsv1.SchemeGroupVersion.WithKind("Deployment"), appsv1.SchemeGroupVersion.WithResource("deployments")
	scheme := runtime.NewScheme()
	if err := appsv1.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	return func(g *v1alpha1.RolloutGate, old, next *appsv1.Deployment) bool {
		var stored runtime.Object
		if old != nil {
			stored = old
		}
		attributes := admission.NewAttributesRecord(next, stored, kind, "", "pricer", resource, "", admission.Update, nil, false, nil)
		request, err := admission.NewVersionedAttributes(attributes, kind, admission.NewObjectInterfacesFromScheme(scheme))
		if err != nil {
			t.Fatal(err)
		}
		results, _, err := validation.ForInput(t.Context(), request, cel.CreateAdmissionRequest(request.Attributes, metav1.GroupVersionResource(resource), metav1.GroupVersionKind(kind)),
			cel.OptionalVariableBindings{VersionedParams: g}, nil, celconfig.RuntimeCELCostBudget)
		if err != nil || results[0].Error != nil {
			t.Fatal(err, results)
		}
		return results[0].EvalResult.Value() == true
	}
}
