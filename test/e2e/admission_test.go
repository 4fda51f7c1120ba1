package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/plangate/plangate/api/v1alpha1"
)

func TestOnlyTheBetterPlanIsAdmitted(t *testing.T) {
	t.Parallel()
	s, _ := gatedMarket(t)
	s.apply(s.example("worse.yaml"), s.example("infeasible.yaml"), s.example("better.yaml"))

	d := s.awaitEvaluation(worse, "Ready=False Unfavourable").Difference
	refusal := s.awaitRefusal(worse, "PlanEvaluation pricer-lavish is Unfavourable")
	if interval := fmt.Sprintf("[%+.4g, %+.4g]", *d.Lower, *d.Upper); !strings.Contains(refusal, interval) {
		t.Errorf("the refusal lacks the interval %s: %s", interval, refusal)
	}
	s.awaitEvaluation(infeasible, "InfeasibleEvaluation=True PlanUnstable")
	s.awaitRefusal(infeasible, "InfeasibleEvaluation: PlanUnstable")

	s.rollOut(better)
	s.awaitGateCondition("Bypassed=False Passed")
	if verdict := s.awaitEvaluation(better, "Ready=True RolledOut").Verdict; verdict != v1alpha1.VerdictFavourable {
		t.Errorf("the verdict became %q once the revision was live", verdict)
	}
	eventually(t, func() error {
		reasons := s.kubectl("get", "events", "--field-selector=involvedObject.kind=RolloutGate", "--output=jsonpath={.items[*].reason}")
		for _, want := range []string{"Adopted", "Held", "Allowed", "Passed"} {
			if !strings.Contains(reasons, want) {
				return fmt.Errorf("no event %s among %s", want, reasons)
			}
		}
		return nil
	})
}

func TestAnUnapprovedRevisionIsNeverStored(t *testing.T) {
	t.Parallel()
	s, _ := gatedMarket(t)
	var before appsv1.DeploymentList
	must(t, s.Client.List(t.Context(), &before, client.InNamespace(s.namespace)))
	stored, err := kubernetes.NewForConfigOrDie(s.Config).AppsV1().Deployments(s.namespace).
		Watch(t.Context(), metav1.ListOptions{ResourceVersion: before.ResourceVersion})
	must(t, err)
	defer stored.Stop()

	for trial := range 10 {
		name := fmt.Sprintf("%s-%d", worse, trial)
		together := []string{s.example("worse.yaml", worse, name), s.pricer(name)}
		if trial%2 == 1 {
			slices.Reverse(together)
		}
		_, err := s.try(together, "apply", "--filename=-")
		must(t, wantRefusal(err, "is held"))
		// Keep at it while the evaluation runs and the gate's status changes.
		eventually(t, func() error {
			err := s.tryApply(s.pricer(name))
			must(t, wantRefusal(err, "is held"))
			return wantRefusal(err, "Unfavourable")
		})
	}

	s.kubectl("annotate", "deployment/pricer", "trials=over")
	for event := range stored.ResultChan() {
		d, ok := event.Object.(*appsv1.Deployment)
		if !ok || d.Spec.Template.Spec.Volumes[0].ConfigMap.Name != live+suffix {
			t.Fatalf("stored: %+v", event.Object)
		}
		if d.Annotations["trials"] == "over" {
			return
		}
	}
	t.Fatal("the watch ended before the last write")
}

func TestRestartScaleAndUndoWorkWhileAPlanIsHeld(t *testing.T) {
	t.Parallel()
	s, _ := gatedMarket(t)
	s.startControllers("deployment,replicaset")
	awaitRevision := func(number string) {
		s.kubectl("wait", "deployment/pricer", "--timeout=1m", `--for=jsonpath={.metadata.annotations.deployment\.kubernetes\.io/revision}=`+number)
	}
	awaitRevision("1")
	s.apply(s.example("better.yaml"), s.example("worse.yaml", "name: pricer}", "name: pricer, from: pricer-v2}"))
	s.rollOut(better)
	awaitRevision("2")
	s.awaitRefusal(worse, "Unfavourable")

	s.kubectl("scale", "deployment/pricer", "--replicas=2")
	s.kubectl("rollout", "undo", "deployment/pricer")
	s.awaitHistory(live)
	awaitRevision("3")
	s.kubectl("rollout", "restart", "deployment/pricer")
	awaitRevision("4")
	s.kubectl("set", "env", "deployment/pricer", "VERBOSE=true")

	// What was undone has left the history, and needs its pass again.
	s.kubectl("delete", "planevaluation", better)
	s.awaitRefusal(better, "no evaluation has passed it")
	_, err := s.try(nil, "rollout", "undo", "deployment/pricer", "--to-revision=2")
	must(t, wantRefusal(err, "no evaluation has passed it"))
}

