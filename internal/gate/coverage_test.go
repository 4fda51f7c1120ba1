package gate_test

import (
	"os"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/plangate/plangate/internal/gate"
)

type (
	policy  = admissionv1.ValidatingAdmissionPolicy
	binding = admissionv1.ValidatingAdmissionPolicyBinding
)

func shipped[Object policy | binding](t *testing.T, file string) (object Object) {
	t.Helper()
	content, err := os.ReadFile("../../config/admission/" + file)
	if err == nil {
		err = yaml.UnmarshalStrict(content, &object)
	}
	if err != nil {
		t.Fatal(err)
	}
	return object
}

func TestANarrowedPolicyDoesNotCover(t *testing.T) {
	gated := &metav1.LabelSelector{MatchLabels: map[string]string{"gated": "true"}}
	type setup struct {
		gate.Subject
		policy  policy
		binding binding
		match   *admissionv1.MatchResources
		others  []binding
	}
	for name, c := range map[string]struct {
		edit func(*setup)
		want bool
	}{
		"as shipped":          {func(*setup) {}, true},
		"kube-system":         {func(s *setup) { s.NamespaceLabels["kubernetes.io/metadata.name"] = "kube-system" }, false},
		"plangate-system":     {func(s *setup) { s.NamespaceLabels["kubernetes.io/metadata.name"] = "plangate-system" }, false},
		"unlabelled":          {func(s *setup) { s.match.ObjectSelector = gated }, false},
		"labelled":            {func(s *setup) { s.match.ObjectSelector, s.Workload.Labels = gated, gated.MatchLabels }, true},
		"absent":              {func(s *setup) { s.match.ObjectSelector, s.Workload = gated, nil }, true},
		"creation only":       {func(s *setup) { s.match.ResourceRules[0].Operations = []admissionv1.OperationType{admissionv1.Create} }, false},
		"other kinds":         {func(s *setup) { s.match.ResourceRules[0].Resources = []string{"daemonsets"} }, false},
		"all kinds":           {func(s *setup) { s.match.ResourceRules[0].Resources = []string{"*"} }, true},
		"other names":         {func(s *setup) { s.match.ResourceRules[0].ResourceNames = []string{"other"} }, false},
		"excluded":            {func(s *setup) { s.match.ExcludeResourceRules = s.match.ResourceRules }, false},
		"somebody else's":     {func(s *setup) { s.policy.Spec.ParamKind = nil }, false},
		"unbound":             {func(s *setup) { s.binding.Spec.PolicyName = "other" }, false},
		"warns only":          {func(s *setup) { s.binding.Spec.ValidationActions[0] = admissionv1.Warn }, false},
		"a narrowed binding":  {func(s *setup) { s.binding.Spec.MatchResources = &admissionv1.MatchResources{NamespaceSelector: gated} }, false},
		"it fails open":       {func(s *setup) { s.others = s.others[1:] }, false},
		"ConfigMaps are free": {func(s *setup) { s.others = s.others[:1] }, false},
		"other gates":         {func(s *setup) { s.binding.Spec.ParamRef.Selector = gated }, false},
	} {
		s := setup{
			Subject: gate.Subject{Gate: newGate(), NamespaceLabels: map[string]string{}, Workload: &metav1.ObjectMeta{}},
			policy:  shipped[policy](t, "policy.yaml"),
			binding: shipped[binding](t, "binding.yaml"),
			others:  []binding{*gate.FailClosedBinding(), shipped[binding](t, "configmaps-binding.yaml")},
		}
		s.match = s.policy.Spec.MatchConstraints
		c.edit(&s)
		policies := []policy{s.policy, shipped[policy](t, "fail-closed-policy.yaml"), shipped[policy](t, "configmaps-policy.yaml")}
		if got := s.Enforced(policies, append(s.others, s.binding)); got != c.want {
			t.Errorf("%s: enforced is %t", name, got)
		}
	}
}
