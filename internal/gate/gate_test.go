package gate_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/gate"
)

const (
	favourable   = v1alpha1.VerdictFavourable
	unfavourable = v1alpha1.VerdictUnfavourable
	inconclusive = v1alpha1.VerdictInconclusive
	infeasible   = v1alpha1.VerdictInfeasible
	pending      = v1alpha1.Verdict("")
)

var absent = gate.Workload{Enforced: true}

func running(revision string) gate.Workload {
	return gate.Workload{Exists: true, Revision: revision, Enforced: true}
}

func newGate() *v1alpha1.RolloutGate {
	g := &v1alpha1.RolloutGate{}
	g.Generation, g.Status.ObservedGeneration = 1, -1
	g.Spec.TargetRef = v1alpha1.TargetReference{APIGroup: "apps", Kind: "Deployment", Name: "pricer"}
	g.Spec.PlanFrom.Volume = "plan"
	return g
}

func says(from, to string, verdict v1alpha1.Verdict) gate.Evidence {
	return gate.Evidence{Evaluation: from + "-" + to, Change: v1alpha1.Change{From: from, To: to}, Verdict: verdict}
}

func passes(criterion string, tolerance float64) gate.Evidence {
	e := says("a", "b", favourable)
	e.Criterion, e.Tolerance = criterion, tolerance
	return e
}

func TestAPassNeedsEveryEvaluationOfItsPair(t *testing.T) {
	latency := []v1alpha1.Requirement{{Criterion: "latency", MaxTolerance: new(5.0)}}
	for name, c := range map[string]struct {
		require  []v1alpha1.Requirement
		evidence []gate.Evidence
		refusal  string // "" for a pass from a to b
	}{
		"favourable":           {nil, []gate.Evidence{says("a", "b", favourable)}, ""},
		"unfavourable":         {nil, []gate.Evidence{says("a", "b", unfavourable)}, "a-b is Unfavourable"},
		"inconclusive":         {nil, []gate.Evidence{says("a", "b", inconclusive)}, "a-b is Inconclusive"},
		"infeasible":           {nil, []gate.Evidence{says("a", "b", infeasible)}, "InfeasibleEvaluation"},
		"pending":              {nil, []gate.Evidence{says("a", "b", pending)}, "no verdict"},
		"an unknown verdict":   {nil, []gate.Evidence{says("a", "b", favourable), says("a", "b", "Splendid")}, "no verdict"},
		"one of two pending":   {nil, []gate.Evidence{says("a", "b", favourable), says("a", "b", pending)}, "no verdict"},
		"the gravest explains": {nil, []gate.Evidence{says("a", "b", pending), says("a", "b", unfavourable)}, "Unfavourable"},
		"another pair fails":   {nil, []gate.Evidence{says("a", "b", favourable), says("0", "b", unfavourable)}, ""},
		"another pair passes":  {nil, []gate.Evidence{says("0", "b", favourable), says("a", "b", inconclusive)}, "Inconclusive"},
		"a stale pass":         {nil, []gate.Evidence{says("0", "b", favourable)}, `from "0", but "a" is live`},
		"requirement met":      {latency, []gate.Evidence{passes("cost", 9), passes("latency", 5)}, ""},
		"requirement missing":  {latency, []gate.Evidence{passes("cost", 0)}, `criterion "latency"`},
		"requirement too lax":  {latency, []gate.Evidence{passes("latency", 5.01)}, "at most 5"},
		"tolerance is NaN":     {latency, []gate.Evidence{passes("latency", math.NaN())}, "at most 5"},
		"any tolerance":        {[]v1alpha1.Requirement{{Criterion: "latency"}}, []gate.Evidence{passes("latency", 99)}, ""},
		"requirement met for another pair": {latency, []gate.Evidence{
			passes("cost", 0), {Change: v1alpha1.Change{From: "0", To: "b"}, Criterion: "latency", Verdict: favourable},
		}, `criterion "latency"`},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGate()
			g.Spec.Require = c.require
			s := gate.Status(g, running("a"), c.evidence)
			if c.refusal == "" {
				if !slices.Equal(s.Allowed, []v1alpha1.Change{{From: "a", To: "b"}}) || len(s.Held) > 0 {
					t.Errorf("allowed %v and held %v, want only a pass", s.Allowed, s.Held)
				}
			} else if len(s.Allowed) > 0 || len(s.Held) != 1 || s.Held[0].Revision != "b" || !strings.Contains(s.Held[0].Message, c.refusal) {
				t.Errorf("allowed %v and held %v, want b held with %q", s.Allowed, s.Held, c.refusal)
			}
		})
	}
}