func TestAPassFromAnotherRevisionAdmitsNothing(t *testing.T) {
	t.Parallel()
	s, operator := gatedMarket(t)
	s.apply(s.example("better.yaml"), s.example("better.yaml", better, "rival"))
	s.awaitAdmission("rival")
	s.awaitAdmission(better)

	operator.stop(t)
	s.rollOut(better)
	s.awaitRefusal("rival", "no status yet")

	s.startOperator()
	s.awaitRefusal("rival", `from "pricer-v1", but "pricer-v2" is live`)
	s.kubectl("delete", "deployment/pricer")
	s.awaitGateCondition("Ready=True WorkloadAbsent")
	s.awaitRefusal("rival", `from "pricer-v1", but "pricer-v2" is live`)
}

func TestAPassEndsWithItsInputs(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		change  func(*scene)
		refusal string
	}{
		"evaluation deleted": {func(s *scene) { s.kubectl("delete", "planevaluation", better) }, "no evaluation has passed it"},
		"evaluation edited":  {func(s *scene) { s.patch("planevaluation/"+better, `{"spec": {"tolerance": -10}}`) }, "Unfavourable"},
		"plan deleted":       {func(s *scene) { s.kubectl("delete", "plan", better) }, "ReferenceNotFound"},
		"plant edited":       {func(s *scene) { s.patch("plantmodel/market", `{"spec": {"actions": ["fee"]}}`) }, "InvalidInput"},
		"plan replaced": {func(s *scene) {
			s.kubectl("delete", "plan", better)
			s.apply(s.example("worse.yaml", worse, better))
		}, "Unfavourable"},
		"a second evaluation fails": {func(s *scene) {
			s.apply(s.example("worse.yaml", "name: pricer}", "name: pricer, revision: pricer-v2}"))
		}, "pricer-lavish is Unfavourable"},
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := gatedMarket(t)
			s.apply(s.example("better.yaml"))
			s.awaitAdmission(better)
			c.change(s)
			s.awaitRefusal(better, c.refusal)
		})
	}
}

func TestARequirementHoldsFromTheMomentItIsWritten(t *testing.T) {
	t.Parallel()
	s, operator := gatedMarket(t)
	s.apply(s.example("better.yaml"))
	s.awaitAdmission(better)

	operator.stop(t)
	s.patch(theGate, `{"spec": {"require": [{"criterion": "latency", "maxTolerance": 5}]}}`)
	s.awaitRefusal(better, "no status yet")

	s.startOperator()
	s.apply(s.example("better.yaml", better, "guardrail", "name: pricer}", "name: pricer, revision: pricer-v2, criterion: latency}\n  tolerance: 6"))
	s.awaitEvaluation("guardrail", "Ready=True Favourable")
	s.awaitRefusal(better, `criterion "latency" and a tolerance of at most 5`)
	s.patch("planevaluation/guardrail", `{"spec": {"tolerance": 5}}`)
	s.awaitAdmission(better)
}

func TestTheGateHoldsAndAnOverrideWorksWhileTheOperatorIsStopped(t *testing.T) {
	t.Parallel()
	s, operator := gatedMarket(t)
	s.apply(s.example("worse.yaml"))
	s.awaitRefusal(worse, "Unfavourable")

	operator.stop(t)
	s.awaitRefusal(worse, "Unfavourable")
	s.apply(s.example("better.yaml"))
	s.awaitRefusal(better, "no evaluation has passed it")
	s.kubectl("rollout", "restart", "deployment/pricer")

	s.override("pricer-v0", worse)
	s.awaitRefusal(worse, "no status yet")
	s.override(live, worse)
	s.rollOut(worse)
	s.awaitAdmission(live)

	operator = s.startOperator()
	s.awaitGateCondition("Bypassed=True Overridden")
	if verdict := s.awaitEvaluation(worse, "Ready=True Overridden").Verdict; verdict != v1alpha1.VerdictUnfavourable {
		t.Errorf("the override made the verdict %q", verdict)
	}

	// It arrived without a pass, so there is no way back to it, whatever the status still says.
	operator.stop(t)
	s.override(worse, "hotfix")
	s.rollOut("hotfix")
	s.awaitRefusal(worse, "no status yet")
	s.startOperator()
	s.awaitHistory("hotfix", live)
	s.awaitRefusal(worse, `"hotfix" is live`)
}

