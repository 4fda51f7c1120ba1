package assess

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess/assesstest"
)

func TestAFollowedPrometheusLeavesOutItsLastMinutesAndLosesItsStartToRetention(t *testing.T) {
	rows := strings.Fields(assesstest.Log(assesstest.Rows))[1:]
	since := time.Now().Unix() - assesstest.Rows
	var retained, arrived atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		column := slices.IndexFunc([]string{"time", "level", "valve"}, func(name string) bool { return strings.Contains(r.FormValue("query"), "("+name) })
		end, _ := strconv.ParseInt(r.FormValue("end"), 10, 64)
		var points []string
		for i := retained.Load(); i < arrived.Load() && since+i <= end; i++ {
			points = append(points, fmt.Sprintf("[%d, %q]", since+i, strings.Split(rows[i], ",")[column]))
		}
		fmt.Fprintf(w, `{"status": "success", "data": {"resultType": "matrix", "result": [{"values": [%s]}]}}`, strings.Join(points, ","))
	}))
	defer server.Close()

	store := Manifests{
		PlantModels: map[string]*v1alpha1.PlantModel{"tank": assesstest.Plant()},
		Plans:       map[string]*v1alpha1.Plan{"v1": assesstest.Logger(), "v2": assesstest.Better()},
	}
	e := assesstest.Evaluation()
	e.Spec.Interval = &metav1.Duration{Duration: time.Minute}
	e.Spec.Logs = &v1alpha1.Logs{Since: new(metav1.Unix(since, 0)), Prometheus: &v1alpha1.Prometheus{
		URL: server.URL, Step: metav1.Duration{Duration: time.Second}, Queries: map[string]v1alpha1.Query{"level": "level", "valve": "valve"},
	}}
	for _, count := range []int64{2000, assesstest.Rows} {
		arrived.Store(count)
		r := Evaluate(t.Context(), store, e)
		if r.Status.Verdict != v1alpha1.VerdictFavourable {
			t.Fatalf("%d rows give %s", count, r.Finding)
		}
		e.Status = r.Status
	}
	if read, settled := e.Status.Inputs.Logs.RowsRead, time.Now().Unix()-since-300; read < assesstest.Rows-300 || read > settled+1 {
		t.Errorf("read %d rows, of which %d are five minutes old", read, settled)
	}
	retained.Store(100)
	if r := Evaluate(t.Context(), store, e); !r.Rewritten() || r.Status.Verdict != "" {
		t.Errorf("an expired start gives %q: %s", r.Status.Verdict, r.Finding)
	}
}
