package assess_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/logs/logtest"
)

func TestAVerificationWhoseEarlierRowsAreGoneKeepsThePlansOwnFigure(t *testing.T) {
	dir, log := t.TempDir(), "action,propensity,reward\n"
	for row := range 500 {
		log += fmt.Sprintf("b,1,%d\n", row%5)
	}
	if err := os.WriteFile(filepath.Join(dir, "after.csv"), []byte(log), 0o600); err != nil {
		t.Fatal(err)
	}
	plan := &v1alpha1.Plan{Spec: v1alpha1.PlanSpec{Decision: &v1alpha1.Decision{Table: []v1alpha1.DecisionRow{{Action: "b"}}}}}
	e := &v1alpha1.PlanEvaluation{Spec: v1alpha1.PlanEvaluationSpec{PlanRef: v1alpha1.Reference{Name: "next"}, Logs: &v1alpha1.Logs{Path: "before.csv"}}}
	v, err := assess.ResolveVerification(t.Context(), assess.Manifests{Dir: dir, Plans: map[string]*v1alpha1.Plan{"next": plan}}, e, assess.Live{Path: "after.csv"})
	if err != nil {
		t.Fatal(err)
	}
	d := v.Run(t.Context())
	if d.Err != nil || d.Status != metav1.ConditionUnknown || !strings.Contains(d.Finding, "before.csv") || !strings.Contains(d.Remedy.String(), "Keep the earlier rows") {
		t.Fatalf("got %+v", d)
	}
	if r := d.Realised; *r.Value != 2 || r.Rows != 500 || r.Difference != nil {
		t.Errorf("got %+v", r)
	}
}

func TestACopyOfALogWithSkippedRowGroupsIsNotTheLiveLog(t *testing.T) {
	type row struct {
		Region     string  `parquet:"region"`
		Action     string  `parquet:"action"`
		Propensity float64 `parquet:"propensity"`
		Reward     float64 `parquet:"reward"`
	}
	dir, rows := t.TempDir(), make([]row, 1000)
	for i := range rows {
		rows[i] = row{[]string{"eu", "us"}[i/500], []string{"a", "b"}[i%2], 0.5, float64(i % 5)}
	}
	for _, name := range []string{"before.parquet", "copy.parquet"} {
		logtest.Must(t, os.WriteFile(filepath.Join(dir, name), logtest.AsParquet(t, rows, parquet.MaxRowsPerRowGroup(500)), 0o600))
	}
	plan := &v1alpha1.Plan{Spec: v1alpha1.PlanSpec{Decision: &v1alpha1.Decision{Table: []v1alpha1.DecisionRow{{Action: "b"}}}}}
	e := &v1alpha1.PlanEvaluation{Spec: v1alpha1.PlanEvaluationSpec{
		PlanRef: v1alpha1.Reference{Name: "next"}, Logs: &v1alpha1.Logs{Path: "before.parquet", Where: map[string]v1alpha1.CellValues{"region": {"us"}}},
	}}
	v, err := assess.ResolveVerification(t.Context(), assess.Manifests{Dir: dir, Plans: map[string]*v1alpha1.Plan{"next": plan}}, e, assess.Live{Path: "copy.parquet"})
	logtest.Must(t, err)
	logtest.Must(t, v.Predict(t.Context()).Err)
	if d := v.Run(t.Context()); d.Err == nil || !strings.Contains(d.Err.Error(), "cannot tell the rows") {
		t.Errorf("got %+v", d)
	}
}