func TestUndoDropsWhatItLeavesWhileTheOperatorIsStopped(t *testing.T) {
	t.Parallel()
	s, operator := gatedMarket(t)
	s.apply(s.example("better.yaml"))
	s.rollOut(better)
	s.awaitHistory(better, live)
	operator.stop(t)
	s.rollOut(live)
	s.awaitRefusal(better, "no status yet")
}

func TestAGateWithoutAStatusAdmitsOnlyOverrides(t *testing.T) {
	t.Parallel()
	s := newScene(t, shared(t))
	s.apply(s.example("gate.yaml"))
	s.awaitRefusal(live, "no status yet")
	s.override("", live)
	s.rollOut(live)
	s.awaitRefusal(better, "no status yet")
	s.kubectl("rollout", "restart", "deployment/pricer")
	s.kubectl("create", "deployment", "ungated", "--image=other")
}

func TestCreationIsJudged(t *testing.T) {
	t.Parallel()
	s := newScene(t, shared(t))
	s.startOperator()
	// Without market.yaml the evaluation is pending.
	s.apply(s.example("gate.yaml"), s.example("better.yaml"))
	s.awaitGateCondition("Ready=True WorkloadAbsent")
	s.awaitRefusal(better, "no verdict")

	s.rollOut(live)
	s.awaitGateCondition("Bypassed=False Adopted")

	s.kubectl("delete", "deployment/pricer")
	s.awaitGateCondition("Ready=True WorkloadAbsent")
	s.awaitRefusal("unheard-of", `"pricer-v1" -> "unheard-of" is held`)
	s.awaitAdmission(live)
	s.apply(s.example("market.yaml"))
	s.rollOut(better)
	s.awaitHistory(better, live)
}

func TestEveryFormOfPlanFromIsJudged(t *testing.T) {
	t.Parallel()
	const (
		image  = "registry.k8s.io/pause:3.10"
		labels = "      labels: {app: pricer}"
	)
	annotated := func(revision string) []string {
		return []string{labels, labels + "\n      annotations: {example.com/plan: " + revision + "}"}
	}
	for planFrom, c := range map[string]struct {
		with    func(revision string) []string
		without []string
	}{
		"volume: plan":                 {func(r string) []string { return []string{live + suffix, r} }, []string{"name: plan", "name: other"}},
		"container: pricer":            {func(r string) []string { return []string{image, r} }, []string{"- name: pricer", "- name: other"}},
		"annotation: example.com/plan": {annotated, nil},
	} {
		t.Run(planFrom, func(t *testing.T) {
			s := newScene(t, shared(t))
			s.startOperator()
			s.apply(s.example("market.yaml"), s.example("deployment.yaml", c.with(live)...), s.example("gate.yaml", "volume: plan, published: true", planFrom))
			s.apply(s.example("worse.yaml"), s.example("better.yaml"))
			s.awaitRefusalOf(s.example("deployment.yaml", c.with(worse)...), "Unfavourable")
			s.awaitRefusalOf(s.example("deployment.yaml", c.without...), `"pricer-v1" -> no revision is held`)
			eventually(t, func() error { return s.tryApply(s.example("deployment.yaml", c.with(better)...)) })
			s.awaitHistory(better, live)
		})
	}
}

func TestARefusalIsOneShortLine(t *testing.T) {
	t.Parallel()
	s := newScene(t, shared(t))
	s.startOperator()
	const labels = "      labels: {app: pricer}"
	workload := strings.Repeat("w", 240)
	annotated := func(revision string) string {
		return s.example("deployment.yaml", "\n  name: pricer\n", "\n  name: "+workload+"\n",
			labels, fmt.Sprintf("%s\n      annotations: {plangate.dev/plan: %q}", labels, revision))
	}
	from, held := strings.Repeat("f", 200), strings.Repeat("two\nlines", 50)
	s.apply(s.example("market.yaml"), annotated(from), s.example("worse.yaml",
		worse, strings.Repeat("e", 253), "name: pricer}", fmt.Sprintf("name: %s, from: %s, revision: %q}", workload, from, held)))

	for revision, saying := range map[string]string{
		held:                      "Unfavourable",
		strings.Repeat("t", 200):  "no evaluation has passed it",
		strings.Repeat("t", 9000): "no evaluation has passed it",
		"line\nbreak":             "no evaluation has passed it",
	} {
		if refusal := s.awaitRefusalOf(annotated(revision), saying); len(refusal) >= 1024 || strings.Contains(refusal, "\n") {
			t.Errorf("%d bytes: %s", len(refusal), refusal)
		}
	}
}
