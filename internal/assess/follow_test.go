package assess

import (
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/assess/assesstest"
)

func followingScene(t *testing.T) scene {
	s := newScene(t)
	s.e.Spec.Interval = &metav1.Duration{Duration: time.Minute}
	return s
}

// look evaluates this log, stores the status and checks its state.
func (s scene) look(t *testing.T, log, state, reason, says string) {
	t.Helper()
	s.ConfigMaps["logs"].Data["log.csv"] = log
	s.e.Status = Evaluate(t.Context(), s, s.e).Status
	wantState(t, s.e.Status, state, reason, says)
	if passes := s.e.Status.Verdict == v1alpha1.VerdictFavourable; passes != (state == "Ready") {
		t.Errorf("verdict %q in state %s", s.e.Status.Verdict, state)
	}
}

func TestALogIsFollowedFromNothingToAPass(t *testing.T) {
	s := followingScene(t)
	for _, log := range []string{"", assesstest.Log(0), assesstest.Log(1)} {
		s.look(t, log, "Reconciling", "AwaitingRows", "Append rows")
	}
	s.look(t, assesstest.Log(50), "Reconciling", "TooFewEffectiveSamples", "")
	s.look(t, assesstest.Log(3000), "Ready", "Favourable", "anytime-valid")
	if once := newScene(t); *Evaluate(t.Context(), once, once.e).Status.Difference.Upper >= *s.e.Status.Difference.Upper {
		t.Error("repeated looks cost nothing in width")
	}
}

func TestAnInconclusiveLookWaitsForRows(t *testing.T) {
	s := followingScene(t)
	s.e.Spec.Tolerance = 0.158 - 0.744
	s.look(t, assesstest.Log(3000), "Reconciling", "Inconclusive", "Wait for about")
}

func TestAPassStandsUntilTheLogsSpeakAgainstThePlan(t *testing.T) {
	for reason, c := range map[string]struct {
		verdict v1alpha1.Verdict
		upper   *float64
		stands  bool
	}{
		"Inconclusive":           {"Inconclusive", new(1.0), true},
		"TooFewEffectiveSamples": {"Infeasible", nil, true},
		"Unfavourable":           {"Unfavourable", new(1.0), false},
		"PlanUnstable":           {"Infeasible", nil, false},
		"LimitsBind":             {"Infeasible", nil, false},
		"Inconclusive unbounded": {"Inconclusive", nil, false},
	} {
		s := followingScene(t)
		s.e.Spec.TolerancePercent = new(5.0)
		s.look(t, assesstest.Log(3000), "Ready", "Favourable", "")
		r := s.job(t).newReport()
		r.Status.Verdict, r.Status.Inputs.Logs = c.verdict, &v1alpha1.LogsRead{RowsRead: 4000}
		if c.verdict != v1alpha1.VerdictInfeasible {
			r.Status.Difference = &v1alpha1.Interval{Upper: c.upper}
		}
		r.conclude(metav1.ConditionTrue, strings.Fields(reason)[0])
		r.weighPass()
		if (r.Status.Verdict == v1alpha1.VerdictFavourable) != c.stands || (r.Status.Following.Pass != nil) != c.stands {
			t.Errorf("%s: status %+v", reason, r.Status)
		} else if c.stands && *r.Status.Tolerance != *s.e.Status.Tolerance {
			t.Errorf("%s: the pass stands under another tolerance, %g", reason, *r.Status.Tolerance)
		}
	}
}

