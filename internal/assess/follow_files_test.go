package assess

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess/assesstest"
)

func TestALogOfManyFilesMayGrowInAnyOfThem(t *testing.T) {
	store := Manifests{
		PlantModels: map[string]*v1alpha1.PlantModel{"tank": assesstest.Plant()},
		Plans:       map[string]*v1alpha1.Plan{"v1": assesstest.Logger(), "v2": assesstest.Better()},
		Dir:         t.TempDir(),
	}
	e := assesstest.Evaluation()
	e.Spec.Interval, e.Spec.Logs = &metav1.Duration{Duration: time.Minute}, &v1alpha1.Logs{Path: "*.csv"}
	lines := slices.Collect(strings.Lines(assesstest.Log(3000)))
	look := func(rows ...int) Report {
		for i, name := range []string{"a.csv", "b.csv", "c.csv"} {
			content := lines[0] + strings.Join(lines[1+1000*i:][:rows[i]], "")
			if err := os.WriteFile(filepath.Join(store.Dir, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		r := Evaluate(t.Context(), store, e)
		e.Status = r.Status
		return r
	}
	for _, rows := range [][]int{{800, 800, 800}, {900, 800, 800}, {900, 1000, 800}, {1000, 1000, 1000}} {
		if r := look(rows...); r.Err != nil || r.Status.Inputs.Logs.RowsRead != int64(rows[0]+rows[1]+rows[2]) {
			t.Fatalf("files of %v rows give: %s", rows, r.Finding)
		}
	}
	if r := look(1000, 900, 1000); !r.Rewritten() {
		t.Errorf("a file that shrank gives: %s", r.Finding)
	}
}
