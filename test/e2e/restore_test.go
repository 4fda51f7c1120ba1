package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/plangate/plangate/api/v1alpha1"
)

// backUp returns the objects of some kinds as a backup restores them: without status, owners or identity.
func (s *scene) backUp(kinds string) (manifests []string) {
	s.t.Helper()
	var list unstructured.UnstructuredList
	must(s.t, json.Unmarshal([]byte(s.kubectl("get", kinds, "--output=json")), &list))
	for _, item := range list.Items {
		delete(item.Object, "status")
		for _, field := range []string{"namespace", "uid", "resourceVersion", "generation", "creationTimestamp", "ownerReferences"} {
			unstructured.RemoveNestedField(item.Object, "metadata", field)
		}
		text, err := item.MarshalJSON()
		must(s.t, err)
		manifests = append(manifests, string(text))
	}
	return manifests
}

func (s *scene) create(manifests []string) {
	s.t.Helper()
	for _, manifest := range manifests {
		_, err := s.try([]string{manifest}, "create", "--filename=-")
		must(s.t, err)
	}
}

// withoutLogs returns a new namespace, which has no folder in the log volume of this scene's operator.
func (s *scene) withoutLogs() *scene { return newScene(s.t, s.cluster) }

func (s *scene) wantRunningGatedAndAbleToUndo() {
	s.t.Helper()
	s.awaitHistory(better, live)
	s.awaitGateCondition("Ready=True Enforced")
	s.awaitEvaluation(better, "Ready=True RolledOut")
	s.awaitPublished(better)
	s.awaitRefusal(worse, "is held")
	s.rollOut(live)
	s.awaitGateCondition("Bypassed=False Restored")
	s.awaitPublished(live)
}

func TestARestoredNamespaceRunsIsGatedAndCanUndo(t *testing.T) {
	t.Parallel()
	for _, gate := range []string{"own", "automatic"} {
		t.Run(gate, func(t *testing.T) {
			s := newScene(t, shared(t))
			operator := s.startOperator()
			if s.apply(s.example("market.yaml"), s.pricer(live), s.example("better.yaml")); gate == "own" {
				s.apply(s.example("gate.yaml"))
			}
			s.awaitPublished(better)
			s.rollOut(better)
			s.awaitHistory(better, live)
			s.awaitEvaluation(better, "Ready=True RolledOut")
			configMaps, workloads := s.backUp("configmaps"), s.backUp("deployments")
			plans, gates := s.backUp("planevaluations,plans,plantmodels"), s.backUp("rolloutgates")

			// Velero's order. The operator is quicker, and has made a gate of its own.
			velero := s.withoutLogs()
			velero.create(slices.Concat(configMaps, workloads, plans))
			velero.awaitGate(func(status v1alpha1.RolloutGateStatus) bool { return status.Live == better })
			velero.create(gates)
			velero.wantRunningGatedAndAbleToUndo()

			gitOps := s.withoutLogs()
			gitOps.create(slices.Concat(gates, plans))
			gitOps.awaitEvaluation(better, "Ready=True RolledOut")
			gitOps.awaitRefusal(worse, "is held")
			gitOps.create(workloads)
			gitOps.wantRunningGatedAndAbleToUndo()

			operator.stop(t)
			outage := s.withoutLogs()
			outage.create(slices.Concat(gates, plans))
			outage.awaitRefusal(worse, "no status yet")
			outage.create(workloads)
		})
	}
}

func TestANamespaceComesBackFromItsManifestsAlone(t *testing.T) {
	t.Parallel()
	s := newScene(t, shared(t))
	s.startOperator()
	s = s.withoutLogs()
	s.apply(s.example("market.yaml"), s.example("gate.yaml"), s.example("better.yaml"))
	s.awaitEvaluation(better, "Ready=True Adoptable")
	s.rollOut(better)
	// Nothing says that it ever passed.
	s.awaitGateCondition("Bypassed=True Unapproved")
	s.awaitPublished(better)
	s.override("", better)
	s.awaitGateCondition("Bypassed=False Adopted")
	s.wantRunningGatedAndAbleToUndo()
}

func TestARestoredBindingDoesNotLeaveTheGatesOpen(t *testing.T) {
	t.Parallel()
	s, _ := gatedMarket(t)
	const owner = `{"metadata": {"ownerReferences": [{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
		"name": "rolloutgates.plangate.dev", "uid": "of-the-old-cluster"}]}}`
	for _, binding := range []string{"validatingadmissionpolicybinding/plangate", failClosedBinding} {
		s.patch(binding, owner)
	}
	uid := s.kubectl("get", "crd/rolloutgates.plangate.dev", "--output=jsonpath={.metadata.uid}")
	eventually(t, func() error {
		main := s.kubectl("get", "validatingadmissionpolicybinding/plangate", "--output=jsonpath={.metadata.ownerReferences}")
		if other := s.kubectl("get", failClosedBinding, "--output=jsonpath={.metadata.ownerReferences}"); main != "" || !strings.Contains(other, uid) {
			return fmt.Errorf("the owners are %s and %s", main, other)
		}
		return nil
	})
	// The garbage collector may be quicker.
	s.kubectl("delete", failClosedBinding, "--wait=false")
	s.kubectl("wait", "--for=create", failClosedBinding, "--timeout=1m")
	s.awaitGateCondition("Ready=True Enforced")
}
