package assess

import (
	"math"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/assess/assesstest"
	"github.com/plangate/plangate/internal/logs"
)

// compareWith makes a plan the baseline, as "v0".
func (s scene) compareWith(baseline *v1alpha1.Plan) {
	baseline.Name = "v0"
	s.Plans["v0"], s.e.Spec.BaselineRef = baseline, &v1alpha1.Reference{Name: "v0"}
}

func TestABaselineIsNamedAndIsAnInput(t *testing.T) {
	s := newScene(t)
	s.compareWith(assesstest.Worse())
	s.e.Spec.RolloutRef = &v1alpha1.RolloutRef{}
	s.e.Status = Evaluate(t.Context(), s, s.e).Status
	wantState(t, s.e.Status, "Ready", "Favourable", "against baseline v0's")
	if cost := *s.e.Status.Baseline.Value; math.Abs(cost-3.52) > 1 || s.e.Spec.From() != "v0" || !s.job(t).Settled() {
		t.Errorf("the baseline costs %g, and the pass is from %q", cost, s.e.Spec.From())
	}
	if s.compareWith(assesstest.Better()); s.job(t).Settled() {
		t.Error("the verdict outlasts its baseline")
	}
}

func TestAPercentageIsOfTheBaseline(t *testing.T) {
	// The plan gains 79%, but only 25% against the logger without its dither.
	for percent, want := range map[float64]v1alpha1.Verdict{-10: "Favourable", -30: "Inconclusive", -150: "Unfavourable"} {
		s := newScene(t)
		s.e.Spec.TolerancePercent = &percent
		status := Evaluate(t.Context(), s, s.e).Status
		if status.Verdict != want || *status.Tolerance != percent/100**status.Baseline.Value {
			t.Errorf("%g%%: %s under a tolerance of %g", percent, status.Verdict, *status.Tolerance)
		}
	}
}

func TestOnlyReplayEvaluatesAPlanThatNeedsMoreThanItsLimits(t *testing.T) {
	s := newScene(t)
	s.PlantModels["tank"].Spec.ActionLimits = []v1alpha1.ActionLimit{{Action: "valve", Max: new(0.1)}}
	r := Evaluate(t.Context(), s, s.e)
	if c := r.Status.Certificate; c == nil || c.Method != "Replay" || !c.Certified || c.Unsupported == nil || len(r.Status.DeadTimes) != 1 {
		t.Fatalf("%s\n%+v", r.Finding, r.Status)
	}
	if g := r.Figures.Guides; len(g[0].Target) != len(r.Figures.Picture.Path.Rows) || *g[1].Bounds[0].Max != 0.1 {
		t.Errorf("the guides are %+v", g)
	}
	s.e.Spec.Method = "Model"
	wantState(t, Evaluate(t.Context(), s, s.e).Status, "Stalled", "LimitsBind", "valve")
}

func TestMessagesExplainChecksAndTheBootstrap(t *testing.T) {
	job := newScene(t).job(t)
	result := loop.Result{
		Certificate: loop.Certificate{Method: loop.PDIS},
		Estimate:    &loop.Estimate{Difference: evaluation.Interval{Value: -1, Lower: -3, Upper: 1}},
		Checks: []evaluation.Check{
			{Name: "Memory", Passed: true},
			{Name: "Drift", Shift: new(math.NaN()), Seen: "It drifts.", Remedy: "Cut the log.", Upper: new(1.0)},
		},
	}
	r := job.decide(loopResult{Result: result, job: job})
	wantState(t, r.Status, "Stalled", "Inconclusive", "does not clear the tolerance of 0. It drifts. Cut the log.")
	if !slices.Equal(r.Remedy, Remedy{"Cut the log."}) || r.Status.HeldBy() != nil {
		t.Errorf("more rows of a log that drifts do not help, yet the remedy is %q", []string(r.Remedy))
	}
	if c := meta.FindStatusCondition(r.Status.Conditions, "AssumptionsHold"); c.Status != "False" || c.Message != "Failed: Drift. It drifts. Cut the log." || r.Status.Checks[1].Shift != nil {
		t.Errorf("condition %+v, checks %+v", c, r.Status.Checks)
	}

	result.Checks, result.Estimate.Difference.Upper = result.Checks[:1], -0.5
	result.Estimate.Bootstrap = &loop.Bootstrap{Resamples: 200, Refused: 31, Reading: loop.Inconclusive}
	r = job.decide(loopResult{Result: result, job: job})
	wantState(t, r.Status, "Stalled", "Inconclusive", "31 of 200 resamples")
	if !meta.IsStatusConditionTrue(r.Status.Conditions, "AssumptionsHold") {
		t.Errorf("status %+v", r.Status)
	}
}

func TestAStatusWordsOnlyTheBestWayOut(t *testing.T) {
	refusal := evaluation.Refusal{Reason: evaluation.TooFewEffectiveSamples, Remedy: "Log more."}
	advice := &v1alpha1.Advice{Horizon: 3, Samples: &v1alpha1.SamplesAdvice{Unit: unitRows, Total: 30, More: 10}}
	r := Report{Status: v1alpha1.PlanEvaluationStatus{Verdict: v1alpha1.VerdictInfeasible}}
	r.adviseRefused(refusal.OfBaseline(), advice, []string{"Explore."})
	want := []string{
		"Shorten the horizon to 3, the longest that these logs support.",
		"Log about 30 rows in all, 10 more than now.",
		"Explore.",
		evaluation.BaselineRemedy,
	}
	if got := []string(r.Remedy); !slices.Equal(got, want) || r.Status.Advice.Message != want[0] {
		t.Errorf("the remedy is %q, and the status says %q", got, r.Status.Advice.Message)
	}
}

// clearing is a result whose interval clears a tolerance of 0, with a failed check that requires this bound to clear it too.
func clearing(job *Job, required float64) loopResult {
	return loopResult{job: job, read: logs.Summary{Read: 900, Kept: 900}, Result: loop.Result{
		Certificate: loop.Certificate{Method: loop.Model, Samples: 899},
		Estimate:    &loop.Estimate{Difference: evaluation.Interval{Value: -2, Lower: -3, Upper: -1}},
		Checks:      []evaluation.Check{{Name: "Source", Seen: "No dither is known.", Remedy: "State it in loggerRef.", Upper: &required}},
	}}
}

func TestACheckHoldsAPlanWhoseIntervalClears(t *testing.T) {
	for required, state := range map[float64]string{0.5: "Reconciling", math.Inf(1): "Stalled"} {
		s := newScene(t)
		s.e.Spec.Interval = &metav1.Duration{Duration: time.Minute}
		job := s.job(t)
		passed := job.decide(clearing(job, -0.5))
		passed.weighPass()
		wantState(t, passed.Status, "Ready", "Favourable", "Roll it out.")

		job = job.After(passed.Status)
		held := job.decide(clearing(job, required))
		held.weighPass()
		wantState(t, held.Status, state, "Inconclusive", "The pass on the first 900 rows is withdrawn. "+
			"The check Source holds plan v2, although its interval of [-3, -1] clears the tolerance of 0. No dither is known. State it in loggerRef.")
		if held.Status.Following.Pass != nil || held.Status.Advice.Samples != nil || len(held.Remedy) != 1 || (held.Status.HeldBy().Upper == nil) != (state == "Stalled") {
			t.Errorf("status %+v, remedy %q", held.Status, []string(held.Remedy))
		}
		if *passed.Status.Difference.Value = -1.5; (PlanReport{Report: held}).shownLoss() <= (PlanReport{Report: passed}).shownLoss() {
			t.Error("a plan that is held ranks above one that passes")
		}
	}
}
