package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/plangate/plangate/api/v1alpha1"
)

// between returns the plan and evaluation of pricer-v3, which beats pricer-v1 and loses to pricer-v2.
func (s *scene) between(replacements ...string) string {
	return s.example("better.yaml", append([]string{better, "pricer-v3", "[[1.014, 0.424]]", "[[0.35, 0.2]]"}, replacements...)...)
}

func TestAPassIsAComparisonWithTheLivePlan(t *testing.T) {
	t.Parallel()
	s, _ := gatedMarket(t)
	s.apply(s.example("better.yaml"), s.between())
	s.awaitAdmission("pricer-v3")
	s.rollOut(better)
	s.awaitHistory(better, live)

	const from = "name: pricer, from: pricer-v2}"
	for _, mistake := range [][]string{
		{"name: pricer}", from},
		{"name: pricer}", from, "  loggerRef: {name: pricer-v1}\n", ""},
		{"loggerRef: {name: pricer-v1}", "loggerRef: {name: pricer-v2}"},
	} {
		s.apply(s.between(mistake...))
		if status := s.awaitEvaluation("pricer-v3", "Ready=False Unfavourable"); status.Inputs.Baseline == "" {
			t.Errorf("%q has no baseline", mistake)
		}
		s.awaitRefusal("pricer-v3", "Unfavourable")
	}
	// A new gate has not seen the change, but the old evaluation has.
	_, err := s.try([]string{s.example("gate.yaml")}, "replace", "--force", "--filename=-")
	must(t, err)
	s.awaitHistory(better)
	s.awaitRefusal("pricer-v3", "Unfavourable")

	s.apply(s.between("name: pricer}", from+"\n  baselineRef: {name: pricer-v1}"))
	s.awaitEvaluation("pricer-v3", "Stalled=True InvalidInput")
	s.awaitRefusal("pricer-v3", "InvalidInput")
}

// datedLog returns the market's log with a row each second from a time on.
func (s *scene) datedLog(from time.Time) string {
	header, rows, _ := strings.Cut(s.example("logs.csv"), "\n")
	dated := []string{header + "\n"}
	for row := range strings.Lines(rows) {
		_, cells, _ := strings.Cut(row, ",")
		dated = append(dated, from.Add(time.Duration(len(dated))*time.Second).UTC().Format(time.RFC3339)+","+cells)
	}
	return strings.Join(dated, "")
}

func TestRowsFromBeforeARevisionWentLiveAreNotItsLog(t *testing.T) {
	t.Parallel()
	s := newScene(t, shared(t))
	s.startOperator()
	image := func(tag string) string {
		return s.example("deployment.yaml", "registry.k8s.io/pause:3.10", "pricer:"+tag)
	}
	change := func(from, to string) string {
		return fmt.Sprintf(`name: pricer, from: "pricer:%s", revision: "pricer:%s"}`, from, to)
	}
	s.writeLog("logs.csv", s.datedLog(time.Now().Add(-24*time.Hour)))
	s.apply(s.example("market.yaml"), image("1"), s.example("gate.yaml", "volume: plan, published: true", "container: pricer"))
	// The second is applied before its time, and passes on the first image's rows.
	s.apply(s.example("better.yaml", "name: pricer}", change("1", "2")), s.between("name: pricer}", change("2", "3")))
	s.awaitEvaluation("pricer-v3", "Evaluated=True Favourable")
	s.applyOnceAdmitted(image("2"))
	s.awaitHistory("pricer:2", "pricer:1")
	must(t, wantRefusal(s.tryApply(image("3")), "is held"))
	s.awaitEvaluation("pricer-v3", "Stalled=True InvalidInput")
	s.wantOutput("earlier rows are not its log", "get", "planevaluation/pricer-v3", "--output=yaml")

	s.kubectl("delete", "planevaluation", better)
	s.apply(s.between("name: pricer}", change("2", "3")+"\n  baselineRef: {name: pricer-v1}"))
	s.awaitRefusalOf(image("3"), "not the Plan that was evaluated")
	s.apply(s.between("name: pricer}", change("2", "3")+"\n  baselineRef: {name: pricer-v2}"))
	s.awaitRefusalOf(image("3"), "Unfavourable")

	s.writeLog("later.csv", s.datedLog(time.Now().Add(time.Minute)))
	s.apply(s.between("name: pricer}", change("2", "3"), "logs.csv", "later.csv"))
	s.applyOnceAdmitted(image("3"))
	s.awaitHistory("pricer:3", "pricer:2", "pricer:1")

	s.override("pricer:3", "pricer:4")
	s.applyOnceAdmitted(image("4"))
	s.apply(s.between("name: pricer}", change("4", "5")+"\n  baselineRef: {name: pricer-v1}"))
	s.awaitRefusalOf(image("5"), "no evaluation has shown the gate which Plan")
}