func TestHistoryIsAStack(t *testing.T) {
	// In a story, "b+" arrives with a pass, "b!" under an override and "b" with neither.
	// "-" deletes the workload and "?" removes its revision.
	for _, c := range []struct {
		story, history string
		arrival        v1alpha1.Arrival
		bypassed       bool
	}{
		{"a", "a", v1alpha1.ArrivalAdopted, false},
		{"? a!", "a", v1alpha1.ArrivalAdopted, false},
		{"a b+ c+", "c b a", v1alpha1.ArrivalPassed, false},
		{"a b+ c+ d+ e+ f+ g+", "g f e d c b", v1alpha1.ArrivalPassed, false},
		{"a b+ c+ d+ b", "b a", v1alpha1.ArrivalRestored, false},
		{"a b+ a b", "b a", v1alpha1.ArrivalUnapproved, true},
		{"a b!", "b a", v1alpha1.ArrivalOverridden, true},
		{"a b! c+", "c a", v1alpha1.ArrivalPassed, false},
		{"a b c", "c a", v1alpha1.ArrivalUnapproved, true},
		{"a b a", "a", v1alpha1.ArrivalRestored, false},
		{"a b+ -", "b a", v1alpha1.ArrivalPassed, false},
		{"a - b", "b a", v1alpha1.ArrivalUnapproved, true},
		{"a ? b", "b a", v1alpha1.ArrivalUnapproved, true},
		{"a b! - b", "b a", v1alpha1.ArrivalOverridden, true},
	} {
		t.Run(c.story, func(t *testing.T) {
			g := newGate()
			for step := range strings.FieldsSeq(c.story) {
				revision := step[:1]
				workload, evidence := running(revision), []gate.Evidence(nil)
				switch g.Spec.Overrides = nil; step[len(step)-1] {
				case '+':
					evidence = append(evidence, says(g.Status.Live, revision, favourable))
				case '!':
					g.Spec.Overrides = []v1alpha1.Override{{From: g.Status.Live, Revision: revision}}
				case '-':
					workload = absent
				case '?':
					workload = running("")
				}
				g.Status = gate.Status(g, workload, evidence)
			}
			s := g.Status
			if strings.Join(s.History, " ") != c.history || s.Live != s.History[0] || s.Arrival != c.arrival || s.Adopting ||
				meta.IsStatusConditionTrue(s.Conditions, v1alpha1.ConditionBypassed) != c.bypassed {
				t.Errorf("got %+v, want history %s, arrival %s and bypassed %t", s, c.history, c.arrival, c.bypassed)
			}
		})
	}
}

func TestAPassThatWasUsedCountsAfterItsEvaluationIsGone(t *testing.T) {
	g := newGate()
	g.Status = gate.Status(g, running("a"), []gate.Evidence{says("a", "b", favourable)})
	if s := gate.Status(g, running("a"), nil); len(s.Allowed) > 0 {
		t.Errorf("an unused pass outlived its evaluation: %v", s.Allowed)
	}
	if s := gate.Status(g, running("b"), nil); s.Arrival != v1alpha1.ArrivalPassed {
		t.Errorf("arrival = %s", s.Arrival)
	}
	g.Generation++
	if s := gate.Status(g, running("b"), nil); s.Arrival != v1alpha1.ArrivalUnapproved {
		t.Errorf("arrival = %s by a pass for an older spec", s.Arrival)
	}
}