func TestAPassIsWithdrawnWhenAFailedCheckPutsItInDoubt(t *testing.T) {
	s := followingScene(t)
	s.look(t, assesstest.Log(3000), "Ready", "Favourable", "")
	for _, c := range []struct {
		failed     string
		difference float64
		shift      *float64
		stands     bool
	}{
		{"", 0.1, nil, true},
		{loop.DriftCheck, 0.1, new(0.0), false},
		{loop.DriftCheck, -0.1, new(0.05), false},
		{"Linearity", -0.1, new(0.05), true},
		{"Linearity", -0.1, new(0.2), false},
		{"Linearity", -0.1, nil, false},
	} {
		r := Report{Status: *s.e.Status.DeepCopy()}
		for i, check := range r.Status.Checks {
			if check.Name == c.failed {
				r.Status.Checks[i].Passed, r.Status.Checks[i].Shift = false, c.shift
			}
		}
		r.Status.Verdict, r.Status.Difference = v1alpha1.VerdictInconclusive, &v1alpha1.Interval{Value: &c.difference, Upper: new(1.0)}
		r.conclude(metav1.ConditionTrue, "Inconclusive")
		r.weighPass()
		if c.stands {
			wantState(t, r.Status, "Ready", "Favourable", "that stands")
		} else {
			wantState(t, r.Status, "Reconciling", "Inconclusive", "is withdrawn: a failed check")
		}
		if (r.Status.Following.Pass != nil) != c.stands {
			t.Errorf("%+v: pass %+v", c, r.Status.Following.Pass)
		}
	}
}

func TestAPassIsWithdrawnWhenTheSLOIsNoLongerSurelyKept(t *testing.T) {
	s := followingScene(t)
	s.look(t, assesstest.Log(3000), "Ready", "Favourable", "")
	for _, c := range []struct {
		upper               *float64
		state, reason, says string
	}{
		{new(0.0005), "Ready", "Favourable", "that stands"},
		{new(0.002), "Reconciling", "Inconclusive", "is withdrawn: the SLO"},
		{nil, "Reconciling", "Inconclusive", "is withdrawn: the SLO"},
	} {
		r := Report{Status: *s.e.Status.DeepCopy()}
		r.Status.Verdict = v1alpha1.VerdictInconclusive
		r.Status.SLO = &v1alpha1.SLOStatus{Tolerance: 0.001, Difference: v1alpha1.Interval{Value: new(0.0), Upper: c.upper}}
		r.conclude(metav1.ConditionTrue, "Inconclusive")
		r.weighPass()
		wantState(t, r.Status, c.state, c.reason, c.says)
	}
}

func TestAPassIsNotInheritedByAnotherPlan(t *testing.T) {
	s := followingScene(t)
	s.look(t, assesstest.Log(3000), "Ready", "Favourable", "")
	s.Plans["v2"] = assesstest.Logger()
	wantState(t, s.job(t).Pending().Status, "Reconciling", "Evaluating", "")
	s.look(t, assesstest.Log(3000), "Reconciling", "Inconclusive", "")
}

func TestABadRowHoldsTheGateUntilItIsMended(t *testing.T) {
	s := followingScene(t)
	s.look(t, assesstest.Log(3000), "Ready", "Favourable", "")
	s.look(t, assesstest.Log(3000)+"3000,much,1\n", "Stalled", "InvalidInput", "row 3002")
	s.look(t, assesstest.Log(3100), "Ready", "Favourable", "")
}

func TestARewrittenLogHoldsUntilTheSpecChanges(t *testing.T) {
	s := followingScene(t)
	s.look(t, assesstest.Log(3000), "Ready", "Favourable", "")

	// Not even the loss of the ConfigMap makes it forget how the log began.
	delete(s.ConfigMaps, "logs")
	s.e.Status = Evaluate(t.Context(), s, s.e).Status
	s.ConfigMaps["logs"] = assesstest.ConfigMap()

	rotated := strings.Replace(assesstest.Log(4000), strings.TrimPrefix(assesstest.Log(10), assesstest.Log(0)), "", 1)
	s.look(t, rotated, "Stalled", "LogsRewritten", "no longer begins with")
	s.look(t, assesstest.Log(4000), "Stalled", "LogsRewritten", "change the evaluation's spec")
	s.e.Generation++
	s.look(t, rotated, "Ready", "Favourable", "")
}