func TestTheAutomaticGateFindsTheRevision(t *testing.T) {
	t.Parallel()
	const labels = "      labels: {app: pricer}"
	claim := labels + "\n      annotations: {plangate.dev/plan: " + live + "}"
	for place, with := range map[string]func(revision string) []string{
		"published": func(r string) []string { return []string{live, r, labels, claim} },
		"plain":     func(r string) []string { return []string{live + suffix, r, labels, claim} },
		"image": func(r string) []string {
			return []string{live + suffix, "other", "registry.k8s.io/pause:3.10", r, labels, claim}
		},
		"annotation": func(r string) []string {
			return []string{live + suffix, "other", labels, strings.Replace(claim, live, r, 1)}
		},
	} {
		t.Run(place, func(t *testing.T) {
			s := newScene(t, shared(t))
			s.startOperator()
			s.apply(s.example("market.yaml"), s.example("deployment.yaml", with(live)...), s.example("worse.yaml"))
			s.awaitRefusalOf(s.example("deployment.yaml", with(worse)...), "Unfavourable")
		})
	}
}

func TestTheAutomaticGateWaitsForItsWorkloadAndGivesWay(t *testing.T) {
	t.Parallel()
	s := newScene(t, shared(t))
	s.startOperator()
	s.apply(s.example("market.yaml"), s.example("worse.yaml"), s.example("better.yaml"))
	s.awaitRefusal(worse, "Unfavourable")
	s.rollOut(live)
	s.awaitHistory(live)
	s.rollOut(better)
	s.awaitHistory(better, live)

	isOwn := func() bool {
		return s.awaitGate(func(v1alpha1.RolloutGateStatus) bool { return true }).Name == "deployment-pricer"
	}
	for _, verb := range []string{"create", "apply"} {
		_, err := s.try([]string{s.example("gate.yaml")}, verb, "--filename=-")
		if must(t, err); !isOwn() {
			t.Errorf("the automatic gate outlasts %s", verb)
		}
		if verb == "create" {
			s.awaitHistory(better, live)
		}
		s.kubectl("delete", theGate)
		if s.awaitGateCondition("Ready=True Enforced"); isOwn() {
			t.Error("the gate is back")
		}
		s.awaitRefusal(worse, "is held")
	}
}

func tableOf(revision, table string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {table: %s}}", revision, table)
}

func (s *scene) awaitDataRefused(revision string) {
	s.t.Helper()
	eventually(s.t, func() error {
		if err := s.tryApply(tableOf(revision, "worse"), "--dry-run=server"); !strings.Contains(fmt.Sprint(err), "is a revision of RolloutGate") {
			return fmt.Errorf("other data in %s: %w", revision, err)
		}
		return nil
	})
}

func TestTheDataOfARevisionCannotChange(t *testing.T) {
	t.Parallel()
	s := newScene(t, shared(t))
	router := func(revision string) string { return s.exampleOf("router", "deployment.yaml", "router-v1", revision) }
	s.writeLog("logs.csv", s.exampleOf("router", "logs.csv"))
	operator := s.startOperator()
	s.apply(tableOf("router-v1", "one"), tableOf("router-v2", "two"), tableOf("unrelated", "any"), router("router-v1"),
		s.exampleOf("router", "gate.yaml"), s.exampleOf("router", "better.yaml"))
	s.awaitDataRefused("router-v1")
	s.awaitDataRefused("router-v2")
	s.applyOnceAdmitted(router("router-v2"))
	s.awaitHistory("router-v2", "router-v1")

	operator.stop(t)
	s.apply(tableOf("unrelated", "other"))
	for revision, table := range map[string]string{"router-v1": "one", "router-v2": "two"} {
		s.kubectl("label", "configmap", revision, "team=routing")
		s.awaitDataRefused(revision)
		s.kubectl("delete", "configmap", revision)
		s.awaitDataRefused(revision)
		s.apply(tableOf(revision, table))
	}

	// What gets past the policy is seen, and is no way back.
	s.patch("rolloutgate/deployment-router", `{"spec": {"mode": "Audit"}}`)
	s.applyOnceAdmitted(tableOf("router-v1", "worse"))
	s.apply(tableOf("router-v2", "worse"))
	s.patch("rolloutgate/deployment-router", `{"spec": {"mode": "Enforce"}}`)
	s.startOperator()
	s.awaitGateCondition("Ready=False RevisionChanged")
	s.awaitHistory("router-v2")
	s.apply(tableOf("router-v2", "two"))
	s.awaitGateCondition("Ready=True Enforced")
}

