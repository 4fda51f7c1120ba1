package assess

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
)

// decide evaluates a scored plan on a log, last changed at some time, and keeps the status.
func decide(t *testing.T, e *v1alpha1.PlanEvaluation, rows string, modified time.Time) v1alpha1.PlanEvaluationStatus {
	t.Helper()
	store := Manifests{Dir: t.TempDir(), Plans: map[string]*v1alpha1.Plan{
		"next": {Spec: v1alpha1.PlanSpec{Decision: &v1alpha1.Decision{ProbabilityColumn: "score"}}},
	}}
	path := filepath.Join(store.Dir, "log.csv")
	if err := os.WriteFile(path, []byte("time,reward,propensity,score\n"+rows), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(path, modified, modified); err != nil {
		t.Fatal(err)
	}
	e.Spec.PlanRef.Name, e.Spec.Logs = "next", &v1alpha1.Logs{Path: "log.csv"}
	e.Status = Evaluate(t.Context(), store, e).Status
	return e.Status
}

func TestRewardsSettleOnlyWhileTheFileIsWritten(t *testing.T) {
	e := &v1alpha1.PlanEvaluation{Spec: v1alpha1.PlanEvaluationSpec{Reward: &v1alpha1.Reward{SettleAfter: &metav1.Duration{Duration: time.Hour}}}}
	for modified, pending := range map[int64]int64{1600008000: 1, 1600011000: 0} {
		read := decide(t, e, "1600000000,1,.5,.5\n1600007200,0,.5,.5\n", time.Unix(modified, 0)).Inputs.Logs
		if read == nil || read.RowsPending != pending || read.RowsKept != 2-pending {
			t.Errorf("changed at %d: read %+v, want %d pending", modified, read, pending)
		}
	}
}

func TestAFollowedLogOfDecisionsKeepsItsPassUntilItSpeaksAgainstIt(t *testing.T) {
	e := &v1alpha1.PlanEvaluation{Spec: v1alpha1.PlanEvaluationSpec{
		Interval: &metav1.Duration{Duration: time.Minute}, Reward: &v1alpha1.Reward{Min: new(0.0), Max: new(1.0)},
	}}
	good, bad := strings.Repeat("0,1,.5,.9\n0,0,.5,.1\n", 200), strings.Repeat("0,0,.5,.9\n0,1,.5,.1\n", 200)
	wantState(t, decide(t, e, "", time.Now()), "Reconciling", "AwaitingRows", "Append rows")
	wantState(t, decide(t, e, good, time.Now()), "Ready", "Favourable", "Maximize")
	// The plan is still better in these, but by too little to show, and they are of a changed system.
	weak := strings.Repeat("0,1,.5,.9\n0,0,.5,.1\n0,0,.5,.9\n0,1,.5,.1\n", 99) + "0,1,.5,.9\n0,0,.5,.1\n0,1,.5,.9\n0,0,.5,.1\n"
	wantState(t, decide(t, e, good+weak, time.Now()), "Reconciling", "Inconclusive", "is withdrawn")
	wantState(t, decide(t, e, good+weak+bad, time.Now()), "Reconciling", "Inconclusive", "")
	wantState(t, decide(t, e, good, time.Now()), "Stalled", "LogsRewritten", "rewritten")
}

func TestCompareWarnsAsEvaluateDoes(t *testing.T) {
	shape := choiceShape{steps: 4}
	b := shape.bucket(t)
	b.follow()
	b.e.Spec.Confidence = new(0.95)
	header, rows := shape.log(rand.New(rand.NewPCG(1, 9)), 1000, 0)
	b.cut(header, rows, nil)
	want := b.run(t, nil, 0).Status.Warnings
	if !strings.Contains(strings.Join(want, " "), "has no done column") {
		t.Fatalf("evaluate warns only of %q", want)
	}
	ranked, err := Compare(t.Context(), b, b.e, []string{"v2"})
	if err != nil {
		t.Fatal(err)
	}
	if got := ranked[0].Status.Warnings; !slices.Equal(got, want) {
		t.Errorf("compare warns of %q, and evaluate of %q", got, want)
	}
}