func TestAGateAdoptsOnlyWhileItCanListAllThatIsHeld(t *testing.T) {
	evidence := []gate.Evidence{says("a", "b", favourable), says("z", "b", pending)}
	if s := gate.Status(newGate(), absent, evidence); !s.Adopting || len(s.Held) != 1 {
		t.Errorf("with no live revision, any pair may hold one: got %+v", s)
	}
	if gate.Status(newGate(), running(""), nil).Adopting {
		t.Error("adopting while the workload exists")
	}
	for i := range 128 {
		evidence = append(evidence, says("a", fmt.Sprint(i), unfavourable))
	}
	if s := gate.Status(newGate(), absent, evidence); s.Adopting || len(s.Held) != 128 {
		t.Errorf("adopting is %t with %d of 129 holds listed", s.Adopting, len(s.Held))
	}
}

func TestAGateThatHoldsNothingSaysSo(t *testing.T) {
	for _, c := range []struct {
		workload gate.Workload
		reason   string
		ready    bool
	}{
		{running("a"), v1alpha1.ReasonEnforced, true},
		{absent, v1alpha1.ReasonWorkloadAbsent, true},
		{running(""), v1alpha1.ReasonRevisionNotFound, false},
		{gate.Workload{Exists: true, Revision: "a"}, v1alpha1.ReasonNotEnforced, false},
		{gate.Workload{}, v1alpha1.ReasonNotEnforced, false},
	} {
		g := newGate()
		g.Status = gate.Status(g, c.workload, nil)
		ready := meta.FindStatusCondition(g.Status.Conditions, v1alpha1.ConditionReady)
		if ready.Reason != c.reason || (ready.Status == "True") != c.ready || (gate.Lapse(g) == nil) != c.ready {
			t.Errorf("%+v: got %+v, want %s", c.workload, ready, c.reason)
		}
	}
}

func TestARefusalGivesVerdictIntervalAndEvaluation(t *testing.T) {
	e := says("a", "b", unfavourable)
	e.Difference = v1alpha1.Interval{Value: new(0.25), Lower: new(0.125)}
	want := `"b" is held: PlanEvaluation a-b is Unfavourable: the cost changes by +0.25 [+0.125, unbounded], and the tolerance is 0. Improve the plan.`
	if got := gate.Status(newGate(), running("a"), []gate.Evidence{e}).Held[0].Message; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAStatusWithoutTenuresKeepsItsHistoryAndLearnsThem(t *testing.T) {
	wentLive, now := time.Unix(1e9, 0), time.Unix(2e9, 0)
	led := says("a", "b", favourable)
	led.Plan, led.RolledOut = "B", wentLive
	for name, c := range map[string]struct {
		history  []string
		arrival  v1alpha1.Arrival
		evidence []gate.Evidence
		want     v1alpha1.Tenure
	}{
		"adopted":              {[]string{"b"}, v1alpha1.ArrivalAdopted, nil, v1alpha1.Tenure{Revision: "b", First: true}},
		"with its evaluation":  {[]string{"b", "a"}, v1alpha1.ArrivalPassed, []gate.Evidence{led}, v1alpha1.Tenure{Revision: "b", Since: new(metav1.Unix(1e9+1, 0)), Plans: []v1alpha1.Digest{"B"}}},
		"with that one pruned": {[]string{"b", "a"}, v1alpha1.ArrivalPassed, nil, v1alpha1.Tenure{Revision: "b", Since: new(metav1.Unix(2e9+1, 0))}},
	} {
		g, workload := newGate(), running("b")
		g.Status, workload.Seen = v1alpha1.RolloutGateStatus{ObservedGeneration: 1, Live: "b", Arrival: c.arrival, History: c.history}, now
		if s := gate.Status(g, workload, c.evidence); !slices.Equal(s.History, c.history) || s.Arrival != c.arrival || !equality.Semantic.DeepEqual(s.TenureOf("b"), c.want) {
			t.Errorf("%s: got %+v, want %+v", name, s, c.want)
		}
	}
}