func TestALargeRevisionComesBackOnlyThroughAnApprover(t *testing.T) {
	t.Parallel()
	s := newScene(t, shared(t))
	s.startOperator()
	large := tableOf("router-v1", strings.Repeat("x", 300_000))
	s.apply(large, s.exampleOf("router", "deployment.yaml"), s.exampleOf("router", "gate.yaml"))
	s.awaitDataRefused("router-v1")
	s.kubectl("delete", "configmap", "router-v1")
	s.kubectl("create", "role", "editor", "--verb=*", "--resource=configmaps")
	s.kubectl("create", "rolebinding", "editor", "--role=editor", "--user=editor")
	s.applyAs("editor", tableOf("unrelated", "any"))
	if err := s.tryApply(tableOf("router-v1", "worse"), "--as=editor"); !strings.Contains(fmt.Sprint(err), "An approver may create it again") {
		t.Errorf("an editor got %v", err)
	}
	s.apply(large)
}

func (s *scene) applyAs(user, manifest string) {
	s.t.Helper()
	eventually(s.t, func() error { return s.tryApply(manifest, "--as="+user) })
}

func TestEnvironmentVariablesAreARevision(t *testing.T) {
	t.Parallel()
	s := newScene(t, shared(t))
	s.startOperator()
	with := func(env string) string {
		return s.example("deployment.yaml", "        volumeMounts:", "        env: ["+env+"]\n        volumeMounts:")
	}
	gains := func(kp string) string { return with(`{name: KI, value: "0.2"}, {name: KP, value: "` + kp + `"}`) }
	change := func(kp string) string {
		return `name: pricer, from: "KP=0.3,KI=0.2", revision: "KP=` + kp + `,KI=0.2"}`
	}
	s.apply(s.example("market.yaml"), gains("0.3"), s.example("gate.yaml", "volume: plan, published: true", "env: {container: pricer, names: [KP, KI]}"))
	s.apply(s.example("worse.yaml", "name: pricer}", change("9")), s.example("better.yaml", "name: pricer}", change("1")))
	s.awaitRefusalOf(gains("9"), "Unfavourable")
	for _, hidden := range []string{
		`{name: KI, value: "0.2"}`,
		`{name: KI, value: "0.2"}, {name: KP, value: "$(OTHER)"}`,
		`{name: KI, value: "0.2"}, {name: KP, valueFrom: {configMapKeyRef: {name: gains, key: kp}}}`,
	} {
		s.awaitRefusalOf(with(hidden), "-> no revision is held")
	}
	_, err := s.try(nil, "patch", "deployment/pricer", "--type=json", "--patch",
		`[{"op": "add", "path": "/spec/template/spec/containers/0/env/-", "value": {"name": "KP", "value": "9"}}]`)
	must(t, wantRefusal(err, "Unfavourable"))
	s.kubectl("set", "env", "deployment/pricer", "VERBOSE=true")
	s.applyOnceAdmitted(gains("1"))
	s.awaitHistory("KP=1,KI=0.2", "KP=0.3,KI=0.2")
}

func TestAWorseFirstRevisionIsABypass(t *testing.T) {
	t.Parallel()
	s := newScene(t, shared(t))
	s.startOperator()
	s.apply(s.pricer(worse), s.example("gate.yaml"), s.example("market.yaml"), s.example("worse.yaml"))
	s.awaitGateCondition("Bypassed=True Unapproved")
	s.kubectl("delete", "planevaluation", worse)
	s.override("pricer-v0", worse)
	s.awaitGateCondition("Bypassed=True Unapproved")
	s.override("", worse)
	s.awaitGateCondition("Bypassed=False Adopted")
	s.apply(s.example("worse.yaml"))
	s.awaitGateCondition("Bypassed=True Overridden")
}

func TestAnOverrideThatFollowsAPassInAnOutageIsNoAlarm(t *testing.T) {
	t.Parallel()
	s, operator := gatedMarket(t)
	s.apply(s.example("better.yaml"))
	s.awaitAdmission(better)
	operator.stop(t)
	s.rollOut(better)
	s.override(better, "hotfix")
	s.rollOut("hotfix")
	s.startOperator()
	s.awaitGateCondition("Bypassed=True Overridden")
}

func TestALeftoverOverrideSilencesNoAlert(t *testing.T) {
	t.Parallel()
	s, _ := gatedMarket(t)
	s.patch(theGate, `{"spec": {"mode": "Audit"}}`)
	s.override("pricer-v0", worse)
	s.rollOut(worse)
	s.awaitGateCondition("Bypassed=True Unapproved")
}
