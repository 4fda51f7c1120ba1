package controllers

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/assess/assesstest"
)

func TestARunKeepsTheRowsOfPrometheusFromLookToLook(t *testing.T) {
	asked := make(chan uint64, 100)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start, _ := strconv.ParseUint(r.FormValue("start"), 10, 64)
		end, _ := strconv.ParseUint(r.FormValue("end"), 10, 64)
		var column uint64
		if strings.Contains(r.FormValue("query"), "level") {
			column = 1
			asked <- (end-start)/60 + 1
		}
		var points []string
		for at := start; at <= end; at += 60 {
			points = append(points, fmt.Sprintf(`[%d, "%g"]`, at, rand.New(rand.NewPCG(column, at)).NormFloat64()))
		}
		fmt.Fprintf(w, `{"status": "success", "data": {"resultType": "matrix", "result": [{"values": [%s]}]}}`, strings.Join(points, ","))
	}))
	t.Cleanup(server.Close)
	store, e, since := tank(), assesstest.Evaluation(), time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	store.Plans["v2"], e.Spec.Interval = assesstest.Worse(), &metav1.Duration{Duration: 100 * time.Millisecond}
	e.Spec.Logs = &v1alpha1.Logs{Since: new(metav1.NewTime(since)), Until: new(metav1.NewTime(since.Add(1000 * time.Minute))), Prometheus: &v1alpha1.Prometheus{
		URL: server.URL, Step: metav1.Duration{Duration: time.Minute}, Queries: map[string]v1alpha1.Query{"level": "level", "valve": "valve"},
	}}
	job, err := assess.Resolve(t.Context(), store, e)
	if err != nil {
		t.Fatal(err)
	}
	r := runnerWith(t, 1<<30)
	status := func() v1alpha1.PlanEvaluationStatus {
		return r.status(types.NamespacedName{Name: "a"}, question{references: job.Digests}, evaluationJob{job}, subject{store, e})
	}
	status()
	for look, want := range []uint64{1000, 61, 61} {
		select {
		case got := <-asked:
			if got != want {
				t.Errorf("look %d asked for %d steps, want %d, after %v", look+1, got, want, status().Conditions)
			}
		case <-time.After(time.Minute):
			t.Fatalf("look %d asked for nothing", look+1)
		}
	}
}
