package controllers_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/assess/assesstest"
)

func every(interval time.Duration, e *v1alpha1.PlanEvaluation) *v1alpha1.PlanEvaluation {
	e.Spec.Interval = &metav1.Duration{Duration: interval}
	return e
}

// awaitRows returns "trial" once it has read this many rows.
func (n tenant) awaitRows(rows int64) *v1alpha1.PlanEvaluation {
	n.Helper()
	e := &v1alpha1.PlanEvaluation{}
	n.until("more rows", func(ctx context.Context) error { return n.Get(ctx, client.ObjectKey{Name: "trial"}, e) }, func() bool {
		return e.Status.Inputs != nil && e.Status.Inputs.Logs != nil && e.Status.Inputs.Logs.RowsRead == rows
	})
	return e
}

func TestAConfigMapThatGrowsIsReadAtOnce(t *testing.T) {
	n := newTenant(t)
	n.startOperator()
	logs := assesstest.ConfigMap()
	logs.Data["log.csv"] = assesstest.Log(0)
	n.create(every(time.Hour, assesstest.Evaluation()), assesstest.Plant(), assesstest.Logger(), assesstest.Better(), logs)
	n.await("trial", "Reconciling", "AwaitingRows", "")
	n.edit(logs, func() { logs.Data["log.csv"] = assesstest.Log(50) })
	n.await("trial", "Reconciling", "TooFewEffectiveSamples", "")
	n.edit(logs, func() { logs.Data["log.csv"] = assesstest.Log(3000) })
	n.await("trial", "Ready", "Favourable", "")
	n.edit(logs, func() { logs.Data["log.csv"] = assesstest.Log(2999) })
	n.await("trial", "Stalled", "LogsRewritten", "ConfigMap logs")
}

func TestAFileIsFollowedThroughFailuresAndRestarts(t *testing.T) {
	n := newTenant(t)
	stop := n.startOperator()
	n.writeLog("log.csv", assesstest.Log(3000))
	n.create(every(time.Second, onPath("trial", "log.csv")), assesstest.Plant(), assesstest.Logger(), assesstest.Better())
	passed := n.await("trial", "Ready", "Favourable", "")
	n.wantUntouched(passed)
	stop()
	stop = n.startOperator()
	n.wantUntouched(passed)
	n.wantUntouched(passed)

	n.must(os.Remove(filepath.Join(n.volume, n.namespace, "log.csv")))
	if e := n.await("trial", "Reconciling", "LogsUnavailable", ""); e.Status.Verdict != "" {
		t.Errorf("the verdict is %s without logs", e.Status.Verdict)
	}
	n.writeLog("log.csv", assesstest.Log(3000)+"3000,much,1\n")
	n.await("trial", "Stalled", "InvalidInput", "row 3002")
	n.writeLog("log.csv", assesstest.Log(3100))
	n.await("trial", "Ready", "Favourable", "")

	stop()
	n.writeLog("log.csv", assesstest.Changing(4000, 10, 0.51))
	n.startOperator()
	rewritten := n.await("trial", "Stalled", "LogsRewritten", "log.csv")
	n.writeLog("log.csv", assesstest.Log(4000))
	n.wantUntouched(rewritten)
	n.edit(rewritten, func() { rewritten.Spec.Interval.Duration *= 2 })
	n.await("trial", "Ready", "Favourable", "")
}

// dithering is the better plan with the logger's dither, so that its whole gain counts towards a negative tolerance.
func dithering() *v1alpha1.Plan {
	plan := assesstest.Better()
	plan.Spec.Policy.Covariance = assesstest.Logger().Spec.Policy.Covariance
	return plan
}

// wavering returns two lengths of the log, and a tolerance that the dithering plan clears only on the shorter.
func wavering(t *testing.T) (shorter, longer int, tolerance float64) {
	t.Helper()
	upper := func(rows int) float64 {
		logs := assesstest.ConfigMap()
		logs.Data["log.csv"] = assesstest.Log(rows)
		return *assess.Evaluate(t.Context(), assess.Manifests{
			PlantModels: map[string]*v1alpha1.PlantModel{"tank": assesstest.Plant()},
			Plans:       map[string]*v1alpha1.Plan{"v1": assesstest.Logger(), "v2": dithering()},
			ConfigMaps:  map[string]*corev1.ConfigMap{"logs": logs},
		}, every(time.Hour, assesstest.Evaluation())).Status.Difference.Upper
	}
	for rows := 3000; rows < 6000; rows += 50 {
		if a, b := upper(rows), upper(rows+50); a < b {
			return rows, rows + 50, (a + b) / 2
		}
	}
	t.Fatal("the upper bound fell at every look")
	return 0, 0, 0
}

func TestAPassOutlastsAnInconclusiveLookAfterARestart(t *testing.T) {
	n := newTenant(t)
	stop := n.startOperator()
	shorter, longer, tolerance := wavering(t)
	e, logs := every(time.Hour, assesstest.Evaluation()), assesstest.ConfigMap()
	e.Spec.Tolerance, logs.Data["log.csv"] = tolerance, assesstest.Log(shorter)
	n.create(e, logs, assesstest.Plant(), assesstest.Logger(), dithering())
	n.await("trial", "Ready", "Favourable", "below the tolerance")
	stop()
	n.edit(logs, func() { logs.Data["log.csv"] = assesstest.Log(longer) })
	n.startOperator()
	if status := n.await("trial", "Ready", "Favourable", "that stands").Status; *status.Difference.Upper < tolerance {
		t.Errorf("the figures are not the last look's: %+v", status)
	}
}

func TestLaterRowsWithdrawAPass(t *testing.T) {
	n := newTenant(t)
	n.startOperator()
	n.writeLog("log.csv", assesstest.Log(3000))
	n.create(every(time.Second, onPath("trial", "log.csv")), assesstest.Plant(), assesstest.Logger(), assesstest.Better())
	n.await("trial", "Ready", "Favourable", "")
	// The valve turns the other way, which makes the plan diverge.
	n.writeLog("log.csv", assesstest.Changing(4000, 3000, -0.5))
	if status := n.awaitRows(4000).Status; status.Verdict == v1alpha1.VerdictFavourable || status.Following.Pass != nil {
		t.Errorf("the pass stands: %+v", status)
	}
}

func TestAChangedBaselineEvaluatesAgain(t *testing.T) {
	n := newTenant(t)
	n.startOperator()
	e, baseline := assesstest.Evaluation(), assesstest.Worse()
	e.Spec.BaselineRef, baseline.Name = &v1alpha1.Reference{Name: "v0"}, "v0"
	n.create(e, baseline, assesstest.Plant(), assesstest.Logger(), assesstest.Better(), assesstest.ConfigMap())
	n.await("trial", "Ready", "Favourable", "baseline v0")
	n.must(n.Delete(t.Context(), baseline))
	n.await("trial", "Reconciling", "ReferenceNotFound", "spec.baselineRef")
}
